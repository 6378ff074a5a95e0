//! The design hub's own log, for those who set the variables of `@tempad-dev/mcp`.

use std::{env, fs, path::PathBuf, sync::Arc};

use anyhow::Context;
use tracing::{Level, Subscriber};
use tracing_subscriber::{
    Layer, filter::Targets, fmt::writer::BoxMakeWriter, registry::LookupSpan,
};

/// Logs to a file of this process in `TEMPAD_MCP_LOG_DIR`. `DEBUG` adds detail, and without a
/// directory sends the log to standard error.
pub(crate) fn layer<S>() -> anyhow::Result<Option<impl Layer<S>>>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
{
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let is_debugging = variable("DEBUG").is_some();
    let writer = match variable("TEMPAD_MCP_LOG_DIR").map(PathBuf::from) {
        Some(dir) => {
            let path = dir.join(format!("storybook-mcp-{}.log", std::process::id()));
            let file = fs::create_dir_all(&dir).and_then(|()| fs::File::create(&path));
            let context = || format!("TEMPAD_MCP_LOG_DIR: cannot write {}", path.display());
            BoxMakeWriter::new(Arc::new(file.with_context(context)?))
        }
        None if is_debugging => BoxMakeWriter::new(std::io::stderr),
        None => return Ok(None),
    };
    let level = if is_debugging { Level::DEBUG } else { Level::INFO };
    let log = tracing_subscriber::fmt::layer().with_writer(writer).with_ansi(false);
    Ok(Some(log.with_filter(Targets::new().with_target("design_hub", level))))
}
