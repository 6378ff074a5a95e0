// Official SDK clients that list the documentation until standard input closes. Prints one line for each call.
//   node load.mjs URL CLIENTS
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, count] = process.argv.slice(2);
process.stdin.resume().on('end', () => process.exit(0));

async function load() {
  const client = new Client({ name: 'load', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  for (;;) {
    const outcome = await client.callTool({ name: 'list-all-documentation', arguments: {} }).then(
      ({ isError, content }) => ({ [isError ? 'Err' : 'Ok']: content.map((block) => block.text).join('\n') }),
      (error) => ({ Err: String(error) }),
    );
    console.log(JSON.stringify(outcome));
  }
}

await Promise.all(Array.from({ length: Number(count) }, load));
