//! Allocas whose size is not known, and the intrinsics that free them.
//!
//! A wave has one stack pointer. So each lane gets as much room as the lane that asks for most, and room is freed only
//! if no lane that is off can still be using it.

use smallvec::smallvec;

use super::Translator;
use super::intrinsics::Call;
use super::storage::STACK_ALIGN;
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, Align, ValueId};
use crate::ops::{Op, Type};
use crate::target::StackUse;

impl Translator<'_> {
    pub(super) fn stack_top(&mut self) -> NodeId {
        self.interface.stack = self.interface.stack.max(StackUse::Top);
        self.nodes.op(Op::StackTop, Type::I32, &[])
    }

    fn set_stack_top(&mut self, top: NodeId, usage: StackUse) -> NodeId {
        self.interface.stack = self.interface.stack.max(usage);
        self.nodes.op(Op::SetStackTop, Type::VOID, &[top])
    }

    fn round_up(&mut self, value: NodeId, align: Align) -> NodeId {
        let beyond = self.nodes.binary_with(Op::Add, value, align.bytes() - 1);
        self.nodes.binary_with(Op::And, beyond, align.bytes().wrapping_neg())
    }

    /// The address of an alloca with a count of elements of `size` bytes.
    pub(super) fn grow_stack(&mut self, id: ValueId, size: u32, align: Align) -> Result<NodeId> {
        let [count] = self.operands(id)?;
        let mut count = self.nodes.resize(count, Type::I32, Op::Zext);
        if self.nodes.dag[count].divergent {
            let call = Call { id, name: "alloca", arguments: smallvec![count], results: smallvec![Type::I32] };
            count = self.wave_reduction(Op::Umax, count, &call)?.expect("the count is an i32");
        }
        let bytes = self.nodes.binary_with(Op::Mul, count, size.into());
        let (bytes, top) = (self.round_up(bytes, STACK_ALIGN), self.stack_top());
        let start = if align > STACK_ALIGN { self.round_up(top, align) } else { top };
        let end = self.nodes.binary(Op::Add, start, bytes);
        self.set_stack_top(end, StackUse::Growing);
        Ok(start)
    }

    fn active_lanes(&mut self) -> NodeId {
        let (shape, all) = (Shape::new(Op::Ballot, self.mask_type()), self.nodes.truth(true));
        self.nodes.node(shape.with_payload(self.lane_changes), &[all])
    }

    pub(super) fn save_stack(&mut self, id: ValueId) -> NodeId {
        let lanes = self.active_lanes();
        self.lanes_at_saves.insert(id, lanes);
        self.stack_top()
    }

    /// With fewer lanes on than at the save, the others may hold what was allocated since, and the pointer stays.
    pub(super) fn restore_stack(&mut self, id: ValueId, saved: NodeId) -> NodeId {
        let save = self.body.operands(id)[0];
        let saved = match self.lanes_at_saves.get(&save).copied() {
            Some(then) => {
                let (now, top) = (self.active_lanes(), self.stack_top());
                let are_all_here = self.nodes.compare(Op::Eq, then, now);
                self.nodes.select(are_all_here, saved, top)
            }
            // Lanes have saved on different paths or trips, and each has all that it still needs below its own.
            None if self.nodes.dag[saved].divergent && !matches!(self.body[save].op, ir::Op::Parameter(_)) => {
                self.stack_top()
            }
            None => self.first_lane(saved),
        };
        self.set_stack_top(saved, StackUse::Moved)
    }
}
