// Usage: node measure.mjs BINARY SOURCE [PEER_CLI]. Linux only, since memory is read from /proc.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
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
  return { child, request, getCode };
}

/** @param {number} port */
async function connectExtension(port) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`, { headers: { Origin: ORIGIN } });
  await once(socket, 'open', { signal: AbortSignal.timeout(10_000) });
  socket.send('{"type":"activate"}');
  const assetUrl = await new Promise((resolve) => {
    socket.addEventListener('message', ({ data }) => {
      const { type, id, activeId, assetServerUrl, payload } = JSON.parse(data);
      if (activeId) resolve(assetServerUrl);
      if (type !== 'toolCall') return;
      socket.send(`{"type":"toolResult","id":"${id}","payload":${PAYLOADS[payload.args.nodeId]}}`);
    });
  });
  const upload = async (size) => {
    const body = randomBytes(size);
    const hash = createHash('sha256').update(body).digest('hex').slice(0, 8);
    const response = await fetch(`${assetUrl}/assets/${hash}`, { method: 'POST', body });
    if (response.status !== 201) throw new Error(await response.text());
    await response.arrayBuffer();
  };
  return { socket, upload };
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

/** @param {string} dir @param {number} port */
function environment(dir, port) {
  const dirs = ['RUNTIME', 'ASSET', 'LOG'].map((name) => [`TEMPAD_MCP_${name}_DIR`, join(dir, name)]);
  return { ...process.env, TEMPAD_MCP_PORTS: String(port), ...Object.fromEntries(dirs) };
}

/** Each instance has its own text, so none is grouped with another. @param {string} binary @param {string} source */
async function measureMatching(binary, source) {
  const dir = mkdtempSync(join(tmpdir(), 'design-'));
  const client = await startClient([binary, 'stdio', '--toolsets', 'design', '--source', source], environment(dir, 0));
  const hints = ['Button[Type=Primary][Size=Large]', 'InputField[State=Error]', 'Alert[Status=Info]', 'Gizmo'];
  const instance = (_, n) =>
    `<div class="gap-[var(--Gap-${n % 50},${n % 50}px)]" data-hint-design-component="${hints[n % 4]}"><span>${n}</span></div>`;
  const figures = {};
  for (const length of [10, 500]) {
    const call = { name: 'match-design', arguments: { markup: Array.from({ length }, instance).join('') } };
    const match = async () => {
      const result = await client.request('tools/call', call);
      if (result.isError) throw new Error(result.content[0].text);
    };
    figures[`match-design, ${length} instances, median ms`] = at(await time(10, match), 0.5);
  }
  await stop(client);
  rmSync(dir, { recursive: true });
  return figures;
}

function stop({ child }) {
  child.stdin.end();
  return once(child, 'exit');
}

/** @param {(dir: string) => string[]} commandIn */
async function measure(commandIn) {
  const [dir, port] = [mkdtempSync(join(tmpdir(), 'design-')), await freePort()];
  mkdirSync(join(dir, 'manifests'));
  writeFileSync(join(dir, 'manifests/components.json'), '{"v":0,"components":{}}');
  const env = environment(dir, port);

  const launched = performance.now();
  const first = await startClient(commandIn(dir), env);
  const figures = { 'Launch to initialized, ms': performance.now() - launched };
  await sleep(500);
  const extension = await connectExtension(port);
  const second = await startClient(commandIn(dir), env);
  await sleep(1000);
  figures['Idle memory, one client, MB'] = memory(first.child.pid);
  figures['Idle memory, each further client, MB'] = memory(second.child.pid);

  // Node compiles hot code as it goes, in this script and in the peer.
  await time(1000, () => Promise.all([first.getCode('small'), second.getCode('small')]));
  const small = await time(1000, () => first.getCode('small'));
  figures['2 kB call, median ms'] = at(small, 0.5);
  figures['2 kB call, p99 ms'] = at(small, 0.99);
  figures['2 kB call from a second client, median ms'] = at(await time(1000, () => second.getCode('small')), 0.5);
  figures['60 kB call, median ms'] = at(await time(200, () => first.getCode('large')), 0.5);
  const overlapping = () => Promise.all(Array.from({ length: 100 }, () => first.getCode('small')));
  figures['100 overlapping 2 kB calls, median ms'] = at(await time(20, overlapping), 0.5);

  figures['2 kB upload, median ms'] = at(await time(100, () => extension.upload(2000)), 0.5);
  figures['2 MB upload, median ms'] = at(await time(10, () => extension.upload(2e6)), 0.5);

  extension.socket.close();
  await Promise.all([first, second].map(stop));
  // The peer's hub is a process of its own, which saves its index as it follows its clients out.
  await sleep(300);
  rmSync(dir, { recursive: true });
  return figures;
}

const [binary, source, peerCli] = process.argv.slice(2);
const ours = await measure((dir) => [binary, 'stdio', '--toolsets', 'design', '--source', dir]);
Object.assign(ours, await measureMatching(binary, source));
const peer = peerCli ? await measure(() => [process.execPath, peerCli]) : {};
console.log('| Measure | @tempad-dev/mcp | storybook-mcp | Ratio |\n|---|--:|--:|--:|');
for (const [name, value] of Object.entries(ours)) {
  const [theirs, ratio] = name in peer ? [Number(peer[name].toPrecision(3)), `${(peer[name] / value).toFixed(1)}x`] : ['', ''];
  console.log(`| ${name} | ${theirs} | ${Number(value.toPrecision(3))} | ${ratio} |`);
}
