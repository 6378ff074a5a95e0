//! Starting the binary and talking to it. The tests of apps/self-host use this too.

mod clients;
mod published;
mod s3;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

pub(crate) use clients::{Answer, Mcp, Served, Stdio};
pub(crate) use published::published;
pub(crate) use s3::S3;

/// A path in this repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}

/// The binary, with nothing from the environment that would send it elsewhere.
pub(crate) fn binary() -> Command {
    let mut command = Command::new(crate::BINARY);
    for (name, _) in std::env::vars().filter(|(name, _)| {
        ["OTEL_", "AWS_", "RUST_LOG", "STORYBOOK_MCP_", "TEMPAD_MCP_"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    }) {
        command.env_remove(name);
    }
    command.env("STORYBOOK_DISABLE_TELEMETRY", "1");
    command
}

/// Waits for something that takes as long as the machine does.
pub(crate) fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !has_happened() {
        assert!(started.elapsed().as_secs() < 180, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap_or_else(|error| {
        panic!("{command:?} did not start: {error}. `cargo xtask test` installs what tests need.")
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// A temporary folder whose name has a space and an accent, as people's folders do.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("désign system ").tempdir().unwrap());
        files.iter().for_each(|(path, content)| folder.write(path, content));
        folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The binary, run in this folder, which is then its default source.
    pub(crate) fn binary(&self) -> Command {
        let mut command = binary();
        command.current_dir(self.path());
        command
    }
}
