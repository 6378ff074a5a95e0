//! Usage checks, design tokens and the catalog toolset.

mod catalog;
mod command;
mod component_list;
mod hosted;
mod tokens;
mod usage;

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Mcp, binary, repository};

/// The binary on the internal Storybook's source.
fn internal() -> Command {
    let mut command = binary();
    command.current_dir(repository("apps/internal-storybook"));
    command
}

/// A package with a story for `Button` and `Card`, and none for `CardFooter` or `Overlay`.
fn project() -> Folder {
    let story = |name: &str| {
        format!(
            "import {{ {name} }} from './{name}';\nexport default {{ title: 'Forms/{name}', component: {name} }};\nexport const Basic = {{}};"
        )
    };
    Folder::with(&[
        (".git/HEAD", ""),
        (".storybook/main.js", "export default { stories: ['../src/*.stories.tsx'], framework: '@storybook/react-vite' };"),
        ("package.json", r#"{"name": "@acme/kit", "version": "2.1.0", "exports": {".": "./src/index.ts"}}"#),
        ("src/index.ts", "export * from './Button';\nexport * from './Card';"),
        (
            "src/Button.tsx",
            "import type { ComponentProps } from 'react';
            export const Button = (props: ComponentProps<'button'> & { size?: 'sm' | 'lg'; /** @deprecated Use size. */ small?: boolean }) => null;",
        ),
        (
            "src/Card.tsx",
            "const Header = (props: { title: string }) => null;
            export const Card = Object.assign((props: { raised?: boolean }) => null, { Header });
            export const CardFooter = (props: { align?: 'start' | 'end' }) => null;
            export const Overlay = (props: {}) => null;",
        ),
        ("src/Button.stories.tsx", &story("Button")),
        ("src/Card.stories.tsx", &story("Card")),
    ])
}

/// The diagnostics for some code, without the name of their file.
fn problems(client: &impl Mcp, code: &str) -> Vec<String> {
    let text = client.text("check-usage", serde_json::json!({"code": code}));
    text.lines().filter_map(|line| line.strip_prefix("code:")).map(str::to_owned).collect()
}

fn json_of(client: &impl Mcp, tool: &str, arguments: Value) -> Value {
    serde_json::from_str(&client.text(tool, arguments)).unwrap()
}
