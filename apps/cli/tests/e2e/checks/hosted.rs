//! `check-usage` with manifests alone.

use serde_json::json;

use super::{problems, project};
use crate::support::{Folder, Mcp, Served, Stdio, published, run};

#[test]
fn our_manifest_knows_every_prop_export_and_path() {
    let (project, out) = (project(), Folder::with(&[]));
    assert_eq!(run(project.binary().args(["manifest", "--out"]).arg(out.path())).code, 0);
    let host = Served::start(&mut out.binary());
    let client = Stdio::start(out.binary().args(["--source", &host.at("/")]));
    let code = "import { Button, Card, Overlay, CardTitle } from '@acme/kit';\nimport { Card as Deep } from '@acme/kit/card';
<Button tone=\"a\" disabled><Card.Header /><Overlay /><CardTitle /><Deep /></Button>";
    assert_eq!(
        problems(&client, code),
        [
            "1:33: error: \"@acme/kit\" has no export `CardTitle`. Did you mean `Card`?",
            "2:10: error: There is no module \"@acme/kit/card\". Write `import { Card } from \"@acme/kit\"`.",
            "3:9: error: `Button` has no prop `tone`. Remove it, or use one of: size.",
            "3:28: error: `Card.Header` needs `title` (string). Add it.",
        ]
    );
}

#[test]
fn a_docgen_manifest_yields_typos_and_values_and_names_its_doubts() {
    let folder = published();
    let client = Stdio::start(&mut folder.binary());
    let code = "import { Button, Buton, ButtonGroup, Carousel, Dialog } from '@acme/ui';\nimport { Button as Mine } from './widgets';
<Button sise=\"sm\" variant=\"ghost\" placeholder=\"a\" />;<Button size=\"xl\" />;<Buton />;<ButtonGroup />;<Carousel />;<Dialog open />;<Mine size=\"xl\" />";
    insta::assert_snapshot!(client.text("check-usage", json!({"code": code})));
}

#[test]
fn a_name_that_may_be_a_real_export_is_never_an_error() {
    let folder = published();
    let code = "import { Buttons, XDialog, Carousel } from '@acme/ui';\n<Buttons><XDialog /><Carousel /></Buttons>";
    let text = Stdio::start(&mut folder.binary()).text("check-usage", json!({"code": code}));
    assert!(!text.contains("error:"), "{text}");
    assert!(["Buttons", "XDialog", "Carousel"].iter().all(|name| text.contains(name)), "{text}");
}

#[test]
fn an_installed_library_settles_what_a_manifest_leaves_open() {
    let manifests = published();
    let app = Folder::with(&[
        ("node_modules/@acme/ui/package.json", r#"{"name": "@acme/ui", "types": "index.d.ts"}"#),
        (
            "node_modules/@acme/ui/index.d.ts",
            "export declare function Button(props: { size?: 'sm' | 'lg'; variant?: 'ghost' }): any;\nexport declare function Carousel(props: {}): any;",
        ),
    ]);
    let client = Stdio::start(app.binary().arg("--source").arg(manifests.path()));
    assert_eq!(
        problems(
            &client,
            "import { Button, Carousel } from '@acme/ui';\n<Carousel><Button variant=\"ghost\" tone=\"a\" /></Carousel>"
        ),
        ["2:35: error: `Button` has no prop `tone`. Remove it, or use one of: size."]
    );
}

#[test]
fn a_relative_import_is_the_librarys_only_inside_the_library() {
    let (project, out) = (project(), Folder::with(&[]));
    assert_eq!(run(project.binary().args(["manifest", "--out"]).arg(out.path())).code, 0);
    for (package, code) in [("@acme/kit", 1), ("shop", 0)] {
        project.write("package.json", json!({"name": package}).to_string());
        project.write("src/Page.tsx", "import { Button } from './Button';\n<Button size=\"xl\" />");
        let ran = run(out.binary().arg("check").arg(project.path().join("src/Page.tsx")));
        assert_eq!(ran.code, code, "{ran:?}");
    }
}
