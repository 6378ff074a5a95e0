// Random props and globals: each is either read back by Storybook exactly, or named as left out.
import assert from 'node:assert/strict';

import { call, withPage } from './support.mjs';

let seed = 1;
const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const TEXTS = [
  '',
  'a',
  'Save all',
  ' x ',
  'a_b-c',
  '007',
  '1.50',
  '-',
  '#ff0000',
  '#ABC',
  'rgba(1, 2, 3, 0.5)',
  'hsl(10, 20%, 30%)',
];
const AWKWARD = ['12', '-1.5', 'Save.', 'a@b.c', 'Größe', '!true', 'a;b:c', 'a&b=c', '50%', 'a+b', 'rgb(1,2,3)'];
const LEAVES = [...TEXTS, ...TEXTS, ...AWKWARD, true, false, null, 0, -7, 1.25, 1e21, 1e-7];

function value(depth) {
  const kind = depth === 0 ? 'leaf' : pick(['leaf', 'leaf', 'list', 'object']);
  if (kind === 'list') return times(pick([0, 1, 2, 2]), () => value(depth - 1));
  if (kind === 'object')
    return Object.fromEntries(
      times(pick([0, 1, 2, 2]), () => [pick(['a', 'b c', 'd-e', 'f', '0', 'g.h']), value(depth - 1)]),
    );
  return pick(LEAVES);
}

// A URL has no way to say that 12 is text, and Storybook respaces colours.
const meaning = (it) =>
  JSON.stringify(it, (_, part) => (typeof part === 'number' ? String(part) : part))?.replaceAll(', ', ',');

const values = () => Object.fromEntries(times(40, (index) => [`v${index}`, value(2)]));
const stories = times(6, () => ({ storyId: 'feedback-badge--success', props: values(), globals: values() }));

await withPage(async (page) => {
  let carried = 0;
  const wrong = [];
  for (const story of stories) {
    const [{ previewUrl }] = (await call('preview-stories', { stories: [story] })).structuredContent.stories;
    await page.goto(previewUrl.replace('?path=/story/', 'iframe.html?id='));
    const read = await (
      await page.waitForFunction(() => window.__STORYBOOK_PREVIEW__?.selectionStore.selectionSpecifier)
    ).jsonValue();
    for (const [field, readBack] of [
      ['props', read.args],
      ['globals', read.globals],
    ]) {
      for (const [name, given] of Object.entries(story[field])) {
        const alone = { storyId: story.storyId, [field]: { [name]: given } };
        const [{ leftOut }] = (await call('preview-stories', { stories: [alone] })).structuredContent.stories;
        carried += leftOut ? 0 : 1;
        if (meaning(readBack[name]) !== meaning(leftOut ? undefined : given)) wrong.push([given, readBack[name]]);
      }
    }
  }
  assert.deepEqual(
    wrong.map((pair) => JSON.stringify(pair)),
    [],
  );
  assert.ok(carried > 150, `only ${carried} values were carried`);
});
