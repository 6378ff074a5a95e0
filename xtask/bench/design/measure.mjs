// Usage: node measure.mjs BINARY [PEER_CLI]. Linux only, since memory is read from /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const ORIGIN = `chrome-extension://${'a'.repeat(32)}`;
const ROW = '<div className="flex gap-[var(--space-2)] items-center"><span>Text</span></div>\n';
const CODEGEN = { plugin: 'none', config: { cssUnit: 'px', rootFontSize: 16, scale: 1 } };
const PAYLOADS = {
  small: JSON.stringify({ lang: 'jsx', code: ROW.repeat(25), codegen: CODEGEN }),
  large: JSON.stringify({ lang: 'jsx', code: ROW.repeat(750), codegen: CODEGEN }),
};

/** @param {string[]} command @param {NodeJS.ProcessEnv} env */
async function startClient([program, ...args], env) {
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const waiting = new Map();
  createInterface(child.stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  let id = 0;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++id, resolve);
      send({ id, method, params });
    });
  const clientInfo = { name: 'bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const getCode = async (nodeId) => {
    const result = await request('tools/call', { name: 'get_code', arguments: { nodeId } });
    if (!result?.structuredContent?.code) throw new Error(JSON.stringify(result));
  };
  return { child, getCode };
}

/** @param {number} port */
async function connectExtension(port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`, { headers: { Origin: ORIGIN } });
  await once(socket, 'open');
  socket.send('{"type":"activate"}');
  await new Promise((resolve) => {
    socket.addEventListener('message', ({ data }) => {
      const { type, id, activeId, payload } = JSON.parse(data);
      if (activeId) resolve();
      if (type !== 'toolCall') return;
      socket.send(`{"type":"toolResult","id":"${id}","payload":${PAYLOADS[payload.args.nodeId]}}`);
    });
  });
  return socket;
}

/** The resident megabytes of a process and of those that it started. @param {number} pid */
function memory(pid) {
  const kibibytes = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + memory(Number(child)), (kibibytes * 1024) / 1e6);
}

/** Sorted milliseconds, after as many runs to warm up. @param {number} runs @param {() => Promise<unknown>} work */
async function time(runs, work) {
  const times = [];
  while (times.length < 2 * runs) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.slice(runs).toSorted((a, b) => a - b);
}

const at = (times, share) => times[Math.floor(times.length * share)];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** @param {(dir: string) => string[]} commandIn */
async function measure(commandIn) {
  const [dir, port] = [mkdtempSync(join(tmpdir(), 'design-')), await freePort()];
  mkdirSync(join(dir, 'manifests'));
  writeFileSync(join(dir, 'manifests/components.json'), '{"v":0,"components":{}}');
  const env = { ...process.env, TEMPAD_MCP_PORTS: String(port) };
  for (const name of ['RUNTIME', 'ASSET', 'LOG']) env[`TEMPAD_MCP_${name}_DIR`] = join(dir, name);

  const launched = performance.now();
  const first = await startClient(commandIn(dir), env);
  const figures = { 'Launch to initialized, ms': performance.now() - launched };
  await sleep(500);
  const extension = await connectExtension(port);
  const second = await startClient(commandIn(dir), env);
  await sleep(1000);
  figures['Idle memory, one client, MB'] = memory(first.child.pid);
  figures['Idle memory, each further client, MB'] = memory(second.child.pid);

  const small = await time(1000, () => first.getCode('small'));
  figures['2 kB call, median ms'] = at(small, 0.5);
  figures['2 kB call, p99 ms'] = at(small, 0.99);
  figures['2 kB call from a second client, median ms'] = at(await time(1000, () => second.getCode('small')), 0.5);
  figures['60 kB call, median ms'] = at(await time(200, () => first.getCode('large')), 0.5);
  const overlapping = () => Promise.all(Array.from({ length: 100 }, () => first.getCode('small')));
  figures['100 overlapping 2 kB calls, median ms'] = at(await time(20, overlapping), 0.5);

  extension.close();
  await Promise.all([first, second].map(({ child }) => once((child.stdin.end(), child), 'exit')));
  // The peer's hub is a process of its own, which saves its index as it follows its clients out.
  await sleep(300);
  rmSync(dir, { recursive: true });
  return figures;
}

const [binary, peerCli] = process.argv.slice(2);
const ours = await measure((dir) => [binary, 'stdio', '--toolsets', 'design', '--source', dir]);
const peer = peerCli ? await measure(() => [process.execPath, peerCli]) : {};
console.log('| Measure | @tempad-dev/mcp | storybook-mcp | Ratio |\n|---|--:|--:|--:|');
for (const [name, value] of Object.entries(ours)) {
  const [theirs, ratio] = name in peer ? [peer[name].toPrecision(3), `${(peer[name] / value).toFixed(1)}x`] : ['', ''];
  console.log(`| ${name} | ${theirs} | ${value.toPrecision(3)} | ${ratio} |`);
}
