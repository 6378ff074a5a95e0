// Accessibility results: those of the project's addon, or of our own run of axe when there is no addon.
{
  /** Parts of the preview that are not the story. */
  const STORYBOOK_PARTS = ['.sb-wrapper', '#storybook-docs'];
  const CONTRAST = 'color-contrast';

  driver.wantsA11y = ({ parameters: { a11y }, storyGlobals }) =>
    !a11y?.disable && a11y?.test !== 'off' && !storyGlobals?.a11y?.manual;

  driver.a11yParameters = (own, enabled) =>
    // Naming every element that passes takes axe longer than checking it, and only the number of such rules is kept.
    enabled
      ? { ...own, options: { resultTypes: ['violations'], ...own?.options, elementRef: true } }
      : { ...own, disable: true, test: 'off' };

  const FRAMEWORK_PART = /^(hookified|unboundStoryFn|storyFn|Story|render|ErrorBoundary|styled[.(].*|Styled\(.*)?$/;

  /** The components that wrote an element, innermost first. Only React and Vue in development tell. @param {any} element */
  function authorsOf(element) {
    const fiber = element?.[Object.keys(element).find((key) => key.startsWith('__reactFiber$')) ?? ''];
    const names = [];
    for (let at = fiber?._debugOwner ?? element?.__vueParentComponent; at; at = at._debugOwner ?? at.parent) {
      const { displayName, __name, name, render } = at.type ?? {};
      names.push(String(displayName ?? __name ?? name ?? render?.name ?? ''));
    }
    return [...new Set(names)].filter((name) => !FRAMEWORK_PART.test(name)).slice(0, 4);
  }

  /** @param {AxeResults} results @param {boolean} enforced */
  const summarize = ({ violations, passes, incomplete }, enforced) => ({
    enforced,
    passes: passes?.length ?? 0,
    incomplete: incomplete?.length ?? 0,
    violations: violations.map(({ id, impact, help, nodes }) => ({
      rule: id,
      impact: impact ?? '',
      help,
      nodes: nodes.map(({ target, html, element, failureSummary }) => ({
        selector: target.flat().join(' ').toWellFormed(),
        html: driver.clip(html ?? '', 300),
        components: authorsOf(element),
        fix: driver.clip(failureSummary ?? '', 1000),
      })),
    })),
  });

  /** Text that is fading in has too little contrast, so it is measured again at rest. @param {AxeRule} rule */
  async function atRest(rule) {
    if (rule.id !== CONTRAST || !driver.recording.wasMoving || !window.axe) return [rule];
    await driver.comeToRest();
    const include = rule.nodes.flatMap(({ element }) => (element?.isConnected ? [element] : []));
    if (include.length === 0) return [];
    const { violations } = await window.axe.run({ include }, { runOnly: [CONTRAST], elementRef: true });
    // What is inside those elements was not asked about.
    const nodes = violations.flatMap((it) => it.nodes).filter(({ element }) => element && include.includes(element));
    return nodes.length > 0 ? [{ ...rule, nodes }] : [];
  }

  driver.recordAxe = async (results, enforced) => {
    const { recording } = driver;
    const violations = (await Promise.all(results.violations.map(atRest))).flat();
    recording.a11y = summarize({ ...results, violations }, enforced);
  };

  driver.hasAxe = () => Boolean(window.axe);

  driver.audit = async () => {
    const { recording, story } = driver;
    const { config, options, context, test } = story.parameters.a11y;
    const scope = context?.include || context?.exclude ? context : { include: context };
    recording.awaitsAxe = false;
    try {
      window.axe.reset();
      // A component alone is not expected to sit in a landmark.
      window.axe.configure({ ...config, rules: [{ id: 'region', enabled: false }, ...(config?.rules ?? [])] });
      const where = { include: scope.include ?? document.body, exclude: STORYBOOK_PARTS.concat(scope.exclude ?? []) };
      const settings = { ...options, rules: { region: { enabled: false }, ...options.rules } };
      recording.wasMoving = driver.isMoving();
      await driver.recordAxe(await window.axe.run(where, settings), test === 'error');
    } catch (error) {
      recording.fail('afterEach', error);
    }
    return recording.outcome();
  };
}
