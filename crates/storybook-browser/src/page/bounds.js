// Finds the part of the page that a story draws on.
{
  const MARGIN = 16;
  const REPLACED = 'img, svg, canvas, video, iframe, object, embed, input, select, textarea, progress, meter, hr, li';

  driver.childrenOf = (element) => [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];

  driver.storyElements = () =>
    [...document.body.children].filter(
      (element) => !element.matches('.sb-wrapper, #storybook-docs, script, style, [id^=storybook-a11y]'),
    );

  /** @param {CSSStyleDeclaration} style */
  const decorates = (style) =>
    !/^rgba\(.*, 0\)$/.test(style.backgroundColor) ||
    style.backgroundImage !== 'none' ||
    style.boxShadow !== 'none' ||
    style.outlineStyle !== 'none' ||
    /[1-9]/.test(style.borderWidth);

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  const paints = (element, style) =>
    element.matches(REPLACED) ||
    decorates(style) ||
    ['::before', '::after'].some((part) => getComputedStyle(element, part).content !== 'none');

  /** @param {Box} a @param {Box} b @returns {Box} */
  const overlap = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });

  /** The boxes in which something is drawn, in viewport coordinates. @param {Box} page */
  function* drawnBoxes(page) {
    const range = document.createRange();
    /** @type {[Node, Box][]} */
    const pending = driver.storyElements().map((element) => [element, page]);
    for (const [node, inherited] of pending) {
      if (
        node instanceof Text &&
        node.data.trim() &&
        node.parentElement?.checkVisibility({ visibilityProperty: true }) !== false
      ) {
        range.selectNodeContents(node);
        yield overlap(range.getBoundingClientRect(), inherited);
      } else if (node instanceof Element) {
        const style = getComputedStyle(node);
        if (style.display === 'none' || style.opacity === '0') continue;
        // Only an element in normal flow is sure to be clipped by its ancestors.
        const clip = style.position === 'fixed' || style.position === 'absolute' ? page : inherited;
        const box = overlap(node.getBoundingClientRect(), clip);
        if (style.visibility === 'visible' && paints(node, style)) yield box;
        if (node instanceof SVGElement) continue;
        for (const child of driver.childrenOf(node)) pending.push([child, style.overflow === 'visible' ? clip : box]);
      }
    }
  }

  driver.bounds = () => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    const page = { left: -scrollX, top: -scrollY, right: scrollWidth - scrollX, bottom: scrollHeight - scrollY };
    // Text for screen readers sits in a box of one pixel.
    const boxes = [...drawnBoxes(page)].filter(
      (box) =>
        Math.min(box.right - box.left, box.bottom - box.top) > 0 && box.right - box.left + box.bottom - box.top > 2,
    );
    const drawn = boxes.reduce(
      (all, box) => ({
        left: Math.min(all.left, box.left - MARGIN),
        top: Math.min(all.top, box.top - MARGIN),
        right: Math.max(all.right, box.right + MARGIN),
        bottom: Math.max(all.bottom, box.bottom + MARGIN),
      }),
      boxes[0] ?? { left: 0, top: 0, right: 320, bottom: 80 },
    );
    const { left, top, right, bottom } = overlap(drawn, page);
    const [x, y] = [Math.floor(left + scrollX), Math.floor(top + scrollY)];
    return {
      area: { x, y, width: Math.ceil(right + scrollX) - x, height: Math.ceil(bottom + scrollY) - y },
      empty: boxes.length === 0,
      beyondViewport: left < 0 || top < 0 || right > innerWidth || bottom > innerHeight,
    };
  };
}
