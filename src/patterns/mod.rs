//! Looks at the rules of a [`Compiler`], built in and loaded: lists them, checks them, counts how often they fire, and
//! explains why one did not.
//!
//! ```
//! use wavesel::patterns::{self, Prover, Status};
//!
//! let compiler = wavesel::Compiler::new(wavesel::Options::default())?;
//! let findings = patterns::check(&compiler, &["AddZero".into()], Prover::None)?;
//! assert_eq!(findings[0].status, Status::Tested);
//! # Ok::<(), wavesel::Diagnostic>(())
//! ```

mod check;
pub(crate) mod example;
mod hooks;
mod list;
pub(crate) mod outline;
pub(crate) mod prove;
pub(crate) mod transfer;
mod watch;

use tablegen_lite::rules::name_of;

pub use crate::patterns::prove::{Domain, Finding, Prover, Status};
pub use list::{Entry, Filter, list};
pub use watch::{Attempt, Count, Watcher};

use crate::diagnostic::{Error, Location};
use crate::{Compiler, Diagnostic};

/// Compares the two sides of the rules with these names, and runs examples of the patterns among them. Without names it
/// checks the loaded rules, or the built-in ones if no file is loaded.
pub fn check(compiler: &Compiler, names: &[String], prover: Prover) -> Result<Vec<Finding>, Diagnostic> {
    names.iter().try_for_each(|name| require_rule(compiler, name))?;
    let (records, builtin) = (compiler.rules.records(), compiler.options.patterns.is_empty());
    let rules = records.of_class("Rule").filter(|&rule| match names {
        [] => rule.in_library() == builtin && !compiler.is_disabled(&name_of(rule)),
        _ => names.contains(&name_of(rule)),
    });
    Ok(check::check(&compiler.rules, &records, rules, prover))
}

fn require_rule(compiler: &Compiler, name: &str) -> Result<(), Diagnostic> {
    require("rule", name, compiler.rules.ids().map(|rule| compiler.rules.name(rule)).collect())
}

/// Refuses a name that is not among the `known` ones of its kind.
fn require(kind: &str, name: &str, known: Vec<&str>) -> Result<(), Diagnostic> {
    if known.contains(&name) {
        return Ok(());
    }
    let help = tablegen_lite::closest(name, known).map(|close| format!("did you mean `{close}`?"));
    let help = help.unwrap_or("`wavesel patterns list` shows the rules".into());
    Err(unknown(kind, name, help))
}

fn unknown(kind: &str, name: &str, help: String) -> Diagnostic {
    Diagnostic::in_options(&Error::new(Location::NONE, format!("unknown {kind} `{name}`")).with_help(help))
}
