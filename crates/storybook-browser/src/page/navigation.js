// Keeps a story in its page, and fails the one that tries to leave.
{
  /** Storybook aims links at the window around the preview, where even `#anchor` is another page. @param {Element | null} source */
  const isLinkToParent = (source) =>
    source instanceof HTMLAnchorElement && !source.target && document.querySelector('base')?.target === '_parent';

  navigation.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null || !driver.isShowing) return;
    const { recording } = driver;
    const { url, sameDocument } = event.destination;
    if (!sameDocument) {
      event.preventDefault();
      recording.fail('navigation', new Error(`The story tried to leave the page for ${url.replace(location.origin, '')}`));
      recording.finished.resolve(undefined);
    } else if (isLinkToParent(event.sourceElement)) {
      const link = event.sourceElement?.getAttribute('href');
      const advice = 'Prevent the default of its click, or give it target="_self".';
      recording.fail('play', new Error(`Following the link to ${link} would leave Storybook. ${advice}`));
    }
  });

  // Nobody is there to answer, and an open dialog would stop the page.
  Object.assign(window, { alert() {}, confirm: () => false, prompt: () => null, print() {} });
}
