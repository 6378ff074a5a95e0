//! docs/tools.md, from what the binary tells a client.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::build_binary;

const PAGE: &str = "docs/tools.md";
const TOOLSETS: [&str; 6] = ["docs", "dev", "test", "catalog", "scenarios", "design"];

pub(crate) fn write(sh: &Shell) -> Result<()> {
    Ok(sh.write_file(PAGE, generate(sh)?)?)
}

pub(crate) fn check(sh: &Shell) -> Result<()> {
    ensure!(
        sh.read_file(PAGE)?.replace("\r\n", "\n") == generate(sh)?,
        "{PAGE} is out of date. Run `cargo xtask reference`."
    );
    Ok(())
}

fn generate(sh: &Shell) -> Result<String> {
    let binary = build_binary(sh, "dev")?;
    let scratch = sh.create_temp_dir()?;
    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "xtask", "version": "1"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    let list = |toolset: &str, names: &str| -> Result<Vec<Value>> {
        let server = cmd!(sh, "{binary} stdio --source apps/internal-storybook --toolsets {toolset} --tool-names {names}")
            .env("TEMPAD_MCP_PORTS", "0")
            .envs(["TEMPAD_MCP_RUNTIME_DIR", "TEMPAD_MCP_ASSET_DIR"].map(|name| (name, scratch.path().join(name))));
        let output =
            server.stdin(messages.iter().map(|message| format!("{message}\n")).join("")).read()?;
        let response: Value =
            serde_json::from_str(output.lines().last().context("the server did not answer")?)?;
        response["result"]["tools"]
            .as_array()
            .cloned()
            .with_context(|| format!("no tools in {response}"))
    };

    let mut page = "# Tools\n\nWritten by `cargo xtask reference` from the tools themselves. A second name is Storybook 11's spelling; both can always be called.\n".to_owned();
    for toolset in TOOLSETS {
        page += &format!("\n## Toolset `{toolset}`\n");
        for (tool, renamed) in list(toolset, "classic")?.iter().zip(list(toolset, "storybook-11")?)
        {
            let names = [&tool["name"], &renamed["name"]]
                .into_iter()
                .dedup()
                .map(|name| format!("`{}`", text(name)))
                .join(", ");
            let effect =
                if tool["annotations"]["readOnlyHint"] == true { "" } else { " Not read-only." };
            page += &format!(
                "\n### {names}\n\n{}{effect}\n{}",
                text(&tool["description"]),
                arguments(&tool["inputSchema"])
            );
        }
    }
    Ok(page)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn arguments(schema: &Value) -> String {
    let rows = fields(schema)
        .map(|(name, field)| {
            format!(
                "| `{name}` | `{}` | {} |\n",
                type_text(field),
                text(&field["description"]).replace('|', "\\|")
            )
        })
        .join("");
    if rows.is_empty() { rows } else { format!("\n| Argument | Type | |\n|---|---|---|\n{rows}") }
}

/// Each property, its name marked with `?` when it is optional.
fn fields(schema: &Value) -> impl Iterator<Item = (String, &Value)> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, field)| {
        let is_required =
            schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        (format!("{name}{}", if is_required { "" } else { "?" }), field)
    })
}

fn type_text(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["anyOf"].as_array(), text(&schema["type"])) {
        (Some(values), ..) => values.iter().join(" \\| "),
        (_, Some(options), _) => options.iter().map(type_text).join(" \\| "),
        (.., "array") => format!("{}[]", type_text(&schema["items"])),
        (.., "object") if fields(schema).next().is_some() => {
            format!(
                "{{ {} }}",
                fields(schema)
                    .map(|(name, field)| format!("{name}: {}", type_text(field)))
                    .join(", ")
            )
        }
        (.., "") => "any".to_owned(),
        (.., name) => name.to_owned(),
    }
}
