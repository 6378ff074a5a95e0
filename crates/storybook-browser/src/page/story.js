// Shows stories through Storybook's own preview, which knows the framework.
{
  // Storybook then finishes animations at once, as it does under Vitest, instead of waiting 200 ms for each story.
  window.__vitest_browser__ = true;
  // Highlighting serves the manager's panels, and measures the whole page for every story.
  window.__STORYBOOK_HIGHLIGHT_INITIALIZED = true;
  driver.root = () => /** @type {HTMLElement} */ (document.getElementById('storybook-root'));

  const preview = () => window.__STORYBOOK_PREVIEW__;
  const store = () =>
    /** @type {StoryStore} */ (
      Object.hasOwn(preview(), 'storyStore') ? preview().storyStore : preview().storyStoreValue
    );
  /** @type {Record<string, unknown>} */
  let projectGlobals;
  let checksA11y = false;

  /** @type {string | undefined} */
  let brokenScript;
  addEventListener(
    'error',
    ({ target }) => target instanceof HTMLScriptElement && target.type === 'module' && (brokenScript = target.src),
    true,
  );

  /** Why the preview will never be ready, if that is known by now. @param {number} idleFor */
  const bootProblem = (idleFor) => {
    const entryError = preview()?.previewEntryError;
    if (entryError) return String(entryError.message ?? entryError);
    if (preview() || document.readyState !== 'complete') return undefined;
    if (brokenScript) return `The script ${brokenScript} did not load.`;
    if (!driver.root()) return `The page at ${location.origin}${location.pathname} is not a Storybook preview.`;
    return idleFor > 2000 ? driver.outcome().failure?.message : undefined;
  };

  driver.boot = async () => {
    for (let waited = 0; !(preview() && store()?.storyIndex); waited += 5) {
      const problem = bootProblem(waited);
      if (problem) {
        const { message, transient } = await driver.explainImportFailure(problem);
        driver.startRecording().fail('import', message);
        return {
          problem: driver.outcome().failure?.message,
          transient: transient || driver.outdated,
        };
      }
      await driver.sleep(5);
    }
    await preview().ready?.();
    takeOver();
    const isBuilt = window.CONFIG_TYPE === 'PRODUCTION';
    return { transient: false, builtAt: isBuilt ? new Date(document.lastModified).toISOString() : undefined };
  };

  function takeOver() {
    const { channel } = preview();
    // There is no manager to hear the events, and serializing them takes longer than most stories.
    channel.transports.length = 0;
    channel.on('storyThrewException', (error) => driver.recording.fail('render', error));
    channel.on('storyErrored', ({ title, description }) => driver.recording.fail('render', `${title}\n${description}`));
    channel.on(
      'storyMissing',
      (id) => id && finish(() => driver.recording.fail('import', `Storybook has no story ${id}.`)),
    );
    channel.on('storyFinished', ({ reporters }) => finish(() => readReports(reporters)));
    // Before Storybook 8.5, which brought `afterEach`, a story has no last event of its own.
    for (const event of ['storyRendered', 'storyThrewException', 'storyErrored']) {
      channel.on(event, () => driver.story.applyAfterEach || finish(() => readReports([])));
    }

    // Storybook's hidden placeholders would be searched by every query and every axe rule.
    for (const placeholder of document.querySelectorAll('.sb-wrapper')) {
      placeholder.replaceChildren(...placeholder.querySelectorAll('#error-message, #error-stack'));
    }

    // Writing each story's id to the address bar is a round trip to the browser process.
    const { selectionStore } = preview();
    selectionStore.setSelection = (selection) => (selectionStore.selection = selection);

    const cleanupStory = store().cleanupStory.bind(store());
    store().cleanupStory = async (story) => {
      try {
        await cleanupStory(story);
      } catch (error) {
        driver.recording.fail('cleanup', error);
      }
    };

    const loadStory = store().loadStory.bind(store());
    driver.loadStory = (storyId) => loadStory({ storyId });
    store().loadStory = async (which) => (which.storyId === driver.story?.id ? driver.story : loadStory(which));
    projectGlobals = { ...userGlobals().globals };
    driver.rememberCleanPage();
    driver.rememberPreviewModules();
    driver.isBlank = true;
  }

  const userGlobals = () => store().userGlobals ?? store().globals;

  /** @param {() => unknown} conclude */
  async function finish(conclude) {
    const { recording } = driver;
    try {
      await conclude();
    } catch (error) {
      recording.fail('afterEach', error);
    }
    recording.finished.resolve(undefined);
  }

  /** @param {StoryReport[]} reports */
  async function readReports(reports) {
    const { recording } = driver;
    for (const { type, status, result } of reports) {
      if (type === 'a11y' && result.violations) {
        await driver.recordAxe(result, driver.story.parameters.a11y.test !== 'todo');
      } else if (status === 'failed') {
        recording.fail('afterEach', result?.error ?? `The ${type} report failed.`);
      }
    }
    recording.awaitsAxe = checksA11y && !recording.a11y;
  }

  /** The story with the overrides applied, and with each part of its life reporting to the recording. @param {Story} story @param {Overrides} overrides */
  function instrumented(story, overrides) {
    const { recording } = driver;
    /** @param {string} phase @param {StoryPart | undefined} part @param {string} next */
    const watched = (phase, part, next) =>
      part &&
      (async (/** @type {unknown} */ context) => {
        recording.phase = phase;
        if (phase === 'play') driver.discountPlayListeners();
        if (phase === 'afterEach') recording.wasMoving = checksA11y && driver.isMoving();
        try {
          return await part(context);
        } catch (error) {
          recording.fail(phase, error);
          throw error;
        } finally {
          recording.phase = next;
        }
      });
    // A story that mounts itself in its play function shows nothing without it.
    const plays = overrides.play || story.usesMount;
    return {
      ...story,
      storyGlobals: { ...story.storyGlobals, ...overrides.globals },
      parameters: {
        ...story.parameters,
        a11y: driver.a11yParameters(story.parameters.a11y, overrides.a11y),
        // Otherwise a snippet is made for the code panel, and the story's cleanup waits for it.
        docs: { ...story.parameters.docs, source: { type: 'code' } },
      },
      applyLoaders: watched('loader', story.applyLoaders, 'render'),
      applyBeforeEach: watched('beforeEach', story.applyBeforeEach, 'render'),
      playFunction: plays ? watched('play', story.playFunction, 'render') : undefined,
      applyAfterEach: watched('afterEach', story.applyAfterEach, 'render'),
      /** @type {Story['runStep']} */
      runStep: (label, play, context) => recording.step(label, () => story.runStep(label, play, context)),
    };
  }

  /** @param {Story} story @param {Overrides} overrides */
  function warnOfUnknownGlobals(story, { globals }) {
    const { globalTypes = {} } = store().projectAnnotations;
    const known = Object.keys({ ...projectGlobals, ...globalTypes, ...story.storyGlobals });
    for (const [name, value] of Object.entries(globals)) {
      const choices = globalTypes[name]?.toolbar?.items?.map((item) => item?.value ?? item);
      if (!known.includes(name))
        driver.recording.warnings.push(`No global is named "${name}". Known: ${known.join(', ')}.`);
      else if (choices && !choices.includes(value))
        driver.recording.warnings.push(`The global "${name}" takes: ${choices.join(', ')}.`);
    }
  }

  async function tearDown() {
    driver.isShowing = false;
    const render = preview().currentRender;
    if (render && !render.torndown)
      await preview()
        .teardownRender(render)
        .catch((error) => driver.recording.fail('unmount', error));
  }

  // What goes wrong here is recorded apart, since it does not count against the story.
  driver.endStory = async () => {
    driver.startRecording().phase = 'cleanup';
    await tearDown();
    return driver.outcome();
  };

  driver.importStory = async (entry, overrides) => {
    driver.isBlank = false;
    await tearDown();
    const recording = driver.startRecording();
    try {
      store().storyIndex.entries[entry.id] = { subtype: 'story', ...entry };
      const story = await driver.keepingModuleSetup(() => driver.loadStory(entry.id));
      await Promise.all([driver.useSheetsOf(entry.importPath), driver.rememberModuleState()]);
      warnOfUnknownGlobals(story, overrides);
      recording.ignoresUncaught = story.parameters.test?.dangerouslyIgnoreUnhandledErrors === true;
      checksA11y = overrides.a11y && driver.wantsA11y(story);
      driver.story = instrumented(story, overrides);
      store().args.argsByStoryId[story.id] = { ...story.initialArgs, ...overrides.args };
      // A project sets `manual` to spare its UI. Tests check all the same.
      const a11y = { .../** @type {object} */ (projectGlobals.a11y), manual: false };
      userGlobals().globals = { ...projectGlobals, ...overrides.globals, a11y };
      return driver.viewportOf(story.parameters, { ...projectGlobals, ...driver.story.storyGlobals });
    } catch (/** @type {any} */ error) {
      const { message, transient } = await driver.explainImportFailure(String(error?.message ?? error));
      recording.transient = transient;
      recording.fail('import', { message, stack: driver.stackOf(error) });
      return null;
    }
  };

  driver.render = async () => {
    const { recording } = driver;
    recording.phase = 'render';
    driver.isShowing = true;
    preview().channel.emit('setCurrentStory', { storyId: driver.story.id, viewMode: 'story' });
    await recording.finished.promise;
    // The browser reports an unhandled rejection one task later.
    await driver.sleep(0);
    return recording.outcome();
  };

  driver.endFile = async () => {
    await tearDown();
    // With a selection, a dev server's hot update would render the story again while the page is idle.
    preview().selectionStore.selection = undefined;
    return { leftovers: await driver.removeLeftovers(), outdated: driver.outdated, linked: driver.linkedFiles() };
  };
}
