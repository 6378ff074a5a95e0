import { expect, mocked } from 'storybook/test';

import { today } from './clock.js';

export default { title: 'Mocks', render: () => <p>{today()}</p> };

export const PassesWithMock = {
  beforeEach: () => void mocked(today).mockReturnValue('a mocked date'),
  play: ({ canvas }) => expect(canvas.getByText('a mocked date')).toBeVisible(),
};
export const FailsOnCallCount = { play: () => expect(today).not.toHaveBeenCalled() };
