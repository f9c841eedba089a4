//! `wavesel patterns`: lists rules, checks them, and counts how often they fire. Also `explain --rule`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::Compiler;
use crate::patterns::{self, Domain, Filter, Finding, Prover, Status, Watcher};
use clap::{Args, Subcommand};

use crate::cli::options::Compilation;
use crate::cli::{Failure, files};

#[derive(Subcommand)]
pub enum Command {
    /// Show rules, with the file and line of each
    List(List),
    /// Check each rule: test it, prove it if z3 is on PATH, and run what it emits
    Check(Check),
    /// Count how often each rule fires in some files
    Coverage(Coverage),
}

#[derive(Args)]
pub struct List {
    /// Only rules that match or create this operation, such as add
    #[arg(long, value_name = "OP")]
    operation: Option<String>,
    /// Only rules that select this instruction, such as V_ADD_U32
    #[arg(long, value_name = "NAME")]
    instruction: Option<String>,
    #[command(flatten)]
    compilation: Compilation,
}

#[derive(Args)]
pub struct Check {
    /// The files whose rules are checked [default: the built-in rules]
    #[arg(value_name = "FILE.td")]
    files: Vec<PathBuf>,
    /// Check only this rule
    #[arg(long, value_name = "NAME")]
    rule: Vec<String>,
    /// Only test, even if z3 is on PATH
    #[arg(long)]
    no_proofs: bool,
    /// Exit with 1 if a rule is unchecked, too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    compilation: Compilation,
}

#[derive(Args)]
pub struct Coverage {
    /// LLVM IR files, or folders of .ll files
    #[arg(value_name = "FILE|DIR", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    compilation: Compilation,
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::List(arguments) => list(arguments),
        Command::Check(arguments) => check(arguments),
        Command::Coverage(arguments) => coverage(arguments),
    }
}

fn list(arguments: List) -> Result<(), Failure> {
    let mut filter = Filter::default();
    (filter.operation, filter.instruction) = (arguments.operation, arguments.instruction);
    let entries = patterns::list(&Compiler::new(arguments.compilation.options())?, &filter)?;
    let lines: String =
        entries.iter().map(|entry| format!("{} ({})\n    {}\n", entry.name, entry.place, entry.text)).collect();
    files::print(&format!("{lines}{}\n", rules(entries.len())))
}

fn rules(count: usize) -> String {
    format!("{count} rule{}", if count == 1 { "" } else { "s" })
}

fn check(arguments: Check) -> Result<(), Failure> {
    let mut options = arguments.compilation.options();
    options.patterns.extend(arguments.files);
    let prover = if arguments.no_proofs { Prover::None } else { Prover::installed() };
    let mut findings = patterns::check(&Compiler::new(options)?, &arguments.rule, prover)?;
    findings.sort_by_key(|finding| finding.status == Status::Wrong);
    let line = |finding: &Finding| {
        format!(
            "{:<9} {} ({}): {}\n",
            finding.status,
            finding.rule,
            finding.place,
            finding.reason.replace('\n', "\n    ")
        )
    };
    files::print(&(findings.iter().map(line).collect::<String>() + &summary(&findings)))?;
    let count = |status| findings.iter().filter(|finding| finding.status == status).count();
    match (count(Status::Wrong), count(Status::Unchecked)) {
        (wrong @ 1.., _) => Err(Failure::Input(format!("error: found {} wrong", rules(wrong)))),
        (_, unchecked @ 1..) if arguments.strict => {
            Err(Failure::Input(format!("error: could not check {}, which --strict refuses", rules(unchecked))))
        }
        _ => Ok(()),
    }
}

/// The totals, and those of each domain if there are several.
fn summary(findings: &[Finding]) -> String {
    let line = |findings: Vec<&Finding>, what: &str| {
        let count = |status| format!("{} {status}", findings.iter().filter(|finding| finding.status == status).count());
        let counts = [Status::Proved, Status::Tested, Status::Unchecked, Status::Wrong].map(count);
        format!("{}{what}: {}\n", rules(findings.len()), counts.join(", "))
    };
    let domains = [
        (Domain::Integer, " on integers"),
        (Domain::Float, " with floats"),
        (Domain::Effect, " with memory or control effects"),
    ];
    let parts = domains
        .map(|(domain, what)| (findings.iter().filter(|finding| finding.domain == domain).collect::<Vec<_>>(), what));
    let parts = parts.into_iter().filter(|(part, _)| (1..findings.len()).contains(&part.len()));
    line(findings.iter().collect(), "")
        + &parts.map(|(part, what)| format!("    {}", line(part, what))).collect::<String>()
}

/// A function that does not compile is reported, and what fired in the others still counts.
fn coverage(arguments: Coverage) -> Result<(), Failure> {
    let (mut watcher, mut failed) = (Watcher::new(arguments.compilation.options(), None)?, false);
    for path in files::find_inputs(&arguments.inputs)? {
        let input = files::read(&path)?;
        failed |= files::report_errors(&watcher.compile(&input.name, &input.bytes).0.errors).is_err();
    }
    let mut counts = watcher.counts();
    counts.sort_by_key(|count| Reverse(count.fired));
    let lines = counts.iter().map(|count| {
        let fired = if count.fired == 0 { "never".into() } else { count.fired.to_string() };
        format!("{fired:>8} {} ({})\n", count.rule, count.place)
    });
    let fired = counts.iter().filter(|count| count.fired > 0).count();
    files::print(&format!("{}{fired} of {} fired\n", lines.collect::<String>(), rules(counts.len())))?;
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

pub fn explain_rule(path: &Path, rule: &str, compilation: &Compilation) -> Result<(), Failure> {
    let (mut watcher, input) = (Watcher::new(compilation.options(), Some(rule))?, files::read(path)?);
    let (output, attempts) = watcher.compile(&input.name, &input.bytes);
    let mut text = String::new();
    for attempts in attempts.chunk_by(|a, b| a.position == b.position) {
        let position = attempts[0].position.map(|position| format!(":{position}")).unwrap_or_default();
        text += &format!("{}{position}: {}\n", input.name, attempts[0].source);
        text.extend(attempts.iter().map(|attempt| format!("    {attempt}\n")));
    }
    text += &match attempts.iter().filter(|attempt| attempt.fired).count() {
        _ if attempts.is_empty() => {
            format!("`{rule}` was never tried: no node had its root operation; --stop-after shows the nodes\n")
        }
        fired => format!("`{rule}` fired in {fired} of {} attempts\n", attempts.len()),
    };
    files::print(&text)?;
    files::report_errors(&output.errors)
}
