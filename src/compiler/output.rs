//! What a compilation gives back: text, errors, remarks, statistics and times.

use std::fmt;
use std::time::Duration;

use super::table::Stage;
use crate::stages::print::Summary;

/// The result of [`Compiler::compile`](crate::Compiler::compile).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The form that the last stage left. After an error it is empty, unless [`Options::keep_going`] is set.
    pub text: String,
    /// The ELF file, in place of the text, if [`Options::file_type`] asks for one.
    pub object: Vec<u8>,
    /// At most one for each function, in input order.
    pub errors: Vec<Diagnostic>,
    /// With [`Options::remarks`], in input order.
    pub remarks: Vec<Remark>,
    /// For each function that was compiled to the end.
    pub statistics: Vec<Statistics>,
    /// With [`Options::time_passes`], the time of each stage, summed over all threads.
    pub times: Vec<(Stage, Duration)>,
    /// How many instructions the input's functions have, with those that are only inlined.
    pub ir_instructions: u64,
    /// What [`Options::print_before`] and [`Options::print_after`] ask for, function by function.
    pub dumps: String,
}

/// A place in the input. Both numbers begin at 1, and a column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// A place in the program that the IR was compiled from, by its debug information. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct SourcePosition {
    /// As the front end was given it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1. It is 0 if the front end gave none.
    pub column: u32,
}

/// What an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Something in the input is malformed, unsupported or past a limit.
    Input,
    /// A file of patterns cannot be read, or has errors.
    Patterns,
    /// An option has a value that means nothing.
    Options,
    /// wavesel itself has failed. The [`Compiler`](crate::Compiler) can still be used.
    Internal,
}

/// An error. It displays as the message with the line of the input and a caret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{rendered}")]
#[non_exhaustive]
pub struct Diagnostic {
    /// What the error is about.
    pub fault: Fault,
    /// The cause, in one line.
    pub message: Box<str>,
    /// The way forward.
    pub help: Option<Box<str>>,
    /// The input or the file of patterns that `position` is in.
    pub file: Option<Box<str>>,
    /// Where it is, if it has a place.
    pub position: Option<Position>,
    /// The function that was refused, if the rest of the file is sound.
    pub function: Option<Box<str>>,
    /// What the instruction at `position` was compiled from.
    pub compiled_from: Option<Box<SourcePosition>>,
    pub(super) rendered: Box<str>,
}

/// A decision of the compiler. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// A short fixed name for the decision, such as `merge` or `spill`.
    pub kind: &'static str,
    /// Whether the transformation took place.
    pub taken: bool,
    /// What was decided, and why.
    pub message: String,
    /// The function that it was decided for.
    pub function: String,
    /// The instruction that it is about.
    pub position: Option<Position>,
    /// The other instruction that stood in the way.
    pub cause: Option<Position>,
    /// For the kind `pressure`, all that is live at `position`, with the largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub live: Vec<Position>,
    /// What the instruction at `position` was compiled from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiled_from: Option<SourcePosition>,
}

/// What a function's code costs.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The function's name.
    pub function: String,
    /// Exact, unless inline assembly holds macros, expressions or instructions that wavesel does not know.
    pub code_bytes: u32,
    /// Machine instructions.
    pub instructions: u32,
    /// With vcc and the other special registers that count as used.
    pub sgprs: u32,
    /// Vector registers.
    pub vgprs: u32,
    /// Scalar registers spilled to lanes.
    pub spilled_sgprs: u32,
    /// Vector registers spilled to scratch.
    pub spilled_vgprs: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// For each workgroup.
    pub lds_bytes: u32,
    /// Waves on a SIMD.
    pub occupancy: u32,
    /// If the GPU holds more waves, a sentence on what limits them and on what the next step needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occupancy_limit: Option<String>,
    /// With [`Options::estimate_cycles`], what a wave takes alone if every instruction runs once, in order.
    pub cycles: u32,
    /// The register of each dword of the result, and how many of its bits count.
    #[serde(skip)]
    pub(crate) results: Vec<(crate::target::Physical, u8)>,
}

impl Statistics {
    pub(crate) fn new(function: String, summary: &Summary) -> Self {
        Self {
            function,
            code_bytes: summary.code_bytes,
            instructions: summary.instructions,
            sgprs: summary.sgprs.into(),
            vgprs: summary.vgprs.into(),
            spilled_sgprs: summary.spilled_sgprs,
            spilled_vgprs: summary.spilled_vgprs,
            scratch_bytes: summary.scratch_bytes,
            lds_bytes: summary.lds_bytes,
            occupancy: summary.occupancy.into(),
            occupancy_limit: summary.occupancy_limit.clone(),
            cycles: summary.cycles,
            results: summary.results.clone(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.line, self.column)
    }
}

impl fmt::Display for SourcePosition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.replace(char::is_control, "?"), self.line)?;
        if self.column > 0 { write!(formatter, ":{}", self.column) } else { Ok(()) }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(position) => write!(formatter, "{position}")?,
            None => write!(formatter, "@{}", self.function)?,
        }
        write!(formatter, ": {}", self.decision())?;
        self.compiled_from.iter().try_for_each(|source| write!(formatter, " (from {source})"))
    }
}

impl Remark {
    /// The line without its place.
    pub(crate) fn decision(&self) -> String {
        let cause = self.cause.map_or(String::new(), |cause| format!(" (see line {})", cause.line));
        format!("{} [{}]: {}{cause}", if self.taken { "taken" } else { "missed" }, self.kind, self.message)
    }
}
