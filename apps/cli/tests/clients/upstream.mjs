// Prints what @storybook/mcp says about one component of a folder of manifests.
//   node upstream.mjs FOLDER ID
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createStorybookMcpHandler } from '@storybook/mcp';

const [folder, id] = process.argv.slice(2);
const handler = await createStorybookMcpHandler({ manifestProvider: (_request, path) => readFile(join(folder, path), 'utf8') });
const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'docs-show', arguments: { id } } };
const headers = { 'content-type': 'application/json' };
const response = await handler(new Request('http://localhost/mcp', { method: 'POST', headers, body: JSON.stringify(message) }));
const [, event] = (await response.text()).split('data: ');
console.log(JSON.parse(event).result.content[0].text);
