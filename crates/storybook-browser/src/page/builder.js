// Keeps the page as it was loaded, whatever the dev server says, and notes when that makes it out of date.
{
  const IMPORTER = 'storybook-stories.js';
  const outdated = Promise.withResolvers();
  let notice = Promise.withResolvers();
  let hasOldImporter = false;
  driver.outdated = false;
  driver.whenOutdated = () => outdated.promise;
  driver.nextNotice = async () => {
    await Promise.race([notice.promise, outdated.promise]);
    notice = Promise.withResolvers();
    return driver.outdated;
  };
  const markOutdated = () => {
    driver.outdated = true;
    outdated.resolve(undefined);
  };

  /** Whether a hot update is for a file that the page has not loaded, or for the list of story files. @param {string} path */
  const spares = (path) =>
    path.includes(IMPORTER) ||
    (/^\/(?!@id\/)[\w@/.-]+$/.test(path) && !resources().some(({ name }) => driver.pathOf(name).endsWith(path)));

  /** A page without a story file will load the new code when it imports one. @param {string[]} paths */
  function onUpdate(paths) {
    if (!driver.isBlank || !paths.every(spares)) return markOutdated();
    hasOldImporter ||= paths.some((path) => path.includes(IMPORTER));
    notice.resolve(undefined);
  }

  /** @type {ViteError[]} */
  const viteErrors = [];

  /** @param {MessageEvent} event */
  const onViteMessage = (event) => {
    /** @type {ViteMessage} */
    const { type, err, updates } = JSON.parse(event.data);
    if (type === 'error') viteErrors.push(err);
    else if (type === 'update') onUpdate(updates.map(({ acceptedPath }) => acceptedPath.split('?')[0]));
    else if (type === 'full-reload') markOutdated();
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
        driver.isViteDevServer = true;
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
  driver.loadedScripts = () =>
    resources().flatMap(({ name, initiatorType }) => (initiatorType === 'script' ? [name] : []));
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

  /** @param {ViteError} error */
  function describe({ id = '', message, frame, plugin }) {
    const file = id.split('?')[0];
    const namesFile = message.includes(file.slice(file.lastIndexOf('/')));
    // Imports are resolved in compiled code, whose lines are not the file's. Compilers print a frame of their own.
    const wantsFrame = plugin !== 'vite:import-analysis' && !message.includes('\n');
    return [message, !namesFile && `In ${file}`, wantsFrame && frame].filter(Boolean).join('\n');
  }

  // An import of a missing export has no stack. Its place is told only to those who hear the error reported.
  driver.stackOf = (error) => {
    if (!(error instanceof SyntaxError) || /\n\s+at /.test(error.stack ?? '')) return error?.stack;
    let stack;
    addEventListener('error', (event) => (stack = `    at ${event.filename}:${event.lineno}:${event.colno}`), {
      once: true,
    });
    reportError(error);
    return stack;
  };

  // The browser says only that an import failed. Vite says why, on its socket.
  driver.explainImportFailure = async (message) => {
    const isUnknownFile = /importers\[.*not a function|Cannot find module '\.|Didn't find .* in CSF file/.test(message);
    if (isUnknownFile && hasOldImporter) markOutdated();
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
      message: cause ? describe(cause) : [message, ...requests].join('\n'),
      // Vite answers 504 for a dependency that it has just bundled again.
      transient: !cause && failed.some(({ responseStatus }) => responseStatus === 504),
    };
  };
}
