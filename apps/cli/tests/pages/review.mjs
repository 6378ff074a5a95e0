import assert from 'node:assert/strict';
import { get } from 'node:http';

import { call, withPage } from './support.mjs';

const review = (storyIds) =>
  call('review-create', {
    title: 'Settings <b>page</b>',
    description: 'Adds a weekly digest.',
    changedFiles: ['src/pages/SettingsPage.tsx'],
    collections: [
      { title: 'The page', rationale: 'Both themes.', storyIds: ['pages-settings--default', 'pages-settings--dark'] },
      { title: 'Its parts', rationale: 'Also used elsewhere.', storyIds },
    ],
  });

const refused = await review(['broken--pley', 'actions-button--docs']);
assert.equal(refused.isError, true);
assert.match(refused.content[0].text, /Closest: broken--play[^]*is a docs page/);

await call('run-story-tests', { files: ['pages'] });
const { reviewUrl } = (await review(['broken--play', 'overlays-dialog--confirm', 'forms-switch--on']))
  .structuredContent;

for (const headers of [{ host: 'example.com' }, { origin: 'https://example.com' }]) {
  const response = await new Promise((resolve) => get(reviewUrl, { headers }, resolve));
  assert.equal(response.resume().statusCode, 403);
}

await withPage(async (page) => {
  await page.setViewportSize({ width: 1280, height: 2000 });
  await page.goto(reviewUrl);
  assert.equal(await page.locator('h1').textContent(), 'Settings <b>page</b>');
  assert.deepEqual(await page.locator('.totals .pill').allTextContents(), ['2 passed', '3 not tested']);

  const story = page.frameLocator('iframe >> nth=0');
  await story.getByRole('button', { name: 'Save changes' }).click();
  await story.getByText('Settings saved').waitFor();
  await page.waitForFunction(() => document.querySelector('iframe').clientHeight > 450);

  await call('run-story-tests', { files: ['broken'] });
  await page.getByText('<img src=x> broke').waitFor();
  assert.deepEqual(await page.locator('.totals .pill').allTextContents(), ['1 failed', '2 passed', '2 not tested']);
  assert.ok(await story.getByText('Settings saved').isVisible(), 'new results leave the stories as they are');
});
