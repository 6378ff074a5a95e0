import { useEffect, useId, useRef, type ReactNode } from 'react';

import { Stack } from '../Stack/Stack';
import './Dialog.css';

export interface DialogProps {
  /** Whether the dialog is shown. */
  open: boolean;
  /** The question or task. */
  title: string;
  /** Called when Escape is pressed. */
  onClose: () => void;
  /** Buttons, with the main action last. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A modal window that asks for a decision before anything else can happen. */
export function Dialog({ open, title, onClose, actions, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => (open ? element.current?.showModal() : element.current?.close()), [open]);
  return (
    <dialog ref={element} className="dialog" aria-labelledby={titleId} onCancel={onClose}>
      <Stack>
        <h2 id={titleId}>{title}</h2>
        <div>{children}</div>
        <Stack direction="row" justify="end" gap={2}>
          {actions}
        </Stack>
      </Stack>
    </dialog>
  );
}
