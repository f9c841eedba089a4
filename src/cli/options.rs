//! The flags that say what to compile for. Every subcommand that compiles has them.

use std::path::PathBuf;

use crate::target::{FEATURE_NAMES, Gpu};
use crate::{FileType, Options, Stage};
use clap::{Args, ValueEnum};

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
    /// Leave out the source lines of IR that was compiled with -g
    #[arg(long)]
    no_source_lines: bool,
    /// Which products and sums become one instruction [default: on]
    #[arg(long, value_name = "WHICH")]
    fp_contract: Option<Contraction>,
    /// The version of HSA's code object, unless the module has one [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=6))]
    amdhsa_code_object_version: Option<u8>,
    #[arg(long, hide = true)]
    denormal_fp_math: Option<String>,
    #[arg(long, hide = true)]
    denormal_fp_math_f32: Option<String>,
    #[arg(long, hide = true)]
    enable_no_nans_fp_math: bool,
    #[arg(long, hide = true)]
    enable_no_infs_fp_math: bool,
    #[arg(long, hide = true)]
    enable_no_signed_zeros_fp_math: bool,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Contraction {
    /// All
    Fast,
    /// Those that the IR allows, by `contract` or `llvm.fmuladd`
    On,
    /// None
    Off,
}

impl Compilation {
    /// What `-mcpu=help` or `-mattr=help` prints, if either is given.
    pub fn help(&self) -> Option<String> {
        let features = self.mattr.iter().flat_map(|list| list.split(','));
        self.mcpu.as_deref().into_iter().chain(features).find(|name| name.trim_start_matches('+') == "help")?;
        let gpu = |gpu: &Gpu| format!("  {:<17}{}", gpu.name, gpu.aliases.join(", ")).trim_end().to_owned() + "\n";
        let gpus: String = Gpu::all().iter().map(gpu).collect();
        let features: String = FEATURE_NAMES.iter().map(|(name, effect)| format!("  {name:<25}{effect}\n")).collect();
        Some(format!(
            "The GPUs of -mcpu, and their other names:\n{gpus}\nThe features of -mattr, with + or -:\n{features}"
        ))
    }

    /// The attributes that the flags give to every function.
    fn attributes(&self) -> Vec<(String, String)> {
        let contraction = self.fp_contract.and_then(|it| it.to_possible_value());
        let is_true = |flag: bool| flag.then_some("true");
        let attributes = [
            (crate::forms::ir::CONTRACTION, contraction.as_ref().map(|it| it.get_name())),
            ("denormal-fp-math", self.denormal_fp_math.as_deref()),
            ("denormal-fp-math-f32", self.denormal_fp_math_f32.as_deref()),
            ("no-nans-fp-math", is_true(self.enable_no_nans_fp_math)),
            ("no-infs-fp-math", is_true(self.enable_no_infs_fp_math)),
            ("no-signed-zeros-fp-math", is_true(self.enable_no_signed_zeros_fp_math)),
        ];
        attributes.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))).collect()
    }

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
            no_source_lines: self.no_source_lines || later.no_source_lines,
            fp_contract: later.fp_contract.or(self.fp_contract),
            amdhsa_code_object_version: later.amdhsa_code_object_version.or(self.amdhsa_code_object_version),
            denormal_fp_math: later.denormal_fp_math.or(self.denormal_fp_math),
            denormal_fp_math_f32: later.denormal_fp_math_f32.or(self.denormal_fp_math_f32),
            enable_no_nans_fp_math: self.enable_no_nans_fp_math || later.enable_no_nans_fp_math,
            enable_no_infs_fp_math: self.enable_no_infs_fp_math || later.enable_no_infs_fp_math,
            enable_no_signed_zeros_fp_math: self.enable_no_signed_zeros_fp_math || later.enable_no_signed_zeros_fp_math,
            march: later.march.or(self.march),
            level: later.level.or(self.level),
        }
    }

    pub fn options(&self) -> Options {
        let mut disabled = self.disable.clone();
        if self.level == Some(0) {
            disabled.extend([Stage::Combine, Stage::Merge, Stage::Schedule].map(|stage| stage.to_string()));
        }
        Options {
            gpu: self.mcpu.clone(),
            triple: self.mtriple.clone(),
            features: self.mattr.join(","),
            function: self.function.clone(),
            disabled,
            patterns: self.patterns.clone(),
            verify: self.verify,
            attributes: self.attributes(),
            code_object_version: self.amdhsa_code_object_version,
            source_lines: !self.no_source_lines,
            jobs: self.jobs.map_or(0, usize::from),
            functions_are_kernels: self.march == Some(Architecture::R600),
            ..Options::default()
        }
    }
}

#[derive(clap::Parser)]
#[command(name = "--against", no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct Baseline {
    #[command(flatten)]
    compilation: Compilation,
}

impl Compilation {
    /// A compiler for these flags, and one for the baseline that `--against` asks for.
    pub fn compilers(
        &self,
        against: Option<&str>,
        options: impl Fn(&Self) -> Options,
    ) -> Result<(crate::Compiler, Option<crate::Compiler>), crate::cli::Failure> {
        let compiler = crate::Compiler::new(options(self))?;
        let baseline = against.map(|flags| self.with_flags(flags)).transpose()?;
        Ok((compiler, baseline.map(|flags| crate::Compiler::new(options(&flags))).transpose()?))
    }

    /// With the flags of `--against` as well.
    pub fn with_flags(&self, flags: &str) -> Result<Self, crate::cli::Failure> {
        let in_call = crate::cli::Failure::Call;
        let words = shlex::split(flags).ok_or_else(|| in_call("error: a quote in --against is not closed".into()))?;
        let call = super::llc::modernize(words.into_iter().map(Into::into)).map_err(in_call)?;
        call.warnings.iter().for_each(super::files::report);
        let parsed = <Baseline as clap::Parser>::try_parse_from(call.words);
        Ok(self.clone().followed_by(parsed.map_err(|error| in_call(error.to_string().trim_end().into()))?.compilation))
    }
}

/// The flags that say how far to compile, and to what.
#[derive(Args)]
pub struct Product {
    /// Print the form that this stage leaves
    #[arg(long, value_name = "STAGE", long_help = stage_help())]
    stop_after: Option<Stage>,
    /// Print the form that this stage takes
    #[arg(long, value_name = "STAGE", conflicts_with = "stop_after", value_parser = stage_before)]
    stop_before: Option<Stage>,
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
    /// Nothing
    Null,
}

/// The stage before the one of this name.
pub fn stage_before(name: &str) -> Result<Stage, String> {
    let named: Stage = name.parse()?;
    Stage::all().take_while(|&stage| stage < named).last().ok_or_else(|| format!("`{named}` is the first stage"))
}

fn stage_help() -> String {
    format!("Print the form that this stage leaves: {}", Stage::all().map(Stage::name).collect::<Vec<_>>().join(", "))
}

impl Product {
    pub fn options(&self, compilation: &Compilation) -> Options {
        let mut options = compilation.options();
        options.stop_after = self.stop_after.or(self.stop_before).unwrap_or(Stage::Print);
        options.file_type = match self.filetype {
            None | Some(Written::Asm | Written::Null) => FileType::Assembly,
            Some(Written::Obj) => FileType::Object,
            Some(Written::Hsaco) => FileType::CodeObject,
        };
        options
    }
}
