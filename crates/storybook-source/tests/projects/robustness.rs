use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::*;

const SAMPLE: &str = "//- tsconfig.json\n{\n\"compilerOptions\": {\"paths\": {\"@/*\": [\"./src/*\"]}}}
//- package.json\n{\n\"name\": \"ui\", \"main\": \"src/c.tsx\"}
//- src/c.tsx\n/**\n * Größe.\n * @deprecated No.\n */\nexport const C = <T,>({ a = 'é' }: { a?: `é${string}`; b: T[] } & Partial<Record<'x', 1>>) => null;
//- src/c.stories.tsx\nimport { C } from '@/c';\nconst n = { é: [1] };\nexport default { component: C, args: { children: 'ü', ...n } };\nexport const A = {\n  render: (args) => (\n    <C {...args}\n    />\n  ),\n};
//- src/c.mdx\nimport * as S from './c.stories';\n\n<Meta of={S} name=\"é\" />\n```\n`é\n```
//- src/v.vue\n<template><slot name=\"é\" :a=\"b\" /></template>\n<script setup lang=\"ts\">defineProps<{ é: 1 }>()</script>
//- src/v.stories.ts\nimport V from './v.vue'; export default { component: V, excludeStories: /é/ }; export const A = {};";

#[test]
fn files_saved_on_windows_read_the_same() {
    let fixture = Fixture::new(SAMPLE);
    let clean = fixture.open().contents();
    assert_eq!(clean.components[0].import, r#"import { C } from "ui";"#);
    for (path, text) in SAMPLE.split("//- ").filter_map(|file| file.split_once('\n')) {
        fixture.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(fixture.open().contents(), clean);
}

#[test]
fn a_broken_tsconfig_is_named_once() {
    let fixture = Fixture::new(SAMPLE);
    fixture.write("tsconfig.json", "{ compilerOptions");
    let problems = fixture.open().contents().diagnostics;
    assert_eq!(problems.iter().map(|it| &it.file).collect_vec(), ["tsconfig.json"]);
}

#[test]
fn cycles_and_explosions_end_as_incomplete() {
    for declarations in [
        "type P = Q; type Q = P",
        "interface P extends Q {} interface Q extends P {}",
        "type Grow<T> = Grow<[T]> & Grow<[T, T]>; type P = Grow<1>",
        "import { P } from './c2'\n//- src/c2.ts\nexport { P } from './c3'\n//- src/c3.ts\nexport { P } from './c2'; export * from './c3'",
        "const a = b, b = a; type P = typeof a",
        "const f = () => f(); type P = ReturnType<typeof f>",
    ] {
        let api = &component(&format!("export const C = (p: P) => null; {declarations}")).api;
        assert!(!api.incomplete.is_empty() && !api.exhaustive, "{declarations}");
    }
}

#[test]
fn values_that_refer_to_themselves_end() {
    let contents = read(
        "//- src/a.stories.tsx
        const a = { ...b, ...b }, b = { ...a, ...a }, s = s + s, l = [...l, ...l], f = () => f();
        export default { args: a, tags: l }; export const A = { args: { s, x: A.args }, render: (args) => <p {...args}>{A.args}</p> }, B = f();",
    );
    assert_eq!(ids(&contents), ["a--a", "a--b"]);
}

#[test]
fn deep_nesting_is_refused_or_read() {
    for (open, close, depth) in [
        ("(", ")", 200_000),
        ("[", "]", 900),
        ("!", "", 200_000),
        ("<a>", "</a>", 100_000),
        ("a?b:", "", 100_000),
        ("1+", "", 200_000),
    ] {
        let value = format!("{}1{}", open.repeat(depth), close.repeat(depth));
        let contents = read(&format!(
            "//- src/a.stories.tsx\nexport default {{}}; export const A = {{ render: () => {value} }};"
        ));
        assert_eq!(contents.index.len() + contents.diagnostics.len(), 1, "{open}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_repository_is_read() {
    let outside =
        Fixture::new("//- secret.ts\nexport const secret = 'hidden';\n//- secret.mdx\nhidden");
    let story = format!(
        "import {{ secret }} from {:?}; export default {{ component: 'p' }}; export const A = {{ args: {{ secret }} }};",
        outside.root.join("secret")
    );
    let fixture = Fixture::new(&format!("//- src/a.stories.ts\n{story}"));
    std::os::unix::fs::symlink(outside.root.join("secret.mdx"), fixture.root.join("src/page.mdx"))
        .unwrap();
    std::os::unix::fs::symlink(&fixture.root, fixture.root.join("src/loop")).unwrap();
    let contents = fixture.open().contents();
    assert_eq!(ids(&contents), ["a--a"]);
    assert!(!format!("{contents:?}").contains("hidden"));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// A damaged file never takes the untouched story file with it.
    #[test]
    fn damage_costs_only_what_it_touches(file in 0..7_usize, at: prop::sample::Index, cut in 0..6_usize, insert in "[<>{}()\"'`é\n*/=|]{0,3}") {
        let fixture = Fixture::new(SAMPLE);
        let (path, text) = SAMPLE.split("//- ").filter_map(|file| file.split_once('\n')).nth(file).unwrap();
        let at = at.index(text.chars().count());
        fixture.write(path, text.chars().take(at).chain(insert.chars()).chain(text.chars().skip(at + cut)).collect::<String>());
        let survivor = if path == "src/v.stories.ts" { "c--a" } else { "v--a" };
        prop_assert!(ids(&fixture.open().contents()).contains(&survivor));
    }
}
