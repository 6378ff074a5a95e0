// A script is given the MCP endpoint, and optionally a file to save a picture of its page in.
import { execFileSync } from 'node:child_process';

import { chromium } from 'playwright-core';

const [endpoint, picture] = process.argv.slice(2);

export async function request(method, params) {
  const response = await fetch(endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  const body = await response.text();
  return JSON.parse(
    body
      .match(/^data:(.+)$/gm)
      ?.at(-1)
      .slice(5) ?? body,
  ).result;
}

export const call = (name, input) => request('tools/call', { name, arguments: input });

export async function withPage(use) {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await use(page);
    if (picture) await page.screenshot({ path: picture, fullPage: true });
  } finally {
    await browser.close();
  }
}
