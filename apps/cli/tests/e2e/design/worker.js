// A stand-in for the TemPad Dev extension's background worker, as strict as the real one. The
// test writes `port.js` and `manifest.json` beside it.
import { port } from './port.js';

const KEYS = {
  registered: 'id,type',
  state: 'activeId,assetServerUrl,type',
  toolCall: 'id,payload,type',
};
const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>';
const keysOf = (object) => Object.keys(object).toSorted().join();

async function connect() {
  // Without the host permission the probe's answer is opaque, but it is still an answer.
  await fetch(`http://127.0.0.1:${port}/`, { mode: 'no-cors', signal: AbortSignal.timeout(500) });
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const greeting = setTimeout(() => socket.close(), 1000);
  const pings = setInterval(() => socket.send('{"type":"ping"}'), 20_000);
  const hub = {};
  const isValid = (frame) => {
    if (keysOf(frame) !== KEYS[frame.type]) return false;
    if (frame.type === 'registered') return !hub.id && frame.id;
    if (frame.type === 'toolCall') return hub.id && hub.assets && keysOf(frame.payload) === 'args,name';
    const url = frame.assetServerUrl;
    return /^http:\/\/127\.0\.0\.1:\d+(\/[\w-]+)*$/.test(url) && url === (hub.assets ?? url);
  };
  socket.addEventListener('message', async ({ data }) => {
    const frame = JSON.parse(data);
    if (!isValid(frame)) return socket.close();
    if (frame.type === 'registered') hub.id = frame.id;
    if (frame.type === 'state') hub.assets = frame.assetServerUrl;
    if (hub.id && hub.assets) clearTimeout(greeting);
    if (frame.type !== 'toolCall') return;
    const outcome = await getCode(hub.assets).then(
      (payload) => ({ payload }),
      (error) => ({ error: { message: String(error) } }),
    );
    socket.send(JSON.stringify({ type: 'toolResult', id: frame.id, ...outcome }));
  });
  await new Promise((resolve) => socket.addEventListener('close', resolve));
  clearInterval(pings);
}

async function getCode(base) {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(SVG));
  const hash = new DataView(digest).getUint32(0).toString(16).padStart(8, '0');
  const url = `${base}/assets/${hash}`;
  const headers = { 'Content-Type': 'image/svg+xml', 'X-Asset-Width': '24', 'X-Asset-Themeable': 'true' };
  const { ok, status, type } = await fetch(url, { method: 'POST', headers, body: SVG });
  if (!ok) throw new Error(`upload: ${status}`);
  // Half an emoji, as the real extension leaves when it shortens a name.
  const code = `<svg data-response="${type}">${'🎨'.slice(0, 1)}</svg>`;
  return { lang: 'jsx', code, assets: [{ hash, url, mimeType: 'image/svg+xml', size: SVG.length }] };
}

async function stayConnected() {
  await connect().catch(() => {});
  setTimeout(stayConnected, 200);
}

void stayConnected();
