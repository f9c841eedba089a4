//! `wavesel view`: writes a page with every stage, or a picture of one graph.

use std::path::PathBuf;

use crate::inspect::{self, Subject};
use crate::{Compiler, Stage};
use clap::{Args, ValueEnum};

use crate::cli::options::Compilation;
use crate::cli::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR text; - is standard input
    file: PathBuf,
    /// OUT.html is a page with every stage; OUT.svg and OUT.dot are one graph; - is standard output
    #[arg(short, long = "output", value_name = "OUT")]
    output: PathBuf,
    /// What to write [default: by the extension of OUT]
    #[arg(long)]
    format: Option<Format>,
    /// Draw the graph that this stage leaves [default: legalize, or print with --cfg]
    #[arg(long, value_name = "STAGE")]
    stop_after: Option<Stage>,
    /// Draw the control-flow graph, not the DAG
    #[arg(long)]
    cfg: bool,
    #[command(flatten)]
    compilation: Compilation,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "htm")]
    Html,
    Svg,
    #[value(alias = "gv")]
    Dot,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let by_extension = || Format::from_str(arguments.output.extension()?.to_str()?, true).ok();
    let format = arguments.format.or_else(by_extension).ok_or_else(|| {
        let name = arguments.output.display();
        Failure::Call(format!("error: `{name}` does not end in .html, .svg or .dot; rename it, or give --format"))
    })?;
    if format == Format::Html && (arguments.cfg || arguments.stop_after.is_some()) {
        return Err(Failure::Call(
            "error: --cfg and --stop-after choose a graph for .svg or .dot; the page shows every stage".into(),
        ));
    }
    files::keep_apart(&arguments.output, arguments.compilation.patterns.iter().chain([&arguments.file]))?;
    let compiler = Compiler::new(arguments.compilation.options())?;
    let input = files::read(&arguments.file)?;
    if format == Format::Html {
        let page = inspect::page(&compiler, &input.name, &input.bytes)?;
        files::write(&arguments.output, &page.html)?;
        return files::report_errors(&page.errors);
    }
    let subject = if arguments.cfg {
        Subject::ControlFlow(arguments.stop_after.unwrap_or(Stage::Print))
    } else {
        Subject::Dag(arguments.stop_after.unwrap_or(Stage::Legalize))
    };
    let graph = inspect::graph(&compiler, &input.name, &input.bytes, subject)?;
    files::write(&arguments.output, &if format == Format::Svg { graph.svg() } else { graph.dot() })
}
