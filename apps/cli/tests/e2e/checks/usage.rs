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
    assert!(problems(&client, "<Button>")[0].contains("error: Syntax error"));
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
fn attributes_that_the_project_adds_to_react_are_known() {
    let project = project();
    project.write(
        "types/react.d.ts",
        "declare module 'react' { interface HTMLAttributes<T> { sx?: object } }",
    );
    let found = problems(&Stdio::start(&mut project.binary()), "<Button sx={{}} sy={{}} />");
    assert!(matches!(&found[..], [only] if only.contains("no prop `sy`")), "{found:?}");
}

#[test]
fn deep_nesting_is_checked_or_refused() {
    let client = Stdio::start(&mut internal());
    let nested = format!("{}<Button size=\"x\" />{}", "<a>".repeat(2000), "</a>".repeat(2000));
    assert_eq!(problems(&client, &nested).len(), 1);
    assert!(problems(&client, &"(".repeat(10_000))[0].contains("nested"));
    assert!(problems(&client, &"a<(b=".repeat(60))[0].contains("nested"));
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
