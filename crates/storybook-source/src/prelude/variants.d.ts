// class-variance-authority and tailwind-variants.

/** `Props`, each with the default that `Defaults` gives it. */
type WithDefaults<Props, Defaults> = intrinsic;

type Choice<Key> = Key extends "true" | "false" ? boolean : Key;
type Choices<Variants> = { [K in keyof Variants]?: Choice<keyof Variants[K]> };
type Merged<A, B> = Omit<B, keyof A> & A;

interface Recipe<Variants, Defaults> {
  (props?: WithDefaults<Choices<Variants>, Defaults>): string;
  variants: Variants;
  defaultVariants: Defaults;
}

interface Config<Variants, Defaults> {
  variants?: Variants;
  defaultVariants?: Defaults;
}

export function cva<V = {}, D = {}>(config: Config<V, D>): Recipe<V, D>;
export function cva<V = {}, D = {}>(base: any, config?: Config<V, D>): Recipe<V, D>;

export function tv<V = {}, D = {}, BaseV = {}, BaseD = {}>(
  config: Config<V, D> & { extend?: Config<BaseV, BaseD> },
): Recipe<V & BaseV, Merged<D, BaseD>>;
export function createTV(config: any): typeof tv;

export type VariantProps<R> = Omit<NonNullable<Parameters<R>[0]>, "class" | "className">;
