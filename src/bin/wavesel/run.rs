//! `wavesel run`: executes launches on the emulator.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wavesel::emulator::{Launch, Outcome, Program};

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly, from wavesel or from llc
    file: PathBuf,
    /// The launches to run, as JSON
    #[arg(long, value_name = "LAUNCHES.json")]
    launch: PathBuf,
    /// The GPU [default: the one that the file names, else gfx900]
    #[arg(long, value_name = "GPU")]
    mcpu: Option<String>,
    /// Features to turn on or off, as in +wavefrontsize64
    #[arg(long, value_name = "+a,-b", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    mattr: String,
    /// Run only the launches with this name, or of this function
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Print a line of JSON for each launch, with all its buffers
    #[arg(long)]
    json: bool,
    /// Show each instruction with what it wrote, on standard error
    #[arg(long)]
    trace: bool,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    match run_launches(arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn in_file(path: &Path, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", path.display())
}

/// Returns whether every launch ran to its end and met its expectations.
fn run_launches(arguments: &Arguments) -> Result<bool, String> {
    let read = |path| std::fs::read_to_string(path).map_err(|error| in_file(path, error));
    let mut launches =
        Launch::read_all(&read(&arguments.launch)?).map_err(|error| in_file(&arguments.launch, error))?;
    if let Some(name) = &arguments.only {
        launches.retain(|launch| launch.name() == name || launch.function() == name);
        if launches.is_empty() {
            return Err(in_file(&arguments.launch, format!("no launch is named `{name}`")));
        }
    }
    let assembly = read(&arguments.file)?;
    let program = Program::read(&assembly, arguments.mcpu.as_deref(), &arguments.mattr)
        .map_err(|error| in_file(&arguments.file, error))?;
    match report(&program, &launches, arguments) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(true),
        result => result.map_err(|error| format!("cannot write the results: {error}")),
    }
}

fn report(program: &Program, launches: &[Launch], arguments: &Arguments) -> io::Result<bool> {
    let mut output = io::stdout().lock();
    let mut failures = 0;
    for launch in launches {
        let result = if arguments.trace {
            let mut trace = BufWriter::new(io::stderr().lock());
            // A trace that nobody reads does not stop the launch.
            program.trace(launch, |line| drop(writeln!(trace, "{line}")))
        } else {
            program.run(launch)
        };
        let problems = result.as_ref().map_or_else(|error| vec![error.to_string()], Outcome::mismatches);
        failures += usize::from(!problems.is_empty());
        let name = launch.name();
        match result {
            Ok(outcome) if arguments.json => writeln!(output, "{}", outcome.to_json())?,
            Err(_) if arguments.json => {
                let [name, error] = [name, &problems[0]].map(serde_json::Value::from);
                writeln!(output, "{{\"name\":{name},\"error\":{error}}}")?;
            }
            Ok(outcome) if problems.is_empty() && launch.has_expectations() => {
                writeln!(output, "ok      {name} ({} instructions)", outcome.steps())?;
            }
            Ok(outcome) if problems.is_empty() => {
                write!(output, "ran     {name} ({} instructions)\n{outcome}", outcome.steps())?
            }
            _ => writeln!(output, "FAILED  {name}\n  {}", problems.join("\n  "))?,
        }
    }
    if !arguments.json {
        writeln!(output, "{} of {} launches passed", launches.len() - failures, launches.len())?;
    }
    Ok(failures == 0)
}
