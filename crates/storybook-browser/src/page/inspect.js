// Describes the story's elements in few words.
{
  const MAX_ELEMENTS = 5;
  const MAX_LINES = 2000;
  const MAX_DEPTH = 100;
  const VOID_TAGS = 'area, br, col, embed, hr, img, input, source, track, wbr';

  const USUAL_STYLES =
    `display position inset z-index overflow flex-direction flex-wrap flex justify-content align-items gap
    grid-template-columns margin padding border border-radius outline box-shadow background-color background-image color opacity
    font-family font-size font-weight line-height text-align text-decoration-line text-overflow white-space visibility transform
    cursor pointer-events`.split(/\s+/);
  const UNREMARKABLE =
    /^(none|normal|auto|visible|static|start|row|nowrap|clip|0px|0 1 auto|rgba\(0, 0, 0, 0\))$|(^| )none( |$)/;

  const escaped = (/** @type {string} */ text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

  driver.openingTag = (element) => {
    const attributes = [...element.attributes].map(({ name, value }) =>
      value
        ? ` ${name}="${escaped(driver.clip(value, value.startsWith('data:') ? 30 : 160)).replaceAll('"', '&quot;')}"`
        : ` ${name}`,
    );
    return `<${element.localName}${attributes.join('')}>`;
  };

  /** An element that only lays out other elements. @param {Element} element */
  const isWrapper = (element) =>
    element.matches('div, span') &&
    element.childElementCount > 0 &&
    element.getAttributeNames().every((name) => name === 'class' || name === 'style');

  /**
   * One line for each element, or two around its children.
   * @param {Node} node @param {string} indent @param {string[]} lines @param {boolean} withWrappers
   * @returns {void}
   */
  function writeHtml(node, indent, lines, withWrappers) {
    if (lines.length > MAX_LINES) return;
    if (node instanceof Text && node.data.trim())
      lines.push(indent + escaped(driver.clip(node.data.trim().replace(/\s+/g, ' '), 200)));
    if (!(node instanceof Element) || node.matches('script, style')) return;
    if (!withWrappers && isWrapper(node))
      return driver.childrenOf(node).forEach((child) => writeHtml(child, indent, lines, false));
    const [open, close] = [driver.openingTag(node), `</${node.localName}>`];
    const start = lines.push(indent + open);
    if (node.matches(VOID_TAGS)) return;
    if (node instanceof SVGElement || indent.length > MAX_DEPTH) lines.push('…');
    else for (const child of driver.childrenOf(node)) writeHtml(child, `${indent} `, lines, withWrappers);
    const inner = lines.length - start;
    if (inner === 0) lines[start - 1] += close;
    else if (inner === 1 && !lines[start].trimStart().startsWith('<'))
      lines[start - 1] += lines.pop()?.trimStart() + close;
    else lines.push(indent + close);
  }

  /** @param {string} selector */
  function findAll(selector) {
    const elements = driver.storyElements();
    const found = [];
    for (let element = elements.shift(); element; element = elements.shift()) {
      if (element.matches(selector)) found.push(element);
      elements.unshift(...driver.childrenOf(element).filter((child) => child instanceof Element));
    }
    return found;
  }

  /** @param {Element} element @param {string[]} wanted */
  function details(element, wanted) {
    const style = getComputedStyle(element);
    const read = (/** @type {string} */ name) => [name, driver.clip(style.getPropertyValue(name), 200)];
    const usual = () =>
      USUAL_STYLES.map(read).filter(
        ([name, value]) =>
          name === 'display' || (value && !UNREMARKABLE.test(value) && `${name}:${value}` !== 'opacity:1'),
      );
    const { x, y, width, height } = element.getBoundingClientRect();
    return {
      tag: driver.openingTag(element),
      area: [x + scrollX, y + scrollY, width, height].map((length) => Math.round(length * 10) / 10),
      styles: Object.fromEntries(wanted.length > 0 ? wanted.map(read) : usual()),
    };
  }

  driver.inspect = ({ selector, styles }) => {
    let found;
    try {
      found = selector ? findAll(selector) : [];
    } catch {
      return null;
    }
    const shown = found.slice(0, MAX_ELEMENTS);
    const story = driver
      .storyElements()
      .flatMap((element) => (element === driver.root() ? driver.childrenOf(element) : [element]));
    /** @type {string[]} */
    const lines = [];
    for (const node of shown.length > 0 ? shown : story) writeHtml(node, '', lines, shown.length > 0);
    return {
      html: lines.join('\n'),
      matches: found.length,
      elements: shown.map((element) => details(element, styles)),
    };
  };
}
