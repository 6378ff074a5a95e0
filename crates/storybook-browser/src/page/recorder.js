// Records what happens while a story is shown: its first failure, its steps and its console.
{
  const MAX_MESSAGES = 50;
  const MAX_TEXT = 4000;
  const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[0-9;]*m`, 'g');
  const now = performance.now.bind(performance);
  Error.stackTraceLimit = 30;

  driver.clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed();
  const plain = (/** @type {string} */ text) => driver.clip(text.replace(COLOUR_CODE, '').trim(), MAX_TEXT);

  /** @param {unknown} value */
  const describe = (value) => {
    if (value instanceof Element) return driver.openingTag(value);
    try {
      return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };

  /** @param {any} error */
  const messageOf = (error) => {
    if (typeof error?.message !== 'string') return describe(error);
    const message = error.name && error.name !== 'Error' ? `${error.name}: ${error.message}` : error.message;
    // Assertions shorten large values in their message.
    const isShortened = error.showDiff && message.includes('…');
    return isShortened
      ? `${message}\nExpected: ${describe(error.expected)}\nReceived: ${describe(error.actual)}`
      : message;
  };

  class Recording {
    /** @type {Failure | undefined} */
    failure;
    /** @type {Step[]} */
    steps = [];
    /** @type {{ level: string, text: string }[]} */
    console = [];
    /** @type {string[]} */
    warnings = [];
    /** @type {(ErrorEvent | PromiseRejectionEvent)[]} */
    uncaught = [];
    /** @type {Step[]} */
    openSteps = [];
    /** @type {Map<unknown, string | undefined>} */
    stepOfError = new Map();
    phase = 'import';
    ignoresUncaught = false;
    transient = false;
    awaitsAxe = false;
    /** @type {object | undefined} */
    a11y;
    finished = Promise.withResolvers();

    currentStep() {
      return this.openSteps.map((step) => step.name).join(' > ') || undefined;
    }

    /** @param {string} phase @param {any} error */
    fail(phase, error) {
      const step = this.stepOfError.get(error) ?? this.currentStep();
      this.failure ??= {
        phase,
        step,
        message: plain(messageOf(error)),
        stack: String(error?.stack ?? '').toWellFormed(),
      };
    }

    /** @param {unknown} label @param {() => unknown} body */
    async step(label, body) {
      const step = { name: plain(String(label)), depth: this.openSteps.length, status: 'failed', durationMs: 0 };
      const started = now();
      this.steps.push(step);
      this.openSteps.push(step);
      try {
        const result = await body();
        step.status = 'passed';
        return result;
      } catch (error) {
        if (!this.stepOfError.has(error)) this.stepOfError.set(error, this.currentStep());
        throw error;
      } finally {
        step.durationMs = now() - started;
        this.openSteps = this.openSteps.filter((open) => open !== step);
      }
    }

    outcome() {
      const uncaught = this.uncaught.find((event) => !event.defaultPrevented);
      if (uncaught && !this.ignoresUncaught)
        this.fail('unhandled', 'reason' in uncaught ? uncaught.reason : uncaught.error);
      const { failure, steps, warnings, transient } = this;
      // Storybook and React log the error that the failure already tells.
      const headline = failure?.message.split('\n')[0].replace(/^\w*Error: /, '');
      const isEcho = (/** @type {string} */ text) =>
        headline && (text.includes(headline) || /^(Error rendering story|The above error occurred)/.test(text));
      const console = this.console.filter(({ level, text }) => level !== 'error' || !isEcho(text));
      return {
        failure,
        steps,
        console,
        warnings,
        transient,
        a11y: failure ? undefined : this.a11y,
        awaitsAxe: this.awaitsAxe && !failure,
      };
    }
  }

  driver.startRecording = () => (driver.recording = new Recording());
  driver.startRecording();
  driver.outcome = () => driver.recording.outcome();

  driver.abandon = (message) => {
    const { recording } = driver;
    recording.fail('timeout', `${message}: its ${recording.phase} never ended.`);
    return recording.outcome();
  };

  for (const level of /** @type {const} */ (['log', 'info', 'warn', 'error'])) {
    console[level] = (first, ...rest) => {
      const { console } = driver.recording;
      if (console.filter((message) => message.level === level).length >= MAX_MESSAGES) return;
      const fill = (/** @type {string} */ slot) =>
        rest.length === 0 ? slot : slot === '%c' ? (rest.shift(), '') : describe(rest.shift());
      const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
      console.push({ level, text: plain([start, ...rest.map(describe)].join(' ')) });
    };
  }

  // An error event without an error is the browser's own remark, such as the one about ResizeObserver loops.
  addEventListener('error', (event) => event.error != null && driver.recording.uncaught.push(event));
  addEventListener('unhandledrejection', (event) => driver.recording.uncaught.push(event));

  navigation.addEventListener('navigate', (event) => {
    if (event.destination.sameDocument || event.downloadRequest !== null || !driver.isShowing) return;
    event.preventDefault();
    const destination = event.destination.url.replace(location.origin, '');
    driver.recording.fail('navigation', new Error(`The story tried to leave the page for ${destination}`));
    driver.recording.finished.resolve(undefined);
  });

  // Nobody is there to answer, and an open dialog would stop the page.
  Object.assign(window, { alert() {}, confirm: () => false, prompt: () => null, print() {} });
}
