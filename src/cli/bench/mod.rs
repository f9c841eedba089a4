//! `wavesel bench`: how long compiling takes, by stage and by file.

mod peer;
mod report;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::Options;
use crate::{Compiler, Diagnostic, Stage};
use clap::Args;

use self::peer::Peer;
use self::report::Report;
use crate::cli::options::{Compilation, Product};
use crate::cli::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    /// LLVM IR text, or folders that are searched for .ll files
    #[arg(required = true, value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// How often each file is read and compiled
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Compare with a baseline that has these flags as well, such as '--patterns my.td'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    against: Option<String>,
    /// Also time this llc, at -O2
    #[arg(long, value_name = "LLC", conflicts_with = "stop_after", requires = "mcpu")]
    beside: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    product: Product,
    #[command(flatten)]
    compilation: Compilation,
}

/// One compilation of one file.
struct Sample {
    total: Duration,
    stages: Vec<(Stage, Duration)>,
    instructions: u64,
}

/// What was measured of one file, a sample a round. A list is short if that compiler has refused the file.
#[derive(Default)]
struct Samples {
    own: Vec<Sample>,
    baseline: Vec<Sample>,
    peer: Vec<Duration>,
}

fn sample(compiler: &Compiler, path: &Path) -> Result<Result<Sample, Vec<Diagnostic>>, Failure> {
    let start = Instant::now();
    let input = files::read(path)?;
    let output = compiler.compile(&input.name, &input.bytes);
    let sample = Sample { total: start.elapsed(), stages: output.times, instructions: output.ir_instructions };
    Ok(if output.errors.is_empty() { Ok(sample) } else { Err(output.errors) })
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = |flags: &Compilation| Options { time_passes: true, ..arguments.product.options(flags) };
    let (compiler, baseline) = arguments.compilation.compilers(arguments.against.as_deref(), options)?;
    let peer =
        arguments.beside.as_ref().map(|llc| Peer::new(llc, &arguments.compilation, &arguments.product)).transpose()?;
    if arguments.inputs.iter().any(|path| files::is_standard(path)) {
        return Err(Failure::Call("error: each round reads the files again, so none can be standard input".into()));
    }
    let paths = files::find_inputs(&arguments.inputs)?;
    if paths.is_empty() {
        return Err(Failure::Input("error: found no .ll file".into()));
    }
    let mut measured: Vec<_> = paths.iter().map(|path| (path.as_path(), Samples::default())).collect();
    let (progress, mut errors) = (files::Progress::new(paths.len() * arguments.rounds as usize), Vec::new());
    for round in 0..arguments.rounds as usize {
        // The compilers take turns, so that a machine whose speed drifts treats them alike.
        for (path, samples) in &mut measured {
            progress.begin(path);
            let mut turns = [(Some(&compiler), &mut samples.own), (baseline.as_ref(), &mut samples.baseline)];
            // The second finds the file in the caches.
            turns.rotate_left(round % 2);
            for (compiler, list) in turns.into_iter().filter(|(_, list)| list.len() == round) {
                match compiler.map(|compiler| sample(compiler, path)).transpose()? {
                    Some(Ok(sample)) => list.push(sample),
                    Some(Err(refusals)) => errors.extend(refusals),
                    None => {}
                }
            }
            if let Some(peer) = peer.as_ref().filter(|_| samples.peer.len() == round && !samples.own.is_empty()) {
                samples.peer.extend(peer.time(path));
            }
        }
    }
    drop(progress);
    errors.dedup();
    let outcome = files::report_errors(&errors);
    let is_whole = |list: &[Sample]| list.len() == arguments.rounds as usize;
    measured.retain(|(_, samples)| is_whole(&samples.own) && (baseline.is_none() || is_whole(&samples.baseline)));
    if !measured.is_empty() {
        let report = Report::new(&measured, arguments);
        files::print(&if arguments.json { files::json(&report) } else { report.to_string() })?;
    }
    outcome
}
