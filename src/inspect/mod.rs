//! Shows what was selected, and why: an explanation for each IR instruction, a page with every stage, pictures of
//! graphs, and what the code costs.
//!
//! Each function here compiles the input anew and watches the stages, so ordinary compilation pays nothing for them.
//!
//! ```
//! use wavesel::{Compiler, Options, inspect};
//!
//! let input = "define float @twice(float %x) {\n  %sum = fadd float %x, %x\n  ret float %sum\n}\n";
//! let explanation = inspect::explain(&Compiler::new(Options::default())?, "twice.ll", input)?;
//! let sum = explanation.functions[0].entries.iter().find(|entry| entry.name == "%sum").unwrap();
//! assert!(sum.code[0].text.starts_with("v_add_f32"));
//! assert_eq!(sum.divergence.last().unwrap().name, "%x");
//! # Ok::<(), wavesel::Diagnostic>(())
//! ```

mod comparison;
mod costs;
mod divergence;
mod escape;
mod explanation;
mod graph;
mod layout;
mod listing;
mod measurements;
mod page;
mod provenance;
mod report;
mod statements;
mod svg;
mod trace;

pub use comparison::{Change, Comparison, Effect};
pub use divergence::{Reason, Step};
pub use explanation::{Entry, Explained, Explanation, MachineInstruction, Rule};
pub use graph::Graph;
pub use measurements::{Measurement, Measurements};
pub use page::Page;

use crate::diagnostic::{Error, Location};
use crate::{Compiler, Diagnostic, Stage};
use trace::Tracer;

/// Sets each IR instruction beside the machine instructions that it became. Diagnostics call the input `name`.
///
/// A function that is refused is in [`Explanation::errors`]; the error here is about the whole input.
pub fn explain(compiler: &Compiler, name: &str, input: impl AsRef<[u8]>) -> Result<Explanation, Diagnostic> {
    Tracer::with(compiler, name, input.as_ref(), |tracer| Ok(Explanation::new(tracer)))
}

/// Makes one self-contained HTML page with every stage of every function.
pub fn page(compiler: &Compiler, name: &str, input: impl AsRef<[u8]>) -> Result<Page, Diagnostic> {
    Tracer::with(compiler, name, input.as_ref(), |tracer| Ok(Page::new(tracer)))
}

/// Which graph of a function to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The DAG that this stage leaves.
    Dag(Stage),
    /// The blocks that this stage leaves, with their code.
    ControlFlow(Stage),
}

/// One graph of one function: the input's only one, or the one that [`Options::function`](crate::Options) names.
pub fn graph(compiler: &Compiler, name: &str, input: impl AsRef<[u8]>, subject: Subject) -> Result<Graph, Diagnostic> {
    let refuse =
        |message: String, help: String| Diagnostic::in_options(&Error::new(Location::NONE, message).with_help(help));
    let (Subject::Dag(stage) | Subject::ControlFlow(stage)) = subject;
    let (what, stages) = match subject {
        Subject::Dag(_) => ("a DAG", Stage::Build..=Stage::Legalize),
        Subject::ControlFlow(_) => ("a control-flow graph", Stage::Prepare..=Stage::Print),
    };
    if !stages.contains(&stage) {
        let help = format!("the stages from `{}` to `{}` do", stages.start(), stages.end());
        return Err(refuse(format!("the stage `{stage}` does not leave {what} to draw"), help));
    }
    Tracer::with(compiler, name, input.as_ref(), |tracer| {
        if tracer.functions.len() != 1 {
            let names: Vec<_> =
                tracer.functions.iter().take(8).map(|&id| escape::visible(tracer.name_of(id))).collect();
            let help = match names.as_slice() {
                [] => "it needs a `define`".into(),
                _ => format!("choose one with `--function`, such as: {}", names.join(", ")),
            };
            return Err(refuse(
                format!("a picture shows one function, and the input has {}", tracer.functions.len()),
                help,
            ));
        }
        let mut trace = tracer.trace(0, stage, matches!(subject, Subject::Dag(_)));
        match (trace.listings.pop(), trace.error) {
            (Some(listing), None) => {
                let graph = listing.dag.unwrap_or_else(|| Graph::of_blocks(&listing.blocks, graph::WIDE_BLOCKS));
                Ok(Graph { title: format!("@{} after {stage}", trace.name), ..graph })
            }
            (_, error) => Err(error.expect("a stage that runs leaves a listing")),
        }
    })
}
