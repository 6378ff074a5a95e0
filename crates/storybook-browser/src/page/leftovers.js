// Lets one page serve many story files. What a file leaves behind is undone where that is safe; anything else marks
// the page for a reload.
{
  const { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame } = window;
  driver.sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  driver.nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => resolve()));
  sessionStorage.clear();
  window.name = '';

  /** @type {Set<number>} */
  const timers = new Set();
  /** @type {Set<number>} */
  const frames = new Set();
  let usedDatabase = false;
  driver.awaitsFrame = () => frames.size > 0;

  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    window[name] = new Proxy(window[name], {
      apply(start, _, parameters) {
        const id = Reflect.apply(start, window, parameters);
        timers.add(id);
        return id;
      },
    });
  }
  window.requestAnimationFrame = (callback) => {
    const id = requestAnimationFrame((time) => {
      frames.delete(id);
      callback(time);
    });
    frames.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    frames.delete(id);
    cancelAnimationFrame(id);
  };
  for (const factory of [window.IDBFactory, window.CacheStorage].filter(Boolean)) {
    const prototype = /** @type {{ open: Function }} */ (factory.prototype);
    prototype.open = new Proxy(prototype.open, {
      apply(open, self, parameters) {
        usedDatabase = true;
        return Reflect.apply(open, self, parameters);
      },
    });
  }

  /** What stories commonly replace to fake time, the network or the device. MSW takes `WebSocket` for good. */
  const FAKED = `fetch XMLHttpRequest Date setTimeout setInterval requestAnimationFrame matchMedia
    IntersectionObserver ResizeObserver localStorage innerWidth open confirm alert`.split(/\s+/);
  /** @returns {Record<string, unknown>} */
  const fakeable = () => ({
    ...Object.fromEntries(FAKED.map((name) => [name, Object.getOwnPropertyDescriptor(window, name)?.value])),
    'Math.random': Math.random,
    'Date.now': Date.now,
  });

  const frame = () => [document.documentElement, document.body, driver.root()];
  const attributesOf = (/** @type {Element} */ element) =>
    new Map([...element.attributes].map(({ name, value }) => [name, value]));

  /** Sheets of bundlers, CSS-in-JS libraries and addons are marked, and their owners count on finding them again. */
  const isManaged = (/** @type {Element} */ element) =>
    !element.matches('style, link[rel=stylesheet]') ||
    element.id.startsWith('addon-') ||
    element.getAttributeNames().some((name) => name.startsWith('data-') || name.startsWith('ng-'));

  /** Libraries keep their own state under such names. */
  const isLibraryGlobal = (/** @type {string} */ name) =>
    /^(__(REACT|VUE|STORYBOOK|svelte|vite|zone)|IS_REACT|webpack|lit[A-Z]|ng[A-Z]|(ng|axe)$)/.test(name);

  const snapshot = () => ({
    storage: [localStorage, sessionStorage].map((storage) => ({ storage, entries: Object.entries(storage) })),
    attributes: frame().map(attributesOf),
    elements: new Set([...document.head.children, ...document.body.children]),
    globals: new Set(Object.keys(window)),
    fakeable: fakeable(),
    errorListeners: driver.countErrorListeners(),
    cookie: document.cookie,
    address: location.href,
  });
  /** @type {ReturnType<typeof snapshot>} */
  let clean;

  driver.rememberCleanPage = () => {
    clean = snapshot();
    timers.clear();
    usedDatabase = false;
  };

  // A module runs once, so the styles and globals that it sets up must stay for the next file that imports it.
  driver.keepingModuleSetup = async (load) => {
    const before = new Set([...document.head.children, ...Object.keys(window)]);
    const loaded = await load();
    for (const element of document.head.children) if (!before.has(element)) clean.elements.add(element);
    for (const name of Object.keys(window)) if (!before.has(name)) clean.globals.add(name);
    return loaded;
  };

  // Returns what could not be removed.
  driver.removeLeftovers = async () => {
    // Cancelling a frame would stall the animation library that asked for it. One that goes on asking is a loop.
    for (let waited = 0; frames.size > 0 && waited < 2; waited++) await driver.nextFrame();
    timers.forEach((id) => clearTimeout(id));
    timers.clear();
    for (const { storage, entries } of clean.storage) {
      storage.clear();
      for (const [key, value] of entries) storage.setItem(key, value);
    }
    frame().forEach((element, index) => {
      for (const name of element.getAttributeNames()) element.removeAttribute(name);
      for (const [name, value] of clean.attributes[index]) element.setAttribute(name, value);
    });
    const added = Object.keys(window).filter((name) => !clean.globals.has(name) && !isLibraryGlobal(name));
    for (const name of added) Reflect.deleteProperty(window, name);
    if (location.href !== clean.address || history.state !== null) history.replaceState(null, '', clean.address);
    getSelection()?.removeAllRanges();
    scrollTo(0, 0);
    const strays = [...document.body.children, ...[...document.head.children].filter((element) => !isManaged(element))];
    return [
      ...added.filter((name) => name in window).map((name) => `the global ${name}`),
      ...Object.entries(fakeable())
        .filter(([name, value]) => value !== clean.fakeable[name])
        .map(([name]) => `a replaced ${name}`),
      ...strays.filter((element) => !clean.elements.has(element)).map(driver.openingTag),
      ...driver.changedModules().map((path) => `changed state in ${path}`),
      ...(driver.countErrorListeners() === clean.errorListeners ? [] : ['a listener for errors']),
      ...(frames.size > 0 ? ['an animation loop'] : []),
      ...(usedDatabase ? ['a database'] : []),
      ...(document.cookie === clean.cookie ? [] : ['a cookie']),
    ];
  };
}
