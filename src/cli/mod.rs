//! The command line, for programs that offer it or take its flags.

mod bench;
mod compile;
mod explain;
mod files;
mod llc;
mod options;
mod patterns;
mod request;
mod run;

mod stats;
mod view;

use std::ffi::OsString;

use crate::{Diagnostic, Fault};
use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub use self::request::Flags;

const EXAMPLES: &str = "\
Examples:
  wavesel kernel.ll --mcpu gfx1030 -o kernel.s   compile to assembly
  wavesel kernel.ll --stop-after fixup           show the selected MIR
  wavesel kernel.ll --remarks                    say what was decided, and why
  wavesel view kernel.ll -o kernel.html          show every stage on one page
  wavesel run kernel.ll --launch launches.json   execute it without a GPU

llc's flags work too, with one dash. -mcpu=help and -mattr=help list GPUs and features.
Exit status: 0 done, 1 an error in the input, 2 an error in the call.";

/// Selects AMD GPU instructions for LLVM IR.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(name = "wavesel", bin_name = "wavesel")]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Execute machine code on the emulator
    Run(run::Arguments),
    /// Show each IR instruction beside what it became, and why
    Explain(explain::Arguments),
    /// Write a page with every stage, or a picture of a DAG or of the control flow
    View(view::Arguments),
    /// Measure code size, registers and spills, or compare two configurations
    Stats(stats::Arguments),
    /// Measure how long compiling takes, by stage and by file
    Bench(bench::Arguments),
    /// List rules, check them, or count how often they fire
    #[command(subcommand)]
    Patterns(patterns::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Why a command did not succeed.
enum Failure {
    /// An error in the input, which has been printed.
    Reported,
    /// An error in the input.
    Input(String),
    /// An error in the call.
    Call(String),
    /// The same as clap words it, or the help or the version.
    Usage(clap::Error),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        let text = diagnostic.to_string();
        if diagnostic.fault == Fault::Options { Self::Call(text) } else { Self::Input(text) }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Call::command(), "wavesel", &mut script);
    files::print(&String::from_utf8_lossy(&script))
}

/// Does what the command `wavesel` does with these arguments, which do not include its name. Gives the exit status.
///
/// Unlike the rest of the library, this reads and writes files and the standard streams.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let (status, message) = match call(arguments.into_iter().map(Into::into)) {
        Ok(()) => return 0,
        Err(Failure::Reported) => return 1,
        Err(Failure::Usage(error)) => {
            // If that stream is closed there is nowhere to say so.
            let _ = error.print();
            return error.exit_code() as u8;
        }
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Call(message)) => (2, message),
    };
    files::report(message);
    status
}

fn call(arguments: impl Iterator<Item = OsString>) -> Result<(), Failure> {
    let call = llc::modernize(arguments).map_err(Failure::Call)?;
    call.warnings.iter().for_each(files::report);
    let call = Call::try_parse_from([OsString::new()].into_iter().chain(call.words)).map_err(Failure::Usage)?;
    if let Some(targets) = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse::<Targets>().ok()) {
        let format = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
        // A program that has a subscriber keeps it.
        let _ = tracing_subscriber::registry().with(format).with(targets).try_init();
    }
    match call.command {
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::View(arguments)) => view::run(arguments),
        Some(Command::Stats(arguments)) => stats::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Patterns(command)) => patterns::run(command),
        Some(Command::Completions { shell }) => print_completions(shell),
        None => compile::run(call.compile),
    }
}
