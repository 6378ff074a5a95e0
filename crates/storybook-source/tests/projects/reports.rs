//! Faults that users have reported against other tools.

use crate::*;

const STORY: &str =
    "import { C } from '@ui/c'; export default { component: C }; export const A = {};";

#[test]
fn a_compound_child_has_its_own_props_and_comment() {
    let child = only_component(
        "//- src/card.tsx
        /** The card. */ export const Card = (p: { raised: boolean }) => null;
        /** The header. */ const Header = (p: { title: string }) => null;
        Card.Header = Header;
        //- src/header.stories.tsx
        import { Card } from './card'; export default { component: Card.Header }; export const A = { args: { title: 'Hi' } };",
    );
    assert_eq!(
        [&child.name, &child.description, &props(&child.api)],
        ["Card.Header", "The header.", "title: string"]
    );
    assert_eq!(child.stories[0].snippet, r#"<Card.Header title="Hi" />"#);
}

#[test]
fn paths_come_from_a_referenced_tsconfig() {
    let component = only_component(&format!(
        r#"//- tsconfig.json
        {{"files": [], "references": [{{"path": "./tsconfig.app.json"}}]}}
        //- tsconfig.app.json
        {{ /* comments and trailing commas */ "include": ["src"], "compilerOptions": {{"paths": {{"@ui/*": ["./src/ui/*"],}}}}}}
        //- src/ui/c.tsx
        export const C = (p: {{ a: 1 }}) => null
        //- src/c.stories.tsx
        {STORY}"#
    ));
    assert_eq!(props(&component.api), "a: 1");
}

#[test]
fn paths_come_from_the_tsconfig_that_main_names() {
    let component = only_component(&format!(
        r#"//- .storybook/main.ts
        export default {{ stories: ['../src'], typescript: {{ reactDocgen: 'react-docgen-typescript', reactDocgenTypescriptOptions: {{ tsconfigPath: './tsconfig.docs.json' }} }} }}
        //- tsconfig.docs.json
        {{"compilerOptions": {{"paths": {{"@ui/*": ["./src/ui/*"]}}}}}}
        //- src/ui/c.tsx
        type Base = {{ a: 1; b: 2 }}; export const C = (p: Pick<Base, 'a'>) => null
        //- src/c.stories.tsx
        {STORY}"#
    ));
    assert_eq!(props(&component.api), "a: 1");
}

#[test]
fn paths_come_from_the_bundlers_aliases() {
    let component = only_component(&format!(
        "//- vite.config.ts
        export default defineConfig(() => ({{ resolve: {{ alias: {{ '@ui': fileURLToPath(new URL('./src/ui', import.meta.url)) }} }} }}))
        //- src/ui/c.tsx
        export const C = (p: {{ a: 1 }}) => null
        //- src/c.stories.tsx
        {STORY}"
    ));
    assert_eq!(props(&component.api), "a: 1");
}

#[test]
fn a_forward_ref_takes_its_props_from_its_type_argument() {
    let component = component(
        "import { forwardRef } from 'react'; interface P { busy?: boolean }
        export const C = forwardRef<HTMLButtonElement, P>(function Inner(props, ref) {})",
    );
    assert_eq!(props(&component.api), "busy?: boolean");
}

#[test]
fn a_default_exported_forward_ref_has_props() {
    let component = only_component(
        "//- src/b.tsx
        import * as React from 'react';
        export default React.forwardRef<HTMLButtonElement, { busy?: boolean } & React.ButtonHTMLAttributes<HTMLButtonElement>>((props, ref) => null)
        //- src/b.stories.tsx
        import Button from './b'; export default { component: Button }; export const A = {};",
    );
    assert_eq!(props(&component.api), "busy?: boolean");
    assert_eq!(component.api.inherited[0].element.as_deref(), Some("button"));
    assert_eq!(component.import, r#"import Button from "./src/b";"#);
}

#[test]
fn cva_variants_are_props() {
    let component = component(
        "import { cva, type VariantProps } from 'class-variance-authority';
        const styles = cva('b', { variants: { tone: { calm: '', loud: '' }, size: { 1: '', 2: '' } }, defaultVariants: { tone: 'calm' } });
        interface P extends VariantProps<typeof styles> {}
        /** A button.\n * @deprecated Use `Action`. */
        export const C = (p: P) => null",
    );
    assert_eq!(props(&component.api), r#"tone?: "calm" | "loud" = "calm"; size?: 1 | 2"#);
    assert_eq!(
        (component.description.as_str(), component.deprecated.as_deref()),
        ("A button.", Some("Use `Action`."))
    );
}

#[test]
fn a_sibling_package_is_read_unbuilt_and_unlinked_and_listed_once() {
    let fixture = Fixture::new(
        r#"//- pnpm-workspace.yaml
packages:
  - 'packages/*'
        //- apps/docs/.storybook/main.ts
        export default { stories: ['../src/*.stories.tsx', '../../../packages/*/src/*.stories.tsx'] }
        //- packages/ui/package.json
        {"name": "@acme/ui", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"}}}
        //- packages/ui/src/index.ts
        export { default as Badge } from './badge'
        //- packages/ui/src/badge.tsx
        export default function Badge(p: { count: number }) {}
        //- packages/ui/src/badge.stories.tsx
        import Local from './badge'; export default { title: 'Badge', component: Local }; export const A = { render: () => <Local count={1}></Local> };
        //- apps/docs/src/more.stories.tsx
        import { Badge } from '@acme/ui'; export default { title: 'Recipes/Counts', component: Badge }; export const B = {};"#,
    );
    let contents = fixture.open().contents();
    let [badge] = &contents.components[..] else { panic!("{contents:?}") };
    assert_eq!(
        [&badge.id, &props(&badge.api), &badge.import],
        ["badge", "count: number", r#"import { Badge } from "@acme/ui";"#]
    );
    assert_eq!(
        badge.stories.iter().map(|it| (&*it.id, &*it.snippet)).collect_vec(),
        [("badge--a", "<Badge count={1}></Badge>"), ("recipes-counts--b", "<Badge />")]
    );
    assert_eq!(badge.story_path, "../../packages/ui/src/badge.stories.tsx");
}

#[test]
fn the_import_line_follows_exports_or_the_import_tag() {
    for (exports, comment, expected) in [
        (
            r#"{"./other": "./dist/other.js", "./parts": "./dist/c.js"}"#,
            "",
            r#"import { C } from "ui/parts";"#,
        ),
        (r#"{"./*": "./dist/esm/*.mjs"}"#, "", r#"import { C } from "ui/c";"#),
        (
            r#"{"./*": "./dist/*.js"}"#,
            "/** @import import { C } from 'ui/deep/c'; */",
            "import { C } from 'ui/deep/c';",
        ),
    ] {
        let files = format!(
            "{comment} export const C = () => null\n//- package.json\n{{\"name\": \"ui\", \"exports\": {exports}}}"
        );
        assert_eq!(component(&files).import, expected);
    }
}

#[test]
fn a_story_without_a_component_may_name_its_render_function() {
    let component = only_component(
        "//- src/use-toggle.stories.tsx
import { useToggle } from 'hooks';
function Demo() {
  const [on] = useToggle();
  return <p>{on}</p>;
}
export default { title: 'Hooks/useToggle' }; export const Basic = { render: Demo };",
    );
    let story = &component.stories[0];
    assert_eq!(story.imports, r#"import { useToggle } from "hooks";"#);
    assert_eq!(
        story.snippet,
        "function Basic() {\n  const [on] = useToggle();\n  return <p>{on}</p>;\n}"
    );
    assert_eq!((component.name.as_str(), component.error.as_str()), ("useToggle", ""));
}

#[test]
fn an_addon_is_known_through_a_helper_that_makes_its_path_absolute() {
    for entry in [
        "getAbsolutePath('NAME')",
        "{ name: getAbsolutePath('NAME'), options: {} }",
        "dirname(require.resolve(join('NAME', 'package.json')))",
        "dirname(fileURLToPath(import.meta.resolve('NAME/package.json')))",
    ] {
        let has_page = |addon: &str| {
            let contents = read(&format!(
                "//- .storybook/main.ts\nexport default {{ stories: ['../src'], addons: [{}] }}
                //- src/a.stories.ts\nexport default {{ tags: ['autodocs'] }}; export const A = {{}};",
                entry.replace("NAME", addon)
            ));
            ids(&contents).contains(&"a--docs")
        };
        assert_eq!(
            ["@storybook/addon-docs", "@storybook/addon-a11y"].map(has_page),
            [true, false],
            "{entry}"
        );
    }
}

/// Only the types that props need are read: the one file that none needs would be reported.
#[test]
fn a_large_pnpm_workspace_is_read_without_checking_the_whole_program() {
    let fixture = Fixture::new(
        r#"//- pnpm-workspace.yaml
packages: ["packages/*"] # All of them.
//- .storybook/main.ts
export default { stories: ['../packages/*/src/*.stories.tsx'], typescript: { reactDocgen: 'react-docgen-typescript' } }
//- packages/base/package.json
{"name": "base", "main": "dist/index.js"}
//- packages/base/src/index.ts
export type { Base } from './base'; export type { Unneeded } from './broken';
//- packages/base/src/base.ts
export interface Base<N> { size?: 's' | 'l'; number: N }
//- packages/base/src/broken.ts
export type Unneeded = {"#,
    );
    for at in 0..460 {
        let folder = format!("packages/p{}", at % 20);
        fixture.write(&format!("{folder}/package.json"), format!(r#"{{"name": "p{}"}}"#, at % 20));
        fixture.write(
            &format!("{folder}/src/c{at}.stories.tsx"),
            format!(
                "import type {{ Base }} from 'base'; const C = (p: Base<{at}>) => null;
                export default {{ title: 'C{at}', component: C }}; export const A = {{}};"
            ),
        );
    }
    let contents = fixture.open().contents();
    assert_eq!((contents.components.len(), &contents.diagnostics[..]), (460, &[][..]));
    for component in &contents.components {
        assert_eq!(
            props(&component.api),
            format!(r#"size?: "s" | "l"; number: {}"#, &component.title[1..])
        );
    }
}
