const { spawn } = require('node:child_process');
const { createInterface } = require('node:readline');
const { findBinary } = require('./binary.cjs');

/**
 * Runs the binary on a loopback port. It ends when its standard input closes, and so with this process.
 * @param {string[]} args
 * @param {object} handover
 * @returns {() => Promise<URL>} Its address. It is started on the first call, and again if it has ended.
 */
exports.onDemand = (args, handover) => {
  /** @type {Promise<URL> | undefined} */
  let running;
  return () =>
    (running ??= new Promise((resolve, reject) => {
      const child = spawn(findBinary(), ['addon', '--port=0', ...args], {
        stdio: ['pipe', 'ignore', 'pipe'],
        windowsHide: true,
      });
      let lastWords = '';
      createInterface(child.stderr).on('line', (line) => {
        const address = /^Serving MCP at (.+)/.exec(line)?.[1];
        if (address) return resolve(new URL(address));
        if (line.startsWith('error:') || !lastWords) lastWords = line;
        console.error(`storybook-mcp: ${line}`);
      });
      child.on('error', reject).on('close', () => {
        running = undefined;
        reject(new Error(lastWords));
      });
      // A binary that ends early says why on its standard error.
      child.stdin.on('error', () => {}).write(`${JSON.stringify(handover)}\n`);
    }));
};
