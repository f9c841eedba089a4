//! From bytes to an instruction, by the same records and layouts as the encoder.
//!
//! A reading counts only if it encodes to the same bytes again. So no bit is overlooked, and what wavesel has no record
//! of is never taken for something else.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::codes::{FIRST_VGPR, LITERAL, inline_bits, literal_bits, registers_of};
use super::encode::{HIGH_HALF, POLICIES, implies_vcc};
use super::{Dpp, DppControl, Encoder, Encoding, Instruction, Operand, Registers, Sdwa, Unused};
use crate::forms::mir::{Modifiers, Selector};
use crate::target::{
    Accepts, Agprs, Bank, Bits, CachePolicy, Coding, Feature, Field, Form, Format, Layout, Modifier, Opcode,
    OperandInfo, Physical, Properties, Target,
};

type Candidates = SmallVec<[(Opcode, Form); 2]>;

/// The instructions of one GPU, by the bits that identify them.
#[derive(Debug)]
pub struct Decoder {
    /// For each distinct mask of identifying bits, the forms of instructions that have each value there.
    tables: HashMap<Bits, HashMap<Bits, Candidates>>,
}

impl Decoder {
    pub fn new(target: Target) -> Self {
        let set = target.instruction_set();
        let mut tables = HashMap::<_, HashMap<_, SmallVec<_>>>::new();
        // A kernel has its own wave size.
        let in_any_wave = target.with(Feature::Wave32, true).with(Feature::Wave64, true);
        for &opcode in Opcode::ALL.iter().filter(|opcode| opcode.is_real() && opcode.info().exists_on(in_any_wave)) {
            for (form, template) in Form::ALL.into_iter().filter_map(|form| Some((form, set.template(opcode, form)?))) {
                let table = tables.entry(template.layout.identifying_mask()).or_default();
                table.entry(template.bits).or_default().push((opcode, form));
            }
        }
        Self { tables }
    }

    /// The instruction at the start of the bytes, and its size. `target` gives the size of lane masks.
    pub fn decode(&self, bytes: &[u8], target: Target) -> Option<(Instruction, u32)> {
        let dwords: SmallVec<[u32; 5]> = bytes.as_chunks().0.iter().take(5).copied().map(u32::from_le_bytes).collect();
        let bits = dwords.iter().take(4).rfold(0, |bits, &dword| bits << 32 | Bits::from(dword));
        let matching = self.tables.iter().filter_map(|(mask, table)| table.get(&(bits & mask)));
        let mut candidates: SmallVec<[(Opcode, Form); 8]> = matching.flatten().copied().collect();
        // Of the records that share an encoding, the plain one is defined first.
        candidates.sort_unstable_by_key(|&(opcode, _)| opcode);
        let encoder = Encoder::new(target);
        let read = |(opcode, form)| {
            let layout = encoder.set.template(opcode, form)?.layout;
            let literal = dwords.get(usize::from(layout.dwords)).copied();
            let word = Word { encoder, layout, bits, literal };
            let mut instruction = word.instruction(opcode)?;
            if let Some(shape) = opcode.image() {
                instruction
                    .size_image(shape, word.get(Modifier::Appended) != 0, target, |at| bytes.get(at).copied())?;
            }
            Some(instruction)
        };
        let second = candidates.iter().copied().find(|&(_, form)| form == Form::SecondOfPair);
        candidates.into_iter().find_map(|(opcode, form)| {
            let mut instruction = read((opcode, form))?;
            if form == Form::FirstOfPair {
                let mut partner = read(second?)?;
                let is_odd = instruction.get(Field::Dst).registers()?.first.number() % 2 == 0;
                let first = partner.get(Field::Dst).registers()?.first.plus(is_odd.into());
                partner.set(Field::Dst, Operand::Registers(Registers::new(first, 1)));
                partner.tie();
                instruction.partner = Some(Box::new(partner));
            }
            let encoded = encoder.encode(&instruction).ok()?;
            // llc leaves the numbers of registers in channels that are off.
            if opcode.info().format == Format::Export {
                instruction.drop_disabled_sources();
            }
            dwords.starts_with(encoded.dwords()).then_some((instruction, encoded.bytes()))
        })
    }
}

/// An instruction's bits, read by one layout.
struct Word {
    encoder: Encoder,
    layout: &'static Layout,
    bits: Bits,
    literal: Option<u32>,
}

impl Word {
    fn instruction(&self, opcode: Opcode) -> Option<Instruction> {
        let mut instruction = Instruction::blank(opcode);
        instruction.encoding = self.encoding()?;
        instruction.modifiers = self.modifiers(opcode);
        for (position, slot) in opcode.info().operands().iter().enumerate().filter(|(_, slot)| !slot.tied) {
            instruction.operands[position] = self.operand(&instruction, slot)?;
            self.name_half(&mut instruction, position);
        }
        instruction.tie();
        Some(instruction)
    }

    /// Takes the half out of the number of a VGPR.
    fn name_half(&self, instruction: &mut Instruction, position: usize) {
        let bit = instruction.info().half_bit(&instruction.info().operands()[position]);
        if let Operand::Registers(registers) = &mut instruction.operands[position]
            && bit != 0
            && self.encoder.target.has(Feature::NamedHalves)
            && !self.layout.form.is_long()
            && registers.is_vector()
            && registers.first.number() >= HIGH_HALF
        {
            registers.first.0 -= HIGH_HALF;
            instruction.modifiers.select_high |= bit;
        }
    }

    fn get(&self, modifier: Modifier) -> u32 {
        let field = self.layout.modifier(modifier);
        (field.gather(self.bits) as u32).wrapping_sub((field.coding == Coding::PlusOne).into())
    }

    fn modifiers(&self, opcode: Opcode) -> Modifiers {
        let get = |modifier| self.get(modifier) as u8;
        let is_packed = opcode.negates_halves();
        Modifiers {
            negate: get(Modifier::Negate),
            absolute: if is_packed { 0 } else { get(Modifier::Absolute) },
            negate_high: if is_packed { get(Modifier::NegateHigh) } else { 0 },
            select_high: get(Modifier::SelectHigh),
            select_low: if opcode.info().format == Format::Vop3p { get(Modifier::HighFromHigh) ^ 7 } else { 0 },
            clamp: get(Modifier::Clamp) != 0,
            output: get(Modifier::Output),
        }
    }

    fn encoding(&self) -> Option<Encoding> {
        let selector = |modifier| Selector::ALL.get(self.get(modifier) as usize).copied();
        let (control, fetches_inactive) = (self.get(Modifier::DppControl), self.get(Modifier::FetchInactive) != 0);
        Some(match self.layout.form {
            Form::Short => Encoding::Short,
            Form::Long => Encoding::Long,
            Form::Sdwa => Encoding::Sdwa(Sdwa {
                result: match self.layout.modifier(Modifier::ResultSelector).width() {
                    0 => Selector::Dword,
                    _ => selector(Modifier::ResultSelector)?,
                },
                unused: *Unused::ALL.get(self.get(Modifier::Unused) as usize)?,
                sources: [selector(Modifier::FirstSelector)?, selector(Modifier::SecondSelector)?],
                signed: self.get(Modifier::SignExtend) as u8,
            }),
            Form::FirstOfPair => Encoding::FirstOfPair,
            Form::SecondOfPair => Encoding::SecondOfPair,
            Form::Dpp | Form::LongDpp => Encoding::Dpp(Dpp {
                control: DppControl::Code(control),
                row_mask: self.get(Modifier::RowMask) as u8,
                bank_mask: self.get(Modifier::BankMask) as u8,
                reads_zero: self.get(Modifier::BoundControl) != 0,
                fetches_inactive,
                is_long: self.layout.form.is_long(),
            }),
            Form::Dpp8 | Form::LongDpp8 => {
                Encoding::Dpp(Dpp { is_long: self.layout.form.is_long(), ..Dpp::of_eight(control, fetches_inactive) })
            }
        })
    }

    fn operand(&self, instruction: &Instruction, slot: &OperandInfo) -> Option<Operand> {
        let field = self.layout.operand(slot.field);
        let value = field.gather(self.bits);
        let dwords = slot.dwords(self.encoder.target).max(1);
        let vcc = Some(Operand::Registers(Registers::new(Physical::VCC, dwords)));
        let code = match (slot.accepts, field.coding) {
            _ if slot.field == Field::Policy => {
                let set = POLICIES.into_iter().filter(|&(_, modifier)| self.get(modifier) != 0);
                let scope = self.get(Modifier::Scope) | self.get(Modifier::Scc) << 1;
                let policy = set.fold(CachePolicy::of_scope(scope as u8), |policy, (bit, _)| policy | bit);
                return Some(Operand::Constant(policy.bits() as u64));
            }
            (Accepts::ImmediateField | Accepts::BranchTarget, coding) => {
                let is_signed = coding == Coding::Signed || instruction.info().format == Format::Sopk;
                let unused = if is_signed { 64 - field.width() } else { 0 };
                return Some(Operand::Constant(((value << unused) as i64 >> unused) as u64));
            }
            (Accepts::LiteralField, _) => return self.literal.map(|word| Operand::Literal(word.into())),
            _ if implies_vcc(slot, self.layout) => return vcc,
            (_, Coding::MaskOrVcc) if value == 0 => return vcc,
            (_, Coding::MaskOrVcc) => value as u16 & 0x7f,
            (accepts, Coding::Register) if accepts.home().is_per_lane() => value as u16 + FIRST_VGPR,
            (_, Coding::HalfNumber) => value as u16 * 2 + FIRST_VGPR,
            (_, Coding::Pair) => value as u16 * 2,
            (_, Coding::Quad) => value as u16 * 4,
            (_, Coding::SdwaSource) => value as u16 ^ FIRST_VGPR,
            _ => value as u16,
        };
        let ty = instruction.constant_type(slot);
        if code == LITERAL {
            let is_signed = instruction.info().is(Properties::SIGNED_LITERAL);
            return self.literal.map(|word| Operand::Literal(literal_bits(word, ty, is_signed)));
        }
        inline_bits(code, ty).map(Operand::Constant).or_else(|| match registers_of(code, dwords, self.encoder.set)? {
            Registers { first: Physical::NULL, .. } => {
                (slot.accepts.sgpr() && slot.field != Field::Base).then_some(Operand::Absent)
            }
            registers => self.in_its_bank(registers, slot).in_slot(slot).map(Operand::Registers),
        })
    }

    fn in_its_bank(&self, registers: Registers, slot: &OperandInfo) -> Registers {
        let is_accumulator = match self.layout.agprs(slot.field) {
            Agprs::Never => false,
            Agprs::Always => true,
            Agprs::Bit(place) => self.bits >> place & 1 != 0,
        };
        let first = Physical::new(Bank::Accumulator, registers.first.number());
        if is_accumulator && registers.is_vector() { Registers { first, ..registers } } else { registers }
    }
}
