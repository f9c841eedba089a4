//! Register allocation on SSA.
//!
//! Every dword is a value of its own, so a wide result dies piece by piece, and most copies and tuples are only names.
//! One sweep in layout order gives each result its registers, moves values aside when no gap fits, and at the limit
//! spills the value that is read furthest ahead. A spilled value is stored once, where it is defined. Moves on the edges
//! make the blocks agree.
//!
//! What spilling itself needs (VGPRs for the lanes of spilled SGPRs, temporaries, the scratch descriptor) comes from
//! the registers that the sweep has left unused. If too few are left, the sweep runs again without them.

mod calls;
mod checker;
mod choose;
mod contents;
mod emit;
mod explain;
mod frame;
mod inactive;
mod limits;
mod live_ranges;
mod lower;
mod moves;
mod normalize;
mod program;
mod prologue;
mod set;
mod state;
mod step;
mod sweep;
#[cfg(test)]
mod tests;

use self::frame::Frame;
use self::limits::{Limits, Reserve};
use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::Function;
use crate::target::Bank;

/// With `verify`, proves that every operand still reads the value that it did.
pub fn run(function: &mut Function, remarks: &mut Remarks, verify: bool) -> Result<()> {
    normalize::run(function)?;
    let original = verify.then(|| function.clone());
    let trace = allocate(function, remarks, verify)?;
    original.map_or(Ok(()), |original| checker::check(&original, function, &trace))
}

fn allocate(function: &mut Function, remarks: &mut Remarks, trace: bool) -> Result<Vec<emit::BlockTrace>> {
    let mut program = lower::lower(function)?;
    let liveness = live_ranges::analyze(function, &mut program);
    let mut reserve = Reserve::foreseen(function, &program);
    let (limits, assignment, frame) = loop {
        let limits = Limits::new(function, &program, reserve)?;
        let assignment = sweep::assign(function, &program, &liveness, &limits)?;
        match Frame::new(function, &program, &limits, &assignment) {
            Ok(frame) => break (limits, assignment, frame),
            Err(needed) => reserve = reserve.raised_to(needed),
        }
    };
    for bank in Bank::ALL.into_iter().filter(|&bank| frame.spills[bank] > 0) {
        if remarks.enabled() {
            explain::pressure(function, &program, &liveness, &limits, bank, remarks);
        }
    }
    limits.publish(&mut function.interface);
    frame.publish(&mut function.interface);
    Ok(emit::emit(function, &program, assignment, &frame, &limits, remarks, trace))
}
