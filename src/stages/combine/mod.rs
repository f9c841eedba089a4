//! The simplification that needs to know a node's users. All others happen as nodes are created.

mod copy;

use crate::diagnostic::{Remarks, Result};
use crate::forms::dag::Function;
use crate::forms::dag::demand;
use crate::matcher::{Phase, Rules};
use crate::ops::Op;
use crate::stages::rewrite::rebuild;

/// What `--disable` calls the retyping of copies.
pub const ILLEGAL_TYPE_COPY: &str = "illegal-type-copy";

pub fn run(function: &mut Function, rules: &Rules, retype_copies: bool, remarks: &mut Remarks) -> Result<()> {
    let dag = &function.dag;
    let stores_illegal_type = |&id| {
        dag[id].op == Op::Store && {
            let value = &dag[dag.operand(id, 0)];
            matches!(value.op, Op::Load | Op::Bitcast) && copy::is_illegal(value.ty)
        }
    };
    if !retype_copies || !dag.order().iter().any(stores_illegal_type) {
        return Ok(());
    }
    let demand = demand::of(function);
    if remarks.enabled() {
        copy::explain(function, &demand, remarks);
    }
    function.dag = rebuild(function, &demand, rules, Phase::Combine, |builder, old, shape, operands| match shape.op {
        Op::Load => copy::retype_load(builder, *shape, operands[0], demand[old]),
        Op::Store => copy::retype_store(builder, *shape, operands),
        _ => None,
    })?;
    Ok(())
}
