//! `wavesel FILE`: compiles, and prints what the last stage leaves.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Compiler, Stage};
use clap::Args;

use super::options::Written;
use super::request::{NEEDS_A_START, Request};
use crate::cli::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR text, or MIR with --run-pass or --start-after; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[arg(hide = true)]
    surplus: Vec<PathBuf>,
    /// Where the output goes; - is standard output
    #[arg(short, long = "output", value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    request: Request,
}

/// Assembly under the name of an object file is seldom what was meant.
fn warn_of_text(output: &Path) {
    let flag = match output.extension().and_then(OsStr::to_str) {
        Some("o" | "obj") => "obj",
        Some("hsaco" | "co") => "hsaco",
        _ => return,
    };
    files::report(format_args!(
        "warning: {} gets assembly text; -filetype={flag} writes an object file",
        output.display()
    ));
}

/// Says what is wrong with the calls that are easily made by mistake.
fn check(arguments: &Arguments) -> Result<(), Failure> {
    let file = arguments.file.display();
    if let Some(second) = arguments.surplus.first() {
        let help = "a subcommand comes before any flag, and --help lists them";
        return Err(Failure::Call(format!(
            "error: expected one file, found `{file}` and `{}`; {help}",
            second.display()
        )));
    }
    let request = &arguments.request;
    if !request.reads_mir()
        && request.language.is_none()
        && arguments.file.extension().is_some_and(|extension| extension == "mir")
    {
        return Err(Failure::Call(format!("error: `{file}` is MIR, which {NEEDS_A_START}")));
    }
    files::keep_apart(&arguments.output, request.compilation.patterns.iter().chain([&arguments.file]))
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Request { compilation, product, .. } = &arguments.request;
    if let Some(help) = compilation.help() {
        files::report(help);
        return Ok(());
    }
    check(&arguments)?;
    let options = arguments.request.options().map_err(Failure::Call)?;
    let is_assembly_by_default =
        product.filetype.is_none() && options.stop_after == Stage::Print && options.run_pass.is_none();
    let compiler = Compiler::new(options)?;
    let input = files::read(&arguments.file)?;
    let output = compiler.compile(&input.name, &input.bytes);
    if let Some(dumps) = output.dumps.strip_suffix('\n') {
        files::report(dumps);
    }
    for remark in &output.remarks {
        files::report(format_args!("remark: {}:{remark}", input.name));
    }
    output.errors.iter().for_each(files::report);
    report_times(&output.times);
    let bytes = if output.object.is_empty() { output.text.as_bytes() } else { &output.object };
    if (output.errors.is_empty() || !bytes.is_empty()) && !matches!(product.filetype, Some(Written::Null)) {
        files::write(&arguments.output, bytes)?;
        if is_assembly_by_default {
            warn_of_text(&arguments.output);
        }
    }
    if output.errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn report_times(times: &[(Stage, Duration)]) {
    let total: Duration = times.iter().map(|&(_, time)| time).sum();
    let stages = times.iter().filter(|(_, time)| !time.is_zero()).map(|&(stage, time)| (stage.name(), time));
    for (name, time) in stages.chain((!times.is_empty()).then_some(("total", total))) {
        let (milliseconds, share) = (1e3 * time.as_secs_f64(), 100.0 * time.div_duration_f64(total));
        files::report(format_args!("{name:<12}{milliseconds:>10.3} ms{share:>7.1}%"));
    }
}
