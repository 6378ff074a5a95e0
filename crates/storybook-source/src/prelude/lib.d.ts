// The globals that props are built from. Any other global is known by its name alone.
import * as React from "react";
import { JSX } from "react";

type Omit<T, K> = intrinsic;
type Pick<T, K> = intrinsic;
type Exclude<T, U> = intrinsic;
type Array<T> = T[];
type ReadonlyArray<T> = T[];
type Uppercase<S> = intrinsic;
type Lowercase<S> = intrinsic;
type Capitalize<S> = intrinsic;
type Uncapitalize<S> = intrinsic;

type PropertyKey = string | number | symbol;
type Partial<T> = { [K in keyof T]?: T[K] };
type Required<T> = { [K in keyof T]-?: T[K] };
type Readonly<T> = T;
type NoInfer<T> = T;
type Record<K, V> = { [P in K]: V };
type Extract<T, U> = T extends U ? T : never;
type NonNullable<T> = Exclude<T, null | undefined>;
type Parameters<F> = F extends (...args: infer P) => any ? P : never;
type ReturnType<F> = F extends (...args: any) => infer R ? R : any;
type InstanceType<C> = C extends new (...args: any) => infer I ? I : any;

/** The value of a class, as far as JSX cares. */
type ClassOf<I> = new (props: I["props"]) => I;

declare const Object: {
  assign<A, B = {}, C = {}, D = {}>(a: A, b?: B, c?: C, d?: D): A & B & C & D;
  freeze<const T>(value: T): T;
  keys<T>(value: T): (keyof T)[];
  values<const T>(value: T): T[keyof T][];
  (): object;
};
declare const String: () => string;
declare const Number: () => number;
declare const Boolean: () => boolean;
declare const Symbol: () => symbol;
declare const Array: () => unknown[];
declare const Date: () => Date;
declare const Function: () => Function;
