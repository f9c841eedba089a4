//! `wavesel run`: executes launches on the emulator.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::emulator::{File, Launch, Outcome, Program};
use crate::{Compiler, Options, Statistics};
use serde_json::Value;

use crate::cli::Failure;
use crate::cli::files::{self, Input};
use crate::cli::options::Compilation;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly or an object file from wavesel or llc, or LLVM IR (FILE.ll), which is compiled first; - is standard input
    file: PathBuf,
    /// Further files of those kinds, which are linked with the first
    others: Vec<PathBuf>,
    /// The launches to run, as JSON
    #[arg(long, value_name = "LAUNCHES.json", required_unless_present = "invent")]
    launch: Option<PathBuf>,
    /// Run every function on invented inputs, in place of launches
    #[arg(long, conflicts_with = "launch")]
    invent: bool,
    /// The seeds to invent inputs from
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2,3", conflicts_with = "launch")]
    seeds: Vec<u64>,
    /// Also run FILE compiled with these flags as well, or another file, and show the first effect that differs
    #[arg(long, value_name = "FLAGS|OTHER", allow_hyphen_values = true)]
    against: Option<String>,
    /// Run only the launches with this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Print a line of JSON for each launch, with all its buffers and effects
    #[arg(long)]
    json: bool,
    /// Show each instruction with what it wrote, on standard error
    #[arg(long)]
    trace: bool,
    /// Show what the cycles of each launch are spent on
    #[arg(long, conflicts_with_all = ["json", "against"])]
    cycles: bool,
    #[command(flatten)]
    compilation: Compilation,
}

/// A file, ready for the emulator to read.
struct Code {
    name: String,
    options: Options,
    form: Form,
    /// Of each function, if the file was IR.
    compiled: Vec<Statistics>,
}

enum Form {
    Assembly(String),
    Object(Vec<u8>),
}

impl Code {
    /// IR is compiled. An error in a function that no launch runs does not matter; without launches, all do.
    /// So they do in a file that is linked with the `first`.
    fn new(
        input: &Input,
        compilation: &Compilation,
        launches: Option<&[Launch]>,
        first: Option<&Self>,
    ) -> Result<Self, Failure> {
        let (name, mut options) = (input.name.clone(), compilation.options());
        if let Some(first) = first {
            (options.function, options.triple) = (None, first.options.triple.clone());
        }
        if Program::is_object(&input.bytes) {
            return Ok(Self { name, options, form: Form::Object(input.bytes.to_vec()), compiled: Vec::new() });
        }
        let text = String::from_utf8_lossy(&input.bytes);
        // Only HSA metadata says where a kernel's arguments are.
        let are_kernels = match launches {
            Some(launches) => launches.iter().all(Launch::is_dispatch),
            None => text.lines().any(|line| line.starts_with("define ") && line.contains(" amdgpu_kernel ")),
        };
        if are_kernels && !text.contains("target triple") {
            options.triple.get_or_insert_with(|| "amdgcn-amd-amdhsa".into());
        }
        options.keep_going = true;
        let compiler = Compiler::new(options.clone())?;
        let is_ir = Path::new(&name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ll"))
            || text.lines().any(|line| line.starts_with("define "));
        if !is_ir {
            return Ok(Self { name, options, form: Form::Assembly(text.into_owned()), compiled: Vec::new() });
        }
        let mut output = compiler.compile(&name, &input.bytes);
        let is_launched = |name: &str| {
            first.is_some() || launches.is_none_or(|all| all.iter().any(|launch| launch.function() == name))
        };
        output.errors.retain(|error| error.function.as_deref().is_none_or(is_launched));
        output.errors.iter().for_each(files::report);
        if !output.errors.is_empty() {
            return Err(Failure::Reported);
        }
        Ok(Self { name, options, form: Form::Assembly(output.text), compiled: output.statistics })
    }

    fn file(&self) -> (&str, File<'_>) {
        match &self.form {
            Form::Assembly(text) => (&self.name, File::Assembly(text)),
            Form::Object(bytes) => (&self.name, File::Object(bytes)),
        }
    }

    fn program<'a>(&'a self, linked: &'a [Self]) -> Result<Program<'a>, Failure> {
        let files: Vec<_> = [self].into_iter().chain(linked).map(Self::file).collect();
        Program::link(&files, self.options.gpu.as_deref(), &self.options.features).map_err(|error| match linked {
            [] => in_file(&self.name, error),
            _ => Failure::Input(format!("error: {error}")),
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let given = arguments.launch.as_deref().map(read_launches).transpose()?;
    let given = given.map(|(name, launches)| chosen(launches, arguments, &name)).transpose()?;
    let input = files::read(&arguments.file)?;
    let code = Code::new(&input, &arguments.compilation, given.as_deref(), None)?;
    let other = arguments.against.as_deref().map(|against| other_code(against, &input, arguments, given.as_deref()));
    let other = other.transpose()?;
    let linked = arguments
        .others
        .iter()
        .map(|path| Code::new(&files::read(path)?, &arguments.compilation, given.as_deref(), Some(&code)));
    let linked = linked.collect::<Result<Vec<_>, _>>()?;
    let (program, other_program) = (code.program(&linked)?, other.as_ref().map(|it| it.program(&linked)).transpose()?);
    let mut launches = match given {
        Some(launches) => launches,
        None => {
            let with_seeds = |function| arguments.seeds.iter().map(move |&seed| Launch::invented(function, seed));
            chosen(program.functions().into_iter().flat_map(with_seeds).collect(), arguments, &code.name)?
        }
    };
    let mut failures = 0;
    for launch in &mut launches {
        other.iter().chain(&linked).chain([&code]).for_each(|code| launch.find_results(&code.compiled));
        let passes = match &other_program {
            Some(other) => compare([&program, other], launch, arguments)?,
            None => run_launch(&program, launch, arguments)?,
        };
        failures += usize::from(!passes);
    }
    if !arguments.json {
        let verb = if other.is_some() { "agree" } else { "passed" };
        files::print(&format!("{} of {} launches {verb}\n", launches.len() - failures, launches.len()))?;
    }
    if failures == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// `against` has flags if it begins with a dash or is empty, and else names a file.
fn other_code(
    against: &str,
    input: &Input,
    arguments: &Arguments,
    launches: Option<&[Launch]>,
) -> Result<Code, Failure> {
    if !against.is_empty() && (against == "-" || !against.trim_start().starts_with('-')) {
        return Code::new(&files::read(Path::new(against))?, &arguments.compilation, launches, None);
    }
    let code = Code::new(input, &arguments.compilation.with_flags(against)?, launches, None)?;
    if code.compiled.is_empty() {
        return Err(Failure::Call(format!(
            "error: --against has flags, but {} has no IR to compile with them",
            input.name
        )));
    }
    Ok(code)
}

fn in_file(name: &str, error: impl Display) -> Failure {
    Failure::Input(format!("error: {name}: {error}"))
}

/// With the file's name.
fn read_launches(path: &Path) -> Result<(String, Vec<Launch>), Failure> {
    let input = files::read(path)?;
    let launches =
        Launch::read_all(&String::from_utf8_lossy(&input.bytes)).map_err(|error| in_file(&input.name, error))?;
    Ok((input.name, launches))
}

fn chosen(mut launches: Vec<Launch>, arguments: &Arguments, file: &str) -> Result<Vec<Launch>, Failure> {
    let (name, function) = (arguments.only.as_deref(), arguments.compilation.function.as_deref());
    launches
        .retain(|it| name.is_none_or(|name| name == it.name()) && function.is_none_or(|name| name == it.function()));
    if launches.is_empty() {
        let wanted = name.or(function).map(|name| format!(" for `{name}`")).unwrap_or_default();
        return Err(in_file(file, format!("there is no launch{wanted}")));
    }
    Ok(launches)
}

fn execute<'launch>(
    program: &Program,
    launch: &'launch Launch,
    arguments: &Arguments,
) -> Result<Outcome<'launch>, String> {
    let result = if arguments.trace {
        let mut trace = BufWriter::new(io::stderr().lock());
        // A trace that nobody reads does not stop the launch.
        program.trace(launch, |line| drop(writeln!(trace, "{line}")))
    } else {
        program.run(launch)
    };
    result.map_err(|error| error.to_string())
}

fn causes(outcome: &Outcome) -> String {
    let line =
        |(cause, cycles): (&str, u64)| format!("{cycles:>12} {:>3}%  {cause}\n", 100 * cycles / outcome.cycles());
    outcome.cycles_by_cause().into_iter().map(line).collect()
}

fn json_line(launch: &Launch, key: &str, value: impl Into<Value>) -> String {
    format!("{{\"name\":{},\"{key}\":{}}}\n", Value::from(launch.name()), value.into())
}

/// Returns whether the launch ran to its end and met its expectations.
fn run_launch(program: &Program, launch: &Launch, arguments: &Arguments) -> Result<bool, Failure> {
    let result = execute(program, launch, arguments);
    let problems = result.as_ref().map_or_else(|error| vec![error.clone()], Outcome::mismatches);
    files::print(&match result {
        Ok(outcome) if arguments.json => outcome.to_json() + "\n",
        Err(error) if arguments.json => json_line(launch, "error", error),
        Ok(outcome) if problems.is_empty() && arguments.cycles => format!("{outcome}{}", causes(&outcome)),
        Ok(outcome) if problems.is_empty() => format!("{outcome}"),
        _ => format!("FAILED  {}\n  {}\n", launch.name(), problems.join("\n  ")),
    })?;
    Ok(problems.is_empty())
}

/// Returns whether both programs ran to their ends and left the same.
fn compare(programs: [&Program; 2], launch: &Launch, arguments: &Arguments) -> Result<bool, Failure> {
    let result = match programs.map(|program| execute(program, launch, arguments)) {
        [Ok(own), Ok(other)] => Ok(own.first_difference(&other)),
        [Err(error), Ok(_)] => Err(error),
        [Ok(_), Err(error)] => Err(format!("in the other code: {error}")),
        [Err(own), Err(other)] => Err(format!("{own}\n  in the other code too: {other}")),
    };
    let name = launch.name();
    files::print(&match result.clone() {
        Ok(difference) if arguments.json => json_line(launch, "difference", difference),
        Err(error) if arguments.json => json_line(launch, "error", error),
        Ok(None) => format!("same    {name}\n"),
        Ok(Some(difference)) => format!("DIFFERS {name}\n  {difference}\n"),
        Err(error) => format!("FAILED  {name}\n  {error}\n"),
    })?;
    Ok(result == Ok(None))
}
