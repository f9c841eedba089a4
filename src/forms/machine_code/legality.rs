//! What an instruction may not have although its layout has the bits.

use smallvec::SmallVec;

use super::{Encoder, Fallible, Instruction, Registers};
use crate::forms::mir::Modifiers;
use crate::ops::Type;
use crate::target::{
    Feature, Field, Format, Implicit, ModifierOperands, Opcode, OperandInfo, Physical, Properties, Target,
};

impl Instruction {
    /// A bit for each source that assembly names and that passes the test.
    fn sources_where(&self, test: impl Fn(&OperandInfo) -> bool) -> u8 {
        let sources = self.info().sources().iter().filter(|slot| !slot.tied && test(slot));
        sources.fold(0, |bits, slot| bits | slot.field.source_bit())
    }

    /// Every modifier that the instruction takes, set.
    pub(super) fn allowed_modifiers(&self, target: Target) -> Modifiers {
        let (info, is_packed, is_sdwa) = (self.info(), self.opcode.is_packed(), self.encoding.sdwa().is_some());
        let offers = |modifier| info.mir_form(target).1.contains(modifier);
        let only_if = |holds: bool, bits: u8| if holds { bits } else { 0 };
        let (sources, floats) = (self.sources_where(|_| true), self.sources_where(|slot| slot.float_modifiers));
        let gives_float = info.type_of(Field::Dst).is_float();
        let selects = match info.format {
            _ if info.has_fixed_halves(target) => 0,
            Format::Vop3p => only_if(self.opcode.mixes() || info.type_of(Field::Src0).is_vector(), sources),
            // Its factors are whole words.
            _ if info.type_of(Field::Src0) == Type::I32 && info.type_of(Field::Dst).total_bits() == 16 => {
                4 | Modifiers::RESULT_BIT
            }
            _ => sources | Modifiers::RESULT_BIT,
        };
        if matches!(info.format, Format::Mfma | Format::Interp) {
            return Modifiers::default();
        }
        if info.format == Format::Matrix {
            let signs = only_if(
                !offers(ModifierOperands::CLAMP),
                if self.opcode.matrix().is_some_and(|shape| shape.factors[0].bits() == 16) { 7 } else { 4 },
            );
            return Modifiers {
                negate: signs,
                negate_high: signs,
                clamp: offers(ModifierOperands::CLAMP),
                ..Modifiers::default()
            };
        }
        let halves = info.operands().iter().fold(0, |bits, slot| bits | info.half_bit(slot));
        Modifiers {
            negate: floats,
            absolute: only_if(!is_packed, floats),
            negate_high: only_if(is_packed, floats),
            select_high: only_if(offers(ModifierOperands::OP_SEL), selects)
                | only_if(target.has(Feature::NamedHalves), halves),
            select_low: only_if(info.format == Format::Vop3p, selects),
            clamp: is_sdwa || offers(ModifierOperands::CLAMP) && (gives_float || target.has(Feature::IntegerClamp)),
            output: only_if(offers(ModifierOperands::OUTPUT) && (gives_float || !is_sdwa), 3),
        }
    }

    /// The sources that SDWA may extend with their sign.
    pub(super) fn integer_sources(&self) -> u8 {
        self.sources_where(|slot| !slot.float_modifiers && slot.accepts.vgpr())
    }
}

/// A vector ALU instruction reads only so many SGPRs and literals. The compiler's own are legal by construction.
pub fn check_constant_bus(instruction: &Instruction, encoder: &Encoder) -> Fallible {
    let info = instruction.info();
    if !info.format.is_vector_alu() || info.format == Format::Interp {
        return Ok(());
    }
    let implicit = [(Implicit::VCC, Registers::new(Physical::VCC, 2)), (Implicit::M0, Registers::new(Physical::M0, 1))];
    let implicit = implicit.into_iter().filter(|row| info.reads.contains(row.0)).map(|row| row.1);
    let named = instruction.sources().iter().filter_map(|source| source.registers()).filter(|it| !it.is_vector());
    let mut read: SmallVec<[Registers; 4]> = implicit.chain(named).collect();
    read.sort_unstable_by_key(|registers| (registers.first, registers.dwords));
    read.dedup();
    // The lane number of `v_writelane_b32` may be in m0 beside any source.
    let lane = instruction.get(Field::Src1).registers().filter(|_| instruction.opcode == Opcode::V_WRITELANE_B32);
    read.retain(|registers| registers.first != Physical::M0 || lane != Some(*registers));
    let limit = if info.is(Properties::NARROW_BUS) { 1 } else { encoder.target.generation().constant_bus };
    if read.len() + usize::from(encoder.encode(instruction)?.has_literal) > limit.into() {
        return Err(format!("it reads more than {limit} of SGPRs and literals, which the constant bus does not carry"));
    }
    Ok(())
}
