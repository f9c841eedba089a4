//! The flags that say what to compile for. Every subcommand that compiles has them.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use wavesel::{FileType, Options, Stage};

#[derive(Args, Clone)]
#[command(next_help_heading = "Compilation")]
pub struct Compilation {
    /// The GPU [default: the function's "target-cpu", else gfx900]
    #[arg(long, value_name = "GPU")]
    pub mcpu: Option<String>,
    /// The triple [default: the module's, else amdgcn--]
    #[arg(long, value_name = "TRIPLE")]
    pub mtriple: Option<String>,
    /// Features to turn on or off, such as +wavefrontsize64,-xnack
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    pub mattr: Vec<String>,
    /// Compile only this function
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Leave out an optional stage or a rule
    #[arg(long, value_name = "STAGE|RULE", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Try the rules of this file before the built-in ones
    #[arg(long, value_name = "FILE.td")]
    pub patterns: Vec<PathBuf>,
    /// Check each function after each stage
    #[arg(long, alias = "verify-machineinstrs")]
    pub verify: bool,
    /// How many threads compile functions [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    #[arg(long, hide = true)]
    march: Option<Architecture>,
    #[arg(short = 'O', hide = true, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Architecture {
    Amdgcn,
    /// With a GCN processor this once meant amdgcn.
    R600,
}

impl Compilation {
    /// As if the flags of `later` came after these.
    pub fn followed_by(self, later: Self) -> Self {
        Self {
            mcpu: later.mcpu.or(self.mcpu),
            mtriple: later.mtriple.or(self.mtriple),
            mattr: [self.mattr, later.mattr].concat(),
            function: later.function.or(self.function),
            disable: [self.disable, later.disable].concat(),
            patterns: [self.patterns, later.patterns].concat(),
            verify: self.verify || later.verify,
            jobs: later.jobs.or(self.jobs),
            march: later.march.or(self.march),
            level: later.level.or(self.level),
        }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.gpu = self.mcpu.clone();
        options.triple = self.mtriple.clone();
        options.features = self.mattr.join(",");
        options.function = self.function.clone();
        options.disabled = self.disable.clone();
        if self.level == Some(0) {
            options.disabled.extend([Stage::Combine, Stage::Merge, Stage::Schedule].map(|stage| stage.to_string()));
        }
        options.patterns = self.patterns.clone();
        options.verify = self.verify;
        options.jobs = self.jobs.map_or(0, usize::from);
        options.functions_are_kernels = self.march == Some(Architecture::R600);
        options
    }
}

#[derive(clap::Parser)]
#[command(name = "--against", no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct Baseline {
    #[command(flatten)]
    compilation: Compilation,
}

impl Compilation {
    /// With the flags of `--against` as well.
    pub fn with_flags(&self, flags: &str) -> Result<Self, crate::Failure> {
        let in_call = crate::Failure::Call;
        let words = shlex::split(flags).ok_or_else(|| in_call("error: a quote in --against is not closed".into()))?;
        let parsed =
            <Baseline as clap::Parser>::try_parse_from(crate::spellings::modernize(words.into_iter().map(Into::into)));
        Ok(self.clone().followed_by(parsed.map_err(|error| in_call(error.to_string().trim_end().into()))?.compilation))
    }
}

/// The flags that say how far to compile, and to what.
#[derive(Args)]
pub struct Product {
    /// Print the form that this stage leaves
    #[arg(long, value_name = "STAGE", long_help = stage_help())]
    stop_after: Option<Stage>,
    /// What to write [default: asm]
    #[arg(long, value_name = "TYPE")]
    pub filetype: Option<Written>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Written {
    /// Assembly text
    Asm,
    /// A relocatable ELF object
    Obj,
    /// The shared ELF object that HIP and HSA load
    Hsaco,
}

fn stage_help() -> String {
    format!("Print the form that this stage leaves: {}", Stage::all().map(Stage::name).collect::<Vec<_>>().join(", "))
}

impl Product {
    pub fn options(&self, compilation: &Compilation) -> Options {
        let mut options = compilation.options();
        options.stop_after = self.stop_after.unwrap_or(Stage::Print);
        options.file_type = match self.filetype {
            None | Some(Written::Asm) => FileType::Assembly,
            Some(Written::Obj) => FileType::Object,
            Some(Written::Hsaco) => FileType::CodeObject,
        };
        options
    }
}
