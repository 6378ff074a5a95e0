// Errors that nothing caught. As under Vitest, one counts as handled while the project listens for its kind.
{
  const PREVIEW_FILE = /\/preview\.[cm]?[jt]sx?\b/;
  const { addEventListener, removeEventListener } = window;

  /** The project's listeners, oldest first. @type {Map<string, unknown[]>} */
  const listeners = new Map([
    ['error', []],
    ['unhandledrejection', []],
  ]);
  let hasBooted = false;

  /** @param {ErrorEvent | PromiseRejectionEvent} event */
  function record(event) {
    const error = 'reason' in event ? event.reason : event.error;
    // An event without an error is the browser's own remark, such as the one about ResizeObserver loops.
    // Storybook's own listener would throw on a rejection without one.
    if (error == null) return void ('reason' in event && event.stopImmediatePropagation());
    if (listeners.get(event.type)?.length) console.error(error);
    else driver.recording.uncaught.push({ event, error });
  }
  window.addEventListener('error', record);
  window.addEventListener('unhandledrejection', record);

  window.addEventListener = new Proxy(addEventListener, {
    apply(add, self, parameters) {
      const known = listeners.get(parameters[0]);
      // While the page boots, Storybook and the dev server add listeners of their own.
      if (known && (hasBooted || PREVIEW_FILE.test(new Error().stack ?? ''))) known.push(parameters[1]);
      return Reflect.apply(add, self, parameters);
    },
  });
  window.removeEventListener = new Proxy(removeEventListener, {
    apply(remove, self, parameters) {
      const [type, listener] = parameters;
      const others = listeners.get(type)?.filter((known) => known !== listener);
      if (others) listeners.set(type, others);
      return Reflect.apply(remove, self, parameters);
    },
  });

  driver.countErrorListeners = () => {
    hasBooted = true;
    return [...listeners.values()].flat().length;
  };

  // Storybook adds one of each kind just before it calls a play function.
  driver.discountPlayListeners = () => listeners.forEach((known) => known.pop());
}
