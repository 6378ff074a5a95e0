import { useEffect, useState } from 'react';

export default { title: 'Render', render: () => <p>Hello</p> };

function Broken() {
  throw new Error('render broke');
}

function BrokenEffect() {
  useEffect(() => {
    throw new Error('effect broke');
  });
  return <p>Hello</p>;
}

function BreaksOnClick() {
  const [broken, setBroken] = useState(false);
  return broken ? <Broken /> : <button onClick={() => setBroken(true)}>Break</button>;
}

export const Passes = {};
export const FailsInRender = { render: () => <Broken /> };
export const PassesAfterAFailure = {};
export const FailsInEffect = { render: () => <BrokenEffect /> };
export const FailsInDecorator = { decorators: [Broken] };
export const FailsInRerender = {
  render: () => <BreaksOnClick />,
  play: ({ canvas, userEvent }) => userEvent.click(canvas.getByRole('button')),
};
export const PassesRenderingNothing = { render: () => null };
export const PassesWithConsoleError = {
  render: () => {
    console.error('%s is %d days late', 'Invoice', 3);
    return <p>Hello</p>;
  },
};
export const SkipsWithoutTestTag = { tags: ['!test'], render: () => <Broken /> };
