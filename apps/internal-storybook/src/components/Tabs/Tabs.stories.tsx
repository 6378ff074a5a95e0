import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';

import { Tabs } from './Tabs';

const meta = {
  title: 'Navigation/Tabs',
  component: Tabs,
  args: {
    label: 'Settings',
    items: [
      { id: 'profile', label: 'Profile', content: 'Your name and picture.' },
      { id: 'billing', label: 'Billing', content: 'Your plan and invoices.' },
    ],
  },
} satisfies Meta<typeof Tabs>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Default: Story = {};

export const KeyboardNavigation: Story = {
  play: async ({ canvas, step, userEvent }) => {
    await step('Focus the first tab', () => userEvent.click(canvas.getByRole('tab', { name: 'Profile' })));
    await step('Move right', () => userEvent.keyboard('{ArrowRight}'));
    await expect(canvas.getByRole('tabpanel')).toHaveTextContent('invoices');
  },
};
