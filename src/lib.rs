//! An instruction selector and back end for AMD GPUs, gfx6 to gfx12. It reads LLVM IR text, and gives the DAG, MIR,
//! assembly or an object file, with statistics, remarks and errors. It never prints or exits.
//!
//! ```
//! use wavesel::{Compiler, Options};
//!
//! let mut options = Options::default();
//! options.gpu = Some("gfx1030".into());
//! let compiler = Compiler::new(options)?;
//!
//! let output = compiler.compile("twice.ll", "define float @twice(float %x) { %y = fadd float %x, %x  ret float %y }");
//! assert!(output.errors.is_empty() && output.text.contains("v_add_f32"));
//! assert_eq!(output.statistics[0].vgprs, 1);
//! # Ok::<(), wavesel::Diagnostic>(())
//! ```
//!
//! [`inspect`] shows why the code is as it is, [`patterns`] lists and checks rules, and [`emulator`] runs the code.
//!
//! The default feature `cli` builds the command line, and the module `cli` that it is made of.
//! Turn it off to leave its dependencies out.

#![warn(missing_docs)]

mod cfg;
#[cfg(feature = "cli")]
pub mod cli;
mod compiler;
mod diagnostic;
pub mod emulator;
mod forms;
pub mod inspect;
mod matcher;
mod ops;
pub mod patterns;
mod stages;
mod target;
#[cfg(test)]
mod testing;

pub use compiler::Compiler;
pub use compiler::options::{FileType, Options};
pub use compiler::output::{Diagnostic, Fault, Output, Position, Remark, SourcePosition, Statistics};
pub use compiler::table::Stage;
