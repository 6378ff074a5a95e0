use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::*;

const FILES: &str = "//- src/index.ts\nexport * from './a'; export * from './b';
//- src/a.tsx\nimport type { P } from './types'; export const A = (p: P) => null;
//- src/b.tsx\nexport const B = (p: { b: 1 }) => null;
//- src/types.ts\nexport type P = { a: 1 };
//- src/a.stories.tsx\nimport { A } from '.'; export default { component: A }; export const One = {};
//- src/b.stories.tsx\nimport { B } from '.'; export default { component: B }; export const One = {};";

/// Each is a file and its new text, or its removal.
const EDITS: [(&str, Option<&str>); 16] = [
    ("src/types.ts", Some("export type P = { a: 2 };")),
    ("src/types.ts", Some("export type P = { a: 3 };")),
    ("src/types.ts", Some("export type P = {")),
    ("src/types.ts", None),
    ("src/types/index.ts", Some("export type P = { nested: 1 };")),
    ("src/a.tsx", Some("import type { P } from '@/deep/p'; export const A = (p: P) => null;")),
    ("src/a.tsx", Some("export const A = () => null, B = (p: { moved: 1 }) => null;")),
    ("src/b.tsx", None),
    ("src/b.tsx", Some("export const B = (")),
    ("lib/deep/p.ts", Some("export type P = { aliased: 1 };")),
    ("tsconfig.json", Some(r#"{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}"#)),
    ("package.json", Some(r#"{"name": "ui", "main": "dist/index.js"}"#)),
    ("src/new/c.stories.tsx", Some("export default {}; export const One = {};")),
    ("src/a.stories.tsx", None),
    ("src/b.mdx", Some("import * as S from './b.stories';\n\n<Meta of={S} />")),
    (".storybook/preview.ts", Some("export const tags = ['autodocs'];")),
];

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn refreshing_equals_reading_afresh(edits in prop::collection::vec(prop::sample::select(&EDITS[..]), 1..8)) {
        let fixture = Fixture::new(FILES);
        let mut project = fixture.open();
        for (path, text) in edits {
            match text {
                Some(text) => fixture.write(path, text),
                None => _ = fs::remove_file(fixture.root.join(path)),
            }
            project.refresh();
            prop_assert_eq!(project.contents(), fixture.open().contents());
        }
    }
}

#[test]
fn only_what_an_edit_touches_is_read_again() {
    let fixture = Fixture::new(FILES);
    let mut project = fixture.open();
    let before = project.contents().components;
    assert!(!project.refresh());
    fixture.write("src/types.ts", "export type P = { a: 2 }; export type Q = 1;");
    fixture.write("src/unrelated.ts", "");
    assert!(project.refresh());
    let after = project.contents().components;
    assert_eq!(props(&after[0].api), "a: 2");
    assert!(Arc::ptr_eq(&before[1], &after[1]));
}

#[test]
fn a_syntax_error_costs_its_file_and_names_its_line() {
    let fixture = Fixture::new(FILES);
    fixture.write("src/a.stories.tsx", "export default {};\nexport const One = { ;");
    let contents = fixture.open().contents();
    assert_eq!(ids(&contents), ["b--one"]);
    assert!(
        contents.diagnostics[0].to_string().starts_with("./src/a.stories.tsx:2:22: syntax error")
    );
}
