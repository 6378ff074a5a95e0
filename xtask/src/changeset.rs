//! Changesets: a file for each change, applied together as a release. Everything has one version.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use toml_edit::{DocumentMut, value};
use xshell::{Shell, cmd};

const FOLDER: &str = ".changeset";
const CHANGELOG_HEAD: &str = "# Changelog\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Bump {
    /// Breaks something; say how to upgrade
    Major,
    /// Adds something
    Minor,
    /// Fixes something
    Patch,
}

pub(crate) fn add(sh: &Shell, bump: Bump, summary: &str) -> Result<()> {
    let name = summary
        .to_lowercase()
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(5)
        .join("-");
    ensure!(!name.is_empty(), "Say what changes for users.");
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut paths =
        std::iter::once(name.clone()).chain(numbered).map(|name| format!("{FOLDER}/{name}.md"));
    let path = paths.find(|path| !sh.path_exists(path)).context("some name is free")?;
    sh.write_file(
        &path,
        format!(
            "---\nstorybook-mcp: {}\n---\n\n{}\n",
            format!("{bump:?}").to_lowercase(),
            summary.trim()
        ),
    )?;
    println!("{path}");
    Ok(())
}

pub(crate) fn apply(sh: &Shell) -> Result<()> {
    let version = release(sh)?;
    cmd!(sh, "cargo update --workspace --offline").run()?;
    println!("{version}");
    Ok(())
}

fn release(sh: &Shell) -> Result<String> {
    let mut files = sh.read_dir(FOLDER)?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "md") && !file.ends_with("README.md")
    });
    let read = |file| {
        parse(&sh.read_file(file)?)
            .with_context(|| format!("in {}", std::path::Path::display(file)))
    };
    let changes: Vec<(Bump, String)> = files.iter().map(|file| read(file)).try_collect()?;
    let Some(bump) = changes.iter().map(|(bump, _)| *bump).min() else {
        bail!("There is no changeset in {FOLDER}.")
    };

    let mut manifest: DocumentMut = sh.read_file("Cargo.toml")?.parse()?;
    let version =
        raise(manifest["workspace"]["package"]["version"].as_str().unwrap_or_default(), bump)?;
    manifest["workspace"]["package"]["version"] = value(&version);
    let dependencies = manifest["workspace"]["dependencies"]
        .as_table_mut()
        .context("Cargo.toml has no workspace dependencies")?;
    for (_, ours) in
        dependencies.iter_mut().filter(|(_, dependency)| dependency.get("path").is_some())
    {
        ours["version"] = value(&version);
    }

    let mut entry = format!("{CHANGELOG_HEAD}\n## {version}\n");
    for (bump, group) in &changes.iter().sorted().chunk_by(|(bump, _)| *bump) {
        entry += &format!(
            "\n### {bump:?} changes\n\n{}\n",
            group.map(|(_, text)| format!("- {}", text.replace('\n', "\n  "))).join("\n")
        );
    }
    let earlier =
        if sh.path_exists("CHANGELOG.md") { sh.read_file("CHANGELOG.md")? } else { String::new() };
    sh.write_file("CHANGELOG.md", entry + earlier.trim_start_matches(CHANGELOG_HEAD))?;
    sh.write_file("Cargo.toml", manifest.to_string())?;
    files.iter().try_for_each(|file| sh.remove_path(file))?;
    Ok(version)
}

fn parse(changeset: &str) -> Result<(Bump, String)> {
    let changeset = changeset.replace("\r\n", "\n");
    let Some((_, front, text)) = changeset.splitn(3, "---\n").collect_tuple() else {
        bail!("expected front matter between two `---` lines")
    };
    let bumps = front
        .lines()
        .filter_map(|line| line.rsplit_once(':'))
        .map(|(_, bump)| Bump::from_str(bump.trim(), true).map_err(anyhow::Error::msg));
    let bump = bumps
        .process_results(|bumps| bumps.min())?
        .context("expected a line such as `storybook-mcp: patch`")?;
    Ok((bump, text.trim().to_owned()))
}

fn raise(version: &str, bump: Bump) -> Result<String> {
    let numbers = version.split('.').map_while(|number| number.parse::<u32>().ok());
    let (major, minor, patch) =
        numbers.collect_tuple().with_context(|| format!("{version:?} is not a version"))?;
    Ok(match bump {
        Bump::Major => format!("{}.0.0", major + 1),
        Bump::Minor => format!("{major}.{}.0", minor + 1),
        Bump::Patch => format!("{major}.{minor}.{}", patch + 1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changesets_become_a_version_and_a_changelog() -> Result<()> {
        let sh = Shell::new()?;
        let folder = sh.create_temp_dir()?;
        sh.change_dir(folder.path());
        let manifest = "[workspace.package]\nversion = \"1.2.3\"\n[workspace.dependencies]\nours = { path = \"a\", version = \"1.2.3\" }\ntheirs = \"1\"\n";
        sh.write_file("Cargo.toml", manifest)?;
        sh.write_file("CHANGELOG.md", "# Changelog\n\n## 1.2.3\n")?;
        add(&sh, Bump::Patch, "Fix it.")?;
        add(&sh, Bump::Minor, "Fix it!")?;

        assert_eq!(release(&sh)?, "1.3.0");
        assert_eq!(sh.read_file("Cargo.toml")?, manifest.replace("1.2.3", "1.3.0"));
        assert_eq!(
            sh.read_file("CHANGELOG.md")?,
            "# Changelog\n\n## 1.3.0\n\n### Minor changes\n\n- Fix it!\n\n### Patch changes\n\n- Fix it.\n\n## 1.2.3\n"
        );
        assert!(release(&sh).is_err(), "the changesets are used up");
        Ok(())
    }
}
