//! Keeps values across calls, and finds the registers that a callable function has to save for its own caller.
//!
//! A value that outlives a call is defined in a register that the callees preserve, if one is free. Any other prefers
//! a register that the function need not save. What is still in the callee's way at a call is moved, or spilled.

use super::program::{DwordValue, Position, Program};
use super::set::{RegisterSet, cells};
use super::state::{Allocator, Assignment, MoveOperand};
use crate::forms::mir::Function;
use crate::target::{Interface, Physical, RegisterClass};

/// The registers in which values outlast every call of the function. Without calls, all.
pub fn survivors(interface: &Interface) -> RegisterSet {
    let kept_by = |callee| RegisterSet::preserved(callee).iter().filter(|&it| callee.keeps_value_in(it)).collect();
    interface.called_conventions().map(kept_by).fold(RegisterSet::ALL, |all, kept| all & kept)
}

impl Program {
    /// Whether a call stands strictly between the two positions.
    pub fn has_call_between(&self, start: Position, end: Position) -> bool {
        self.calls.get(self.calls.partition_point(|&call| call <= start)).is_some_and(|&call| call < end)
    }
}

impl Allocator<'_> {
    /// Those of the `vacant` registers that cost these values neither a move at a call nor a save, if they fit there.
    #[cold]
    pub fn suited_to_calls(
        &mut self,
        values: &[DwordValue],
        class: RegisterClass,
        vacant: &RegisterSet,
    ) -> Option<RegisterSet> {
        let outlives_call = |&value: &DwordValue| {
            let info = &self.program.values[value];
            info.constant.is_none() && self.program.has_call_between(info.start.max(self.now), info.end)
        };
        let suited = match values.iter().any(outlives_call) {
            true => *vacant & self.limits.survivors,
            false => *vacant - self.limits.callee_saved,
        };
        let first = (suited & self.limits.allowed).windows(self.limits.file, class).next()?;
        self.raise_ceiling(class.bank, first.number() + u16::from(class.dwords));
        Some(suited)
    }

    /// The values that a call would overwrite, of those that are live after `position`.
    pub fn exposed_after(&self, position: Position) -> Vec<DwordValue> {
        let occupied = RegisterSet::ALL - self.free - self.limits.survivors;
        occupied
            .iter()
            .map(|register| self.contents[register])
            .filter(|&it| self.program.values[it].end > position)
            .collect()
    }
}

/// The registers that the function has to put back as it found them, because it or a callee overwrites them.
pub fn saved_registers(function: &Function, program: &Program, assignment: &Assignment) -> RegisterSet {
    let (interface, target) = (&function.interface, function.target);
    let preserved = RegisterSet::preserved(interface.convention);
    let mut written: RegisterSet = interface.lane_registers(target.mask_dwords()).collect();
    if interface.has_frame_pointer() {
        written.insert(Physical::FRAME_POINTER);
    }
    for callee in interface.called_conventions() {
        written = written | (preserved - RegisterSet::preserved(callee));
    }
    if !(assignment.used & preserved).is_empty() {
        let slots = program.steps.iter().flat_map(|step| step.writes());
        for (slot, base) in slots.map(|index| (&program.slots[index], assignment.bases[index])) {
            cells(base, slot.values.dwords).for_each(|register| written.insert(register));
        }
        for to in assignment.moves.iter().map(|it| it.to) {
            if let MoveOperand::Register(register) = to {
                written.insert(register);
            }
        }
    }
    let exists = |register: &Physical| register.number() < target.addressable(register.bank());
    (written & preserved).iter().filter(exists).filter(|register| !interface.results.contains(register)).collect()
}
