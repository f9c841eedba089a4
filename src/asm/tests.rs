//! Prints every instruction of every generation in each of its encodings, and has llvm-mc judge text and size.

use std::process::Command;

use super::code;
use crate::diagnostic::Location;
use crate::mir::{Block, Encoding, Function, Instruction, Modifiers, Operand, Sdwa, Selector};
use crate::ops::Type;
use crate::target::{
    Accepts, Feature, Field, Format, InlineFloat, Interface, ModifierOperands, Opcode, OperandInfo, Physical,
    Properties, Target,
};

fn plain_operand(slot: &OperandInfo, has_vector_result: bool, target: Target) -> Operand {
    let first = match slot.accepts {
        Accepts::LiteralField => return Operand::Immediate(0x1234),
        Accepts::ImmediateField => {
            return Operand::Immediate(match slot.field {
                Field::Offset if target.has(Feature::Gfx9) => 4,
                Field::Value | Field::Enable => 1,
                Field::Policy => i32::from(has_vector_result),
                Field::Format => 77,
                _ => 0,
            });
        }
        _ if slot.ty == Type::I1 => Physical::VCC,
        _ if slot.tied || slot.field == Field::Dst && slot.accepts.vgpr() => Physical::vgpr(100),
        accepts if accepts.vgpr() => Physical::vgpr(8),
        _ => Physical::sgpr(16),
    };
    Operand::Physical { first, dwords: slot.dwords(target) }
}

/// The instruction in each encoding, with modifiers, and with each kind of constant as its first source.
fn variants(opcode: Opcode, target: Target) -> Vec<Instruction> {
    let info = opcode.info();
    let operands: Vec<_> = info
        .operands()
        .iter()
        .map(|slot| plain_operand(slot, info.results > 0 && info.format.is_vector_memory(), target))
        .collect();
    let long = Instruction::new(opcode, &operands, Location::NONE);
    let mut all = vec![long.clone()];
    let short = Instruction { encoding: Encoding::Short, ..long.clone() };
    if info.has_sdwa(target) {
        let sdwa = Sdwa { result: Selector::Word1, sources: [Selector::Word0; 2], signed: 0 };
        all.push(Instruction { encoding: Encoding::Sdwa(sdwa), ..long.clone() });
    }
    if info.sources().first().is_some_and(|slot| slot.float_modifiers) && info.is(Properties::LONG) {
        let absolute = u8::from(info.format != Format::Vop3p && info.results == 1);
        let select_high = u8::from(info.modifiers.contains(ModifierOperands::OP_SEL));
        let modifiers = Modifiers { negate: 1, absolute, select_high, ..Modifiers::default() };
        all.push(Instruction { modifiers, ..long.clone() });
    }
    let has_free_bus = info.sources().iter().all(|slot| slot.ty != Type::I1)
        && info.inputs.is_empty()
        && !info.is(Properties::SIDE_EFFECTS);
    let Some(slot) = info.sources().first().filter(|slot| slot.accepts.inline() && has_free_bus) else { return all };
    let float = &InlineFloat::ALL[if target.has(Feature::InlineInverseTwoPi) { 8 } else { 0 }];
    let constants = match slot.ty.total_bits() {
        64 if slot.ty.is_float() => {
            [Operand::HighImmediate(0x4000_0000), Operand::HighImmediate(0x4024_0000), Operand::HighImmediate(1)]
        }
        _ if slot.ty.bits() == 16 => [-3, float.single as i32, float.half.into()].map(Operand::Immediate),
        _ => [-3, float.single as i32, 1000].map(Operand::Immediate),
    };
    let takes_literal = info.format.is_scalar_alu() || info.has_short(target) || target.has(Feature::LongLiteral);
    for constant in &constants[..if takes_literal && slot.accepts != Accepts::SgprOrInline { 3 } else { 1 }] {
        let mut instruction = if info.has_short(target) { short.clone() } else { long.clone() };
        instruction.uses_mut()[0] = *constant;
        if info.sources().iter().all(|slot| slot.accepts != Accepts::LiteralField) {
            all.push(instruction);
        }
    }
    all
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_mc_agrees_with_the_text_and_size_of_every_instruction() {
    let mut faults = Vec::new();
    for gpu in ["gfx600", "gfx700", "gfx803", "gfx810", "gfx900", "gfx906", "gfx1010", "gfx1030"] {
        let target = Target::from_names(gpu, "amdgcn--").unwrap();
        let is_printable = |opcode: &Opcode| {
            let info = opcode.info();
            info.exists_on(target) && info.format != Format::Pseudo && !info.is(Properties::BRANCH)
        };
        let mut lines = Vec::new();
        for instruction in Opcode::ALL.iter().copied().filter(is_printable).flat_map(|opcode| variants(opcode, target))
        {
            let blocks = vec![Block { instructions: vec![instruction], ..Block::default() }];
            let function = Function { interface: Interface::default(), target, blocks, registers: Vec::new() };
            let code::Code { text, usage, .. } = code::print(&function, 0, false).unwrap();
            lines.push((text.lines().last().unwrap().to_owned(), usage.bytes as usize));
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines.iter().map(|(line, _)| format!("{line}\n")).collect::<String>()).unwrap();
        let arguments = ["-triple=amdgcn", &format!("-mcpu={gpu}"), "-show-encoding"];
        let output = Command::new("llvm-mc-22").args(arguments).arg(file.path()).output().unwrap();
        if !output.status.success() {
            faults.push(format!("{gpu}: {}", String::from_utf8_lossy(&output.stderr)));
            continue;
        }
        let listing = String::from_utf8(output.stdout).unwrap();
        let sizes: Vec<_> =
            listing.lines().filter_map(|line| Some(line.split_once("encoding:")?.1.split(',').count())).collect();
        assert_eq!(sizes.len(), lines.len());
        let wrong = lines.iter().zip(sizes).filter(|((_, ours), theirs)| ours != theirs);
        faults.extend(wrong.map(|((line, ours), theirs)| format!("{gpu}: {line} takes {theirs} bytes, not {ours}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
