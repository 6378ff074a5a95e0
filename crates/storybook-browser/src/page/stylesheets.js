// A module runs once, so the stylesheets that one story file imported are still in the page when the next is shown.
// Under Vite's dev server the imports can be read, and the sheets that belong only to other files are turned off.
{
  const IMPORT = /\b(?:from|import)\s*\(?\s*["'](\/[^"']+)["']/g;
  const STYLESHEET = /\.(css|scss|sass|less|styl|pcss)$/;
  const { fetch } = window;

  /** @type {Map<string, Promise<string[]>>} */
  const imports = new Map();
  /** The sheets that each story file reaches, or nothing where that cannot be told. @type {Map<string, Set<string> | undefined>} */
  const sheetsByFile = new Map();
  /** @type {Set<string>} */
  let loadedByPreview;
  /** The sheets that some story file is known to import. Any other is left alone. @type {Set<string>} */
  const claimed = new Set();
  let currentFile = '';

  const sheets = () => [
    .../** @type {NodeListOf<HTMLStyleElement>} */ (document.querySelectorAll('style[data-vite-dev-id]')),
  ];

  /** @param {string} url */
  function importsOf(url) {
    const read = async () => {
      const code = await (await fetch(url, { cache: 'force-cache' })).text();
      return [...code.matchAll(IMPORT)].map(([, path]) => new URL(path, url).href);
    };
    return imports.get(url) ?? /** @type {Promise<string[]>} */ (imports.set(url, read()).get(url));
  }

  /** The ends of the ids of the sheets that a story file imports. @param {string} file */
  async function sheetsOf(file) {
    const available = driver.loadedModules();
    const pathEnd = file.replace(/^[./]*\//, '/');
    const entry = [...available].findLast((url) => driver.pathOf(url).endsWith(pathEnd));
    if (!entry) return undefined;
    /** @type {Set<string>} */
    const found = new Set();
    const seen = new Set([entry]);
    for (let level = [entry]; level.length > 0;) {
      const next = (await Promise.all(level.map(importsOf))).flat();
      level = [];
      for (const url of next) {
        if (seen.has(url) || loadedByPreview.has(url)) continue;
        seen.add(url);
        const isPackage = url.includes('/node_modules/');
        // What a lazy import will bring is not known yet.
        if (!available.has(url) && !isPackage) return undefined;
        if (STYLESHEET.test(url.replace(/\?(?!.*type=style).*/, ''))) found.add(driver.pathOf(url).replace('/@fs', ''));
        else if (!isPackage) level.push(url);
      }
    }
    return found;
  }

  /** @param {string} file */
  async function sheetsOnce(file) {
    if (!sheetsByFile.has(file)) sheetsByFile.set(file, await sheetsOf(file).catch(() => undefined));
    sheetsByFile.get(file)?.forEach((path) => claimed.add(path));
    return sheetsByFile.get(file);
  }

  driver.rememberPreviewModules = () => (loadedByPreview = new Set(driver.loadedModules()));

  driver.useSheetsOf = async (file) => {
    if (file === currentFile) return;
    const previousFile = currentFile;
    currentFile = file;
    if (!previousFile || sheets().length === 0) return;
    await sheetsOnce(previousFile);
    const own = await sheetsOnce(file);
    for (const sheet of sheets()) {
      const id = (sheet.dataset.viteDevId ?? '').split('?')[0];
      const paths = [...id.matchAll(/\//g)].map(({ index }) => id.slice(index));
      sheet.disabled =
        own !== undefined && paths.some((path) => claimed.has(path)) && !paths.some((path) => own.has(path));
    }
  };
}
