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
    const NAME: &str = env!("CARGO_BIN_NAME");
    // With a hyphen in the name, the bash script that clap writes matches no subcommand.
    let name = if shell == Shell::Bash { NAME.replace('-', "_") } else { NAME.to_owned() };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), &name, &mut script);
    let script = str::from_utf8(&script)?.replace(&format!(" {name}\n"), &format!(" {NAME}\n"));
    print(script.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
