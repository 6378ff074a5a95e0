use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use storybook_catalog::Catalog;
use storybook_source::usage::{Checker, Reach};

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
    let files = format!(
        "{SAMPLE}\n//- .storybook/main.ts\n{MAIN}\n//- .storybook/preview.ts\nimport '../src/a.css';\nexport const tags = ['é'];
//- pnpm-workspace.yaml\npackages:\n  - kit\n//- kit/package.json\n{{\"name\": \"kit\"}}\n//- kit/index.js\n/**\n * @param {{1}} a É.\n */\nexport const K = ({{ a }}) => null;
//- src/k.stories.js\nimport {{ K }} from 'kit'; export default {{ component: K }}; export const A = {{}};
//- src/a.css\n:root {{\n  --gap: 1px;\n}}\n//- tokens.json\n{{\n\"ink\": {{\"$value\": \"red\"}}}}"
    );
    let fixture = Fixture::new(&files);
    let read = || {
        let project = fixture.open();
        (project.contents(), project.tokens().tokens.clone())
    };
    let (contents, tokens) = read();
    assert_eq!(contents.components[0].import, r#"import { C } from "ui";"#);
    assert_eq!((props(&contents.components[1].api).as_str(), tokens.len()), ("a: 1", 2));
    let each = || files.split("//- ").filter_map(|file| file.split_once('\n'));
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    each().for_each(|(path, text)| fixture.write(path, windows(text)));
    assert_eq!(read(), (contents.clone(), tokens.clone()));

    // As PowerShell writes them. Node would refuse its own settings in this form.
    for (path, text) in each().filter(|(path, _)| path.starts_with("src")) {
        fixture.write(path, windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
    }
    assert_eq!(read(), (contents, tokens));
}

#[test]
fn a_broken_package_json_is_named() {
    let fixture = Fixture::new(SAMPLE);
    fixture.write("package.json", "{\"name\": \"ui\",}");
    let problems = fixture.open().contents().diagnostics;
    assert!(
        problems.iter().any(|it| it.to_string().starts_with("./package.json:1:")),
        "{problems:?}"
    );
}

#[test]
fn tsconfigs_that_extend_one_another_cost_only_their_paths() {
    let fixture = Fixture::new(SAMPLE);
    fixture.write("tsconfig.json", r#"{"extends": "./tsconfig.base.json"}"#);
    fixture.write("tsconfig.base.json", r#"{"extends": "./tsconfig.json"}"#);
    let contents = fixture.open().contents();
    assert_eq!(contents.components[0].api.incomplete, ["`C` from `@/c` cannot be found"]);
    assert_eq!(props(&contents.components[1].api), "é: 1");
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

/// Compared pair by pair, these would outlast anyone's patience.
#[test]
fn large_unions_combine() {
    let union =
        |from: u32, quote| (from..from + 50_000).map(|it| format!("{quote}{it}{quote}")).join("|");
    let component = component(&format!(
        "type A = {}; type B = {}; type N = {}; type M = {};
        export const C = (p: {{ both: A & B; rest: Exclude<N, M> }}) => null",
        union(0, "'"),
        union(49_999, "'"),
        union(0, ""),
        union(1, ""),
    ));
    assert_eq!(props(&component.api), r#"both: "49999"; rest: 0"#);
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
fn a_snippet_that_would_double_for_ever_gets_a_reason() {
    for story in [
        "export const A = { args: { x: [A.args, A.args] } };",
        "function make() { const f = (n) => f(n - 1) + f(n - 2); return { render: () => <p>{f(9)}</p> } } export const A = make();",
    ] {
        let component = only_component(&format!(
            "//- src/a.stories.tsx\nexport default {{ component: 'p' }}; {story}"
        ));
        assert_eq!(component.stories[0].error, "its code cannot be separated from its file");
    }
}

#[test]
fn deep_nesting_is_refused_or_read() {
    for (open, close, depth, refusal) in [
        ("(", ")", 200_000, "nested more than 1000 deep"),
        ("!", "", 5_000_000, "more than 1000000 words and signs"),
        ("[", "]", 900, ""),
        ("!", "", 200_000, ""),
        ("<a>", "</a>", 50_000, ""),
        ("a?b:", "", 100_000, ""),
        ("1+", "", 200_000, ""),
        // The brackets in the strings hide how deep the others go.
        ("['])',(", ",'([')]", 20_000, ""),
    ] {
        let value = format!("{}1{}", open.repeat(depth), close.repeat(depth));
        let contents = read(&format!(
            "//- src/a.stories.tsx\nexport default {{}}; export const A = {{ render: () => {value} }};"
        ));
        match &contents.diagnostics[..] {
            [problem] if !refusal.is_empty() => {
                assert!(problem.message.contains(refusal), "{problem}")
            }
            problems => assert_eq!(
                (problems, refusal, ids(&contents)),
                (&[][..], "", vec!["a--a"]),
                "{open}"
            ),
        }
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

#[cfg(unix)]
#[test]
fn a_linked_folder_does_not_lead_out_of_the_repository() {
    let outside = Fixture::new(
        "//- docs/secret.mdx\nhidden\n//- preview.ts\nexport const tags = ['hidden'];",
    );
    let fixture = Fixture::new(
        "//- .storybook/main.ts\nexport default { stories: ['../link/docs', '../src'] }
        //- src/a.stories.ts\nexport default {}; export const A = {};",
    );
    std::os::unix::fs::symlink(&outside.root, fixture.root.join("link")).unwrap();
    std::os::unix::fs::symlink(
        outside.root.join("preview.ts"),
        fixture.root.join(".storybook/preview.ts"),
    )
    .unwrap();
    let contents = fixture.open().contents();
    assert!(contents.diagnostics[0].message.contains("outside the repository"));
    assert!(!format!("{contents:?}").contains("hidden"));
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_one_another_are_searched_once() {
    let fixture = Fixture::new(
        "//- src/a/x\n\n//- src/b/x\n\n//- src/c/x\n\n//- src/c.stories.ts\nexport default {}; export const A = {};",
    );
    for (from, to) in ["a", "b", "c"].into_iter().cartesian_product(["a", "b", "c"]) {
        let source = fixture.root.join("src");
        std::os::unix::fs::symlink(source.join(to), source.join(from).join(to)).unwrap();
    }
    assert_eq!(ids(&fixture.open().contents()), ["c--a"]);
}

const PIECES: [&str; 16] = [
    "<C />",
    "<C",
    " a=\"é\"",
    " :a='2'",
    " b={1}",
    ">",
    "</C>",
    "\n",
    "é",
    "{{",
    "}",
    "```",
    "<script>",
    "</script>",
    "// @ts-ignore",
    "import { C } from 'c';",
];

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

    /// Whatever is sent to be checked, each problem has a place in it.
    #[test]
    fn problems_lie_in_the_code(is_vue: bool, pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12)) {
        let prop = Prop { name: "a".into(), required: true, type_text: "1".into(), ..Prop::default() };
        let api = Api { props: vec![prop], exhaustive: true, ..Api::default() };
        let catalog = Catalog::new(Contents {
            components: vec![Component { name: "C".into(), api, ..Component::default() }.into()],
            framework: if is_vue { "vue" } else { "react" }.into(),
            ..Contents::default()
        });
        let code = pieces.concat();
        for problem in Checker::new(&[&catalog], Reach::Nothing).code(&code).problems {
            let line = code.split('\n').nth(problem.line - 1);
            prop_assert!(line.is_some_and(|line| problem.column <= line.chars().count() + 1), "{}", problem);
        }
    }
}
