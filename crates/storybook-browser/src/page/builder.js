// Keeps the page as it was loaded, whatever the dev server says, and notes when that makes it out of date.
{
  const { promise: outdated, resolve } = Promise.withResolvers();
  driver.outdated = false;
  driver.whenOutdated = () => outdated;
  const markOutdated = () => {
    driver.outdated = true;
    resolve(undefined);
  };

  /** @type {ViteError[]} */
  const viteErrors = [];

  /** @param {MessageEvent} event */
  const onViteMessage = (event) => {
    const { type, err } = JSON.parse(event.data);
    if (type === 'error') viteErrors.push(err);
    else if (type === 'update' || type === 'full-reload') markOutdated();
    else if (type !== 'prune') return;
    event.stopImmediatePropagation();
  };

  window.WebSocket = new Proxy(WebSocket, {
    construct(Socket, [url, protocol], subclass) {
      // Storybook's server would be sent every event and axe result, and would re-render stories in return.
      if (String(url).includes('storybook-server-channel'))
        return Object.assign(new EventTarget(), { send() {}, close() {} });
      const socket = Reflect.construct(Socket, [url, protocol], subclass);
      if (protocol === 'vite-hmr') {
        socket.addEventListener('message', onViteMessage);
        socket.addEventListener('open', () => socket.addEventListener('close', markOutdated));
      }
      return socket;
    },
  });

  window.EventSource = new Proxy(EventSource, {
    construct(Source, parameters, subclass) {
      /** @type {EventSource} */
      const source = Reflect.construct(Source, parameters, subclass);
      if (source.url.includes('__webpack_hmr')) {
        source.addEventListener('message', ({ data }) => data.includes('"action":"building"') && markOutdated());
        source.addEventListener('error', markOutdated);
      }
      return source;
    },
  });

  // The preview boots with an empty index and is told each story as it is needed. So a story file that does not
  // parse, which breaks the server's whole index, costs only its own stories.
  const { fetch } = window;
  let booting = true;
  window.fetch = (resource, options) => {
    if (!booting || resource !== './index.json') return fetch(resource, options);
    booting = false;
    return Promise.resolve(Response.json({ v: 5, entries: {} }));
  };

  performance.setResourceTimingBufferSize(100_000);
  const resources = () => /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  driver.loadedModules = () => new Set(resources().map(({ name }) => name));
  driver.pathOf = (url) => {
    const { pathname } = new URL(url);
    try {
      return decodeURI(pathname);
    } catch {
      return pathname;
    }
  };

  let seenResources = 0;
  driver.linkedFiles = () => {
    const fresh = resources().slice(seenResources);
    seenResources += fresh.length;
    const linked = fresh.filter(({ name }) => name.includes('/@fs/') && !name.includes('/node_modules/'));
    return linked.map(({ name }) => driver.pathOf(name).replace(/^.*?\/@fs(\/(?=\w:))?/, ''));
  };

  // The browser says only that an import failed. Vite says why, on its socket.
  driver.explainImportFailure = async (message) => {
    const isUnknownFile = /importers\[.*not a function|Cannot find module '\.|Didn't find .* in CSF file/.test(message);
    if (isUnknownFile) return { message, transient: window.CONFIG_TYPE === 'DEVELOPMENT' };
    if (!/dynamically imported module|did not load/.test(message)) return { message, transient: false };
    await driver.sleep(50);
    const failed = resources().filter(
      ({ responseStatus, initiatorType }) => responseStatus >= 400 && initiatorType !== 'img',
    );
    const paths = failed.map(({ name }) => driver.pathOf(name).replace('/@fs', ''));
    const cause = viteErrors.findLast(({ id, message }) =>
      paths.some((path) => `${id} ${message}`.includes(path.slice(1))),
    );
    const requests = failed.map(({ name, responseStatus }) => `${driver.pathOf(name)} gave ${responseStatus}`);
    return {
      message: (cause ? [cause.message, cause.frame] : [message, ...requests]).filter(Boolean).join('\n'),
      // Vite answers 504 for a dependency that it has just bundled again.
      transient: !cause && failed.some(({ responseStatus }) => responseStatus === 504),
    };
  };
}
