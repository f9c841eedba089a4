//! Covers the DAG with machine instructions.
//!
//! A forward sweep finds each node's best pattern, so that the bank of every operand is known when its user is matched.
//! A backward sweep marks the nodes that those patterns need, and a last one emits them.

mod address;
mod calls;
mod control;
mod direct;
mod emit;
mod folding;
mod matching;
mod modifiers;
mod operands;
mod preload;

use crate::diagnostic::{Remarks, Result};
use crate::forms::dag;
use crate::forms::dag::demand;
use crate::forms::mir;
use crate::matcher::Rules;
use crate::target::{Convention, ShaderStage};

pub fn run(function: &dag::Function, rules: &Rules, remarks: &mut Remarks) -> Result<mir::Function> {
    let cover = matching::cover(function, &demand::of(function), rules, remarks)?;
    let preloadable = function.frame.interface.preloaded_dwords;
    let mut function = emit::emit(function, &cover, rules)?;
    if function.interface.convention == Convention::Shader(ShaderStage::Pixel) {
        direct::split_at_kills(&mut function);
    }
    if preloadable > 0 {
        preload::run(&mut function, preloadable, remarks);
    }
    Ok(function)
}
