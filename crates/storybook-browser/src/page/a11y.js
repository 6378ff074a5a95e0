// Accessibility results: those of the project's addon, or of our own run of axe when there is no addon.
{
  /** Parts of the preview that are not the story. */
  const STORYBOOK_PARTS = ['.sb-wrapper', '#storybook-docs'];

  driver.wantsA11y = ({ parameters: { a11y }, storyGlobals }) =>
    !a11y?.disable && a11y?.test !== 'off' && !storyGlobals?.a11y?.manual;

  driver.a11yParameters = (own, enabled) =>
    // Naming every element that passes takes axe longer than checking it, and only the number of such rules is kept.
    enabled
      ? { ...own, options: { resultTypes: ['violations'], ...own?.options } }
      : { ...own, disable: true, test: 'off' };

  driver.summarizeAxe = ({ violations, passes, incomplete }, enforced) => ({
    enforced,
    passes: passes?.length ?? 0,
    incomplete: incomplete?.length ?? 0,
    violations: violations.map(({ id, impact, help, helpUrl, nodes }) => ({
      rule: id,
      impact: impact ?? '',
      help,
      helpUrl: helpUrl.split('?')[0],
      nodes: nodes.map(({ target, html, failureSummary }) => ({
        selector: target.flat().join(' ').toWellFormed(),
        html: driver.clip(html ?? '', 300),
        fix: driver.clip(failureSummary ?? '', 1000),
      })),
    })),
  });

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
      recording.a11y = driver.summarizeAxe(await window.axe.run(where, settings), test === 'error');
    } catch (error) {
      recording.fail('afterEach', error);
    }
    return recording.outcome();
  };
}
