import type { Meta, StoryObj } from '@storybook/react-vite';

import { tones } from '../../tone';
import { Stack } from '../Stack/Stack';
import { Badge } from './Badge';

const meta = {
  title: 'Feedback/Badge',
  component: Badge,
  args: { children: 'Active' },
} satisfies Meta<typeof Badge>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Success: Story = { args: { tone: 'success' } };

export const AllTones: Story = {
  render: () => (
    <Stack direction="row" gap={2}>
      {tones.map((tone) => (
        <Badge key={tone} tone={tone}>
          {tone}
        </Badge>
      ))}
    </Stack>
  ),
};
