//! Bounds what inlining makes of a whole file. Each function has a limit of its own, but a short file can have
//! thousands that all come close to it.

use super::inline::MAX_GROWTH;
use crate::cfg::{BlockId, reverse_postorder};
use crate::diagnostic::{Location, Result};
use crate::forms::ir::calls::CallPlan;
use crate::forms::ir::{FunctionId, Module, limits};

/// Refuses a file if the functions that are to be compiled would inline too many values together.
pub fn check_inlined_size(module: &Module, calls: &CallPlan, compiled: &[FunctionId]) -> Result<()> {
    if !module.has_calls || (compiled.len() * MAX_GROWTH) as u64 <= limits::INLINED_VALUES {
        return Ok(());
    }
    let values = |id: FunctionId| module[id].body.as_ref().map_or(&[][..], |body| &body.values);
    let callees = |id| calls.inlined_in(module, id).collect::<Vec<_>>().into_iter();
    // The call graph: node 0 calls the compiled functions, and the others are the functions of the module.
    let function = |node: BlockId| node.index().checked_sub(1).map(FunctionId::new);
    let successors = |node: BlockId| {
        let roots = if node == BlockId::ENTRY { compiled } else { &[] };
        roots.iter().copied().chain(function(node).into_iter().flat_map(callees)).map(|id| BlockId::new(id.index() + 1))
    };
    let mut inlined = vec![0; module.functions.len()];
    for id in reverse_postorder(module.functions.len() + 1, successors).into_iter().rev().filter_map(function) {
        let total = callees(id).map(|callee| values(callee).len() as u64 + inlined[callee.index()]).sum::<u64>();
        // Inlining stops there.
        inlined[id.index()] = total.min(MAX_GROWTH as u64);
    }
    let total = compiled.iter().map(|id| inlined[id.index()]).sum();
    limits::check(total, limits::INLINED_VALUES, "the number of values inlined in the file", Location::NONE).map(drop)
}
