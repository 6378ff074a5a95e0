use crate::*;

#[track_caller]
fn check(files: &str, expected: &str) {
    let api = &component(files).api;
    assert_eq!((props(api).as_str(), &api.incomplete[..]), (expected, &[][..]), "{files}");
}

/// The props of a component whose props type is `P`.
#[track_caller]
pub(crate) fn check_type(declarations: &str, expected: &str) {
    check(&format!("export const C = (props: P) => null;\n{declarations}"), expected);
}

#[test]
fn object_types_combine() {
    for (declarations, expected) in [
        (
            "interface A { a: string; b?: number } interface P extends A { b: 1 } interface P { c?: boolean }",
            "b: 1; a: string; c?: boolean",
        ),
        ("type P = { a?: 'x' | 'y' } & { a: 'y' | 'z'; b: null }", r#"a: "y"; b: null"#),
        (
            "type Box<T, U = T[]> = { one: T; many?: U }; type P = Box<'a' | 'b'>",
            r#"one: "a" | "b"; many?: ("a" | "b")[]"#,
        ),
        (
            "type A = { a: 1; b?: 2; c: 3 }; type P = Partial<Pick<A, 'a'>> & Required<Omit<A, 'a' | 'c'>>",
            "a?: 1; b: 2",
        ),
        ("type P = Omit<{ k: 1; a: 1 } | { k: 2; b: 2 }, 'z'>", "k: 1 | 2"),
        ("const KEY = 'k'; enum E { A = 'a' } type P = { [KEY]?: 1; [E.A]: 2 }", "k?: 1; a: 2"),
        ("type P = Record<'top' | 'left', number>", "top: number; left: number"),
        (
            "type E = { open: 1; _x: 2 }; type P = { [K in keyof E as K extends `_${string}` ? never : `on${Capitalize<K>}`]?: (e: E[K]) => void }",
            "onOpen?: (e: 1) => void",
        ),
        (
            "type All<U> = (U extends any ? (k: U) => void : never) extends (k: infer I) => void ? I : never; type P = All<{ a: 1 } | { b: 2 }>",
            "a: 1; b: 2",
        ),
        (
            "type Join<L> = L extends [infer H, ...infer R] ? H & Join<R> : {}; type P = Join<[{ a: 1 }, { b?: 2 }]>",
            "a: 1; b?: 2",
        ),
        (
            "type Eq<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false; type A = { a: 1; b: 2 }; type P = { [K in keyof A as Eq<K, 'a'> extends true ? never : K]: A[K] }",
            "b: 2",
        ),
        (
            "namespace N { export interface Q { a(x: number): void } } type P = N.Q",
            "a: (x: number) => void",
        ),
        ("interface P { a(x: 1): void; a(x: 2): void }", "a: (x: 1) => void"),
        ("type P = Shared\n//- src/global.d.ts\ninterface Shared { id: string }", "id: string"),
    ] {
        check_type(declarations, expected);
    }
}

#[test]
fn choices_are_spelt_out() {
    for (declarations, expected) in [
        ("const S = ['s', 'm'] as const; type V = (typeof S)[number]", r#""s" | "m""#),
        ("const S = { a: 1, 2: 2 }; type V = keyof typeof S", r#""a" | 2"#),
        (
            "const S = { a: 'x' } as const; const T = { ...S, b: 'y' } as const; type V = (typeof T)[keyof typeof T]",
            r#""x" | "y""#,
        ),
        ("const S = { a: 'x' }; type V = (typeof S)['a']", "string"),
        ("type V = `${'top' | 'end'}-${1 | 2}`", r#""top-1" | "top-2" | "end-1" | "end-2""#),
        (
            "type A = 'a' | 'b' | 1; type V = Exclude<A, 'a' | number> | Extract<A, number>",
            r#""b" | 1"#,
        ),
        ("type V = 'a' | (string & {}) | `${number}px`", r#""a" | string | `${number}px`"#),
        (
            "type Tail<S> = S extends `icon:${infer N}` ? N : never; type V = Tail<'icon:add' | 'other'>",
            r#""add""#,
        ),
        ("enum E { A = 'a', B = 'b' } type V = `${E}`", r#""a" | "b""#),
        (
            "import t from './t.json'; type V = keyof typeof t.color\n//- src/t.json\n{\"color\": {\"red\": 1}}",
            r#""red""#,
        ),
        ("type V = '-moz-initial' | 'unset' | 'none' | (string & {})", r#""none" | string"#),
        ("type V = keyof JSX.IntrinsicElements", "keyof JSX.IntrinsicElements"),
    ] {
        check_type(&format!("type P = {{ v: V }}; {declarations}"), &format!("v: {expected}"));
    }
}

#[test]
fn wrappers_are_seen_through() {
    for code in [
        "export const C: React.FC<P> = ({ a = 1 }) => null",
        "export const C = memo(forwardRef<HTMLElement, P>(({ a = 1 }, ref) => null))",
        "function Inner(props: P) { const { a = ONE } = props; } const ONE = 1; export const C = React.memo(Inner)",
        "export class C extends React.Component<P> { static defaultProps = { a: 1 } }",
        "const B = (p: P) => null; export function C({ a = 1 }: React.ComponentProps<typeof B>) {}",
        "function hoc<T>(c: React.ComponentType<T & { theme: 1 }>) { return (p: Omit<T, 'theme'>) => null } export const C = hoc(({ a = 1 }: P & { theme: 1 }) => null)",
        "function make() { const Made = ({ a = 1 }: P) => null; return Made } export const C = make()",
    ] {
        check(
            &format!(
                "import React, {{ memo, forwardRef }} from 'react'; type P = {{ a?: number }}; {code}"
            ),
            "a?: number = 1",
        );
    }
}

#[test]
fn variants_keep_their_defaults() {
    check_type(
        "import { tv, type VariantProps } from 'tailwind-variants';
        const base = tv({ variants: { size: { s: '', m: '' } }, defaultVariants: { size: 'm' } });
        const own = tv({ extend: base, slots: { root: '' }, variants: { size: { l: '' }, flat: { true: '' } } });
        type P = VariantProps<typeof own>",
        r#"size?: "l" | "s" | "m" = "m"; flat?: boolean"#,
    );
}

#[test]
fn prop_types_are_read() {
    let api = &component(
        "import T from 'prop-types'; export const C = ({ size = 's' }) => null;
        C.propTypes = { /** How big. */ size: T.oneOf(['s', 'm']), to: T.oneOfType([T.string, T.shape({ id: T.number })]).isRequired };",
    )
    .api;
    assert_eq!(props(api), r#"size?: "s" | "m" = "s"; to: string | { id?: number }"#);
    assert_eq!((api.props[0].description.as_str(), api.exhaustive), ("How big.", false));
}

#[test]
fn html_attributes_take_one_line() {
    let api = &component(
        "import type { ComponentProps } from 'react';
        export const C = (p: Omit<ComponentProps<'input'>, 'size' | 'type'> & { size?: 's' }) => null",
    )
    .api;
    assert_eq!((props(api).as_str(), api.exhaustive), (r#"size?: "s""#, true));
    let [group] = &api.inherited[..] else { panic!("{:?}", api.inherited) };
    assert_eq!(
        (group.element.as_deref(), &group.omitted[..]),
        (Some("input"), &["type".to_owned()][..])
    );
}

#[test]
fn a_polymorphic_component_has_its_default_element() {
    let api = &component(
        "type P<E extends React.ElementType> = { as?: E; gap?: 1 | 2 } & Omit<React.ComponentPropsWithoutRef<E>, 'as'>;
        export function C<E extends React.ElementType = 'span'>(p: P<E>) {}",
    )
    .api;
    assert_eq!(props(api), "as?: E; gap?: 1 | 2");
    assert_eq!(api.type_params, "<E extends React.ElementType = 'span'>");
    assert_eq!(api.inherited[0].element.as_deref(), Some("span"));
}

#[test]
fn a_type_parameter_is_not_taken_for_its_default() {
    let polymorphic = |own: &str| {
        component(&format!(
            "type With<E> = {{ tag?: E; as?: never }};
            export function C<E extends React.ElementType = 'h1'>(p: {own} & With<E> & React.ComponentProps<E>) {{}}"
        ))
    };
    assert_eq!(
        props(&polymorphic("{ tag?: 'h1' | 'h2' }").api),
        r#"tag?: "h1" | "h2"; as?: never"#
    );
    let api = &polymorphic("With<E>").api;
    assert_eq!((props(api).as_str(), api.exhaustive), ("tag?: E; as?: never", false));
}

#[test]
fn an_inferred_type_argument_is_widened() {
    for (value, expected) in [("false", "boolean"), ("{ tab: 'a' }", "{ tab: string }")] {
        check(
            &format!(
                "import {{ createContext }} from 'react'; export const C = createContext({value}).Provider"
            ),
            &format!("value: {expected}; children?: ReactNode"),
        );
    }
    check_type(
        "declare function keep<const T>(it: T): T; const S = keep(['a']); type P = { a: (typeof S)[number] }",
        r#"a: "a""#,
    );
    check_type(
        "const X = React.createContext<1 | null>(null); type P = { a: React.ContextType<typeof X> }",
        "a: 1 | null",
    );
}

#[test]
fn a_styled_component_takes_what_its_library_adds() {
    let styled = |attrs: &str| {
        component(&format!(
            "import styled from 'styled-components'; export const C = styled.p{attrs}<{{ a: 1 }}>``"
        ))
    };
    let api = &styled(".attrs({ role: 'note' })").api;
    assert_eq!(props(api), "a: 1; as?: ElementType");
    assert_eq!(api.inherited[0].names, ["forwardedAs", "theme"]);
    let called =
        component("import styled from '@emotion/styled'; export const C = styled('a')({})");
    assert_eq!(called.api.inherited[1].element.as_deref(), Some("a"));
    assert_eq!(props(&styled(".attrs((p) => supply(p))").api), "a?: 1; as?: ElementType");
}

#[test]
fn the_constraint_of_a_type_parameter_shows_its_shape() {
    let api = &component(
        "interface Item { id: 1 } export function C<T extends Item>(p: { items: T[] }) {}",
    )
    .api;
    assert_eq!(api.types.iter().map(|it| &it.definition).collect_vec(), ["{ id: 1 }"]);
}

#[test]
fn a_union_keeps_its_alternatives() {
    let api = &component("export const C = (p: { id: 1 } & ({ kind: 'link'; href: string } | { kind?: 'button'; href?: never })) => null").api;
    assert_eq!(props(api), r#"id: 1; kind?: "link" | "button"; href?: string"#);
    let sets = api.alternatives.iter().map(|set| set.props.iter().map(declaration).join("; "));
    assert_eq!(sets.collect_vec(), [r#"kind: "link"; href: string"#, r#"kind?: "button""#]);
}

#[test]
fn named_types_show_their_shape() {
    let api = &component(
        "interface Column<T> { key: keyof T; align?: Align; children?: Column<T>[] } type Align = 'start' | 'end'; enum Tone { Calm = 'calm' }
        export function C<Row>(p: { columns: Column<Row>[]; tone?: Tone }) {}",
    )
    .api;
    assert_eq!(props(api), "columns: Column<Row>[]; tone?: Tone.Calm");
    let types = api.types.iter().map(|it| format!("{} = {}", it.name, it.definition)).collect_vec();
    assert_eq!(
        types,
        [
            r#"Column<T> = { key: keyof T; align?: "start" | "end"; children?: Column<T>[] }"#,
            r#"Tone = enum { Calm = "calm" }"#
        ]
    );
}

#[test]
fn comments_and_arg_types_describe_props() {
    let component = only_component(
        "//- src/c.stories.tsx
        const C = (p: { /** Old. @deprecated Use `b`. */ a?: 1; /** @default m */ b?: 'm' }) => null;
        export default { component: C };
        export const A = { argTypes: { b: { description: 'The size.' } } };",
    );
    let [a, b] = &component.api.props[..] else { panic!() };
    assert_eq!((a.description.as_str(), a.deprecated.as_deref()), ("Old.", Some("Use `b`.")));
    assert_eq!((b.description.as_str(), b.default.as_str()), ("The size.", r#""m""#));
}

#[test]
fn compounds_list_their_parts() {
    for code in [
        "export const C = Object.assign(Root, { Item })",
        "export const C = Root; C.Item = Item",
        "export const C = Root; C.Item = Item; export namespace C { export namespace Item { export type Props = 1 } }",
        "export class C { /** One. */ static Item: React.FC<{ id: 1 }> = make() }",
        "export const C = { Item, SIZES: ['s'] }",
        "export * as C from './parts'\n//- src/parts.tsx\n/** One. */ export const Item = (p: { id: 1 }) => null",
    ] {
        let whole = component(&format!(
            "const Root = (p: {{}}) => null; /** One. */ const Item = (p: {{ id: 1 }}) => null; {code}"
        ));
        let parts = whole
            .subcomponents
            .iter()
            .map(|it| format!("{} {} {}", it.name, it.description, props(&it.api)));
        assert_eq!(parts.collect_vec(), ["C.Item One. id: 1"], "{code}");
    }
}

#[test]
fn exports_that_only_anothers_stories_show_become_its_parts() {
    let contents = read(
        r#"//- package.json
        {"name": "ui", "main": "src/index.ts"}
        //- src/index.ts
        export * from './Button/Button'; export * from './Button/kinds'; export * from './Icon';
        //- src/Icon.tsx
        export const Icon = () => null
        //- src/Button/Button.tsx
        export const Button = () => null
        //- src/Button/kinds.tsx
        export const Primary = (p: { a: 1 }) => null, Quiet = () => null;
        //- src/Button/demo.tsx
        export const Demo = () => null
        //- src/Button/a.stories.tsx
        import { Button, Primary, Quiet, Icon } from '..'; import { Demo } from './demo';
        export default { component: Button }; export const A = {};
        //- src/Button/b.stories.tsx
        import { Quiet } from '..'; export default { component: Quiet }; export const A = {};"#,
    );
    let parts = contents.components.iter().flat_map(|it| &it.subcomponents);
    assert_eq!(
        parts.map(|it| format!("{} {}", it.import, props(&it.api))).collect_vec(),
        [r#"import { Primary } from "ui"; a: 1"#]
    );
}

#[test]
fn an_internal_prop_is_labelled_once() {
    for tags in ["@private\n * @internal B.", "@private @internal @ignore B."] {
        let api =
            &component(&format!("export const C = (p: {{ /** A.\n * {tags} */ a: 1 }}) => null"))
                .api;
        assert_eq!(api.props[0].description, "Internal. A. B.");
    }
}

#[test]
fn what_is_past_a_limit_is_named() {
    let sets = (0..9).map(|at| format!("{{ kind: {at}; only{at}: string }}")).join(" | ");
    let parts = (0..34).map(|at| format!("Part{at}: () => <p />")).join(", ");
    let component = component(&format!(
        "export const C = Object.assign((props: {sets}) => <p />, {{ {parts} }});"
    ));
    assert_eq!(component.api.incomplete, ["they are 9 alternative sets, shown merged"]);
    assert_eq!(
        (component.subcomponents.len(), &*component.tags[0].text),
        (32, "C.Part32, C.Part33")
    );
}

#[test]
fn a_function_of_a_built_in_value_is_no_component_with_unknown_props() {
    let api = &component("export const C = (value: string | Date | RegExp) => true;").api;
    assert_eq!(api.incomplete, ["it is a plain function, which takes a value and not props"]);
}
