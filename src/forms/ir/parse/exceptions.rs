//! Reads what a front end writes for exceptions. Nothing throws on a GPU, so an `invoke` is a call, and its handler is
//! never reached.

use super::Parser;
use crate::diagnostic::Result;
use crate::forms::ir::{BlockId, Op, Type, ValueId};

impl Parser<'_> {
    /// Leaves the branch for when the call has its name.
    pub(super) fn invoke(&mut self) -> Result<Option<ValueId>> {
        let call = self.call("invoke")?;
        self.expect_word("to")?;
        let next = self.label()?;
        self.expect_word("unwind")?;
        self.scope.after_invoke = Some([next, self.label()?]);
        Ok(call)
    }

    /// The edge to the handler stays, since that block's phis name it.
    #[cold]
    pub(super) fn end_invoke(&mut self, targets: [BlockId; 2]) {
        let always = self.body.constant(Type::I1, 1);
        let branch = self.emit(Op::Branch, Type::Void, &[always]);
        self.body.set_targets(branch, &targets);
    }

    pub(super) fn landing_pad(&mut self) -> Result<ValueId> {
        let ty = self.sized_type()?;
        self.eat_word("cleanup");
        while self.eat_word("catch") || self.eat_word("filter") {
            self.typed_value()?;
        }
        let unknown = self.body.undef(ty);
        Ok(self.emit(Op::Freeze, ty, &[unknown]))
    }

    pub(super) fn resume(&mut self) -> Result<ValueId> {
        self.typed_value().map(|_| self.emit(Op::Unreachable, Type::Void, &[]))
    }

    /// What follows `personality`: a function, or with typed pointers a cast of one.
    pub(super) fn skip_personality(&mut self) -> Result<()> {
        self.any_type()?;
        if self.advance().text == "bitcast" {
            self.skip_group()?;
        }
        Ok(())
    }
}
