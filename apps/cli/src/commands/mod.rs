//! One file for each command.

pub(crate) mod addon;
pub(crate) mod call;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod init;
pub(crate) mod manifest;
pub(crate) mod scenarios;
pub(crate) mod serve;
pub(crate) mod stdio;
pub(crate) mod test;

use std::{pin::Pin, process::ExitCode};

pub(crate) type Outcome = anyhow::Result<ExitCode>;
type Work = Pin<Box<dyn Future<Output = Outcome>>>;

pub(crate) fn boxed(work: impl Future<Output = Outcome> + 'static) -> Work {
    Box::pin(work)
}

pub(crate) fn exit_code(has_failed: bool) -> ExitCode {
    if has_failed { ExitCode::from(crate::FAILED) } else { ExitCode::SUCCESS }
}

/// Drops the work on a signal, which stops whatever it started.
pub(crate) async fn until_signal(work: Work) -> Outcome {
    const INTERRUPTED: u8 = 130;
    tokio::select! {
        biased;
        () = storybook_mcp::stop_signal()? => Ok(ExitCode::from(INTERRUPTED)),
        outcome = work => outcome,
    }
}

/// Writes a result to standard output, without the escape codes that a manifest or page may hold.
/// A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(text: &str) -> std::io::Result<()> {
    use std::io::{ErrorKind, Write};
    writeln!(std::io::stdout().lock(), "{}", storybook_catalog::text::printable(text))
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A reader sees the old file or the new one, never a part. Its permissions stay.
pub(crate) fn replace_file(path: &std::path::Path, content: &str) -> std::io::Result<()> {
    use std::io::Write;
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(content.as_bytes())?;
    file.commit()
}
