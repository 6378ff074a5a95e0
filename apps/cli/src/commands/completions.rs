use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Outcome, print};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The shell that will load it
    shell: Shell,
}

pub(crate) fn run(Arguments { shell }: Arguments) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    print(str::from_utf8(&script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
