import { expect } from 'storybook/test';

export default { title: 'Globals', render: (_, { globals }) => <p>{globals.theme}</p> };

const expectWindow = (width, height) => () => expect([innerWidth, innerHeight]).toEqual([width, height]);

export const PassesOnAPhone = { globals: { viewport: { value: 'mobile1' } }, play: expectWindow(320, 568) };
export const PassesOnAWatch = { globals: { viewport: { value: 'watch' } }, play: expectWindow(200, 240) };
export const PassesAtDefaultSize = { play: expectWindow(1200, 900) };
export const FailsAtAnotherSize = { play: expectWindow(320, 568) };
export const PassesInTheDark = { globals: { theme: 'dark' }, play: ({ canvas }) => canvas.getByText('dark') };
export const PassesInTheLight = { play: ({ canvas }) => canvas.getByText('light') };
