//! The simplifications that need to know a node's users. All others happen as nodes are created.

mod address;
mod copy;

use crate::analysis::demand;
use crate::dag::Function;
use crate::diagnostic::{Remarks, Result};
use crate::matcher::{Phase, Rules};
use crate::ops::Op;
use crate::rewrite::rebuild;

/// What `--disable` calls the retyping of copies.
pub const ILLEGAL_TYPE_COPY: &str = "illegal-type-copy";

pub fn run(function: &mut Function, rules: &Rules, retype_copies: bool, remarks: &mut Remarks) -> Result<()> {
    let demand = demand::of(function);
    if retype_copies && remarks.enabled() {
        copy::explain(function, &demand, remarks);
    }
    function.dag = rebuild(function, &demand, rules, Phase::Combine, |builder, old, shape, operands| {
        if !shape.op.info().accesses_memory {
            return None;
        }
        address::normalize(builder, *shape, operands);
        match shape.op {
            Op::Load if retype_copies => copy::retype_load(builder, *shape, operands[0], demand[old]),
            Op::Store if retype_copies => copy::retype_store(builder, *shape, operands),
            _ => None,
        }
    })?;
    Ok(())
}
