//! The operands of an instruction as LLVM lists them: ours, with the modifiers between them, and without those that
//! the encoding implies.
//!
//! ```text
//! %2:vgpr_32 = V_ADD_F32_e64 0, %0, 1, %1, 0, 0      modifiers, source, modifiers, source, clamp, omod
//! %2:vgpr_32 = V_SUB_F32_e32 %0, %1
//! ```

use std::borrow::Cow;

use smallvec::SmallVec;

use super::image;
use crate::forms::mir::{Encoding, Instruction};
use crate::ops::Type;
use crate::target::{Field, Format, Implicit, InstructionInfo, MirSlot, ModifierOperands, Opcode, Properties, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The operand at this position of the record.
    Operand(u8),
    /// Of the source with this number.
    SourceModifiers(u8),
    /// The same, in which `flag` stands for a bit of the `controls` operand.
    Control {
        source: u8,
        bit: u8,
        flag: u8,
    },
    /// Modifiers that hold a source's bit of `controls`, and on the first source the result's too.
    Selection {
        source: u8,
        result_bit: u8,
    },
    /// An operand that is set by any number but zero.
    Flag(u8),
    /// Modifiers that hold a field which picks a byte.
    Byte(Field),
    Clamp,
    OutputModifier,
    ResultSelector,
    SourceSelector(u8),
    /// A field that LLVM keeps at zero, since the source modifiers hold its bits.
    Zero,
    /// The part of a tuple from which an index counts, which is always the first.
    FirstPart,
}

/// LLVM's number for `sub0`.
pub const FIRST_PART: i64 = 3;
/// Where modifiers hold the number of a byte.
pub const BYTE_SHIFT: u32 = 2;

pub struct Layout {
    pub name: &'static str,
    pub suffix: Cow<'static, str>,
    /// The results come first.
    pub slots: SmallVec<[Slot; 16]>,
    pub results: usize,
    pub reads: Implicit,
    pub writes: Implicit,
    /// The position of a tied source that LLVM has among the implicit operands.
    pub tied_implicit: Option<u8>,
}

impl Layout {
    #[inline]
    pub fn new(instruction: &Instruction, target: Target) -> Self {
        let (opcode, encoding, info) = (instruction.opcode, instruction.encoding, instruction.info());
        let (name, modifiers) = info.mir_form(target);
        let (reads, writes) = (info.reads_on(target), info.writes);
        let mut layout =
            Self { name, suffix: "".into(), slots: SmallVec::new(), results: 0, reads, writes, tied_implicit: None };
        if info.format == Format::Image || info.memory.is_some_and(|memory| memory.has_status) {
            layout.tied_implicit = info.position(Field::Old).map(|position| position as u8);
        }
        match encoding {
            Encoding::Sdwa(_) => layout.sdwa(info),
            _ if info.format == Format::Image
                && let Some(shape) = opcode.image() =>
            {
                (layout.name, layout.suffix) = (image::name(opcode), image::suffix(instruction, shape, target).into());
                (layout.slots, layout.results) = (image::slots(instruction, shape, target).into(), info.results.into());
            }
            _ if layout.tied_implicit.is_some() => {
                layout.operands(info, false, |_| false);
                layout.slots.pop();
            }
            Encoding::Long if !info.mir_slots().is_empty() => layout.listed(info),
            // Each register is both a result and a source.
            _ if opcode == Opcode::V_SWAP_B32 => {
                (layout.slots, layout.results) = ([0, 1, 1, 0].map(Slot::Operand)[..].into(), 2)
            }
            _ if opcode.on_first_register().is_some()
                && (info.tied().is_some() || info.position(Field::Src2).is_some()) =>
            {
                layout.operands(info, false, |_| false);
                layout.slots.push(Slot::FirstPart);
            }
            Encoding::Long if info.is(Properties::LONG) => layout.long(info, modifiers),
            _ if info.is(Properties::SHORT) => {
                layout.suffix = "_e32".into();
                layout.operands(info, false, |_| true);
            }
            _ => layout.operands(info, false, |_| false),
        }
        layout
    }

    fn listed(&mut self, info: &InstructionInfo) {
        self.results = info.results.into();
        self.slots.extend((0..info.results).map(Slot::Operand));
        self.slots.extend(info.mir_slots().iter().map(|&slot| match slot {
            MirSlot::Operand(field) => {
                info.position(field).map_or(Slot::Zero, |position| Slot::Operand(position as u8))
            }
            MirSlot::SourceModifiers(source) => Slot::SourceModifiers(source),
            MirSlot::Control { source, bit, flag } => Slot::Control { source, bit, flag },
            MirSlot::Selection { source, result_bit } => Slot::Selection { source, result_bit },
            MirSlot::Byte(field) => Slot::Byte(field),
            MirSlot::Clamp => Slot::Clamp,
            MirSlot::Zero => Slot::Zero,
        }));
        let has_one_form = is_like_packed(info) || matches!(info.format, Format::Interp | Format::Ds | Format::Pseudo);
        self.suffix = if has_one_form { "" } else { "_e64" }.into();
    }

    /// `implies_vcc` tells whether the encoding leaves out a lane mask in this field.
    fn operands(&mut self, info: &InstructionInfo, modifiers: bool, implies_vcc: impl Fn(Field) -> bool) {
        for (position, operand) in (0..).zip(info.operands()) {
            let is_mask = operand.ty == Type::I1;
            let source = u8::checked_sub(position, info.results);
            if is_mask && implies_vcc(operand.field) {
                *if source.is_some() { &mut self.reads } else { &mut self.writes } |= Implicit::VCC;
                continue;
            }
            match source {
                Some(source) if modifiers && !is_mask && operand.field != Field::Old => {
                    self.slots.push(Slot::SourceModifiers(source));
                }
                Some(_) if info.format == Format::Dpp && operand.ty.is_float() => self.slots.push(Slot::Zero),
                Some(_) => {}
                None => self.results += 1,
            }
            self.slots.push(Slot::Operand(position));
        }
    }

    #[inline]
    fn push(&mut self, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.slots.push(slot);
        }
    }

    fn long(&mut self, info: &InstructionInfo, modifiers: ModifierOperands) {
        self.operands(info, modifiers.contains(ModifierOperands::SOURCES), |_| false);
        if tests_class(info) && !self.name.ends_with("_fake16") {
            self.slots.retain(|&mut slot| slot != Slot::SourceModifiers(1));
        }
        // What the result keeps follows the clamp.
        let kept = info.position(Field::Old).and_then(|_| self.slots.pop());
        self.push(modifiers.contains(ModifierOperands::CLAMP).then_some(Slot::Clamp));
        self.push(modifiers.contains(ModifierOperands::OUTPUT).then_some(Slot::OutputModifier));
        self.push(kept);
        let zeros = match info.format {
            Format::Vop3p if has_paired_factors(info) => 4,
            Format::Vop3p => 2,
            _ => modifiers.contains(ModifierOperands::OP_SEL).into(),
        };
        (0..zeros).for_each(|_| self.slots.push(Slot::Zero));
        self.suffix = if info.format == Format::Vop3p { "" } else { "_e64" }.into();
    }

    fn sdwa(&mut self, info: &InstructionInfo) {
        (self.name, self.suffix) = (info.name(), "_sdwa".into());
        self.operands(info, true, |field| field != Field::Dst);
        self.slots.push(Slot::Clamp);
        self.writes.set(Implicit::VCC, self.writes.contains(Implicit::VCC) || tests_class(info));
        if info.format != Format::Vopc {
            self.slots.extend(info.type_of(Field::Dst).is_float().then_some(Slot::OutputModifier));
            self.slots.extend([Slot::ResultSelector, Slot::Zero]);
        }
        self.slots.extend((0..info.sources().len().min(2) as u8).map(Slot::SourceSelector));
    }
}

/// Whether each source has a bit for each half of the result.
pub fn is_like_packed(info: &InstructionInfo) -> bool {
    matches!(info.format, Format::Vop3p | Format::Matrix)
}

/// Whether the factors are two halves each.
fn has_paired_factors(info: &InstructionInfo) -> bool {
    info.type_of(Field::Src0).is_vector()
}

fn tests_class(info: &InstructionInfo) -> bool {
    info.format == Format::Vopc && info.type_of(Field::Src0) != info.type_of(Field::Src1)
}

const NEGATE: i64 = 1;
/// Also the negation of a packed source's high half.
const ABSOLUTE: i64 = 2;
const SELECT_HIGH: i64 = 4;
/// Outside the packed format, and on the first source: the result goes to the high half.
const SELECT_HIGH_FOR_HIGH: i64 = 8;
const SIGN_EXTEND: i64 = 16;
const RESULT_BIT: u8 = 3;

/// The operand that holds the modifiers of a source.
pub fn source_modifiers(instruction: &Instruction, source: u8) -> i64 {
    let (info, modifiers) = (instruction.info(), instruction.modifiers);
    let bit = |mask: u8, value: i64| i64::from(mask >> source & 1) * value;
    let high = match info.format {
        _ if is_like_packed(info) => !modifiers.select_low,
        _ => modifiers.select_high >> RESULT_BIT,
    };
    let signed = if let Encoding::Sdwa(sdwa) = instruction.encoding { sdwa.signed } else { 0 };
    bit(modifiers.negate, NEGATE)
        | bit(modifiers.absolute | modifiers.negate_high, ABSOLUTE)
        | bit(modifiers.select_high, SELECT_HIGH)
        | bit(high, SELECT_HIGH_FOR_HIGH)
        | bit(signed, SIGN_EXTEND)
}

/// The reverse of [`source_modifiers`].
pub fn set_source_modifiers(instruction: &mut Instruction, source: u8, value: i64) {
    let (info, modifiers) = (instruction.info(), &mut instruction.modifiers);
    let bit = |flag: i64| u8::from(value & flag != 0) << source;
    let packed = info.format == Format::Vop3p && has_paired_factors(info);
    modifiers.negate |= bit(NEGATE);
    *if packed { &mut modifiers.negate_high } else { &mut modifiers.absolute } |= bit(ABSOLUTE);
    modifiers.select_high |= bit(SELECT_HIGH);
    match info.format {
        _ if is_like_packed(info) => modifiers.select_low |= bit(SELECT_HIGH_FOR_HIGH) ^ 1 << source,
        _ => modifiers.select_high |= (bit(SELECT_HIGH_FOR_HIGH) & 1) << RESULT_BIT,
    }
    if let Encoding::Sdwa(sdwa) = &mut instruction.encoding {
        sdwa.signed |= bit(SIGN_EXTEND);
    }
}
