import { useId, type ReactNode } from 'react';

import './Field.css';

export interface FieldProps {
  /** Shown above the control. */
  label: string;
  /** Help shown below the control. */
  hint?: string;
  /** What is wrong with the value. Replaces the hint. */
  error?: string;
}

interface ControlProps {
  id: string;
  className: string;
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
}

/** The label and message that every form control shares. */
export function Field({ label, hint, error, control }: FieldProps & { control: (props: ControlProps) => ReactNode }) {
  const id = useId();
  const message = error ?? hint;
  const messageId = message ? `${id}-message` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, className: 'field-control', 'aria-invalid': Boolean(error), 'aria-describedby': messageId })}
      {message && <small id={messageId}>{message}</small>}
    </div>
  );
}
