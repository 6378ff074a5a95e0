// PropTypes. Each checker carries the type that it lets through.
import { ElementType, ReactElement, ReactNode } from "react";

interface Checker<T> {
  type: T;
  isRequired: { type: T; required: true };
}

type Shape<Checkers> = { [K in keyof Checkers]?: Checkers[K]["type"] };

export const any: Checker<any>;
export const array: Checker<unknown[]>;
export const bool: Checker<boolean>;
export const element: Checker<ReactElement>;
export const elementType: Checker<ElementType>;
export const func: Checker<(...args: any[]) => any>;
export const node: Checker<ReactNode>;
export const number: Checker<number>;
export const object: Checker<object>;
export const string: Checker<string>;
export const symbol: Checker<symbol>;
export function arrayOf<C>(item: C): Checker<C["type"][]>;
export function exact<C>(checkers: C): Checker<Shape<C>>;
export function instanceOf<T>(constructor: () => T): Checker<T>;
export function objectOf<C>(value: C): Checker<{ [key: string]: C["type"] }>;
export function oneOf<const List>(values: List): Checker<List[number]>;
export function oneOfType<List>(checkers: List): Checker<List[number]["type"]>;
export function shape<C>(checkers: C): Checker<Shape<C>>;
