//! Projects without TypeScript.

use crate::*;

fn untyped(code: &str) -> Arc<Component> {
    let story = "import { C } from './c'; export default { component: C }; export const A = {};";
    only_component(&format!("//- src/c.stories.jsx\n{story}\n//- src/c.jsx\n{code}"))
}

#[test]
fn types_in_comments_give_props() {
    const FIELDS: &str =
        " * @TAG {'s' | 'l'} [OWNERsize='s'] - How big.\n * @TAG {Array.<string>} OWNERtags\n";
    let fields = |tag, owner| FIELDS.replace("TAG", tag).replace("OWNER", owner);
    let typedef = format!("/**\n * @typedef {{Object}} P\n{} */\n", fields("property", ""));
    for code in [
        format!(
            "/**\n * @param {{Object}} props\n{} */ export function C(props) {{}}",
            fields("param", "props.")
        ),
        format!(
            "/**\n{} */ export const C = memo(({{ size, tags }}) => null)",
            fields("param", "")
        ),
        format!("{typedef}/** @param {{P}} props */ export const C = (props) => null"),
        format!("{typedef}/** @type {{React.FC<P>}} */ export const C = (props) => null"),
        format!(
            "/** @param {{import('./p').P}} p */ export function C(p) {{}}\n//- src/p.js\n{typedef}"
        ),
        format!(
            "/** @import {{ P }} from './p' */\n/** @param {{P}} p */ export function C(p) {{}}\n//- src/p.js\n{typedef}"
        ),
    ] {
        let api = &untyped(&format!("import {{ memo }} from 'react';\n{code}")).api;
        assert_eq!(props(api), r#"size?: "s" | "l" = "s"; tags: string[]"#, "{code}");
        assert_eq!(
            (&*api.props[0].description, &api.incomplete[..], api.exhaustive),
            ("How big.", &[][..], false)
        );
    }
}

#[test]
fn loose_comments_lose_no_prop() {
    let api = &untyped(
        "/**\n * @param {a string!} label\n * @param {number=} max\n */ export const C = ({ label, max, other = 1 }) => null",
    )
    .api;
    assert_eq!(props(api), "label: unknown; max?: number; other?:  = 1");

    let api = &untyped("/** @param {Object} props */ export const C = ({ a }) => null").api;
    assert_eq!(api.incomplete, ["its props have no declared type"]);
}

#[test]
fn require_is_an_import() {
    for (import, export) in [
        ("const { C } = require('./c');", "module.exports = { C };"),
        ("const C = require('./c');", "module.exports = C;"),
        ("const C = require('./c').default;", "export default C;"),
    ] {
        let component = only_component(&format!(
            "//- src/c.stories.js\n{import} export default {{ component: C }}; export const A = {{}};
            //- src/c.js
            const T = require('prop-types'); const C = () => null; C.propTypes = {{ a: T.bool }}; {export}"
        ));
        assert_eq!(props(&component.api), "a?: boolean", "{import}");
        assert!(component.import.ends_with(r#"from "./src/c";"#), "{}", component.import);
    }
}

#[test]
fn what_is_not_read_is_named() {
    let contents = read(
        "//- src/a.stories.svelte\n<script module>const { Story } = defineMeta({});</script>
        //- src/b.stories.js\nimport { C } from './c'; export default { component: C }; export const A = {};
        //- src/c.js\n// @flow\ntype P = {| a: 1 |}; export const C = (p: P) => null",
    );
    let files = contents.diagnostics.iter().map(|it| &it.file).collect_vec();
    assert_eq!(files, ["./src/a.stories.svelte", "./src/c.js"]);
    assert!(contents.components[0].api.incomplete[0].contains("./src/c.js:"));
}
