// The view of an MCP App: it talks JSON-RPC to the client that frames it.
{
  /** @typedef {Partial<Record<'title' | 'name' | 'previewUrl' | 'error', string>>} PreviewedStory */

  /** How long a frame may stay silent after it has loaded. */
  const PATIENCE = 4000;

  /** @type {Map<number, (result: any) => void>} */
  const waiting = new Map();
  /** @type {object[]} */
  let selectors = [];

  const send = (/** @type {object} */ message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');

  /** Resolves to nothing if the client refuses. @param {string} method @param {object} params @returns {Promise<any>} */
  const request = (method, params) =>
    new Promise((resolve) => {
      const id = waiting.size + 1;
      waiting.set(id, resolve);
      send({ id, method, params });
    });

  const applyTheme = (/** @type {Record<string, string> | undefined} */ context) => {
    if (context?.theme) document.documentElement.style.colorScheme = context.theme;
  };

  /** The address of the story alone, from that of the story in Storybook's interface. @param {string} link */
  function frameAddress(link) {
    const { searchParams, search } = new URL(link);
    const [, viewMode, id] = (searchParams.get('path') ?? '').split('/');
    const overrides = search.replace(/^\?path=[^&]*/, '');
    return new URL(`iframe.html?${new URLSearchParams({ id, viewMode, embed: 'true' })}${overrides}`, link).href;
  }

  /** @param {PreviewedStory} story @param {number} position */
  function card({ title, name, previewUrl, error }, position) {
    const template = /** @type {HTMLTemplateElement} */ (document.querySelector('template'));
    const parts = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    /** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag */
    const part = (tag) => /** @type {HTMLElementTagNameMap[Tag]} */ (parts.querySelector(tag));
    const [link, frame, image, remark] = [part('a'), part('iframe'), part('img'), part('p')];
    const say = (/** @type {string | undefined} */ text) => Object.assign(remark, { hidden: false, textContent: text });

    if (!previewUrl || !/^https?:/.test(previewUrl)) {
      part('header').remove();
      frame.remove();
      say(error);
      return parts;
    }
    const [group, own] = parts.querySelectorAll('span');
    group.textContent = `${title} /`;
    own.textContent = name ?? '';
    link.href = previewUrl;
    link.addEventListener('click', (event) => {
      event.preventDefault();
      void request('ui/open-link', { url: previewUrl });
    });

    // Storybook 11's dev server lets only local pages frame it, and a client may forbid frames altogether.
    async function showPictureUnlessLive() {
      if (frame.dataset.live) return;
      const shot = await request('tools/call', {
        name: 'screenshot-stories',
        arguments: { stories: [selectors[position]] },
      });
      if (frame.dataset.live) return;
      const picture = shot?.content?.find((/** @type {Record<string, string>} */ block) => block.type === 'image');
      frame.hidden = true;
      if (picture) Object.assign(image, { hidden: false, alt: name, src: `data:image/png;base64,${picture.data}` });
      say(`${picture ? 'This is a picture: the' : 'The'} live story cannot be shown here. Open it to use it.`);
    }
    frame.addEventListener('load', () => setTimeout(showPictureUnlessLive, PATIENCE), { once: true });
    Object.assign(frame, { title: `${title} / ${name}`, src: frameAddress(previewUrl) });
    return parts;
  }

  addEventListener('message', ({ source, data }) => {
    if (source !== parent) return;
    const { id, method, params, result } = data;
    if (!method) waiting.get(id)?.(result);
    else if (method === 'ui/notifications/tool-input') selectors = params.arguments?.stories ?? [];
    else if (method === 'ui/notifications/host-context-changed') applyTheme(params);
    else if (method === 'ui/notifications/tool-result') {
      const stories = params.structuredContent?.stories ?? [{ error: params.content?.[0]?.text }];
      document.querySelector('main')?.replaceChildren(...stories.map(card));
    } else if (method === 'ping' || method === 'ui/resource-teardown') send({ id, result: {} });
    else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
  });

  const hello = {
    appInfo: { name: 'storybook-mcp', version: '1' },
    appCapabilities: {},
    protocolVersion: '2026-01-26',
  };
  void request('ui/initialize', hello).then((host) => {
    applyTheme(host?.hostContext);
    send({ method: 'ui/notifications/initialized' });
    const reportSize = () =>
      send({ method: 'ui/notifications/size-changed', params: { height: document.body.scrollHeight } });
    new ResizeObserver(reportSize).observe(document.body);
  });
}
