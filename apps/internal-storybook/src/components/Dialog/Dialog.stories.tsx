import type { Meta, StoryObj } from '@storybook/react-vite';
import { useState } from 'react';
import { expect, fn } from 'storybook/test';

import { Button } from '../Button/Button';
import { Dialog } from './Dialog';

const meta = {
  title: 'Overlays/Dialog',
  component: Dialog,
  args: { open: true, title: 'Delete this project?', children: 'Its files and history go with it.', onClose: fn() },
  parameters: { docs: { story: { inline: false, height: '280px' } } },
} satisfies Meta<typeof Dialog>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Confirm: Story = {
  args: {
    actions: (
      <>
        <Button>Cancel</Button>
        <Button variant="danger">Delete</Button>
      </>
    ),
  },
};

/** The parent holds `open`. */
export const OpenedByButton: Story = {
  render: function OpenedByButton(args) {
    const [open, setOpen] = useState(false);
    const close = () => setOpen(false);
    return (
      <>
        <Button onClick={() => setOpen(true)}>Delete project</Button>
        <Dialog {...args} open={open} onClose={close} actions={<Button onClick={close}>Cancel</Button>} />
      </>
    );
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole('button', { name: 'Delete project' }));
    await expect(await canvas.findByRole('dialog')).toBeVisible();
  },
};
