//! `wavesel stats`: what each function costs, or how two configurations differ.

use std::path::PathBuf;

use crate::Options;

use crate::inspect::{Comparison, Measurements};
use clap::{Args, ValueEnum};

use crate::cli::options::Compilation;
use crate::cli::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR text, or folders that are searched for .ll files; - is standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// Compare with a baseline that has these flags as well, such as '--disable merge-stores'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    against: Option<String>,
    /// How to print the figures
    #[arg(long, default_value = "table", default_value_ifs = [("json", "true", "json"), ("csv", "true", "csv")])]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with_all = ["format", "csv"])]
    json: bool,
    /// The same as --format csv
    #[arg(long, conflicts_with = "format")]
    csv: bool,
    #[command(flatten)]
    compilation: Compilation,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let options = |flags: &Compilation| Options { estimate_cycles: true, ..flags.options() };
    let (compiler, baseline) = arguments.compilation.compilers(arguments.against.as_deref(), options)?;
    let paths = files::find_inputs(&arguments.inputs)?;
    if paths.is_empty() {
        return Err(Failure::Input("error: found no .ll file".into()));
    }
    let (mut before, mut after, mut errors) = (Measurements::default(), Measurements::default(), Vec::new());
    let progress = files::Progress::new(paths.len());
    for path in &paths {
        progress.begin(path);
        let input = files::read(path)?;
        let output = compiler.compile(&input.name, &input.bytes);
        after.add(&input.name, output.statistics);
        if let Some(old) = baseline.as_ref().map(|baseline| baseline.compile(&input.name, &input.bytes)) {
            before.add(&input.name, old.statistics);
            errors.extend(old.errors.into_iter().filter(|error| !output.errors.contains(error)));
        }
        errors.extend(output.errors);
    }
    drop(progress);
    let outcome = files::report_errors(&errors);
    let comparison = arguments.against.as_ref().map(|flags| (flags, Comparison::new(&before, &after)));
    files::print(&match (arguments.format, comparison) {
        (Format::Table, None) => after.to_string(),
        (Format::Csv, None) => after.csv(),
        (Format::Json, None) => files::json(&after),
        (Format::Table, Some((flags, comparison))) => format!("Before: with `{flags}`. After: without.\n{comparison}"),
        (Format::Csv, Some((_, comparison))) => comparison.csv(),
        (Format::Json, Some((_, comparison))) => files::json(&comparison),
    })?;
    outcome
}
