import type { Meta, StoryObj } from '@storybook/react-vite';

import { Button } from '../Button/Button';
import { Card } from './Card';

const meta = {
  title: 'Layout/Card',
  component: Card,
  subcomponents: { Header: Card.Header, Body: Card.Body, Footer: Card.Footer },
} satisfies Meta<typeof Card>;

export default meta;
type Story = StoryObj<typeof meta>;

export const WithActions: Story = {
  args: {
    elevated: true,
    children: (
      <>
        <Card.Header title="Team plan" description="Renews on 1 March" />
        <Card.Body>Twelve of twenty seats are in use.</Card.Body>
        <Card.Footer>
          <Button variant="primary">Add seats</Button>
        </Card.Footer>
      </>
    ),
  },
};

export const BodyOnly: Story = { args: { children: <Card.Body>Nothing to review today.</Card.Body> } };
