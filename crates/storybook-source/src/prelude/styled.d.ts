// styled-components and Emotion.
import { ComponentProps, ElementType, FC, Tag } from "react";

/** What every styled component takes. */
interface StyledProps {
  forwardedAs?: unknown;
  theme?: unknown;
}

/** A function given to `attrs` may supply any prop, and then none is `Needed`. */
interface Styler<Base, Needed = true> {
  <P = {}>(
    ...styles: any[]
  ): FC<Base & (Needed extends true ? P : Partial<P>) & StyledProps & { as?: ElementType }>;
  attrs<P = {}>(make: (props: any) => any): Styler<Partial<Base & P>, false>;
  attrs<P = {}>(attributes: any): Styler<Partial<Base> & P, Needed>;
  withConfig(config: any): Styler<Base, Needed>;
}

export const styled: { [T in Tag]: Styler<ComponentProps<T>> } & (<const C>(
  component: C,
) => Styler<ComponentProps<C>>);
export default styled;
