// Records what happens while a story is shown: its first failure, its steps and its console.
{
  const MAX_MESSAGES = 50;
  const { plain, describe } = driver;
  const now = performance.now.bind(performance);
  Error.stackTraceLimit = 30;

  class Recording {
    /** @type {Failure | undefined} */
    failure;
    /** @type {Step[]} */
    steps = [];
    /** @type {{ level: string, text: string }[]} */
    console = [];
    /** @type {string[]} */
    warnings = [];
    /** @type {Uncaught[]} */
    uncaught = [];
    /** @type {Step[]} */
    openSteps = [];
    /** @type {Map<unknown, string | undefined>} */
    stepOfError = new Map();
    phase = 'import';
    ignoresUncaught = false;
    transient = false;
    awaitsAxe = false;
    wasMoving = false;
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
        message: driver.messageOf(error),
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
      const uncaught = this.uncaught.find(({ event }) => !event.defaultPrevented);
      if (uncaught && !this.ignoresUncaught) this.fail('unhandled', uncaught.error);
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
      const hasRoom = (/** @type {string} */ kind) => console.filter((it) => it.level === kind).length < MAX_MESSAGES;
      if (!hasRoom(level)) return;
      const fill = (/** @type {string} */ slot) =>
        rest.length === 0 ? slot : slot === '%c' ? (rest.shift(), '') : describe(rest.shift());
      const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
      const text = plain([start, ...rest.map(describe)].join(' '));
      // Vue warns of what React logs as an error, such as a wrong prop, and then names every component around it.
      if (text.startsWith('[Vue warn]') && hasRoom('error'))
        console.push({ level: 'error', text: text.replace(/( at <[^\s>]+)[^]*/, '$1>') });
      else console.push({ level, text });
    };
  }
}
