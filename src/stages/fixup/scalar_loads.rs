//! Moves a scalar buffer load to the vector unit: its offset is per-lane, or it asks for glc where scalar loads have
//! no such bit.
//!
//! ```text
//! %2:vgpr_32 = V_ADD_U32_e64 %lane, 48, 0
//! %3:sgpr_256 = S_BUFFER_LOAD_DWORDX8_SGPR %buffer, %2, 0
//! ```
//! becomes
//! ```text
//! %4:vreg_128 = BUFFER_LOAD_DWORDX4_OFFEN %lane, %buffer, 0, 48, 0, 0
//! %5:vreg_128 = BUFFER_LOAD_DWORDX4_OFFEN %lane, %buffer, 0, 64, 0, 0
//! %3:vreg_256 = REG_SEQUENCE %4, %5
//! ```
//!
//! Nothing goes into the scalar offset, which gfx6 and gfx7 leave out of the range check.

use hashbrown::HashMap;

use super::banks::on_twin;
use crate::diagnostic::{Location, Outcome, Remarks};
use crate::forms::mir::shapes::{Binary, BufferLoad, IntoOperands, ResultOnly};
use crate::forms::mir::{Function, Instruction, Operand, Virtual};
use crate::target::{
    Action, Addressing, Bank, CachePolicy, Feature, Field, MemoryClass, MemoryInfo, Opcode, RegisterClass,
};

const PIECE_DWORDS: u8 = 4;

pub fn needs_vector_unit(function: &Function, load: &Instruction) -> bool {
    let lacks_glc = || !function.target.has(Feature::ScalarGlc) && load.cache_policy().contains(CachePolicy::GLC);
    is_scalar_buffer_load(load) && (has_per_lane_offset(function, load) || lacks_glc())
}

/// Says why a scalar buffer load whose offset is in a VGPR does not move.
pub fn explain_staying(function: &Function, load: &Instruction, remarks: &mut Remarks) {
    let offset = load.get(Field::ScalarOffset).filter(|_| is_scalar_buffer_load(load));
    if offset.is_some_and(|offset| function.has_lanes(offset)) {
        remarks.missed("vector-load", load.location, Location::NONE, || {
            "the scalar buffer load stays scalar: its offset is in a VGPR, but the same in every lane".into()
        });
    }
}

fn is_scalar_buffer_load(instruction: &Instruction) -> bool {
    instruction.info().memory.is_some_and(|memory| memory.class == MemoryClass::ScalarBuffer)
}

fn has_per_lane_offset(function: &Function, load: &Instruction) -> bool {
    load.get(Field::ScalarOffset).is_some_and(|offset| function.is_per_lane(offset))
}

/// The registers that are another register plus a constant.
#[derive(Default)]
pub struct Sums(HashMap<Virtual, (Operand, i32)>);

impl Sums {
    pub fn new(function: &Function) -> Self {
        let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
        Self(
            instructions
                .filter_map(|it| Some((it.definitions().first()?.virtual_register()?, sum(function, it)?)))
                .collect(),
        )
    }
}

fn sum(function: &Function, instruction: &Instruction) -> Option<(Operand, i32)> {
    let (&[base, Operand::Immediate(constant)] | &[Operand::Immediate(constant), base]) = instruction.uses() else {
        return None;
    };
    let trailing_zeros = function.registers[base.virtual_register()?.index()].trailing_zeros;
    let adds = match instruction.opcode {
        Opcode::V_ADD_U32 | Opcode::V_ADD_CO_U32 | Opcode::S_ADD_I32 | Opcode::S_ADD_U32 => true,
        Opcode::V_OR_B32 | Opcode::S_OR_B32 => {
            base.dwords() == function.registers[base.virtual_register()?.index()].class.dwords
                && u32::BITS - constant.leading_zeros() <= trailing_zeros.into()
        }
        _ => false,
    };
    (adds && instruction.is_plain()).then_some((base, constant))
}

/// The instructions that replace `load`, whose result is already a vector register.
pub fn to_vector_unit(
    function: &mut Function,
    load: &Instruction,
    sums: &Sums,
    remarks: &mut Remarks,
) -> Vec<Instruction> {
    let reason =
        if has_per_lane_offset(function, load) { "its offset is per-lane" } else { "scalar loads have no glc" };
    remarks
        .taken("vector-load", load.location, || format!("the scalar buffer load moves to the vector unit: {reason}"));
    let result = load.dst();
    let piece_dwords = result.dwords().min(PIECE_DWORDS);
    let mut code = Vec::new();
    let (address, offset) = place(function, load, sums, 4 * i32::from(result.dwords() - piece_dwords), &mut code);

    remarks.withdraw("offset", Outcome::BOTH, load.location);
    if offset != 0 {
        remarks.taken("offset", load.location, || format!("the offset {offset} is an immediate"));
    }
    let addressing = if address.is_some() { Addressing::Offen } else { Addressing::Offset };
    let (bytes, signed) = load.info().memory.map_or((4, false), |own| (own.bytes.min(4 * piece_dwords), own.signed));
    let memory = MemoryInfo { signed, ..MemoryInfo::new(MemoryClass::Buffer, Action::Load, bytes, addressing) };
    let opcode = Opcode::find_memory(memory).expect("buffer loads come in every size up to four dwords");
    let mut tuple = Instruction::new(Opcode::REG_SEQUENCE, ResultOnly { dst: result }, load.location);
    for bytes in (0..4 * result.dwords()).step_by(4 * usize::from(piece_dwords)) {
        let piece = if piece_dwords == result.dwords() { result } else { like(function, result, piece_dwords) };
        let operands = BufferLoad {
            dst: piece,
            address,
            descriptor: load.descriptor(),
            scalar_offset: Operand::Immediate(0),
            offset: offset + i32::from(bytes),
            policy: load.cache_policy(),
            swizzle: false,
        };
        let memory = load.memory.map(|access| access.at_offset(bytes.into()));
        code.push(Instruction { opcode, operands: operands.into_operands(opcode), memory, ..*load });
        tuple.operands.push(piece);
    }
    code.extend((piece_dwords < result.dwords()).then_some(tuple));
    code
}

/// A new vector register that is as divergent as `whole`.
fn like(function: &mut Function, whole: Operand, dwords: u8) -> Operand {
    let divergent = function.is_per_lane(whole);
    let part = function.new_register(RegisterClass::new(Bank::Vector, dwords));
    if let Some(register) = function.registers.last_mut() {
        register.divergent = divergent;
    }
    part
}

/// The VGPR offset and the immediate one, which leaves room for `last_piece` more bytes.
fn place(
    function: &mut Function,
    load: &Instruction,
    sums: &Sums,
    last_piece: i32,
    code: &mut Vec<Instruction>,
) -> (Option<Operand>, i32) {
    let target = function.target;
    let fits = |offset: i32| (0..=target.offset_range(MemoryClass::Buffer).end() - last_piece).contains(&offset);
    let offset = load.immediate(Field::Offset).wrapping_mul(target.generation().scalar_offset_unit.into());
    let (address, offset) = match load.get(Field::ScalarOffset) {
        Some(Operand::Immediate(constant)) => (None, offset.wrapping_add(constant)),
        address => (address, offset),
    };
    let peeled = address.and_then(|address| sums.0.get(&address.virtual_register()?));
    match (address, peeled.map(|&(base, constant)| (base, offset.wrapping_add(constant)))) {
        (_, Some((base, total))) if fits(total) => (Some(base), total),
        _ if fits(offset) => (address, offset),
        (None, _) => (Some(Operand::Immediate(offset)), 0),
        (Some(address), _) => {
            let total = function.new_register(RegisterClass::VGPR);
            let operands = Binary { dst: total, src0: address, src1: Operand::Immediate(offset) };
            let add = Instruction::new(Opcode::S_ADD_I32, operands, load.location);
            code.extend(add.info().twin(target).map(|twin| on_twin(function, add, twin)));
            (Some(total), 0)
        }
    }
}
