// Waits for a story to come to rest.
{
  const LOAD_PATIENCE = 3000;
  const MOVEMENT_PATIENCE = 1500;

  /** Storybook stops CSS animations, but not those that scripts start. @param {Animation} animation */
  function stop(animation) {
    if (animation.playState !== 'running' || animation.timeline !== document.timeline) return;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate !== 0)
      return animation.finish();
    animation.pause();
    animation.currentTime = 0;
  }

  driver.isMoving = () => driver.awaitsFrame() || document.getAnimations().length > 0;

  driver.comeToRest = async () => {
    let changed = false;
    const observer = new MutationObserver(() => (changed = true));
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    let isPatient = true;
    void driver.sleep(MOVEMENT_PATIENCE).then(() => (isPatient = false));
    // A transition may let one frame pass before it begins.
    for (let stillFrames = 0; isPatient && stillFrames < (driver.awaitsFrame() ? 3 : 1); ) {
      changed = false;
      document.getAnimations().forEach(stop);
      await driver.nextFrame();
      await driver.sleep(0);
      stillFrames = changed ? 0 : stillFrames + 1;
    }
    observer.disconnect();
  };

  driver.settle = async () => {
    const images = [...document.images].map((image) => {
      image.loading = 'eager';
      return image.decode();
    });
    await Promise.race([Promise.allSettled([document.fonts.ready, ...images]), driver.sleep(LOAD_PATIENCE)]);
    await driver.comeToRest();
    // A blinking caret would make two pictures of the same thing differ.
    document.documentElement.style.caretColor = 'transparent';
    return driver.outcome();
  };
}
