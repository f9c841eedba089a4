//! The flags of one compilation, without its files. The bindings take the same.

use std::ffi::OsString;

use clap::{Args, Parser, ValueEnum};

use super::llc;
use super::options::{Compilation, Product};
use crate::{Options, Stage};

#[derive(Args)]
pub struct Request {
    /// Read MIR, and run only this stage
    #[arg(long, value_name = "STAGE", conflicts_with_all = ["stop_after", "stop_before", "start_after", "start_before"])]
    run_pass: Option<Stage>,
    /// Read the MIR that this stage has left, and go on from there
    #[arg(long, value_name = "STAGE")]
    start_after: Option<Stage>,
    /// Read the MIR that this stage takes, and go on from there
    #[arg(long, value_name = "STAGE", conflicts_with = "start_after", value_parser = super::options::stage_before)]
    start_before: Option<Stage>,
    /// What the input is [default: by the other flags]
    #[arg(short = 'x', value_name = "LANGUAGE")]
    pub language: Option<Language>,
    /// Print the functions that compile even if others do not
    #[arg(long)]
    keep_going: bool,
    /// Say on standard error what was decided, and why
    #[arg(long)]
    remarks: bool,
    /// Say on standard error how long each stage took
    #[arg(long)]
    time_passes: bool,
    /// Show on standard error what these stages leave
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    print_after: Vec<Stage>,
    /// Show what every stage leaves
    #[arg(long)]
    print_after_all: bool,
    /// Show on standard error what these stages take
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    print_before: Vec<Stage>,
    /// Show what every stage takes
    #[arg(long)]
    print_before_all: bool,
    /// Put each instruction's bytes in a comment
    #[arg(long)]
    show_mc_encoding: bool,
    #[command(flatten)]
    pub product: Product,
    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Language {
    /// LLVM IR text
    Ir,
    /// Machine IR, with --run-pass or --start-after
    Mir,
}

impl Request {
    pub fn reads_mir(&self) -> bool {
        self.run_pass.or(self.start_after).or(self.start_before).is_some()
    }

    /// The error is a whole message.
    pub fn options(&self) -> Result<Options, String> {
        match (self.language, self.reads_mir()) {
            (Some(Language::Mir), false) => return Err(format!("error: `-x mir` {NEEDS_A_START}")),
            (Some(Language::Ir), true) => {
                return Err("error: IR goes through every stage; leave `-x ir` out for MIR".into());
            }
            _ => {}
        }
        let mut options = self.product.options(&self.compilation);
        if self.reads_mir() && options.attributes.iter().any(|(key, _)| key.starts_with("denormal")) {
            return Err(
                "error: MIR has been selected for its denormal modes; give the flag to the run that reads the IR"
                    .into(),
            );
        }
        let runs = |stage: &Stage| *stage != Stage::Print && !options.disabled.contains(&stage.to_string());
        let printed = |named: &[Stage], all| if all { Stage::all().filter(runs).collect() } else { named.to_vec() };
        (options.print_after, options.print_before) =
            (printed(&self.print_after, self.print_after_all), printed(&self.print_before, self.print_before_all));
        options.run_pass = self.run_pass;
        options.start_after = self.start_after.or(self.start_before);
        options.keep_going = self.keep_going;
        options.remarks = self.remarks;
        options.time_passes = self.time_passes;
        options.show_encoding = self.show_mc_encoding;
        Ok(options)
    }
}

pub const NEEDS_A_START: &str = "is read only with --run-pass STAGE or --start-after STAGE";

/// What the flags of a compilation ask for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flags {
    /// For [`Compiler::new`](crate::Compiler::new).
    pub options: Options,
    /// A line for each flag of llc's that is ignored.
    pub warnings: Vec<String>,
}

#[derive(Parser)]
#[command(name = "wavesel", no_binary_name = true, args_override_self = true, disable_help_flag = true)]
struct Alone {
    #[command(flatten)]
    request: Request,
}

impl Flags {
    /// Reads what the command takes beside its input and `-o`, such as `-mcpu=gfx1100`. The error is a whole message.
    pub fn read(words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self, String> {
        let call = llc::modernize(words.into_iter().map(Into::into))?;
        let parsed = Alone::try_parse_from(call.words).map_err(|error| error.to_string().trim_end().to_owned())?;
        Ok(Self { options: parsed.request.options()?, warnings: call.warnings })
    }
}
