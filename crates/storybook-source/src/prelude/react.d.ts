// React, with the DOM's attributes kept as one group instead of hundreds of props.

/** The attributes of `Element`, which React's own types declare in the interface `Declared`. */
type Dom<Element, Declared = ""> = intrinsic;

export type Tag =
  | "a" | "abbr" | "address" | "area" | "article" | "aside" | "audio" | "b" | "base" | "bdi"
  | "bdo" | "blockquote" | "body" | "br" | "button" | "canvas" | "caption" | "cite" | "code"
  | "col" | "colgroup" | "data" | "datalist" | "dd" | "del" | "details" | "dfn" | "dialog" | "div"
  | "dl" | "dt" | "em" | "embed" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1"
  | "h2" | "h3" | "h4" | "h5" | "h6" | "head" | "header" | "hgroup" | "hr" | "html" | "i"
  | "iframe" | "img" | "input" | "ins" | "kbd" | "label" | "legend" | "li" | "link" | "main"
  | "map" | "mark" | "menu" | "meta" | "meter" | "nav" | "noscript" | "object" | "ol" | "optgroup"
  | "option" | "output" | "p" | "picture" | "pre" | "progress" | "q" | "rp" | "rt" | "ruby" | "s"
  | "samp" | "script" | "search" | "section" | "select" | "slot" | "small" | "source" | "span"
  | "strong" | "style" | "sub" | "summary" | "sup" | "table" | "tbody" | "td" | "template"
  | "textarea" | "tfoot" | "th" | "thead" | "time" | "title" | "tr" | "track" | "u" | "ul" | "var"
  | "video" | "wbr" | "svg" | "circle" | "ellipse" | "g" | "image" | "line" | "path" | "polygon"
  | "polyline" | "rect" | "text" | "tspan" | "use"

export namespace JSX {
  type IntrinsicElements = { [T in Tag]: Dom<T> };
  type Element = intrinsic;
  type LibraryManagedAttributes<C, P> = C extends { defaultProps: infer D }
    ? Omit<P, keyof D> & Partial<Pick<P, Extract<keyof P, keyof D>>>
    : P;
}

export type ReactNode = intrinsic;
export type ReactElement<P = any, T = any> = intrinsic;
export type CSSProperties = intrinsic;
export type Ref<T> = intrinsic;
export type ForwardedRef<T> = intrinsic;
export type Key = string | number;

export interface FunctionComponent<P = {}> {
  (props: P): any;
}
export interface ComponentClass<P = {}> {
  new (props: P): any;
}
export declare class Component<P = {}> {
  props: P;
}
export {
  Component as PureComponent,
  FunctionComponent as FC,
  FunctionComponent as VFC,
  FunctionComponent as VoidFunctionComponent,
  FunctionComponent as ExoticComponent,
  FunctionComponent as NamedExoticComponent,
  FunctionComponent as ForwardRefExoticComponent,
  ComponentType as JSXElementConstructor,
  ComponentProps as ComponentPropsWithRef,
  ComponentProps as ComponentPropsWithoutRef,
  ComponentProps as CustomComponentPropsWithRef,
};
export type ComponentType<P = {}> = FunctionComponent<P> | ComponentClass<P>;
export type ElementType<P = any> = string | ComponentType<P>;
export type ForwardRefRenderFunction<T, P = {}> = (props: P, ref: ForwardedRef<T>) => any;
export type MemoExoticComponent<C> = FunctionComponent<ComponentProps<C>>;
export type LazyExoticComponent<C> = FunctionComponent<ComponentProps<C>>;

export type ComponentProps<C> = 0 extends 1 & C ? any : [C] extends [string] ? Dom<C> : PropsOf<C>;
type PropsOf<C> = C extends FunctionComponent<infer P>
  ? P
  : C extends ComponentClass<infer P>
    ? P
    : C extends string
      ? Dom<C>
      : C["props"];
export type PropsWithChildren<P = unknown> = P & { children?: ReactNode };
export type PropsWithRef<P> = P;
export type PropsWithoutRef<P> = P;
export type DetailedHTMLProps<Attributes, T> = Attributes;
export interface Attributes {}
export interface RefAttributes<T> {}
export interface ClassAttributes<T> {}

export function forwardRef<T, P = {}>(render: (props: P, ref: T) => any): FunctionComponent<P>;
export function memo<P = {}>(component: ComponentType<P>): FunctionComponent<P>;
export function createContext<T>(value: T): Context<T>;
export type ContextType<C> = C extends Context<infer T> ? T : never;
export interface Context<T> {
  Provider: FunctionComponent<{ value: T; children?: ReactNode }>;
}

export type AriaAttributes = Dom<"", "AriaAttributes">;
export type DOMAttributes = Dom<"", "DOMAttributes">;
export type HTMLAttributes = Dom<"", "HTMLAttributes">;
export type HTMLProps = Dom<"", "HTMLProps">;
export type HtmlHTMLAttributes = Dom<"", "HtmlHTMLAttributes">;
export type SVGAttributes = Dom<"svg", "SVGAttributes">;
export type SVGProps = Dom<"svg", "SVGProps">;
export type AllHTMLAttributes = Dom<"", "AllHTMLAttributes">;
export type AnchorHTMLAttributes = Dom<"a", "AnchorHTMLAttributes">;
export type AreaHTMLAttributes = Dom<"area", "AreaHTMLAttributes">;
export type AudioHTMLAttributes = Dom<"audio", "AudioHTMLAttributes">;
export type BaseHTMLAttributes = Dom<"base", "BaseHTMLAttributes">;
export type BlockquoteHTMLAttributes = Dom<"blockquote", "BlockquoteHTMLAttributes">;
export type ButtonHTMLAttributes = Dom<"button", "ButtonHTMLAttributes">;
export type CanvasHTMLAttributes = Dom<"canvas", "CanvasHTMLAttributes">;
export type ColHTMLAttributes = Dom<"col", "ColHTMLAttributes">;
export type ColgroupHTMLAttributes = Dom<"colgroup", "ColgroupHTMLAttributes">;
export type DataHTMLAttributes = Dom<"data", "DataHTMLAttributes">;
export type DelHTMLAttributes = Dom<"del", "DelHTMLAttributes">;
export type DetailsHTMLAttributes = Dom<"details", "DetailsHTMLAttributes">;
export type DialogHTMLAttributes = Dom<"dialog", "DialogHTMLAttributes">;
export type EmbedHTMLAttributes = Dom<"embed", "EmbedHTMLAttributes">;
export type FieldsetHTMLAttributes = Dom<"fieldset", "FieldsetHTMLAttributes">;
export type FormHTMLAttributes = Dom<"form", "FormHTMLAttributes">;
export type IframeHTMLAttributes = Dom<"iframe", "IframeHTMLAttributes">;
export type ImgHTMLAttributes = Dom<"img", "ImgHTMLAttributes">;
export type InputHTMLAttributes = Dom<"input", "InputHTMLAttributes">;
export type InsHTMLAttributes = Dom<"ins", "InsHTMLAttributes">;
export type LabelHTMLAttributes = Dom<"label", "LabelHTMLAttributes">;
export type LiHTMLAttributes = Dom<"li", "LiHTMLAttributes">;
export type LinkHTMLAttributes = Dom<"link", "LinkHTMLAttributes">;
export type MapHTMLAttributes = Dom<"map", "MapHTMLAttributes">;
export type MediaHTMLAttributes = Dom<"video", "MediaHTMLAttributes">;
export type MenuHTMLAttributes = Dom<"menu", "MenuHTMLAttributes">;
export type MetaHTMLAttributes = Dom<"meta", "MetaHTMLAttributes">;
export type MeterHTMLAttributes = Dom<"meter", "MeterHTMLAttributes">;
export type ObjectHTMLAttributes = Dom<"object", "ObjectHTMLAttributes">;
export type OlHTMLAttributes = Dom<"ol", "OlHTMLAttributes">;
export type OptgroupHTMLAttributes = Dom<"optgroup", "OptgroupHTMLAttributes">;
export type OptionHTMLAttributes = Dom<"option", "OptionHTMLAttributes">;
export type OutputHTMLAttributes = Dom<"output", "OutputHTMLAttributes">;
export type ProgressHTMLAttributes = Dom<"progress", "ProgressHTMLAttributes">;
export type QuoteHTMLAttributes = Dom<"q", "QuoteHTMLAttributes">;
export type SelectHTMLAttributes = Dom<"select", "SelectHTMLAttributes">;
export type SourceHTMLAttributes = Dom<"source", "SourceHTMLAttributes">;
export type TableHTMLAttributes = Dom<"table", "TableHTMLAttributes">;
export type TdHTMLAttributes = Dom<"td", "TdHTMLAttributes">;
export type TextareaHTMLAttributes = Dom<"textarea", "TextareaHTMLAttributes">;
export type ThHTMLAttributes = Dom<"th", "ThHTMLAttributes">;
export type TimeHTMLAttributes = Dom<"time", "TimeHTMLAttributes">;
export type TrackHTMLAttributes = Dom<"track", "TrackHTMLAttributes">;
export type VideoHTMLAttributes = Dom<"video", "VideoHTMLAttributes">;
