// @storybook/mcp at its best: every file is read once and then served from memory.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createStorybookMcpHandler } from '@storybook/mcp';

const [folder, port] = process.argv.slice(2);

/** @type {Map<string, string>} */
const files = new Map();

const handler = await createStorybookMcpHandler({
  manifestProvider: async (_request, path) => {
    const text = files.get(path) ?? readFileSync(join(folder, path), 'utf8');
    files.set(path, text);
    return text;
  },
});

createServer(async (incoming, outgoing) => {
  const headers = /** @type {Record<string, string>} */ (incoming.headers);
  const body = (await buffer(incoming)).toString();
  const response = await handler(new Request(`http://127.0.0.1:${port}${incoming.url}`, { method: 'POST', headers, body }));
  outgoing.writeHead(response.status, { 'content-type': response.headers.get('content-type') ?? '' });
  outgoing.end(await response.text());
}).listen(Number(port), '127.0.0.1');
