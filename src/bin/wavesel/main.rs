//! The command line.

mod run;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "wavesel", version, about)]
enum Command {
    /// Execute machine code on the emulator
    Run(run::Arguments),
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
    }
}
