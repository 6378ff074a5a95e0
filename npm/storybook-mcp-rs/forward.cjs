const http = require('node:http');
const { pipeline } = require('node:stream');

const OAUTH_METADATA = '/.well-known/oauth-protected-resource';
// One more than the binary takes.
const TOO_MANY_BYTES = 4 * 1024 * 1024 + 1;
const LOOPBACK = /^(::1$|(::ffff:)?127\.)/;

/** @typedef {(request: http.IncomingMessage, response: http.ServerResponse, next: () => void) => void} Middleware */

/**
 * Passes requests for the endpoint on as they came, so that the binary checks their Host, Origin and token.
 * @param {string} endpoint
 * @param {() => Promise<URL>} address
 * @returns {Middleware}
 */
exports.forward = (endpoint, address) => async (request, response, next) => {
  const path = (request.url ?? '').split('?')[0].replace(/\/+$/, '');
  if (![endpoint, OAUTH_METADATA, OAUTH_METADATA + endpoint].includes(path)) return next();

  /** @type {(status: number, message: string) => void} */
  const refuse = (status, message) => {
    if (response.headersSent) return void response.destroy();
    response.writeHead(status, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32600, message } }));
  };
  // Storybook may listen on every address, and another machine can write any Host.
  if (!LOOPBACK.test(request.socket.remoteAddress ?? '') && !process.env.STORYBOOK_MCP_TOKEN?.trim()) {
    return refuse(403, 'Other machines need a token. Start Storybook with STORYBOOK_MCP_TOKEN set.');
  }
  try {
    const body = await read(request);
    /** @type {http.OutgoingHttpHeaders} */
    const headers = { ...request.headers, 'content-length': body.length };
    delete headers['transfer-encoding'];
    if ('encrypted' in request.socket) headers['x-forwarded-proto'] = 'https';
    const onward = http.request(await address(), { method: request.method, path: request.url, headers, agent: false });
    onward.on('error', (error) => refuse(502, `storybook-mcp did not answer: ${error.message}`));
    onward.on('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      // Storybook compresses its responses, which would hold progress events back.
      answer.on('data', () => setImmediate(() => 'flush' in response && Object(response).flush()));
      pipeline(answer, response, () => {});
    });
    // A client that leaves cancels its call.
    response.on('close', () => onward.destroy());
    onward.end(body);
  } catch (error) {
    refuse(502, `storybook-mcp did not start: ${Object(error).message}`);
  }
};

/**
 * The body, or enough of it to be refused. A refusal in the middle of an upload would be lost with the connection.
 * @param {http.IncomingMessage} request
 * @returns {Promise<Buffer>}
 */
async function read(request) {
  const chunks = [];
  let length = 0;
  for await (const chunk of request) {
    if (length < TOO_MANY_BYTES) chunks.push(chunk);
    length += chunk.length;
  }
  return Buffer.concat(chunks, Math.min(length, TOO_MANY_BYTES));
}
