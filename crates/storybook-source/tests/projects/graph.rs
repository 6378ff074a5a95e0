use crate::*;

const FILES: &str = "//- .storybook/preview.ts\nimport '../src/theme.scss';
//- src/theme.scss\n@use './styles/colors';
//- src/styles/_colors.scss\n
//- src/index.ts\nexport * from './button'; import { Card } from './card'; export { Card }; export type { Size } from './types';
//- src/types.ts\nexport type Size = 1;
//- src/button.tsx\nimport type { Size } from './types'; import './button.css'; export const Button = () => null;
//- src/button.css\n@import 'base.css';
//- src/base.css\n
//- src/card.tsx\nimport { Button } from '.'; export const Card = () => import('./lazy');
//- src/lazy.ts\n
//- src/button.stories.tsx\nimport { Button } from '.'; export default { component: Button }; export const A = {};
//- src/card.stories.tsx\nimport { Card } from '.'; export default { component: Card }; export const A = {};";

fn dependents(fixture: &Fixture, project: &Project, file: &str) -> String {
    let found = project.graph().dependents(&fixture.root.join("src").join(file));
    let files = found
        .story_files
        .iter()
        .map(|(file, distance)| format!("{} {distance}", file.file_name().unwrap().display()));
    files
        .chain(found.through_preview.then(|| "all".to_owned()))
        .join(", ")
        .replace(".stories.tsx", "")
}

#[test]
fn an_edit_reaches_the_stories_that_run_it() {
    let fixture = Fixture::new(FILES);
    let project = fixture.open();
    for (file, expected) in [
        ("button.stories.tsx", "button 0"),
        ("button.tsx", "button 1, card 2"),
        ("card.tsx", "card 1"),
        ("index.ts", "button 1, card 1"),
        ("base.css", "button 3, card 4"),
        ("lazy.ts", "card 2"),
        ("types.ts", ""),
        ("styles/_colors.scss", "all"),
    ] {
        assert_eq!(dependents(&fixture, &project, file), expected, "{file}");
    }
}

#[test]
fn a_deleted_file_still_reaches_its_importers() {
    let fixture = Fixture::new(FILES);
    let mut project = fixture.open();
    for (file, expected) in [("lazy.ts", "card 2"), ("button.tsx", "button 2, card 3")] {
        fs::remove_file(fixture.root.join("src").join(file)).unwrap();
        project.refresh();
        assert_eq!(dependents(&fixture, &project, file), expected, "{file}");
    }
}

#[test]
fn files_that_calls_load_are_reached() {
    for call in [
        "require('./parts/one')",
        "require.context('./parts', true)",
        "import.meta.glob<Part>(['./other/*.js', './parts/*.js'])",
        "import.meta.glob('/src/parts/**/*.{js,ts}')",
        "import(`./parts/${name}.js`)",
        "import(`./parts/${name}`)",
        "new URL('./parts/one.js', import.meta.url)",
    ] {
        let fixture = Fixture::new(&format!(
            "//- src/a.stories.tsx\nexport default {{}}; export const A = (name) => {call};
            //- src/parts/one.js\n\n//- src/one.js\n"
        ));
        let project = fixture.open();
        let reached = ["parts/one.js", "one.js"].map(|file| dependents(&fixture, &project, file));
        assert_eq!(reached, ["a 1", ""], "{call}");
    }
}

#[test]
fn added_reexports_reach_their_users_unless_they_could_disturb_the_others() {
    const BEFORE: &str = "export { A } from './a';\nexport * from './b';\n";
    const PLAIN: &str = "export const N = () => null; N.displayName = 'N';";
    const ADD: &str = "export { N } from './n';";
    let story = |name: &str, imports: &str| {
        format!(
            "//- src/{name}.stories.tsx\nimport {imports} from '.'; export default {{}}; export const S = {{}};\n"
        )
    };
    let stories = [("a", "{ A }"), ("b", "{ B }"), ("n", "{ N }"), ("whole", "* as all")]
        .map(|(a, b)| story(a, b))
        .concat();
    let added = |line: &str| format!("{BEFORE}{line}");
    let in_cycle =
        |code: &str| format!("import {{ memo }} from 'react'; import {{ A }} from '.'; {code}");
    for (barrel, new_file, expected) in [
        (added(ADD), PLAIN.into(), Some("n whole")),
        (added("export * from './n';"), PLAIN.into(), Some("n whole")),
        (BEFORE.replace("{ A }", "{ A, Other }"), PLAIN.into(), Some("n whole")),
        (added("export { N as B } from './n';"), PLAIN.into(), Some("b n whole")),
        (added("export * from './n';"), format!("{PLAIN} export const B = 2;"), Some("b n whole")),
        (added(ADD), in_cycle("export const N = memo(() => <A />);"), Some("n whole")),
        (added(ADD), in_cycle("export const N = memo(A);"), None),
        (added(ADD), in_cycle("const make = () => A; export const N = make();"), None),
        (added(ADD), format!("import './global.css'; {PLAIN}"), None),
        (added(ADD), format!("window.theme = 1; {PLAIN}"), None),
        (added(ADD), format!("install(); {PLAIN}"), None),
        (added(ADD), "export const N = {{{".into(), None),
        (added("export { N } from './misspelt';"), PLAIN.into(), None),
        (added("export const N = 1;"), PLAIN.into(), None),
        (added(ADD).replace("'./a'", "'./b'"), PLAIN.into(), None),
        (added(ADD).replace("export * from './b';", ""), PLAIN.into(), None),
        ("export * from './b';\nexport { A } from './a';".into(), PLAIN.into(), None),
    ] {
        let fixture = Fixture::new(&format!(
            "{stories}//- src/a.ts\nexport const A = 1, Other = 2;\n//- src/b.ts\nexport const B = 1;
            //- src/index.ts\n{barrel}\n//- src/n.tsx\n{new_file}"
        ));
        let users =
            fixture.open().users_of_added_exports(&fixture.root.join("src/index.ts"), BEFORE);
        let names = users.map(|users| {
            let files = users.story_files.iter().map(|(file, _)| file.file_name().unwrap());
            files.sorted().map(|name| name.display()).join(" ").replace(".stories.tsx", "")
        });
        assert_eq!(names.as_deref(), expected, "{barrel} with {new_file}");
    }
}
