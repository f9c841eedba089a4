//! A wave emulator that runs assembly text and object files.
//!
//! It is strict, because it judges compilers: whatever the hardware would get wrong in silence fails the launch.
//!
//! ```
//! use wavesel::emulator::{Launch, Program};
//!
//! let program = Program::read("double:\n  v_add_f32 v0, v0, v0\n", Some("gfx900"), "")?;
//! let launches = Launch::read_all(
//!     r#"[{"kernel": "double", "block": [2], "inputs": {"v0": {"type": "f32", "lanes": [1.5, 4]}},
//!          "expect": [{"output": "v0", "type": "f32", "values": [3, 8]}]}]"#,
//! )?;
//! assert!(program.run(&launches[0])?.mismatches().is_empty());
//! # Ok::<(), wavesel::emulator::Error>(())
//! ```

mod dispatch;
pub(crate) mod invention;
mod launch;
mod machine;
mod reader;

pub use launch::{Launch, Outcome};
pub use reader::{File, Program};

/// Why a file cannot be read, or a launch has failed. It displays as a message that names its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Program<'_> {
    /// Runs one launch on fresh memory. An error names the instruction, its line, the wave and the lane.
    pub fn run<'launch>(&self, launch: &'launch Launch) -> Result<Outcome<'launch>, Error> {
        dispatch::run(self, launch, None).map_err(Error)
    }

    /// Like [`Self::run`], and hands over a line for each instruction, with what it wrote.
    pub fn trace<'launch>(
        &self,
        launch: &'launch Launch,
        mut show: impl FnMut(&str),
    ) -> Result<Outcome<'launch>, Error> {
        dispatch::run(self, launch, Some(&mut show)).map_err(Error)
    }
}

/// Inside the emulator an error is its message, which names its own place.
type Fallible<T = ()> = Result<T, String>;

/// Text as an editor may save it, without the byte-order mark.
fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
