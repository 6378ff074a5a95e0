import { Badge } from '../Badge/Badge';

/**
 * A short label.
 * @deprecated Use `Badge`, which takes a tone.
 */
export function Tag({ text }: { /** The label. */ text: string }) {
  return <Badge>{text}</Badge>;
}
