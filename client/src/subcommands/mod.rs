//! The subcommands: everyday jobs on a running server, for people and for scripts.

mod arguments;
mod export;
mod failure;
mod perform;
mod report;
mod subcommand;

use std::io::{self, Write};
use std::process::ExitCode;

use failure::Failure;

pub(crate) use subcommand::Subcommand;

pub(crate) fn run(subcommand: Subcommand, root: clap::Command) -> ExitCode {
    let json = subcommand.wants_json();
    let Err(failure) = perform::perform(subcommand, root).and_then(|report| print(&report.into_bytes(json)))
    else {
        return ExitCode::SUCCESS;
    };
    let way =
        if failure.lacks_a_host() { ": use a host's link, or --admin on the server's computer" } else { "" };
    eprintln!("lifeboard: {}{way}", report::printable(&failure.to_string()));
    if json {
        let _ = print(format!("{}\n", failure.to_json()).as_bytes());
    }
    failure.exit_code().into()
}

fn print(output: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output).and_then(|()| stdout.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| Failure::file("write", "standard output".as_ref(), error)),
    }
}
