import { expect } from 'storybook/test';

export default { title: 'Hooks', render: (_, { loaded }) => <p>{loaded.name ?? 'Hello'}</p> };

const breaks = (message) => () => {
  throw new Error(message);
};
let cleanedUp = false;

export const PassesWithLoader = {
  loaders: [async () => ({ name: 'Loaded' })],
  play: ({ canvas }) => expect(canvas.getByText('Loaded')).toBeVisible(),
};
export const FailsInLoader = { loaders: [breaks('loader broke')] };
export const FailsInBeforeEach = { beforeEach: breaks('beforeEach broke') };
export const FailsInAfterEach = { afterEach: breaks('afterEach broke') };
export const PassesWithCleanup = { beforeEach: () => () => (cleanedUp = true) };
export const PassesAfterCleanup = { play: () => expect(cleanedUp).toBe(true) };
