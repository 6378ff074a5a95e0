// The Storybook addon. It is CommonJS because every Storybook version can load that.
const { resolve } = require('node:path');
const { forward } = require('./forward.cjs');
const { mountOnPort } = require('./mount.cjs');
const { onDemand } = require('./server.cjs');

/**
 * The addon's own options, which Storybook merges into its own.
 * @typedef {object} Options
 * @property {string} [endpoint]
 * @property {Record<string, boolean>} [toolsets]
 * @property {'classic' | 'storybook-11'} [toolNames]
 * @property {Record<string, Record<string, string | undefined>>} [headers] By ref id.
 * @property {string} configDir
 * @property {string} [configType]
 * @property {number} [port]
 * @property {string} [host]
 * @property {string} [localAddress]
 * @property {boolean} [disableTelemetry]
 * @property {{ apply(name: string, initial?: unknown): Promise<any> }} presets
 */

let isMounted = false;

/**
 * @param {Options} options
 * @returns {Promise<import('./forward.cjs').Middleware>}
 */
async function middleware(options) {
  const endpoint = (options.endpoint ?? '/mcp').replace(/\/+$/, '');
  if (!/^\/[^?# ]+$/.test(endpoint)) {
    throw new Error(`storybook-mcp-rs: \`endpoint\` must be a path such as /mcp, not "${options.endpoint}".`);
  }
  isMounted = true;
  return forward(endpoint, onDemand([`--endpoint=${endpoint}`, ...(await flags(options))], await handover(options)));
}

/**
 * @param {Options} options
 * @returns {Promise<string[]>}
 */
async function flags(options) {
  const core = (await options.presets.apply('core', {})) ?? {};
  // A token keeps out the pages that a Host check would.
  const allowsAnyHost = core.allowedHosts === true || process.env.STORYBOOK_MCP_TOKEN?.trim();
  const hosts = [...(allowsAnyHost ? ['*'] : []), ...(Array.isArray(core.allowedHosts) ? core.allowedHosts : [])];
  const toolsets = Object.entries({ docs: true, dev: true, test: true, ...options.toolsets });
  const isQuiet = core.disableTelemetry || options.disableTelemetry;
  return [
    `--storybook-url=${options.localAddress ?? `http://localhost:${options.port}/`}`,
    ...hosts.map((host) => `--allowed-host=${host}`),
    ...(options.toolsets ? [`--toolsets=${toolsets.flatMap(([name, isOn]) => (isOn === false ? [] : name))}`] : []),
    ...(options.toolNames ? [`--tool-names=${options.toolNames}`] : []),
    ...(isQuiet ? ['--no-telemetry'] : []),
  ];
}

/**
 * What takes running the main config to know.
 * @param {Options} options
 * @returns {Promise<object>}
 */
async function handover({ presets, configDir, headers = {} }) {
  /** @type {Record<string, { title?: string, url?: string, disable?: boolean }>} */
  const refs = (await presets.apply('refs', {})) ?? {};
  return {
    configDir: resolve(configDir),
    stories: await presets.apply('stories', []),
    refs: Object.entries(refs).flatMap(([id, ref]) =>
      ref?.url && !ref.disable ? { id, title: ref.title ?? '', url: ref.url } : [],
    ),
    headers: Object.entries(headers).flatMap(([id, fields]) =>
      Object.entries(fields).flatMap(([name, value]) => (value ? `${id}=${name}: ${value}` : [])),
    ),
  };
}

/** @type {<App extends { use(middleware: unknown): unknown }>(app: App, options: Options) => Promise<App>} */
exports.experimental_devServer = async (app, options) => {
  app.use(await middleware(options));
  return app;
};

/**
 * The way in where Storybook has no `experimental_devServer`, which it would have called before a builder's hook.
 * @type {(config: object, options: Options) => Promise<object>}
 */
exports.viteFinal = exports.webpackFinal = async (config, options) => {
  if (!isMounted && options.configType === 'DEVELOPMENT' && options.port) {
    mountOnPort(options.port, await middleware(options));
  }
  return config;
};

/**
 * `storybook build` keeps writing the manifests that other teams' servers read.
 * @type {(features?: object) => object}
 */
exports.features = (features) => ({ componentsManifest: true, ...features });
