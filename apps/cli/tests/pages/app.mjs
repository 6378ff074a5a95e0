// The MCP App, hosted by the official AppBridge.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';

import { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';

import { call, request, withPage } from './support.mjs';

const { tools } = await request('tools/list', {});
const uri = tools.find(({ name }) => name === 'preview-stories')._meta.ui.resourceUri;
const [resource] = (await request('resources/read', { uri })).contents;
assert.equal(resource.mimeType, 'text/html;profile=mcp-app');

const input = {
  stories: [
    { storyId: 'actions-button--secondary', props: { children: 'From a link' }, globals: { theme: 'dark' } },
    { storyId: 'actions-button--nope' },
  ],
};
const result = await call('preview-stories', input);

/** Shows the app under the content security policy of a client that allows frames from `frameDomains`. */
async function host(page, frameDomains) {
  const policy = `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-src ${frameDomains}`;
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', 'text/html');
    if (url === '/app') response.setHeader('content-security-policy', policy).end(resource.text);
    else
      response.end(
        '<script>onmessage = ({ data }) => toHost(data)</script><iframe src="/app" width="700" height="500"></iframe>',
      );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  const transport = {
    async start() {},
    async close() {},
    send: (message) => page.evaluate((data) => frames[0].postMessage(data, '*'), message),
  };
  await page.exposeFunction('toHost', (message) => transport.onmessage(message));
  const bridge = new AppBridge(null, { name: 'test', version: '1' }, { openLinks: {}, serverTools: {} });
  const [opened, sized] = [Promise.withResolvers(), Promise.withResolvers()];
  bridge.oninitialized = () => bridge.sendToolInput({ arguments: input }).then(() => bridge.sendToolResult(result));
  bridge.oncalltool = (params) => call(params.name, params.arguments);
  bridge.onsizechange = ({ height }) => height > 100 && sized.resolve();
  bridge.onopenlink = async ({ url }) => (opened.resolve(url), {});
  await bridge.connect(transport);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return { app: page.frameLocator('iframe'), opened: opened.promise, sized: sized.promise };
}

await withPage(async (page) => {
  const { app } = await host(page, "'none'");
  await app.getByRole('img', { name: 'Secondary' }).waitFor();
  await app.getByText('This is a picture').waitFor();
});

await withPage(async (page) => {
  const { app, opened, sized } = await host(page, resource._meta.ui.csp.frameDomains.join(' '));
  await app.frameLocator('iframe').locator('[data-theme=dark]').getByRole('button', { name: 'From a link' }).waitFor();
  await app.getByText('Story not found').waitFor();
  await app.locator('iframe[data-live]').waitFor();
  await app.getByRole('link').click();
  assert.equal(await opened, result.structuredContent.stories[0].previewUrl);
  await sized;
});
