//! Where each agent keeps its MCP servers, and how it spells one.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde_json::{Value, json};
use url::Url;

use super::{
    launch::{Launch, Paths},
    settings::Format,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub(crate) enum Client {
    #[value(alias = "claude")]
    ClaudeCode,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Windsurf,
    ClaudeDesktop,
}

impl Client {
    pub(crate) fn settings_file(self, project: &Path) -> Result<PathBuf> {
        const NO_HOME: &str = "Cannot find the home folder";
        Ok(match self {
            Self::ClaudeCode => project.join(".mcp.json"),
            Self::Cursor => project.join(".cursor/mcp.json"),
            Self::Vscode => project.join(".vscode/mcp.json"),
            Self::Codex => project.join(".codex/config.toml"),
            Self::Gemini => project.join(".gemini/settings.json"),
            Self::Windsurf => {
                dirs::home_dir().context(NO_HOME)?.join(".codeium/windsurf/mcp_config.json")
            }
            Self::ClaudeDesktop => {
                dirs::config_dir().context(NO_HOME)?.join("Claude/claude_desktop_config.json")
            }
        })
    }

    /// Settings for all of a user's projects are changed only when they are named.
    pub(super) fn is_used_in(self, project: &Path) -> bool {
        let signs: &[&str] = match self {
            Self::ClaudeCode => &[".mcp.json", ".claude", "CLAUDE.md"],
            Self::Cursor => &[".cursor"],
            Self::Vscode => &[".vscode"],
            Self::Codex => &[".codex"],
            Self::Gemini => &[".gemini", "GEMINI.md"],
            Self::Windsurf | Self::ClaudeDesktop => &[],
        };
        signs.iter().any(|sign| project.join(sign).exists())
    }

    pub(super) fn format(self) -> Format {
        match self {
            Self::Codex => Format::Toml("mcp_servers"),
            Self::Vscode => Format::Json("servers"),
            _ => Format::Json("mcpServers"),
        }
    }

    pub(super) fn paths(self) -> Paths {
        match self {
            Self::ClaudeCode | Self::Codex | Self::Gemini => Paths::Relative,
            Self::Cursor | Self::Vscode => Paths::InWorkspaceFolder,
            Self::Windsurf | Self::ClaudeDesktop => Paths::Absolute,
        }
    }

    pub(super) fn stdio_entry(self, Launch { command, args }: Launch) -> Value {
        match self {
            Self::ClaudeCode | Self::Cursor | Self::Vscode => {
                json!({"type": "stdio", "command": command, "args": args})
            }
            _ => json!({"command": command, "args": args}),
        }
    }

    pub(super) fn http_entry(self, url: &Url) -> Result<Value> {
        let url = url.as_str();
        Ok(match self {
            Self::ClaudeCode | Self::Vscode => json!({"type": "http", "url": url}),
            Self::Cursor | Self::Codex => json!({"url": url}),
            Self::Gemini => json!({"httpUrl": url}),
            Self::Windsurf => json!({"serverUrl": url}),
            Self::ClaudeDesktop => bail!(
                "Claude Desktop's settings file takes only commands. Leave out --url, or add the URL in the app, under Connectors."
            ),
        })
    }

    pub(super) fn skills_folder(self) -> Result<&'static str> {
        match self {
            Self::ClaudeCode => Ok(".claude/skills"),
            Self::ClaudeDesktop => {
                bail!("Claude Desktop reads no skills from a project. Set it up without a skill.")
            }
            _ => Ok(".agents/skills"),
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
