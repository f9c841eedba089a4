//! Reads a call, which names its callee and the registers that the callee preserves:
//!
//! ```text
//! $sgpr30_sgpr31 = SI_CALL $sgpr30_sgpr31, @f, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0
//! SI_TCRETURN $sgpr28_sgpr29, @f, 0, csr_amdgpu, implicit $vgpr0
//! ```

use super::body::Reader;
use super::cursor::Cursor;
use super::names;
use super::operand::Written;
use crate::diagnostic::{Location, Result};
use crate::forms::mir::{Instruction, Operand, Operands};
use crate::target::{CallSite, Callee, Convention, Opcode, StackUse};

/// `None` if the opcode is no call.
pub fn is_tail_call(opcode: &str) -> Option<bool> {
    match opcode {
        "SI_CALL" => Some(false),
        "SI_TCRETURN" | "SI_TCRETURN_GFX" => Some(true),
        _ => None,
    }
}

impl<'a> Reader<'a, '_> {
    /// `line` is after the opcode, and `before` is what stands before it.
    pub fn call(
        &mut self,
        mut line: Cursor<'a>,
        is_tail: bool,
        before: &[Written],
        location: Location,
    ) -> Result<Instruction> {
        let address = self.operand(&mut line)?;
        line.expect(",")?;
        let mut callee = match line.eat("@") {
            true => Callee::External(line.name()?.into()),
            false => line.integer::<u8>().map(|_| Callee::Indirect)?,
        };
        line.expect(",")?;
        if is_tail {
            line.integer::<i32>()?;
            line.expect(",")?;
        }
        let set = line.word_as(|word| word.starts_with("csr_amdgpu").then_some(word));
        let set =
            set.ok_or_else(|| line.error("expected the registers that the callee preserves, such as `csr_amdgpu`"))?;
        let convention =
            if set.starts_with(names::GRAPHICS_SET) { Convention::GraphicsCallable } else { Convention::Callable };
        let mut implicit = Vec::new();
        if line.eat(",") {
            self.operands(&mut line, &mut implicit)?;
        }
        if !line.at_end() {
            return Err(line.error("expected the end of the instruction"));
        }
        if let (Callee::External(name), Some(_)) = (&callee, line.after("; defined")) {
            callee = Callee::Defined(name.clone());
        }
        let stack_bytes = line.after(" stack ").and_then(|mut note| note.integer().ok()).unwrap_or(0);
        let (results, arguments): (Vec<_>, Vec<_>) = implicit.iter().partition(|operand| operand.defines);
        let defined = u8::try_from(before.len() + results.len())
            .map_err(|_| line.error("the call is past the limit of 255 results"))?;
        let written = before.iter().chain(results).chain([&address]).chain(arguments);
        let mut operands = written.map(|operand| operand.operand(false)).collect::<Result<Operands>>()?;
        let interface = &mut self.function.interface;
        operands.push(Operand::Immediate(interface.calls.len() as i32));
        interface.calls.push(CallSite {
            callee,
            convention,
            is_tail,
            arguments: Vec::new(),
            results: Vec::new(),
            stack_bytes,
        });
        if !is_tail {
            interface.stack = interface.stack.max(StackUse::Top);
        }
        let opcode = if is_tail { Opcode::SI_TCRETURN } else { Opcode::SI_CALL };
        Ok(Instruction { results: defined, ..Instruction::new(opcode, &operands, location) })
    }
}
