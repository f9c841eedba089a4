//! Puts a constant or a register into the bank that an operand needs, and remembers the last few for reuse.
//!
//! A VGPR holds its value only in the lanes that were active when it was written. So a value is reused only along a
//! chain of blocks in which exec can but narrow, or if it was made in the entry block, where exec is widest. The number
//! of remembered values and the distance between uses are bounded, which bounds the registers that reuse costs.

use smallvec::SmallVec;

use super::demand::Demand;
use super::literals::Repeats;
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{IntoOperands, ResultOnly, Unary};
use crate::forms::mir::{Encoding, Function, Instruction, Operand, Operands, Source};
use crate::ops::Type;
use crate::target::{Bank, Feature, Implicit, Opcode, Physical, RegisterClass};

/// How many values of each bank are remembered.
const REMEMBERED: usize = 12;
/// The most instructions between two uses of one SGPR, and of one VGPR.
pub const SCALAR_REACH: u32 = 256;
const VECTOR_REACH: u32 = 32;

/// A value and the size of its register, in one word that compares at once.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u64);

impl Key {
    #[inline]
    fn new(value: Operand, class: RegisterClass) -> Self {
        let (kind, number, first) = match value {
            Operand::Virtual { register, first, .. } => (0, register.0, first),
            Operand::Physical { first, .. } => (1, first.0.into(), 0),
            Operand::Immediate(bits) => (2, bits.cast_unsigned(), 0),
            Operand::HighImmediate(bits) => (3, bits, 0),
            Operand::Block(block) => (4, block.0, 0),
            Operand::Symbol(index) => (5, index, 0),
        };
        Self(u64::from(number) << 32 | u64::from(u32::from_le_bytes([kind, first, value.dwords(), class.dwords])))
    }
}

#[derive(Clone, Copy)]
struct Held {
    key: Key,
    register: Operand,
    last_use: u32,
    in_entry: bool,
}

pub struct Values<'a> {
    pub function: &'a mut Function,
    pub repeats: Repeats,
    /// Whether an instruction further on reads the vcc that one before has written.
    pub vcc_is_live: bool,
    /// New instructions go before this position of the block.
    pub position: usize,
    remarks: &'a mut Remarks,
    demands: Vec<Demand>,
    held: [SmallVec<[Held; REMEMBERED]>; Bank::COUNT],
    edits: Edits,
    location: Location,
    /// Counts the instructions so far.
    clock: u32,
    in_entry: bool,
}

impl<'a> Values<'a> {
    pub fn new(function: &'a mut Function, demands: Vec<Demand>, remarks: &'a mut Remarks) -> Self {
        Self {
            function,
            repeats: Repeats::default(),
            vcc_is_live: false,
            position: 0,
            remarks,
            demands,
            held: Default::default(),
            edits: Edits::default(),
            location: Default::default(),
            clock: 0,
            in_entry: true,
        }
    }

    pub fn begin_block(&mut self, block: BlockId, follows_only_predecessor: bool) {
        self.in_entry = block == BlockId::ENTRY;
        if !follows_only_predecessor {
            self.forget();
        }
    }

    pub fn end_block(&mut self, block: BlockId) {
        self.edits.apply(&mut self.function.blocks[block.index()]);
    }

    #[inline]
    pub fn begin_instruction(&mut self, position: usize, location: Location) {
        (self.position, self.location) = (position, location);
    }

    #[inline]
    pub fn end_instruction(&mut self, instruction: &Instruction) {
        let info = instruction.info();
        let written = match instruction.definitions() {
            [Operand::Physical { first, .. }] => Implicit::of(*first),
            _ => Implicit::empty(),
        };
        self.clock += 1;
        self.vcc_is_live = written.contains(Implicit::VCC) || self.vcc_is_live && !info.reads.contains(Implicit::VCC);
        if (info.writes | written).contains(Implicit::EXEC)
            && !matches!(instruction.opcode, Opcode::SI_IF | Opcode::SI_LOOP)
        {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.held.iter_mut().for_each(|held| held.retain(|it| it.in_entry));
    }

    pub fn demand(&self, operand: Operand) -> Demand {
        let known = operand.virtual_register().and_then(|register| self.demands.get(register.index()));
        known.copied().unwrap_or_default()
    }

    pub fn emit(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.emit_at(self.position, opcode, operands);
    }

    pub fn emit_at(&mut self, position: usize, opcode: Opcode, operands: impl IntoOperands) {
        let encoding = if opcode == Opcode::V_MOV_B32 { Encoding::Short } else { Encoding::Long };
        self.edits.insert(position, Instruction { encoding, ..Instruction::new(opcode, operands, self.location) });
    }

    /// A register that already holds the value.
    pub fn held(&mut self, value: Operand, class: RegisterClass) -> Option<Operand> {
        let reach = if class.bank.is_per_lane() { VECTOR_REACH } else { SCALAR_REACH };
        let (key, mut held) = (Key::new(value, class), self.held[class.bank as usize].iter_mut());
        let found = held.find(|it| it.key == key && self.clock - it.last_use <= reach)?;
        found.last_use = self.clock;
        Some(found.register)
    }

    /// The value in a register of this class, which other instructions may read too.
    pub fn shared(&mut self, value: Operand, class: RegisterClass) -> Operand {
        if let Some(register) = self.held(value, class) {
            return register;
        }
        let register = self.fresh(value, class);
        if !matches!(value, Operand::Physical { .. }) && !self.demand(value).contains(Demand::UNDEFINED) {
            let new = Held { key: Key::new(value, class), register, last_use: self.clock, in_entry: self.in_entry };
            let held = &mut self.held[class.bank as usize];
            match held.len() {
                REMEMBERED => held.iter_mut().min_by_key(|it| it.last_use).into_iter().for_each(|oldest| *oldest = new),
                _ => held.push(new),
            }
        }
        register
    }

    /// The value in a register of its own.
    pub fn fresh(&mut self, value: Operand, class: RegisterClass) -> Operand {
        let register = self.function.new_register(class);
        let (opcode, operands) = self.definition(register, value);
        self.emit(opcode, &operands);
        register
    }

    /// The instruction that gives `register` the value. What it needs is emitted first.
    pub fn definition(&mut self, register: Operand, value: Operand) -> (Opcode, Operands) {
        let (dwords, bank) = (register.dwords(), self.function.bank_of(register).unwrap_or(Bank::Scalar));
        let simple = |opcode, src0| (opcode, Unary { dst: register, src0 }.into_operands(opcode));
        let ty = Type::tuple(dwords.into());
        match (self.function.bank_of(value), bank, dwords) {
            _ if self.demand(value).contains(Demand::UNDEFINED) => {
                (Opcode::IMPLICIT_DEF, ResultOnly { dst: register }.into_operands(Opcode::IMPLICIT_DEF))
            }
            (Some(Bank::Vector), Bank::Scalar, 1) => simple(Opcode::V_READFIRSTLANE_B32, value),
            (None, Bank::Accumulator, 1) if Source::of_constant(value, ty, self.function.target) == Source::Inline => {
                simple(Opcode::V_ACCVGPR_WRITE_B32, value)
            }
            (Some(Bank::Accumulator), Bank::Scalar, 1) => {
                simple(Opcode::V_READFIRSTLANE_B32, self.fresh(value, RegisterClass::VGPR))
            }
            (Some(Bank::Scalar) | None, Bank::Accumulator, 1) => {
                simple(Opcode::COPY, self.shared(value, RegisterClass::VGPR))
            }
            (Some(Bank::Scalar), Bank::Scalar | Bank::Vector, _)
            | (Some(Bank::Vector | Bank::Accumulator), Bank::Vector | Bank::Accumulator, _) => {
                simple(Opcode::COPY, value)
            }
            (None, Bank::Scalar, 1) => simple(Opcode::S_MOV_B32, value),
            (None, Bank::Vector, 1) => {
                let is_literal = Source::of_constant(value, ty, self.function.target) != Source::Inline;
                let in_sgpr = is_literal.then(|| self.held(value, RegisterClass::SGPR)).flatten();
                simple(Opcode::V_MOV_B32, in_sgpr.unwrap_or(value))
            }
            (None, Bank::Scalar, 2) if Source::of_constant(value, ty, self.function.target) != Source::Unencodable => {
                simple(Opcode::S_MOV_B64, value)
            }
            _ => {
                let parts = (0..dwords).map(|index| self.fresh(dword_of(value, index), RegisterClass::new(bank, 1)));
                (Opcode::REG_SEQUENCE, [register].into_iter().chain(parts).collect())
            }
        }
    }

    /// Approves reading `value` from one lane, if it is in VGPRs.
    pub fn read_from_one_lane(&mut self, value: Operand, reader: Opcode) -> Result<()> {
        if !self.function.has_lanes(value) || self.demand(value).contains(Demand::UNDEFINED) {
            return Ok(());
        }
        if self.function.is_per_lane(value) {
            let message = format!("`{}` needs a value in SGPRs that differs between lanes", reader.name());
            return Err(Error::new(self.location, message));
        }
        let message = || format!("a uniform value in a VGPR is read from one lane for `{}`", reader.name());
        self.remarks.taken("readfirstlane", self.location, message);
        Ok(())
    }

    /// Puts a lane number in m0 for the current instruction.
    pub fn in_m0(&mut self, value: Operand) -> Operand {
        let m0 = Operand::Physical { first: Physical::M0, dwords: 1 };
        self.emit(if value.is_register() { Opcode::COPY } else { Opcode::S_MOV_B32 }, Unary { dst: m0, src0: value });
        if self.function.target.has(Feature::LdsNeedsM0) {
            self.emit_at(self.position + 1, Opcode::S_MOV_B32, Unary { dst: m0, src0: Operand::Immediate(-1) });
        }
        m0
    }
}

/// A constant is sign-extended to any size.
fn dword_of(value: Operand, index: u8) -> Operand {
    match value.constant() {
        Some(bits) => Operand::Immediate((bits as i64 >> (32 * u32::from(index)).min(63)) as i32),
        None => value.part(index, 1),
    }
}
