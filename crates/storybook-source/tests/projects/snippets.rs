use crate::*;

/// The imports and snippet of the last story of a file about `C`.
#[track_caller]
fn check(stories: &str, expected: &str) {
    let component = only_component(&format!(
        "//- package.json\n{{\"name\": \"ui\", \"main\": \"dist/index.js\"}}
        //- src/index.tsx\nexport const C = (p: {{ onPick: () => void }}) => null; export const Icon = () => null; export enum Tone {{ Calm = 'calm' }}
        //- src/data.ts\nexport const rows = [1, 2]; export const shared = {{ size: 's' }};
        //- src/c.stories.tsx
import {{ useState, useMemo }} from 'react'; import {{ fn }} from 'storybook/test'; import {{ C, Icon, Tone }} from '.'; import {{ rows, shared }} from './data';\n{stories}"
    ));
    let story = component.stories.last().unwrap();
    assert_eq!(format!("{}\n{}{}", story.imports, story.snippet, story.error).trim(), expected);
}

#[test]
fn args_are_merged_from_meta_siblings_and_constants() {
    check(
        "const LABEL = 'Save'; export default { component: C, args: { busy: true, size: 'l' } };
        export const A = { args: { count: 1 } };
        export const B = { args: { ...A.args, ...shared, children: LABEL, title: 'a \"b\"', busy: undefined } };",
        r#"<C size="s" count={1} title={'a "b"'}>Save</C>"#,
    );
}

#[test]
fn what_args_mention_comes_along() {
    check(
        "export default { component: C }; export const A = { args: { icon: <Icon />, tone: Tone.Calm, rows } };",
        "import { Icon, Tone } from \"ui\";\nconst rows = [1, 2];\n\n<C icon={<Icon />} tone={Tone.Calm} rows={rows} />",
    );
}

#[test]
fn methods_and_fragments_are_written_as_props_are() {
    check(
        "export default { component: C }; export const A = { args: { async load(id) { return id; }, children: <><b /><i /></> } };",
        "<C load={async function (id) { return id; }}><b /><i /></C>",
    );
}

#[test]
fn spies_are_left_out_unless_required() {
    check(
        "const spy = fn(); export default { component: C, args: { onPick: fn().mockName('x'), onBlur: spy } };
        export const A = { args: { menu: { onOpen: fn() } } };",
        "<C onPick={() => {}} menu={{ onOpen: () => {} }} />",
    );
}

#[test]
fn a_render_function_gets_its_args_inlined() {
    check(
        "export default { component: C, args: { size: 's', value: 'a', children: 'Hi', onLog: fn() } };
export const Controlled = {
  render: function Render(args) {
    const [value, setValue] = useState(args.value);
    args.onLog?.(value)
    fn()(value)
    return <C size=\"l\" {...args} value={value} onPick={setValue} />;
  },
};",
        r#"import { useState } from "react";
function Controlled() {
  const [value, setValue] = useState('a');
  return <C size="s" value={value} onPick={setValue}>Hi</C>;
}"#,
    );
}

#[test]
fn every_way_of_writing_a_story_gives_its_code() {
    for stories in [
        "export default { component: C }; const T = (args) => <C {...args} />; export const A = T.bind({}); A.args = { a: 1 };",
        "export default { component: C }; export function A() { return <C a={1} />; }",
        "export default { render: ({ n, ...rest }) => <C a={n} {...rest} /> }; export const A = { args: { n: 1 } };",
        "export default { component: C }; const make = ({ n = 1 }) => ({ render: () => <C a={n} /> }); export const A = make({});",
        "export default {}; const of = (Tag) => (args) => <Tag {...args} />; export const A = { render: of(C).bind({}), args: { a: 1 } };",
        "export default { component: C, argTypes: { a: { mapping: { one: 1 } } } }; export const A = { args: { a: 'one' } };",
        "import p from '../.storybook/preview'; const meta = p.meta({ component: C }); export const A = meta.story({ args: { a: 1 } }); export const B = A.extend({});",
    ] {
        check(stories, "<C a={1} />");
    }
}

#[test]
fn shadowed_names_are_not_taken_for_the_files_own() {
    check(
        "export default { component: C }; export const A = { render: (args) => <C>{[1].map((rows, args) => rows + args)}</C> };",
        "<C>{[1].map((rows, args) => rows + args)}</C>",
    );
}

#[test]
fn a_story_that_needs_running_says_so() {
    check(
        "import { make } from 'kit'; export default { component: C }; export const A = make(1);",
        "`make(1)` cannot be read without running it",
    );
}
