//! Props whose types come from packages, installed or not.

use crate::{props::check_type, *};

#[test]
fn types_come_through_packages() {
    check_type(
        r##"import type { Root } from 'kit/root'; import type { Own } from '#types'; type P = Root & Own
        //- package.json
        {"name": "app", "imports": {"#types": "./src/types.ts"}}
        //- src/types.ts
        export * from './deep'
        //- src/deep.ts
        export type Own = import('old').Options
        //- node_modules/kit/package.json
        {"name": "kit", "exports": {"./root": {"types": "./dist/root.d.mts"}}}
        //- node_modules/kit/dist/root.d.mts
        interface R { open?: boolean } export { R as Root }
        //- node_modules/@types/old/index.d.ts
        export = Old; declare namespace Old { interface Options { delay: number } }"##,
        "open?: boolean; delay: number",
    );
}

#[test]
fn what_cannot_be_resolved_is_said() {
    let api = &component("import { X } from 'pkg/sub'; export const C = ({ b = 2 }: Omit<X, 'z'> & { a: 1 }) => null").api;
    assert_eq!((props(api).as_str(), api.exhaustive), ("a: 1; b?:  = 2", false));
    assert_eq!(api.incomplete, ["`X` from `pkg` is not installed"]);

    let api = &component(
        "import { observer } from 'mobx-react'; export const C = observer((p: { a: 1 }) => null)",
    )
    .api;
    assert_eq!((props(api).as_str(), api.incomplete.len()), ("a: 1", 1));
    for open in ["any", "{ [key: string]: 1 }", "Unheard"] {
        assert!(
            !component(&format!("export const C = (p: {open}) => null")).api.exhaustive,
            "{open}"
        );
    }
}

#[test]
fn an_unresolved_type_is_never_taken_for_an_empty_one() {
    for declarations in [
        "type P = React.ComponentProps<typeof X>",
        "interface P extends Omit<Parameters<typeof X>[0], 'a'> {}",
        "const Y = React.memo(X); type P = React.ComponentProps<typeof Y>",
        "type P = { inner: X } extends { inner: { props: infer Q } } ? Q : {}",
    ] {
        let api = &component(&format!(
            "import {{ X }} from 'pkg'; export const C = (p: P) => null; {declarations}"
        ))
        .api;
        assert_eq!(api.incomplete, ["`X` from `pkg` is not installed"], "{declarations}");
    }
}

#[test]
fn what_a_project_adds_to_a_package_counts() {
    check_type(
        "import type { Tones } from 'kit'; type P = { tone: keyof Tones } & React.ComponentProps<'p'>
        //- node_modules/kit/index.d.ts
        export interface Tones { calm: true }
        //- src/theme/index.ts
        import 'kit'; declare module 'kit' { interface Tones { brand: true } }
        //- src/react.d.ts
        import 'react'; declare module 'react' { interface HTMLAttributes<T> { 'data-size'?: 's' } }",
        r#"tone: "calm" | "brand"; data-size?: "s""#,
    );
}

#[test]
fn single_attributes_and_styles_come_from_reacts_own_types() {
    check_type(
        "import type { ButtonHTMLAttributes, CSSProperties } from 'react';
        type P = Pick<ButtonHTMLAttributes<unknown>, 'type'> & { float: CSSProperties['float'] }
        //- node_modules/@types/react/index.d.ts
        export = React; declare namespace React {
          interface ButtonHTMLAttributes<T> { type?: 'submit' | 'reset'; name?: string }
          interface Standard<T> { float?: 'left' | T } interface CSSProperties extends Standard<'none'> {}
        }",
        r#"float: "left" | "none"; type?: "submit" | "reset""#,
    );
}

#[test]
fn managed_attributes_make_default_props_optional() {
    check_type(
        "import type { Public as P } from 'kit'
        //- node_modules/kit/index.d.ts
        interface Props { a: 1; b: 2 } declare class Select { static defaultProps: { b: number } }
        export type Public = JSX.LibraryManagedAttributes<typeof Select, Props>",
        "a: 1; b?: 2",
    );
}

#[test]
fn style_props_take_one_line() {
    let api = &component(
        "import type { Space, Layout } from 'styled-system';
        interface P extends Space, Layout { width?: 1 } export const C = (p: P) => null
        //- node_modules/@types/styled-system/index.d.ts
        export interface Space { m?: 1; mt?: 1; mr?: 1; mb?: 1; ml?: 1; mx?: 1; my?: 1; p?: 1 } export interface Layout { /** From MDN. */ width?: any; height?: any }",
    )
    .api;
    assert_eq!((props(api).as_str(), &*api.props[0].description), ("width?: 1", ""));
    assert_eq!(
        api.inherited.iter().map(|it| it.names.join(" ")).collect_vec(),
        ["m mt mr mb ml mx my p height"]
    );
}
