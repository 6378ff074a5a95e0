import { lazy, Suspense } from 'react';
import { createPortal } from 'react-dom';
import { expect } from 'storybook/test';

export default { title: 'Waiting', render: () => <p>Hello</p> };

const Later = lazy(() => new Promise((resolve) => setTimeout(resolve, 20, { default: () => <p>Here</p> })));
const Never = lazy(() => new Promise(() => {}));
const Lost = lazy(() => Promise.reject(new Error('the chunk is gone')));
const suspends = (Part) => () => (
  <Suspense fallback={<p>Loading</p>}>
    <Part />
  </Suspense>
);

export const PassesOnceItArrives = { render: suspends(Later), play: ({ canvas }) => canvas.findByText('Here') };
export const PassesShowingTheFallback = { render: suspends(Never) };
export const FailsWhenItIsLost = { render: suspends(Lost) };
export const FailsOnAViolationInAPortal = { render: () => createPortal(<button />, document.body) };
export const FailsOnAViolationMadeByPlay = {
  render: () => <button>Save</button>,
  play: ({ canvas }) => canvas.getByRole('button').replaceChildren(),
};
export const FailsOnAnUnawaitedAssertion = { play: () => void expect(1).toBe(2) };
export const PassesCatchingAnAssertion = {
  play: async () => {
    try {
      await expect(1).toBe(2);
    } catch {
      // It was only a question.
    }
  },
};
export const PassesAfterBeforeAll = { play: () => expect(document.body.dataset.beforeAll).toBe('ran') };
