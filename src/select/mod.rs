//! Covers the DAG with machine instructions.
//!
//! A forward sweep finds each node's best pattern, so that the bank of every operand is known when its user is matched.
//! A backward sweep marks the nodes that those patterns need, and a last one emits them.

mod address;
mod control;
mod emit;
mod matching;
mod operands;

use crate::analysis::demand;
use crate::dag;
use crate::diagnostic::{Remarks, Result};
use crate::matcher::Rules;
use crate::mir;

pub fn run(function: &dag::Function, rules: &Rules, remarks: &mut Remarks) -> Result<mir::Function> {
    let cover = matching::cover(function, &demand::of(function), rules, remarks)?;
    emit::emit(function, &cover, rules)
}
