//! `wavesel run`: executes launches on the emulator.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use wavesel::Compiler;
use wavesel::emulator::{Launch, Outcome, Program};

use crate::Failure;
use crate::files::{self, Input};
use crate::options::Compilation;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly or an object file from wavesel or llc, or LLVM IR (FILE.ll), which is compiled first; - is standard input
    file: PathBuf,
    /// The launches to run, as JSON
    #[arg(long, value_name = "LAUNCHES.json")]
    launch: PathBuf,
    /// Run only the launches with this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Print a line of JSON for each launch, with all its buffers
    #[arg(long)]
    json: bool,
    /// Show each instruction with what it wrote, on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    compilation: Compilation,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let launches = read_launches(arguments)?;
    let (options, input) = (arguments.compilation.options(), files::read(&arguments.file)?);
    let gpu = options.gpu.as_deref();
    let assembly;
    let program = if Program::is_object(&input.bytes) {
        Program::load(&input.bytes, gpu, &options.features)
    } else {
        assembly = assembly_of(&input, arguments, &launches)?;
        Program::read(&assembly, gpu, &options.features)
    };
    let program = program.map_err(|error| in_file(&input, error))?;
    let mut failures = 0;
    for launch in &launches {
        failures += usize::from(!run_launch(&program, launch, arguments)?);
    }
    if !arguments.json {
        files::print(&format!("{} of {} launches passed\n", launches.len() - failures, launches.len()))?;
    }
    if failures == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// The input's text, compiled if it is IR.
fn assembly_of(input: &Input, arguments: &Arguments, launches: &[Launch]) -> Result<String, Failure> {
    let (mut options, text) = (arguments.compilation.options(), String::from_utf8_lossy(&input.bytes));
    // Only HSA metadata says where a kernel's arguments are.
    if launches.iter().all(Launch::is_dispatch) && !text.contains("target triple") {
        options.triple.get_or_insert_with(|| "amdgcn-amd-amdhsa".into());
    }
    options.keep_going = true;
    let compiler = Compiler::new(options)?;
    let is_ir = arguments.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ll"))
        || text.lines().any(|line| line.starts_with("define "));
    if is_ir { compile(&compiler, input, launches) } else { Ok(text.into_owned()) }
}

fn in_file(input: &Input, error: impl Display) -> Failure {
    Failure::Input(format!("error: {}: {error}", input.name))
}

fn read_launches(arguments: &Arguments) -> Result<Vec<Launch>, Failure> {
    let input = files::read(&arguments.launch)?;
    let mut launches =
        Launch::read_all(&String::from_utf8_lossy(&input.bytes)).map_err(|error| in_file(&input, error))?;
    let (name, function) = (arguments.only.as_deref(), arguments.compilation.function.as_deref());
    launches
        .retain(|it| name.is_none_or(|name| name == it.name()) && function.is_none_or(|name| name == it.function()));
    if launches.is_empty() {
        let wanted = name.or(function).map(|name| format!(" for `{name}`")).unwrap_or_default();
        return Err(in_file(&input, format!("there is no launch{wanted}")));
    }
    Ok(launches)
}

/// An error in a function that no launch runs does not matter.
fn compile(compiler: &Compiler, input: &Input, launches: &[Launch]) -> Result<String, Failure> {
    let mut output = compiler.compile(&input.name, &input.bytes);
    let is_launched = |name: &str| launches.iter().any(|launch| launch.function() == name);
    output.errors.retain(|error| error.function.as_deref().is_none_or(is_launched));
    output.errors.iter().for_each(files::report);
    if output.errors.is_empty() { Ok(output.text) } else { Err(Failure::Reported) }
}

/// Returns whether the launch ran to its end and met its expectations.
fn run_launch(program: &Program, launch: &Launch, arguments: &Arguments) -> Result<bool, Failure> {
    let result = if arguments.trace {
        let mut trace = BufWriter::new(io::stderr().lock());
        // A trace that nobody reads does not stop the launch.
        program.trace(launch, |line| drop(writeln!(trace, "{line}")))
    } else {
        program.run(launch)
    };
    let problems = result.as_ref().map_or_else(|error| vec![error.to_string()], Outcome::mismatches);
    let name = launch.name();
    files::print(&match result {
        Ok(outcome) if arguments.json => outcome.to_json() + "\n",
        Err(error) if arguments.json => {
            let [name, error] = [name, &error.to_string()].map(serde_json::Value::from);
            format!("{{\"name\":{name},\"error\":{error}}}\n")
        }
        Ok(outcome) if problems.is_empty() => format!("{outcome}"),
        _ => format!("FAILED  {name}\n  {}\n", problems.join("\n  ")),
    })?;
    Ok(problems.is_empty())
}
