use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{
    BINARY,
    support::{Folder, Mcp, Ran, Stdio, published, run},
};

const URL: &str = "http://localhost:6006/mcp";

/// Runs `init` in a folder that is also the home folder's parent, so that no real settings are touched.
fn init(folder: &Folder, arguments: &[&str]) -> Ran {
    let home = folder.path().join("home");
    run(folder
        .binary()
        .env("HOME", &home)
        .env_remove("XDG_CONFIG_HOME")
        .env("PATH", "")
        .arg("init")
        .args(arguments))
}

fn read(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

fn parse(folder: &Folder, path: &str) -> Value {
    serde_json::from_str(&read(folder, path)).unwrap()
}

#[test]
fn each_client_gets_its_own_format() {
    let folder = Folder::with(&[]);
    let ran =
        init(&folder, &["--client=claude-code,cursor,vscode,codex,gemini,windsurf", "--url", URL]);
    assert_eq!(ran.code, 0, "{ran:?}");
    for (path, key, entry) in [
        (".mcp.json", "mcpServers", json!({"type": "http", "url": URL})),
        (".cursor/mcp.json", "mcpServers", json!({"url": URL})),
        (".vscode/mcp.json", "servers", json!({"type": "http", "url": URL})),
        (".gemini/settings.json", "mcpServers", json!({"httpUrl": URL})),
        ("home/.codeium/windsurf/mcp_config.json", "mcpServers", json!({"serverUrl": URL})),
    ] {
        assert_eq!(parse(&folder, path), json!({key: {"storybook": entry}}), "{path}");
    }
    assert_eq!(
        read(&folder, ".codex/config.toml"),
        format!("[mcp_servers.storybook]\nurl = \"{URL}\"\n")
    );
}

#[test]
fn an_app_without_a_project_can_start_the_written_command_from_anywhere() {
    let folder = published();
    assert_eq!(
        init(
            &folder,
            &["--client=claude-desktop", "--toolsets=docs", "--tool-names", "storybook-11"]
        )
        .code,
        0
    );
    let settings =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    let entry = &parse(&folder, &format!("home/{settings}/Claude/claude_desktop_config.json"))["mcpServers"]
        ["storybook"];
    let mut args: Vec<String> = serde_json::from_value(entry["args"].clone()).unwrap();
    assert_eq!(args.pop().unwrap(), "stdio");

    let elsewhere = Folder::with(&[]);
    let client = Stdio::start(
        Command::new(entry["command"].as_str().unwrap()).args(args).current_dir(elsewhere.path()),
    );
    assert!(client.text("docs-list", json!({})).contains("Button"));
    let tools = client.tool_names();
    assert!(
        tools.contains(&"docs-list".to_owned()) && !tools.contains(&"stories-preview".to_owned()),
        "{tools:?}"
    );
}

#[test]
fn an_npm_project_gets_settings_that_work_in_every_clone() {
    let folder = Folder::with(&[
        ("node_modules/storybook-mcp-rs/bin.cjs", ""),
        ("CLAUDE.md", ""),
        (".vscode/settings.json", "{}"),
        ("ui kit/index.json", ""),
    ]);
    let ran = init(&folder, &["--source", "ui kit", "--skill"]);
    assert_eq!(ran.stdout.matches("Wrote").count(), 4, "{ran:?}");
    let entry = |root: &str| json!({"storybook": {"type": "stdio", "command": "node", "args": [format!("{root}/node_modules/storybook-mcp-rs/bin.cjs"), "--source", format!("{root}/ui kit"), "stdio"]}});
    assert_eq!(parse(&folder, ".mcp.json")["mcpServers"], entry("."));
    assert_eq!(parse(&folder, ".vscode/mcp.json")["servers"], entry("${workspaceFolder}"));
    for skill in [".claude/skills/storybook/SKILL.md", ".agents/skills/storybook/SKILL.md"] {
        assert!(read(&folder, skill).contains("`node ./node_modules/storybook-mcp-rs/bin.cjs --source './ui kit' call search-documentation"));
    }
    assert_eq!(
        init(&folder, &["--source", "ui kit", "--skill"]).stdout.matches("is up to date").count(),
        4
    );
}

#[test]
fn everything_else_in_a_file_stays() {
    let json = "\u{feff}// mine\r\n{\r\n\t\"servers\": {\r\n\t\t/* größe */ \"other\": { \"command\": \"x\", \"n\": 1.50 }, // keep\r\n\t},\r\n}\r\n";
    let toml =
        "\u{feff}# mine\r\nmodel = 'o'\r\n\r\n[mcp_servers.other] # keep\r\ncommand = \"x\"\r\n";
    let folder = Folder::with(&[(".vscode/mcp.json", json), (".codex/config.toml", toml)]);
    assert_eq!(init(&folder, &["--url", URL]).code, 0);
    let added = format!(
        "// keep\r\n\t\t\"storybook\": {{\r\n\t\t\t\"type\": \"http\",\r\n\t\t\t\"url\": \"{URL}\",\r\n\t\t}},\r\n"
    );
    assert_eq!(read(&folder, ".vscode/mcp.json"), json.replace("// keep\r\n", &added));
    assert_eq!(
        read(&folder, ".codex/config.toml"),
        format!("{toml}\r\n[mcp_servers.storybook]\r\nurl = \"{URL}\"\r\n")
    );
}

#[test]
fn a_different_entry_is_replaced_only_by_force() {
    let theirs = json!({"mcpServers": {"storybook": {"type": "http", "url": "https://a.test/mcp", "headers": {"Authorization": "for a.test"}, "timeout": 5}}});
    let toml =
        "mcp_servers = { storybook = { url = \"https://a.test/mcp\", enabled = false } } # keep\n";
    let folder = Folder::with(&[(".mcp.json", &theirs.to_string()), (".codex/config.toml", toml)]);
    let refused = init(&folder, &[]);
    assert!(refused.code == 2 && refused.stderr.contains("--force"), "{refused:?}");
    assert_eq!(parse(&folder, ".mcp.json"), theirs);

    assert_eq!(init(&folder, &["--force"]).code, 0);
    let binary = dunce::canonicalize(BINARY).unwrap();
    assert_eq!(
        parse(&folder, ".mcp.json")["mcpServers"]["storybook"],
        json!({"type": "stdio", "timeout": 5, "command": binary, "args": ["stdio"]})
    );
    let toml = read(&folder, ".codex/config.toml");
    assert!(
        toml.contains("enabled = false") && toml.ends_with("# keep\n") && !toml.contains("a.test"),
        "{toml}"
    );
    assert!(init(&folder, &[]).stdout.contains(".codex/config.toml is up to date"));
}

#[test]
fn nothing_is_written_unless_every_file_is_understood() {
    for (content, cause) in [
        (&b"{\"a\": \n oops"[..], "line 2"),
        (b"[]", "cannot be an object"),
        (b"{\"mcpServers\": 1}", "cannot be an object"),
        (b"\xff\xfe{\0}\0", "UTF-8"),
    ] {
        let folder = Folder::with(&[]);
        folder.write(".cursor/mcp.json", content);
        let ran = init(&folder, &["--client=claude-code,cursor"]);
        assert!(
            ran.code == 2 && ran.stderr.contains("mcp.json") && ran.stderr.contains(cause),
            "{ran:?}"
        );
        assert_eq!(fs::read(folder.path().join(".cursor/mcp.json")).unwrap(), content);
        assert!(!folder.path().join(".mcp.json").exists());
    }
    let folder = Folder::with(&[]);
    assert!(init(&folder, &[]).stderr.contains("--client: claude-code, cursor"));
    assert!(
        init(&folder, &["--client=cursor", "--source-header=a=B: c"])
            .stderr
            .contains("Credentials do not belong")
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_inside_the_project() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, outside) = (Folder::with(&[("shared.json", "{}")]), Folder::with(&[]));
    let shared = folder.path().join("shared.json");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&shared, folder.path().join(".mcp.json")).unwrap();
    symlink(outside.path(), folder.path().join(".cursor")).unwrap();

    assert!(init(&folder, &["--client=cursor"]).stderr.contains("leaves this folder"));
    assert_eq!(init(&folder, &["--client=claude-code"]).code, 0);
    assert!(read(&folder, "shared.json").contains("storybook"));
    assert_eq!(shared.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn bash_completes_commands_and_their_values() {
    let folder = Folder::with(&[]);
    folder.write("completions.bash", run(folder.binary().args(["completions", "bash"])).stdout);
    let script = r#"source completions.bash; COMP_WORDS=(storybook-mcp init --client cla); COMP_CWORD=3
        $(complete -p storybook-mcp | sed 's/.*-F \([^ ]*\).*/\1/') storybook-mcp cla --client; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        run(Command::new("bash").args(["-c", script]).current_dir(folder.path())).stdout,
        "claude-code claude-desktop\n"
    );
}
