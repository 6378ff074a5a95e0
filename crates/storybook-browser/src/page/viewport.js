// The window size that a story asks for.
{
  const DEFAULT = { width: 1200, height: 900 };

  /** Storybook's built-in viewports. */
  const BUILT_IN = {
    mobile1: { styles: { width: '320px', height: '568px' } },
    mobile2: { styles: { width: '414px', height: '896px' } },
    tablet: { styles: { width: '834px', height: '1112px' } },
    desktop: { styles: { width: '1280px', height: '1024px' } },
  };

  /** @param {string} length @param {number} whole */
  const toPixels = (length, whole) => {
    const unit = String(length).replace(/^[\d.]+/, '');
    const size = { '': 1, px: 1, em: 16, rem: 16, '%': whole / 100, vw: DEFAULT.width / 100, vh: DEFAULT.height / 100 }[
      unit
    ];
    if (!size) throw new Error(`The viewport size "${length}" is not in px, em, rem, %, vw or vh.`);
    return Math.max(1, Math.round(parseFloat(length) * size));
  };

  driver.viewportOf = ({ viewport: parameters = {} }, { viewport: chosen }) => {
    const name = (typeof chosen === 'string' ? chosen : chosen?.value) ?? parameters.defaultViewport;
    const known = { ...BUILT_IN, ...parameters.viewports, ...parameters.options };
    if (!name || parameters.disable || parameters.disabled) return DEFAULT;
    const { width, height } = known[name]?.styles ?? {};
    if (width && height) return { width: toPixels(width, DEFAULT.width), height: toPixels(height, DEFAULT.height) };
    // Older versions of Storybook use these names for no viewport.
    if (name !== 'responsive' && name !== 'reset')
      driver.recording.warnings.push(`No viewport is named "${name}". Known: ${Object.keys(known).join(', ')}.`);
    return DEFAULT;
  };
}
