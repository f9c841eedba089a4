//! `wavesel explain`: says why a file compiles as it does.

use std::path::PathBuf;

use crate::{Compiler, inspect};
use anstream::{AutoStream, ColorChoice};
use clap::Args;

use crate::cli::options::Compilation;
use crate::cli::{Failure, files, patterns};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR text; - is standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// For each node with this rule's root operation, say what failed or which rule won
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    rule: Option<String>,
    #[command(flatten)]
    compilation: Compilation,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(rule) = &arguments.rule {
        return patterns::explain_rule(&arguments.file, rule, &arguments.compilation);
    }
    let compiler = Compiler::new(arguments.compilation.options())?;
    let input = files::read(&arguments.file)?;
    let explanation = inspect::explain(&compiler, &input.name, &input.bytes)?;
    files::print(&match AutoStream::choice(&std::io::stdout()) {
        _ if arguments.json => files::json(&explanation),
        ColorChoice::Never => explanation.to_string(),
        _ => format!("{explanation:#}"),
    })?;
    files::report_errors(&explanation.errors)
}
