// styled-components and Emotion.
import { ComponentProps, ElementType, FC, Tag } from "react";

interface Styler<Base> {
  <P = {}>(...styles: any[]): FC<Base & P & { as?: ElementType }>;
  attrs<P = {}>(attributes: any): Styler<Partial<Base> & P>;
  withConfig(config: any): Styler<Base>;
}

export const styled: { [T in Tag]: Styler<ComponentProps<T>> } & (<C>(
  component: C,
) => Styler<ComponentProps<C>>);
export default styled;
