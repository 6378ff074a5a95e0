// Vue's runtime prop declarations. A constructor is known by what it returns.

export type PropType<T> = () => T;

type Constructed<C> = C extends (infer Each)[] ? ReturnType<Each> : ReturnType<C>;

/** The value of a prop that is declared as `Option`. */
type PropValue<Option> = Option extends { type: infer C } ? Constructed<C> : Constructed<Option>;

export type ExtractPropTypes<Options> = { [K in keyof Options]?: PropValue<Options[K]> };
export { ExtractPropTypes as ExtractPublicPropTypes };

export type Component = intrinsic;
export type CSSProperties = intrinsic;
export type StyleValue = intrinsic;
export type VNode = intrinsic;
