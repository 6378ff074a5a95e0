import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn } from 'storybook/test';

import { SettingsPage } from './SettingsPage';

const meta = {
  title: 'Pages/Settings',
  component: SettingsPage,
  args: { email: 'you@example.com', onSave: fn() },
} satisfies Meta<typeof SettingsPage>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Default: Story = {};

export const Dark: Story = { globals: { theme: 'dark' } };

export const Saving: Story = {
  play: async ({ args, canvas, step, userEvent }) => {
    await step('Choose a weekly digest', () => userEvent.selectOptions(canvas.getByLabelText('Digest'), 'weekly'));
    await step('Save', () => userEvent.click(canvas.getByRole('button', { name: 'Save changes' })));
    await expect(args.onSave).toHaveBeenCalledWith({ email: 'you@example.com', digest: 'weekly' });
    await expect(canvas.getByRole('status')).toHaveTextContent('Settings saved');
  },
};
