import { expect, fn } from 'storybook/test';

export default { title: 'Play', args: { onClick: fn() }, render: (args) => <button {...args}>Save</button> };

export const PassesWithSteps = {
  play: async ({ args, canvas, step, userEvent }) => {
    await step('Save', () => step('Click', () => userEvent.click(canvas.getByRole('button'))));
    await expect(args.onClick).toHaveBeenCalledOnce();
  },
};
export const PassesWithSpiesReset = { play: ({ args }) => expect(args.onClick).not.toHaveBeenCalled() };
export const FailsAnAssertion = {
  play: async ({ canvas, step }) => {
    await step('Find', () => canvas.getByRole('button'));
    await step('Check', async () => {
      await step('Label', async () => {
        await expect(canvas.getByRole('button')).toHaveTextContent('Send');
      });
    });
  },
};
export const FailsAQuery = { play: ({ canvas }) => canvas.getByText('Cancel') };
export const FailsAQueryByRole = {
  decorators: [(Story) => [<h1 key="title">Form</h1>, <Story key="story" />]],
  play: ({ canvas }) => canvas.getByRole('button', { name: 'Send' }),
};
export const FailsThrowingAString = { play: () => Promise.reject('not an error') };
export const FailsThoughExceptionsAreSilenced = {
  parameters: { throwPlayFunctionExceptions: false },
  play: () => expect(1).toBe(2),
};
export const PassesMountingItself = {
  play: async ({ mount }) => {
    const canvas = await mount(<p>Mounted</p>);
    await expect(canvas.getByText('Mounted')).toBeVisible();
  },
};
export const PassesWithFocus = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.tab();
    await expect(canvas.getByRole('button').matches(':focus')).toBe(true);
  },
};
export const PassesWithDialogs = { play: () => expect(confirm('Sure?')).toBe(false) };
