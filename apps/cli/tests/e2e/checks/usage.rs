//! `check-usage` on a project's source.

use serde_json::json;

use super::{internal, problems, project};
use crate::support::{Folder, Mcp, Served, Stdio};

#[test]
fn each_kind_of_mistake_has_its_place_and_fix() {
    let code = r#"import { Alert, Button as Btn, Tag, Modal } from '@acme/ui';
import * as UI from '@acme/ui';
import { Badge } from '@acme/ui/badge';
export const Page = () => (
  <UI.Card>
    <UI.Card.Heading />
    <Btn varaint="ghost" size="large" loading="true" primary disabeld />
    <Alert dismissible title="Größe" />
    <Alert />
    <Tag text="a" /><Modal /><Badge />
  </UI.Card>
);"#;
    insta::assert_snapshot!(
        Stdio::start(&mut internal()).text("check-usage", json!({"code": code}))
    );
}

#[test]
fn what_may_be_right_raises_nothing_and_is_named() {
    let code = r#"import { Alert, Button } from '@acme/ui';
import { Badge } from 'another-library';
const Row = ({ Alert }) => <Alert anything />;
<Button {...rest} variant={kind} type="submit" data-x aria-label="a" onClick={() => {}} key="k" asChild>
  <Badge invented />
  {/* @ts-expect-error */}
  <Button size="xl" />
</Button>"#;
    insta::assert_snapshot!(
        Stdio::start(&mut internal()).text("check-usage", json!({"code": code}))
    );
}

#[test]
fn a_fragment_is_checked_by_name() {
    let client = Stdio::start(
        project()
            .binary()
            .arg("--source")
            .arg(crate::support::repository("apps/internal-storybook")),
    );
    assert_eq!(
        problems(&client, "```tsx\n<Buton />\n<Button icon=\"é\" size={2} />\n```"),
        [
            "2:2: error: The library has no `Buton`. Did you mean `Button`?",
            "3:18: error: `size` of `Button` takes \"sm\" | \"md\" | \"lg\", not 2.",
        ]
    );
    for broken in ["<Button>", "const a = <Button>x</Buton>;", "<Button />\n<Button>x</Buton>"] {
        assert!(problems(&client, broken)[0].contains("error: Syntax error"), "{broken}");
    }
    assert!(problems(&client, "const a = 1;\nreturn <Button />;").is_empty());
    assert!(
        client.text("check-usage", json!({"code": "<div />"})).starts_with("Nothing was checked")
    );
    assert!(client.error("check-usage", json!({})).contains("give `code` or `paths`"));
}

#[test]
fn parts_without_a_story_are_checked_and_a_save_is_seen() {
    let project = project();
    let client = Stdio::start(&mut project.binary());
    let code = "import { CardFooter } from '@acme/kit';\n<CardFooter align=\"middle\" />";
    assert_eq!(
        problems(&client, code),
        ["2:13: error: `align` of `CardFooter` takes \"start\" | \"end\", not \"middle\"."]
    );
    project.write("src/Card.tsx", "export const Card = () => null; export const CardFooter = (props: { align?: string }) => null;");
    assert!(problems(&client, code).is_empty());
}

#[test]
fn a_prop_that_is_undefined_chooses_no_alternative() {
    let project = project();
    project.write(
        "src/Button.tsx",
        "export const Button = (props: { as?: 'a'; href: string } | { as: 'p'; href?: never }) => null;",
    );
    let client = Stdio::start(&mut project.binary());
    assert!(problems(&client, "<Button as=\"p\" href={undefined} />").is_empty());
    assert_eq!(problems(&client, "<Button as=\"p\" href={link} />").len(), 1);
}

#[test]
fn attributes_that_the_project_adds_to_react_are_known() {
    let project = project();
    project.write(
        "types/react.d.ts",
        "declare module 'react' { interface HTMLAttributes<T> { sx?: object } }",
    );
    let client = Stdio::start(&mut project.binary());
    let found = problems(&client, "<Button sx={{}} sy={{}} />");
    assert!(matches!(&found[..], [only] if only.contains("no prop `sy`")), "{found:?}");

    project.write(
        "types/react.d.ts",
        "declare module 'react' { interface DOMAttributes<T> { sy?: 1 } }",
    );
    let found = problems(&client, "<Button sx={{}} sy={1} />");
    assert!(matches!(&found[..], [only] if only.contains("no prop `sx`")), "{found:?}");
}

#[test]
fn inside_an_unbuilt_package_its_source_is_what_to_import() {
    let project = project();
    project.write("package.json", r#"{"name": "@acme/kit", "exports": "./dist/index.js"}"#);
    let client = Stdio::start(&mut project.binary());
    let check = |specifier: &str| {
        let page = format!(
            "import {{ Button, Card, Overlay }} from '{specifier}';\n<Card><Button /><Overlay /></Card>"
        );
        project.write("src/pages/home/Page.tsx", page);
        let text = client.text("check-usage", json!({"paths": ["src/pages"]}));
        text.lines().skip(1).collect::<String>().replace("src/pages/home/Page.tsx:1:10: ", "")
    };
    assert_eq!(
        check("@acme/kit"),
        "warning: \"@acme/kit\" is this file's own package, and leads to its build output, which may be missing or stale. Import from \"../..\"."
    );
    assert_eq!(
        check("../componets"),
        "error: There is no module \"../componets\". Write `import { Button } from \"../..\"`."
    );
    assert_eq!(check("../.."), "");

    let instructions = client.text("get-storybook-story-instructions", json!({}));
    assert!(instructions.contains("inside `@acme/kit` import `./src/index.ts` by a relative path"));
}

#[test]
fn deep_nesting_is_checked_or_refused() {
    let client = Stdio::start(&mut internal());
    let nested = format!("{}<Button size=\"x\" />{}", "<a>".repeat(2000), "</a>".repeat(2000));
    assert_eq!(problems(&client, &nested).len(), 1);
    assert!(problems(&client, &"(".repeat(10_000))[0].contains("nested"));
    for opening in ["a<(b=", "a as ({b=", "a as ({[", "a<(b=';'+"] {
        assert!(problems(&client, &opening.repeat(60))[0].contains("nested"), "{opening}");
    }
    for opening in ["<a>", "!", "a=>", "a<", "a?a:", "\")\"+("] {
        assert!(
            problems(&client, &opening.repeat(99_000 / opening.len()))[0].contains("error"),
            "{opening}"
        );
    }
}

#[cfg(unix)]
#[test]
fn paths_stay_inside_the_repository() {
    let (project, outside) = (
        project(),
        Folder::with(&[("Secret.tsx", "export const Hidden = () => <Button size=\"secret\" />")]),
    );
    let secret = outside.path().join("Secret.tsx");
    project.write("app/Page.tsx", "import { Button } from '../src';\n<Button size=\"x\" />");
    std::os::unix::fs::symlink(&secret, project.path().join("app/Link.tsx")).unwrap();
    let client = Stdio::start(&mut project.binary());

    let text = client.text("check-usage", json!({"paths": ["app"]}));
    assert!(text.contains("app/Page.tsx:2:9: error") && !text.contains("secret"), "{text}");
    for path in [secret.to_str().unwrap(), "app/Link.tsx", "../nothing.tsx"] {
        assert!(
            client
                .error("check-usage", json!({"paths": [path]}))
                .contains("outside the repository"),
            "{path}"
        );
    }
    assert!(
        client
            .error("check-usage", json!({"paths": ["app/Gone.tsx"]}))
            .starts_with("Cannot open app/Gone.tsx")
    );
    assert!(
        problems(&client, &format!("import {{ Hiden }} from {secret:?};\n<Hiden />")).is_empty()
    );
}

#[test]
fn a_public_server_reads_no_file_that_a_caller_names() {
    let project = project();
    project.write("src/Private.tsx", "export const Unreleased = () => null;");
    let client = Served::start_with(&mut project.binary(), &["--public"]);
    assert!(client.error("check-usage", json!({"paths": ["src"]})).contains("reads no files"));
    assert!(problems(&client, "import { Unreleasd } from './Private';\n<Unreleasd />").is_empty());
    assert_eq!(problems(&client, "<Button size=\"x\" />").len(), 1);
}
