// A module runs once, so what one story file changes in it would reach the next. Under Vite's dev server the project's
// modules can be asked for their exports, and a change in those marks the page for a reload.
{
  const SHARED_MODULE = /^(?!.*(\/node_modules\/|\/@id\/|\.stor(y|ies)\.|\/preview\.\w+$)).*\.[cm]?[jt]sx?$/;
  const MAX_VALUES = 500;

  /** @type {Map<string, { exports: object, values: unknown[] } | undefined>} */
  const modules = new Map();

  /** What plain data and stores hold. Instances and React's objects change as they work. @param {any} value */
  function contentsOf(value) {
    if (value !== Object(value)) return [];
    const own = Object.getOwnPropertyDescriptors(value);
    if (typeof own.getState?.value === 'function' && own.subscribe) return [value.getState()];
    if (value instanceof Map || value instanceof Set) return [...value].flat();
    const isPlain = [null, Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value));
    return isPlain && !own.$$typeof && !own.__hmrId ? Object.values(own).map((property) => property.value) : [];
  }

  /** The values nearest to the exports. @param {object} exports */
  function valuesOf(exports) {
    const values = Object.values(exports);
    for (let next = 0; next < values.length && values.length < MAX_VALUES; next++) {
      values.push(...contentsOf(values[next]).slice(0, MAX_VALUES));
    }
    return values;
  }

  driver.rememberModuleState = async () => {
    if (!driver.isViteDevServer) return;
    const fresh = driver.loadedScripts().filter((url) => !modules.has(url));
    const remember = async (/** @type {string} */ url) => {
      modules.set(url, undefined);
      if (!url.startsWith(location.origin) || !SHARED_MODULE.test(driver.pathOf(url))) return;
      const exports = await import(url);
      modules.set(url, { exports, values: valuesOf(exports) });
    };
    await Promise.allSettled(fresh.map(remember));
  };

  driver.changedModules = () =>
    [...modules].flatMap(([url, before]) => {
      if (!before) return [];
      const values = valuesOf(before.exports);
      const isSame =
        values.length === before.values.length && values.every((value, at) => Object.is(value, before.values[at]));
      return isSame ? [] : [driver.pathOf(url)];
    });
}
