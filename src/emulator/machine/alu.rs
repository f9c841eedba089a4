//! ALU instructions: reads the sources through their modifiers, and evaluates the meanings of the record.

use super::Faultable;
use super::lanes::dpp_source;
use super::wave::{MOST_LANES, Wave, lanes};
use crate::forms::machine_code::{Instruction, Operand, Registers, Unused};
use crate::forms::mir::{Modifiers, Selector};
use crate::ops::{Expression, FloatMode, Op, Term, Type, evaluate, float_from_f64};
use crate::target::{Feature, Field, Format, Implicit, Opcode, Physical, Target};

/// The sources, then the implicit inputs.
type Sources = [u128; 4];

fn compute(meaning: Expression, sources: &Sources, mode: FloatMode) -> Faultable<u128> {
    meaning.evaluate(sources, mode).ok_or_else(|| "the instruction's meaning gives no value".into())
}

pub fn scalar(wave: &mut Wave, instruction: &Instruction, target: Target) -> Faultable {
    let (info, meanings) = (instruction.info(), instruction.opcode.meanings());
    let exec = Operand::Registers(Registers::new(Physical::EXEC, info.type_of(Field::Dst).dwords() as u8));
    let explicit = instruction.sources().iter().zip(info.sources()).map(|(&source, slot)| match slot.ty {
        Type::F16 => wave.read(source, 0) & 0xffff,
        _ => wave.read(source, 0),
    });
    let scc = info.inputs.contains(Implicit::SCC).then(|| wave.scc().into());
    let mut sources = Sources::default();
    for (slot, value) in sources.iter_mut().zip(explicit.chain(scc).chain(meanings.exec.map(|_| wave.read(exec, 0)))) {
        *slot = value;
    }
    let scc = Operand::Registers(Registers::new(Physical::SCC, 1));
    for (meaning, place) in [(meanings.first, instruction.get(Field::Dst)), (meanings.scc, scc), (meanings.exec, exec)]
    {
        if let Some(meaning) = meaning {
            let mode = float_mode(wave, instruction, meaning, target)?;
            wave.write(place, 0, compute(meaning, &sources, mode)?);
        }
    }
    Ok(())
}

/// Both halves read before either writes.
pub fn dual(wave: &mut Wave, first: &Instruction, target: Target) -> Faultable {
    let (Some(result), Some(second)) = (first.get(Field::Dst).registers(), &first.partner) else {
        return Err("the instruction lacks its second half".into());
    };
    let before = *wave.vector_mut(result.first);
    vector(wave, first, target)?;
    let after = std::mem::replace(wave.vector_mut(result.first), before);
    vector(wave, second, target)?;
    *wave.vector_mut(result.first) = after;
    Ok(())
}

pub fn vector(wave: &mut Wave, instruction: &Instruction, target: Target) -> Faultable {
    let (info, meanings) = (instruction.info(), instruction.opcode.meanings());
    let Some(meaning) = meanings.first.or(meanings.exec) else { return Err("the instruction is not supported".into()) };
    let mode = float_mode(wave, instruction, meaning, target)?;
    let (mut values, mut written, mut flags) = ([0; MOST_LANES], 0_u64, 0_u64);
    // Neighbouring lanes often have the same sources.
    let mut last: Option<(Sources, u128, u128)> = None;
    let is_scalar = info.type_of(Field::Dst) != Type::I1
        && instruction.get(Field::Dst).registers().is_some_and(|result| !result.is_vector());
    for lane in lanes(if is_scalar { 1 } else { wave.exec() }) {
        let Some(sources) = read_sources(wave, instruction, lane, mode) else { continue };
        let (value, flag) = match last {
            Some((before, value, flag)) if before == sources => (value, flag),
            _ => {
                let flag = meanings.second.map_or(Ok(0), |second| compute(second, &sources, mode))?;
                (first_result(instruction, meaning, &sources, mode)?, flag)
            }
        };
        last = Some((sources, value, flag));
        values[lane] = value;
        written |= 1 << lane;
        flags |= (flag as u64) << lane;
    }
    if info.results == 0 || info.type_of(Field::Dst) == Type::I1 {
        let mask = lanes(written).map(|lane| values[lane] << lane).sum();
        let exec = meanings.exec.map(|_| Operand::Registers(wave.mask_at(Physical::EXEC)));
        instruction.results().iter().copied().chain(exec).for_each(|result| wave.write(result, 0, mask));
        return Ok(());
    }
    let (result, field) = (instruction.get(Field::Dst), result_field(instruction, target));
    for lane in lanes(written) {
        let value =
            field.map_or(values[lane], |field| field.insert(values[lane] as u32, wave.dword(result, 0, lane)).into());
        wave.write(result, lane, value);
    }
    if let Some(&second) = instruction.results().get(1) {
        wave.write(second, 0, flags.into());
    }
    Ok(())
}

fn float_mode(wave: &Wave, instruction: &Instruction, meaning: Expression, target: Target) -> Faultable<FloatMode> {
    if !instruction.info().reads.contains(Implicit::MODE) {
        return Ok(FloatMode::IEEE);
    }
    let rounds_only_singles = matches!(instruction.info().type_of(Field::Dst), Type::F32 | Type::I1);
    let mode = if rounds_only_singles { wave.mode.for_singles() } else { wave.mode }.float_mode()?;
    let chooses =
        matches!(meaning.terms().last(), Some(Term::Operation { op: Op::NativeMin | Op::NativeMax | Op::Fmed3, .. }));
    Ok(if chooses && target.has(Feature::MinMaxKeepDenormals) {
        FloatMode { ieee: mode.ieee, ..FloatMode::IEEE }
    } else {
        mode
    })
}

/// `None` for a lane that DPP leaves out.
fn read_sources(wave: &Wave, instruction: &Instruction, lane: usize, mode: FloatMode) -> Option<Sources> {
    let info = instruction.info();
    let mut sources = Sources::default();
    for (index, (&operand, slot)) in instruction.sources().iter().zip(info.sources()).enumerate() {
        let bits = match instruction.encoding.dpp() {
            _ if slot.ty == Type::I1 => wave.read(operand, 0) >> lane & 1,
            Some(dpp) if index == 0 => dpp_source(wave, dpp, lane)?.map_or(0, |source| wave.read(operand, source)),
            _ => wave.read(operand, lane),
        };
        sources[index] = modified(instruction, index, slot.ty, bits, mode);
    }
    if info.inputs.contains(Implicit::VCC) {
        sources[info.sources().len()] = (wave.mask(Physical::VCC) >> lane & 1).into();
    }
    Some(sources)
}

fn modified(instruction: &Instruction, index: usize, ty: Type, mut bits: u128, mode: FloatMode) -> u128 {
    let mut modifiers = instruction.modifiers;
    if instruction.info().sources()[index].tied && modifiers.select_high & Modifiers::RESULT_BIT != 0 {
        modifiers.select_high |= 1 << index;
    }
    let has = |mask: u8| u128::from(mask >> index & 1);
    let half = move |high: u128| bits >> (16 * high) & 0xffff;
    if ty.bits() == 16 && ty.is_vector() {
        let low = half(has(modifiers.select_high)) ^ has(modifiers.negate) << 15;
        return low | (half(has(!modifiers.select_low)) ^ has(modifiers.negate_high) << 15) << 16;
    }
    if ty == Type::V2F32 {
        let is_constant = instruction.sources()[index].registers().is_none();
        let word = |high: u128| if is_constant && high == 1 { 0 } else { bits >> (32 * high) & 0xffff_ffff };
        let low = word(has(modifiers.select_high)) ^ has(modifiers.negate) << 31;
        return low | (word(has(!modifiers.select_low)) ^ has(modifiers.negate_high) << 31) << 32;
    }
    if let Some((sdwa, selector)) = instruction.encoding.sdwa().and_then(|sdwa| Some((sdwa, *sdwa.sources.get(index)?)))
    {
        bits = BitField::of(selector, Unused::Pad).extract(bits as u32, has(sdwa.signed) != 0).into();
    } else if ty.bits() == 16 {
        bits = half(has(modifiers.select_high));
    } else if ty == Type::F32 && has(!modifiers.select_low) != 0 && instruction.opcode.mixes() {
        bits = evaluate(Op::Fpext, ty, &[Type::F16], &[half(has(modifiers.select_high))], mode).unwrap_or_default();
    } else if ty == Type::I32 && has(modifiers.select_high) != 0 && instruction.info().format != Format::Vop3p {
        bits >>= 16;
    }
    let sign = ty.bits() - 1;
    bits & !(has(modifiers.absolute) << sign) ^ has(modifiers.negate) << sign
}

/// With the output modifiers applied.
fn first_result(instruction: &Instruction, meaning: Expression, sources: &Sources, mode: FloatMode) -> Faultable<u128> {
    let modifiers = instruction.modifiers;
    if let Some(clamped) = instruction.opcode.meanings().clamped.filter(|_| modifiers.clamp) {
        return compute(clamped, sources, mode);
    }
    let mut value = compute(meaning, sources, mode)?;
    let ty = instruction.info().type_of(Field::Dst);
    // The hardware ignores the scale in IEEE mode, and while it keeps denormals.
    let keeps_denormals = if ty == Type::F32 { mode.f32_denormals } else { mode.f16_f64_denormals };
    if modifiers.output != 0 && ty.is_float() && !mode.ieee && !keeps_denormals {
        let scale = float_from_f64(ty, [1.0, 2.0, 4.0, 0.5][usize::from(modifiers.output)]);
        value = evaluate(Op::Fmul, ty, &[ty; 2], &[value, scale.into()], mode).unwrap_or(value);
        // A negative zero becomes positive.
        value = evaluate(Op::Fadd, ty, &[ty; 2], &[value, 0], mode).unwrap_or(value);
    }
    if modifiers.clamp && ty.is_float() {
        value = evaluate(Op::Saturate, ty, &[ty], &[value], mode).unwrap_or(value);
    }
    Ok(value)
}

/// A part of a dword.
#[derive(Clone, Copy)]
struct BitField {
    shift: u32,
    width: u32,
    unused: Unused,
}

impl BitField {
    fn of(selector: Selector, unused: Unused) -> Self {
        let (shift, width) = [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)][selector as usize];
        Self { shift, width, unused }
    }

    fn extract(self, dword: u32, signed: bool) -> u32 {
        let spare = 32 - self.width;
        let top = dword << (spare - self.shift);
        if signed { (top as i32 >> spare) as u32 } else { top >> spare }
    }

    fn insert(self, value: u32, old: u32) -> u32 {
        let field = Self { shift: 0, ..self }.extract(value, self.unused == Unused::SignExtend) << self.shift;
        let kept = old & !(u32::MAX >> (32 - self.width) << self.shift);
        if self.unused == Unused::Preserve { field | kept } else { field }
    }
}

/// Where in its register the result goes, unless it fills the register or has zeros above it.
fn result_field(instruction: &Instruction, target: Target) -> Option<BitField> {
    let info = instruction.info();
    if let Some(sdwa) = instruction.encoding.sdwa() {
        return (sdwa.result != Selector::Dword).then(|| BitField::of(sdwa.result, sdwa.unused));
    }
    let half = if instruction.modifiers.select_high >> 3 == 0 { Selector::Word0 } else { Selector::Word1 };
    info.keeps_other_half(target).then(|| BitField::of(half, Unused::Preserve))
}

impl Opcode {
    /// Whether the record gives any meaning.
    pub(in crate::emulator) fn is_computed(self) -> bool {
        self.meanings().first.or(self.meanings().scc).is_some()
    }
}
