import { memo, type ReactNode } from 'react';

import type { Tone } from '../../tone';
import '../../styles/tone.css';
import './Badge.css';

export interface BadgeProps {
  /** What the status means. */
  tone?: Tone;
  children: ReactNode;
}

/** A short status label, such as "Active" or "Overdue". */
export const Badge = memo(function Badge({ tone = 'info', children }: BadgeProps) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
});
