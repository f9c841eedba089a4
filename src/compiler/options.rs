//! What the caller asks for.

use std::path::PathBuf;

use super::table::{Stage, Tools};
use crate::diagnostic::REMARK_TARGET;
use crate::matcher::Rules;
use crate::stages::build;

/// What the last stage writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// Assembly text, in [`Output::text`](crate::Output::text).
    #[default]
    Assembly,
    /// A relocatable ELF object, in [`Output::object`](crate::Output::object).
    Object,
    /// The shared ELF object that HIP and HSA load, in [`Output::object`](crate::Output::object). Only for `amdgcn-amd-amdhsa`.
    CodeObject,
}

/// What to compile for, and how far. Start from [`Options::default`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The GPU. Without one, each function's `"target-cpu"`, and else gfx900.
    pub gpu: Option<String>,
    /// The triple. Without one, the module's, and else `amdgcn--`.
    pub triple: Option<String>,
    /// Such as `+wavefrontsize64,-xnack`.
    pub features: String,
    /// Compile only the function of this name.
    pub function: Option<String>,
    /// The output is the form that this stage leaves.
    pub stop_after: Stage,
    /// What the last stage writes. An earlier stage leaves text whatever this says.
    pub file_type: FileType,
    /// The input is MIR, and only this stage runs.
    pub run_pass: Option<Stage>,
    /// The input is the MIR that this stage has left, and the later stages run.
    pub start_after: Option<Stage>,
    /// Collect in [`Output::dumps`](crate::Output::dumps) what these stages take.
    pub print_before: Vec<Stage>,
    /// The same for what these stages leave.
    pub print_after: Vec<Stage>,
    /// Assembly has each instruction's bytes in a comment.
    pub show_encoding: bool,
    /// Keep the source lines of IR that has debug information. On by default.
    pub source_lines: bool,
    /// Keys and values of attributes, which each function gets unless it has the key.
    pub attributes: Vec<(String, String)>,
    /// The version of HSA's code object, such as 5, unless the module has one.
    pub code_object_version: Option<u8>,
    /// Optional stages and rules to leave out.
    pub disabled: Vec<String>,
    /// `.td` files whose rules are tried before the built-in ones.
    pub patterns: Vec<PathBuf>,
    /// Give the text of the functions that compile even if others do not.
    pub keep_going: bool,
    /// Check each function after each stage.
    pub verify: bool,
    /// Collect [`Output::remarks`](crate::Output::remarks).
    pub remarks: bool,
    /// Collect [`Output::times`](crate::Output::times).
    pub time_passes: bool,
    /// Fill in [`Statistics::cycles`](crate::Statistics::cycles).
    pub estimate_cycles: bool,
    /// How many threads compile functions; 0 is one for each core. The output does not depend on it.
    pub jobs: usize,
    /// A function without a calling convention is a kernel, as under the old `-march=r600`.
    pub functions_are_kernels: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gpu: None,
            triple: None,
            features: String::new(),
            function: None,
            stop_after: Stage::Print,
            file_type: FileType::Assembly,
            run_pass: None,
            start_after: None,
            print_before: Vec::new(),
            print_after: Vec::new(),
            show_encoding: false,
            source_lines: true,
            attributes: Vec::new(),
            code_object_version: None,
            disabled: Vec::new(),
            patterns: Vec::new(),
            keep_going: false,
            verify: false,
            remarks: false,
            time_passes: false,
            estimate_cycles: false,
            jobs: 0,
            functions_are_kernels: false,
        }
    }
}

/// Checked options, with the rules that they load.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub options: &'a Options,
    pub rules: &'a Rules,
}

impl<'a> Setup<'a> {
    pub fn tools(self) -> Tools<'a> {
        Tools { rules: self.rules, disabled: &self.options.disabled }
    }

    pub fn choices(self) -> build::Choices<'a> {
        let options = self.options;
        build::Choices { gpu: options.gpu.as_deref(), triple: options.triple.as_deref(), features: &options.features }
    }

    pub fn writes_object(self) -> bool {
        let options = self.options;
        options.file_type != FileType::Assembly && options.stop_after == Stage::Print && options.run_pass.is_none()
    }

    pub fn wants_remarks(self) -> bool {
        self.options.remarks || tracing::enabled!(target: REMARK_TARGET, tracing::Level::INFO)
    }
}
