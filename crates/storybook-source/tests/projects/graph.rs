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
