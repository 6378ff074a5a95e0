// An official SDK client whose user signs in when asked. Prints what it saw.
//   node oauth.mjs URL
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const redirectUrl = 'http://localhost/callback';
const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  redirectToAuthorization: (page) => void (saved.page = page),
};
const transport = new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const client = new Client({ name: 'test', version: '1' });
const list = async (args) => (await client.callTool({ name: 'list-all-documentation', arguments: args })).content[0].text;

await client.connect(transport);
const before = await list({});
const wasAsked = await list({ storybookId: 'private' }).then(
  () => false,
  (error) => error instanceof UnauthorizedError,
);
const approval = await fetch(saved.page, { redirect: 'manual' });
await transport.finishAuth(new URL(approval.headers.get('location')).searchParams.get('code'));
const asked = Object.fromEntries(saved.page.searchParams);
console.log(JSON.stringify({ before, wasAsked, asked, after: await list({}) }));
await client.close();
