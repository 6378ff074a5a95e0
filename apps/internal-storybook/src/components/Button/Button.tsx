import type { ButtonHTMLAttributes, ReactNode } from 'react';

import './Button.css';

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  /** How much attention the action asks for. Use one `primary` per view. */
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  /** Height and padding. */
  size?: 'sm' | 'md' | 'lg';
  /** Shows a spinner and ignores clicks. */
  loading?: boolean;
  /** Shown before the label. */
  icon?: ReactNode;
  /**
   * Marks the main action.
   * @deprecated Use `variant="primary"`.
   */
  primary?: boolean;
}

/**
 * Starts an action, such as saving a form. To go to another page, use a link.
 * @summary Starts an action
 */
export function Button({
  variant = 'secondary',
  size = 'md',
  loading = false,
  icon,
  primary,
  disabled,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-variant={primary ? 'primary' : variant}
      data-size={size}
      aria-busy={loading || undefined}
      disabled={disabled || loading}
      {...rest}
    >
      {loading ? <span className="button-spinner" /> : icon}
      {children}
    </button>
  );
}
