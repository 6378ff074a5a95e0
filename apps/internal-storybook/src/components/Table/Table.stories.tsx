import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect } from 'storybook/test';

import { Badge } from '../Badge/Badge';
import { Table, type Column } from './Table';

interface Invoice {
  id: string;
  paid: boolean;
  total: string;
}

const columns: Column<Invoice>[] = [
  { header: 'Invoice', cell: (invoice) => invoice.id },
  { header: 'Status', cell: ({ paid }) => <Badge tone={paid ? 'success' : 'warning'}>{paid ? 'Paid' : 'Due'}</Badge> },
  { header: 'Total', cell: (invoice) => invoice.total, align: 'end' },
];

const meta = {
  title: 'Data/Table',
  component: Table,
  args: { caption: 'Invoices', columns },
} satisfies Meta<typeof Table<Invoice>>;

export default meta;
type Story = StoryObj<typeof Table<Invoice>>;

export const Invoices: Story = {
  args: {
    rows: [
      { id: 'INV-1042', paid: false, total: '€240.00' },
      { id: 'INV-1041', paid: true, total: '€180.00' },
    ],
  },
};

export const Empty: Story = {
  args: { rows: [], emptyMessage: 'No invoices yet' },
  play: async ({ canvas }) => {
    await expect(canvas.getByText('No invoices yet')).toBeVisible();
  },
};
