import type { ReactNode } from 'react';

import { Button, type ButtonProps } from '../Button/Button';

export interface IconButtonProps extends Omit<ButtonProps, 'children' | 'icon' | 'primary'> {
  /** What the action does, for screen readers and the tooltip. */
  label: string;
  /** The picture. */
  icon: ReactNode;
}

/** A button that shows only an icon. */
export function IconButton({ label, icon, variant = 'ghost', ...rest }: IconButtonProps) {
  return <Button aria-label={label} title={label} icon={<span aria-hidden>{icon}</span>} variant={variant} {...rest} />;
}
