//! What a function does before its own code and after it: it saves the registers that its caller keeps, and moves the
//! stack pointer past its frame.
//!
//! ```text
//! v_writelane_b32 v40, s33, 0          s_mov_b32 s32, s33
//! s_mov_b32 s33, s32                   v_readlane_b32 s33, v40, 0
//! s_add_i32 s32, s32, 0x400            s_setpc_b64 s[30:31]
//! ```
//!
//! The saves come while s32 is still the start of the frame, so that s33 is saved like any other register.

use super::moves::{Direction, Writer};
use crate::forms::mir::Operand;
use crate::forms::mir::shapes::{Binary, Unary};
use crate::target::{Opcode, Physical};

const STACK: Operand = Operand::Physical { first: Physical::STACK_POINTER, dwords: 1 };
const FRAME: Operand = Operand::Physical { first: Physical::FRAME_POINTER, dwords: 1 };

impl Writer<'_> {
    pub fn prologue(&mut self) {
        let frame = self.frame;
        self.whole_wave(Direction::Store);
        for &(register, slot) in &frame.saved {
            self.spill(register, frame.storage(register.bank(), slot));
        }
        if !frame.moves_stack {
            return;
        }
        let size = Operand::Immediate(frame.bytes.wrapping_mul(self.target.stack_scale()) as i32);
        if self.stack_pointer.is_some() {
            self.push(Opcode::S_MOV_B32, Unary { dst: FRAME, src0: STACK });
            self.push(Opcode::S_ADD_I32, Binary { dst: STACK, src0: STACK, src1: size });
            self.stack_pointer = Some(Physical::FRAME_POINTER);
        } else {
            self.push(Opcode::S_MOV_B32, Unary { dst: STACK, src0: size });
        }
        self.sealed = self.instructions.len();
    }

    pub fn epilogue(&mut self) {
        let (frame, in_body) = (self.frame, self.stack_pointer.replace(Physical::STACK_POINTER));
        if frame.moves_stack {
            self.push(Opcode::S_MOV_B32, Unary { dst: STACK, src0: FRAME });
            self.sealed = self.instructions.len();
        }
        // The loads come first, so that they are under way while the lanes are read.
        for &(register, slot) in frame.saved.iter().rev() {
            self.reload(register, frame.storage(register.bank(), slot));
        }
        self.whole_wave(Direction::Load);
        self.stack_pointer = in_body;
    }
}
