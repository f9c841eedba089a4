//! The command line.

mod bench;
mod compile;
mod explain;
mod files;
mod options;
mod patterns;
mod run;
mod spellings;
mod stats;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use wavesel::{Diagnostic, Fault};

/// It reuses what one stage frees for the next, where the system's allocator maps and faults it in anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  wavesel kernel.ll --mcpu gfx1030 -o kernel.s   compile to assembly
  wavesel kernel.ll --stop-after fixup           show the selected MIR
  wavesel kernel.ll --remarks                    say what was decided, and why
  wavesel view kernel.ll -o kernel.html          show every stage on one page
  wavesel run kernel.ll --launch launches.json   execute it without a GPU

llc's spellings work too: one dash, -march, -O0 to -O3 and -verify-machineinstrs.
Exit status: 0 done, 1 an error in the input, 2 an error in the call.";

/// Selects AMD GPU instructions for LLVM IR.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, args_override_self = true)]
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

fn main() -> ExitCode {
    let call = Call::parse_from(spellings::modernize(std::env::args_os()));
    if let Some(targets) = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse::<Targets>().ok()) {
        let format = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
        tracing_subscriber::registry().with(format).with(targets).init();
    }
    let outcome = match call.command {
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::View(arguments)) => view::run(arguments),
        Some(Command::Stats(arguments)) => stats::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Patterns(command)) => patterns::run(command),
        Some(Command::Completions { shell }) => print_completions(shell),
        None => compile::run(call.compile),
    };
    let (status, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Call(message)) => (2, message),
    };
    files::report(message);
    ExitCode::from(status)
}
