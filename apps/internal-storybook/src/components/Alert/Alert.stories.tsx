import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn } from 'storybook/test';

import { Alert } from './Alert';

const meta = {
  title: 'Feedback/Alert',
  component: Alert,
} satisfies Meta<typeof Alert>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Info: Story = {
  args: { title: 'Maintenance on Sunday', children: 'Exports pause from 02:00 to 03:00 UTC.' },
};

export const Danger: Story = {
  args: { tone: 'danger', title: 'Payment failed', children: 'Update your card to keep your plan.' },
};

/** A dismissible alert needs `onDismiss`. */
export const Dismissible: Story = {
  args: { tone: 'success', title: 'Settings saved', dismissible: true, onDismiss: fn() },
  play: async ({ args, canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole('button', { name: 'Dismiss' }));
    await expect(args.onDismiss).toHaveBeenCalledOnce();
  },
};
