import { useEffect } from 'react';

// A story is cleaned up when the next one of its file begins, so that is the one that fails.
export default { title: 'Cleanup', render: () => <p>Hello</p> };

function BreaksOnUnmount() {
  useEffect(() => () => JSON.parse('{'));
  return <p>Hello</p>;
}

export const PassesBeforeItsUnmountThrows = { render: () => <BreaksOnUnmount /> };
export const FailsForThatUnmount = {};
export const PassesAfterwards = {};
export const PassesAsTheLastToUnmount = { render: () => <BreaksOnUnmount /> };
