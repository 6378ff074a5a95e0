import { useState, type FormEvent } from 'react';

import { Alert, Button, Card, Select, Stack, Switch, TextField } from '../index';

export interface SettingsPageProps {
  /** The address that the form starts with. */
  email: string;
  /** Called with the form's values. */
  onSave: (values: Record<string, FormDataEntryValue>) => void;
}

const digests = [
  { value: 'daily', label: 'Every day' },
  { value: 'weekly', label: 'Every week' },
];

/** An example of the components working together. */
export function SettingsPage({ email, onSave }: SettingsPageProps) {
  const [saved, setSaved] = useState(false);

  function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onSave(Object.fromEntries(new FormData(event.currentTarget)));
    setSaved(true);
  }

  return (
    <form onSubmit={save}>
      <Card elevated>
        <Card.Header title="Notifications" description="Choose what we send and where." />
        <Card.Body>
          <Stack>
            {saved && <Alert tone="success" title="Settings saved" />}
            <TextField name="email" type="email" label="Email" defaultValue={email} />
            <Select name="digest" label="Digest" options={digests} />
            <Switch label="Tell me about mentions" defaultChecked />
          </Stack>
        </Card.Body>
        <Card.Footer>
          <Button type="submit" variant="primary">
            Save changes
          </Button>
        </Card.Footer>
      </Card>
    </form>
  );
}
