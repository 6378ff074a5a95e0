import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';

import { TextField } from './TextField';

const meta = {
  title: 'Forms/TextField',
  component: TextField,
  args: { label: 'Email', type: 'email' },
} satisfies Meta<typeof TextField>;

export default meta;
type Story = StoryObj<typeof meta>;

export const WithHint: Story = { args: { hint: 'Receipts go here.', placeholder: 'you@example.com' } };

/** Say how to put the value right. */
export const Invalid: Story = { args: { defaultValue: 'you@', error: 'Enter an address like you@example.com.' } };

export const Typing: Story = {
  play: async ({ canvas, userEvent }) => {
    const input = canvas.getByLabelText('Email');
    await userEvent.type(input, 'me@example.com');
    await expect(input).toHaveValue('me@example.com');
  },
};
