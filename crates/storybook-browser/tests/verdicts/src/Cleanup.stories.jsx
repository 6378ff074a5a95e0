import { useEffect } from 'react';

export default { title: 'Cleanup' };

function BreaksOnUnmount() {
  useEffect(() => () => JSON.parse('{'));
  return <p>Hello</p>;
}

export const FailsOnUnmount = { render: () => <BreaksOnUnmount /> };
export const PassesAfterwards = { render: () => <p>Hello</p> };
