use storybook_source::LocateError;

use crate::*;

const STORY: &str = "export default {}; export const A = {};";

#[test]
fn titles_come_from_paths_and_prefixes() {
    let contents = read(&format!(
        "//- .storybook/main.js
        const path = require('path'); const dir = '../lib';
        module.exports = {{ stories: async () => [path.join(__dirname, '../src/**/*.stories.@(ts|tsx)'), {{ directory: `${{dir}}/x`, titlePrefix: 'Lib' }}, ...(process.env.CI === 'true' ? ['../lib'] : [])] }};
        //- src/forms/Input/input.stories.tsx\n{STORY}
        //- src/menu/index.stories.ts\n{STORY}
        //- src/named.stories.ts\nconst meta = {{ id: 'Own Id', title: 'A/B' }} satisfies Meta; export {{ meta as default }}; export const withIcon2 = {{ name: 'Other' }};
        //- lib/x/tag.stories.js\nexport default {{ title: 'Tag' }}; export const A = () => null; A.storyName = 'First';"
    ));
    let entries =
        contents.index.iter().map(|it| format!("{} {} {}", it.id, it.title, it.name)).collect_vec();
    assert_eq!(
        entries,
        [
            "forms-input--a forms/input A",
            "menu--a menu A",
            "own-id--with-icon-2 A/B Other",
            "lib-tag--a Lib/Tag First"
        ]
    );
}

#[test]
fn only_stories_are_indexed() {
    let contents = read(
        "//- src/a.stories.ts\nexport default { excludeStories: /data$/i }; export const mockData = 1, One = {}; export type T = 1; export enum E {}
        //- src/b.stories.ts\nexport default { includeStories: ['Two'] }; export const One = {}, Two = {};
        //- src/c.stories.ts
        import preview from '#.storybook/preview'; const meta = preview.type<{}>().meta({ tags: ['autodocs'] });
        export const helper = 1; export const One = meta.story(); One.test('it works', () => {});",
    );
    assert_eq!(ids(&contents), ["a--one", "b--two", "c--docs", "c--one", "c--one:it-works"]);
}

#[test]
fn automatic_pages_need_the_docs_addon() {
    let story = "//- src/a.stories.ts\nexport default { tags: ['autodocs'] }; export const A = {};";
    let main = "//- .storybook/main.ts\nexport default { stories: ['../src'], addons: ['@storybook/addon-a11y'] }";
    assert_eq!(ids(&read(story)), ["a--docs", "a--a"]);
    assert_eq!(ids(&read(&format!("{main}{story}"))), ["a--a"]);
}

#[test]
fn tags_combine_and_decide_what_is_documented() {
    let contents = read(
        "//- .storybook/preview.ts\nexport default { tags: ['team'] }
        //- src/a.stories.ts\nexport default { tags: ['!test'] }; export const Shown = { play() {} }, Hidden = { tags: ['!manifest', '!team'] };
        //- src/b.stories.ts\nexport default { tags: ['!manifest'] }; export const A = {};",
    );
    let tags = contents.index.iter().map(|it| it.tags.join(" ")).collect_vec();
    assert_eq!(tags, ["dev manifest team play-fn", "dev", "dev test team"]);
    assert_eq!(
        contents.components.iter().flat_map(|it| &it.stories).map(|it| &it.id).collect_vec(),
        ["a--shown"]
    );
}

#[test]
fn pages_attach_to_their_stories() {
    let contents = read(
        "//- src/a.stories.ts\nexport default { title: 'Tag', tags: ['autodocs'] }; export const A = {};
//- src/a.mdx\nimport * as S from './a.stories';\n\n<Meta of={S} />\n
//- src/usage.mdx\nimport * as S from './a.stories';\n\n<Meta\n  of={S}\n/>\n
//- src/guide.mdx\n```\n<Meta title=\"No\" />\n```\n\n<Meta title=\"Guides/A > B\" summary=\"Read me.\" />\n
//- src/template.mdx\n<Meta isTemplate />\n",
    );
    assert_eq!(ids(&contents), ["tag--docs", "tag--a", "guides-a-b--docs", "tag--usage"]);
    assert_eq!(contents.index[0].import_path, "./src/a.mdx");
    assert_eq!(
        (contents.components[0].docs.len(), contents.docs[0].summary.as_str()),
        (2, "Read me.")
    );
}

#[test]
fn stories_that_need_running_come_from_an_index_or_are_guessed_aloud() {
    let fixture = Fixture::new(&format!(
        "//- .storybook/main.ts\nimport {{ find }} from 'kit';\nexport default {{ stories: find() }}\n//- src/a.stories.ts\n{STORY}"
    ));
    let mut project = fixture.open();
    let guessed = project.contents();
    assert_eq!((ids(&guessed), guessed.diagnostics[0].position), (vec!["src-a--a"], Some((2, 27))));
    assert!(guessed.diagnostics[0].message.contains("found by their names"));

    let entry = r#"{"type": "story", "id": "kit-a--a", "title": "Kit/a", "name": "A", "importPath": "./src/a.stories.ts"}"#;
    fixture.write(
        "storybook-static/index.json",
        format!(r#"{{"v": 5, "entries": {{"kit-a--a": {entry}}}}}"#),
    );
    project.refresh();
    let built = project.contents();
    assert_eq!(ids(&built), ["kit-a--a"]);
    assert!(project.needs_index() && project.use_index(&built.index));
    assert_eq!(project.contents().diagnostics, []);
}

#[test]
fn files_with_one_title_keep_both_their_components() {
    let table = only_component(
        "//- src/a.stories.tsx\nconst Table = (p: { rows: 1 }) => null; export default { title: 'Table', component: Table }; export const A = {};
        //- src/b.stories.tsx\nconst Column = (p: { width: 1 }) => null; export default { title: 'Table', component: Column }; export const B = {};",
    );
    assert_eq!(
        (props(&table.api), props(&table.subcomponents[0].api), table.stories.len()),
        ("rows: 1".into(), "width: 1".into(), 2)
    );
}

#[test]
fn a_file_without_a_component_documents_the_import_that_it_is_titled_after() {
    let flex = only_component(
        "//- src/flex.tsx\nexport const Flex = (p: { gap?: 1 }) => null
        //- src/a.stories.tsx
import { Flex as Real } from './flex'; const Flex = () => <Real />;
export default { title: 'Layout/Flex' }; export const A = () => <Flex />;",
    );
    assert_eq!(
        [&flex.name, &props(&flex.api), &flex.import, &flex.stories[0].imports],
        [
            "Flex",
            "gap?: 1",
            r#"import { Flex } from "./src/flex";"#,
            r#"import { Flex as Real } from "./src/flex";"#
        ]
    );
}

#[test]
fn a_components_own_file_leads_and_the_titles_below_it_join_it() {
    let file = |path: &str, meta: &str| {
        format!(
            "//- src/{path}.stories.tsx\nimport {{ Table }} from '../ui/table'; export default {{ {meta} }}; export const A = () => <Table />;\n"
        )
    };
    let files = [
        file("guides/a", "title: 'Guides/Sorting', component: Table"),
        file("guides/b", "title: 'Guides/Getting started'"),
        file("ui/density", "title: 'Data/Table/Basic/Density'"),
        file("ui/plain", "title: 'Data/Table/Basic', component: Table"),
    ];
    let contents = read(&format!(
        "//- src/ui/table.tsx\nexport const Table = (p: {{ rows?: 1 }}) => null\n{}",
        files.concat()
    ));
    assert_eq!(
        contents.components.iter().map(|it| (&*it.id, &*it.name, it.stories.len())).collect_vec(),
        [("data-table-basic", "Table", 3), ("guides-getting-started", "Getting started", 1)]
    );
}

#[test]
fn several_storybooks_are_named() {
    let fixture = Fixture::new(
        "//- apps/a/.storybook/main.ts\n\n//- apps/b/.storybook/main.js\nexport default { refs: { ui: { title: 'UI', url: 'http://localhost:1' }, off: { disable: true } } }",
    );
    let Err(LocateError::Several(roots)) = Location::find(&fixture.root) else { panic!() };
    assert_eq!(roots, ["apps/a", "apps/b"].map(|it| fixture.root.join(it)));
    for path in ["apps/b", "apps/b/.storybook", "apps/b/.storybook/main.js"] {
        let location = Location::find(&fixture.root.join(path)).unwrap();
        assert_eq!(
            (&location.root, location.refs().iter().map(|it| &it.title).join(",")),
            (&roots[1], "UI".to_owned())
        );
    }
}
