import type { ReactNode } from 'react';

export interface StackProps {
  /** The axis that children follow. */
  direction?: 'row' | 'column';
  /** Space between children, as a step of the spacing scale. */
  gap?: 1 | 2 | 3 | 4 | 6 | 8;
  /** Alignment across the axis. */
  align?: 'start' | 'center' | 'end' | 'stretch';
  /** Distribution along the axis. */
  justify?: 'start' | 'end' | 'space-between';
  children: ReactNode;
}

/** Lays out children in a row or a column with even spacing. */
export function Stack({ direction = 'column', gap = 4, align = 'stretch', justify = 'start', children }: StackProps) {
  const style = {
    display: 'flex',
    flexDirection: direction,
    gap: `var(--space-${gap})`,
    alignItems: align,
    justifyContent: justify,
  };
  return <div style={style}>{children}</div>;
}
