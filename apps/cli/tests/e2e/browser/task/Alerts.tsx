import { Button, Card, Switch } from '../index';

export const Alerts = ({ onSave }: { onSave: () => void }) => (
  <Card>
    <Card.Header title="Alerts" />
    <Card.Body><Switch label="Email me" /></Card.Body>
    <Card.Footer><Button variant="primary" onClick={onSave}>Save</Button></Card.Footer>
  </Card>
);
