import type { ReactNode } from 'react';

import type { Tone } from '../../tone';
import { IconButton } from '../IconButton/IconButton';
import '../../styles/tone.css';
import './Alert.css';

interface AlertBaseProps {
  /** What kind of news this is. `danger` interrupts screen readers. */
  tone?: Tone;
  /** The news in a few words. */
  title: string;
  /** Details and what to do next. */
  children?: ReactNode;
}

interface DismissibleProps {
  /** Shows a close button. */
  dismissible: true;
  /** Called when the close button is pressed. */
  onDismiss: () => void;
}

interface PersistentProps {
  dismissible?: false;
  onDismiss?: never;
}

export type AlertProps = AlertBaseProps & (DismissibleProps | PersistentProps);

/** A message about the page or an action: a confirmation, a warning or an error. */
export function Alert({ tone = 'info', title, children, dismissible, onDismiss }: AlertProps) {
  return (
    <div className="alert" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <div>
        <strong>{title}</strong>
        {children && <div className="alert-details">{children}</div>}
      </div>
      {dismissible && <IconButton label="Dismiss" icon="✕" size="sm" onClick={onDismiss} />}
    </div>
  );
}
