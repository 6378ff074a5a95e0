// Drives the server with an official TypeScript SDK client and prints what it saw.
//   node sdk.mjs v1|legacy|auto URL | BINARY ARGUMENT...
const [mode, target, ...args] = process.argv.slice(2);

const sdk =
  mode === 'v1'
    ? {
        ...(await import('@modelcontextprotocol/sdk/client/index.js')),
        ...(await import('@modelcontextprotocol/sdk/client/stdio.js')),
        ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
      }
    : { ...(await import('@modelcontextprotocol/client')), ...(await import('@modelcontextprotocol/client/stdio')) };

const client = new sdk.Client({ name: 'test', version: '1' }, mode === 'v1' ? {} : { versionNegotiation: { mode } });
await client.connect(
  target.startsWith('http')
    ? new sdk.StreamableHTTPClientTransport(new URL(target))
    : new sdk.StdioClientTransport({ command: target, args }),
);
const { tools } = await client.listTools();
const found = await client.callTool({ name: 'get-documentation', arguments: { id: 'Button' } });
const missed = await client.callTool({ name: 'get-documentation', arguments: { id: 'Nothing' } });
console.log(
  JSON.stringify({
    protocol: client.getNegotiatedProtocolVersion?.() ?? null,
    instructions: client.getInstructions(),
    tools: tools.map((tool) => tool.name),
    text: found.content[0].text,
    missIsError: missed.isError,
  }),
);
await client.close();
