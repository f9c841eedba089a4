//! From the values of nodes to operands: constants, source modifiers, and the parts of tuples.

use smallvec::SmallVec;

use super::emit::Emitter;
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::dag::known_bits::signed;
use crate::forms::mir::shapes::ResultOnly;
use crate::forms::mir::{Modifiers, Operand, Operands, field_range};
use crate::ops::{Op, Type};
use crate::target::{Accepts, Bank, Field, Format, Opcode, OperandInfo, is_inline_constant};

/// What stands for a node, or for a step of its pattern, once it is emitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeValue {
    #[default]
    Undefined,
    Register(Operand),
    Constant(u64, Type),
    /// Whatever was emitted for a node.
    Node(NodeId),
    /// A register that a pattern passes to a source with modifiers.
    Modified {
        register: Operand,
        negate: bool,
        absolute: bool,
    },
}

impl Emitter<'_> {
    #[inline]
    pub fn resolved(&self, value: NodeValue) -> NodeValue {
        if let NodeValue::Node(node) = value { self.values[node] } else { value }
    }

    /// One dword of a value. That of a `REG_SEQUENCE` is what went into it.
    #[inline]
    pub fn dword(&self, value: NodeValue, index: u8) -> NodeValue {
        match self.resolved(value) {
            NodeValue::Constant(bits, _) => NodeValue::Constant(bits >> (32 * index) & u64::from(u32::MAX), Type::I32),
            NodeValue::Register(whole @ Operand::Virtual { register, first, .. }) => {
                match self.sequences.get(register.index()) {
                    Some(&Some(start)) => self.dwords[start as usize + usize::from(first + index)],
                    _ => NodeValue::Register(whole.part(index, 1)),
                }
            }
            NodeValue::Register(whole) => NodeValue::Register(whole.part(index, 1)),
            other => other,
        }
    }

    /// A tuple of these dwords.
    pub fn sequence(&mut self, dwords: &[NodeValue]) -> NodeValue {
        if let Some(whole) = self.contiguous(dwords) {
            return NodeValue::Register(whole);
        }
        let is_vector =
            |value: &NodeValue| matches!(*value, NodeValue::Register(part) if self.function.has_lanes(part));
        let bank = if dwords.iter().any(is_vector) { Bank::Vector } else { Bank::Scalar };
        let mut parts = Operands::new();
        for &dword in dwords {
            parts.push(self.operand(dword, bank, 1));
        }
        // The DAG shares other tuples. These are descriptors and constants, which patterns make.
        let is_shared = !bank.is_per_lane() && parts.iter().any(|part| !part.is_register());
        if is_shared && let Some(place) = self.shared_place(Opcode::REG_SEQUENCE, &parts) {
            return NodeValue::Register(self.code[place].dst());
        }
        let whole = self.new_register(bank, dwords.len() as u8);
        let info = |part: &Operand| part.virtual_register().map(|register| self.function.registers[register.index()]);
        let divergent = parts.iter().filter_map(info).any(|info| info.divergent);
        let index = self.function.registers.len() - 1;
        self.function.registers[index].divergent = divergent;
        self.push(Opcode::REG_SEQUENCE, ResultOnly { dst: whole }).operands.extend_from_slice(&parts);
        self.sequences.resize(index, None);
        self.sequences.push(Some(self.dwords.len() as u32));
        self.dwords.extend_from_slice(dwords);
        if is_shared {
            self.share_last();
        }
        NodeValue::Register(whole)
    }

    /// The part of one register that these dwords are, if they are in order and an instruction can name them.
    fn contiguous(&self, dwords: &[NodeValue]) -> Option<Operand> {
        let NodeValue::Register(start @ Operand::Virtual { register, first, .. }) = dwords[0] else { return None };
        let (count, class) = (dwords.len() as u8, self.function.registers[register.index()].class);
        let is_in_order =
            (0..count).zip(dwords).all(|(index, &dword)| dword == NodeValue::Register(start.part(index, 1)));
        let alignment = self.target.alignment(crate::target::RegisterClass::new(class.bank, count));
        (is_in_order && u16::from(first).is_multiple_of(alignment)).then(|| start.part(0, count))
    }

    /// A register or a constant. An undefined value gets a register of `bank`.
    pub fn operand(&mut self, value: NodeValue, bank: Bank, dwords: u8) -> Operand {
        match self.resolved(value) {
            NodeValue::Register(register) | NodeValue::Modified { register, .. } => register,
            NodeValue::Constant(bits, Type::I1) => Operand::Immediate(-(bits as i32)),
            NodeValue::Constant(bits, Type::I16) => Operand::Immediate(signed(bits, 16) as i32),
            NodeValue::Constant(bits, _) if dwords < 2 || i32::try_from(bits as i64).is_ok() => {
                Operand::Immediate(bits as i32)
            }
            NodeValue::Constant(bits, _) if bits as u32 == 0 => Operand::HighImmediate((bits >> 32) as u32),
            constant @ NodeValue::Constant(..) => {
                let whole = self.sequence(&[self.dword(constant, 0), self.dword(constant, 1)]);
                self.operand(whole, bank, dwords)
            }
            NodeValue::Undefined | NodeValue::Node(_) => {
                let register = self.function.new_register(crate::target::RegisterClass::new(bank, dwords));
                if let Some(info) = self.function.registers.last_mut() {
                    info.divergent = false;
                }
                self.push(Opcode::IMPLICIT_DEF, ResultOnly { dst: register });
                register
            }
        }
    }

    /// A pattern's `fneg` or `fabs` of a source.
    pub fn with_sign(&self, op: Op, source: NodeValue) -> NodeValue {
        let (value, negate, absolute) = self.without_signs(source, true);
        let NodeValue::Register(register) = value else { return value };
        NodeValue::Modified { register, negate: op == Op::Fneg && !negate, absolute: absolute || op == Op::Fabs }
    }

    /// What lies under a value's negations and absolute values, and the modifiers that stand for them.
    fn without_signs(&self, mut value: NodeValue, takes_absolute: bool) -> (NodeValue, bool, bool) {
        if let NodeValue::Modified { register, negate, absolute } = value {
            return (NodeValue::Register(register), negate, absolute);
        }
        let (mut negate, mut absolute) = (false, false);
        let mut found = (self.resolved(value), negate, absolute);
        while let NodeValue::Node(node) = value {
            let op = self.dag[node].op;
            if op != Op::Fneg && !(op == Op::Fabs && takes_absolute) {
                break;
            }
            negate ^= op == Op::Fneg && !absolute;
            absolute |= op == Op::Fabs;
            value = NodeValue::Node(self.dag.operand(node, 0));
            // A node that a pattern has folded has no register.
            if let register @ NodeValue::Register(_) = self.resolved(value) {
                found = (register, negate, absolute);
            }
        }
        found
    }

    /// The usual case of [`Self::source`]: a register, for a source that has no modifiers.
    #[inline]
    pub fn plain_source(&self, value: NodeValue, source: &OperandInfo) -> Option<Operand> {
        let NodeValue::Register(register) = self.resolved(value) else { return None };
        let is_field =
            matches!(source.accepts, Accepts::ImmediateField | Accepts::LiteralField | Accepts::BranchTarget);
        (!is_field && !source.float_modifiers && !source.ty.is_vector()).then_some(register)
    }

    /// The operand for one source of an instruction, whose modifiers it sets.
    pub fn source(
        &mut self,
        mut value: NodeValue,
        source: &OperandInfo,
        opcode: Opcode,
        position: usize,
        modifiers: &mut Modifiers,
    ) -> Result<Operand> {
        let (info, bit) = (opcode.info(), 1u8.wrapping_shl(position as u32));
        let is_packed = info.format == Format::Vop3p && source.ty.is_vector();
        // A modifier acts on the sign bit of the operand's own type.
        let has_same_sign = || !matches!(value, NodeValue::Node(node) if self.dag[node].ty.bits() != source.ty.bits() || self.dag[node].ty.lanes() != source.ty.lanes());
        if source.float_modifiers && has_same_sign() {
            let (bare, negate, absolute) = self.without_signs(value, !is_packed && info.results == 1);
            if negate || absolute {
                value = bare;
            }
            modifiers.negate |= if negate { bit } else { 0 };
            modifiers.negate_high |= if negate && is_packed { bit } else { 0 };
            modifiers.absolute |= if absolute { bit } else { 0 };
        }
        if is_packed && source.ty.bits() == 16 && !info.has_fixed_halves(self.target) {
            value = self.with_halves(value, source.ty, bit, modifiers);
        }
        Ok(match (source.accepts, self.resolved(value)) {
            (Accepts::BranchTarget, NodeValue::Constant(edge, _))
                if let Some(edge) = self.dag.blocks[self.block.index()].edges.get(edge as usize) =>
            {
                Operand::Block(edge.target)
            }
            (Accepts::ImmediateField | Accepts::LiteralField, NodeValue::Constant(bits, ty)) => {
                if self.rules.is_loaded(self.cover.choices[self.node].rule) {
                    self.check_field(opcode, source.field, signed(bits, ty.total_bits().clamp(32, 64)))?;
                }
                Operand::Immediate(bits as i32)
            }
            (Accepts::ImmediateField | Accepts::LiteralField | Accepts::BranchTarget, _) => {
                return Err(self.error(format!("`{}` needs a constant operand", self.dag[self.node].op.name())));
            }
            (_, NodeValue::Constant(bits @ 1.., _)) if opcode.mixes() => self.mixed_constant(bits as i32),
            (accepts, NodeValue::Undefined) if accepts.inline() => Operand::Immediate(0),
            (accepts, value) => {
                let bank = if accepts.sgpr() { Bank::Scalar } else { Bank::Vector };
                self.operand(value, bank, source.dwords(self.target))
            }
        })
    }

    /// Refuses a number that the field does not hold. `patterns check` shows that no built-in rule gives one.
    #[cold]
    fn check_field(&self, opcode: Opcode, field: Field, number: i64) -> Result<()> {
        let Some(range) = field_range(opcode, field, self.target).filter(|range| !range.contains(&number)) else {
            return Ok(());
        };
        let (rule, name) = (self.rules.name(self.cover.choices[self.node].rule), opcode.name());
        let (field, start, end) = (field.name(), range.start(), range.end());
        let message = format!(
            "the rule `{rule}` gives {number} to the field `{field}` of `{name}`, which holds {start} to {end}"
        );
        Err(self.error(message).with_help("say which constants the rule takes, with `When`"))
    }

    /// A packed source picks each of its halves from either half of one register or inline constant.
    fn with_halves(&self, value: NodeValue, ty: Type, bit: u8, modifiers: &mut Modifiers) -> NodeValue {
        if let NodeValue::Constant(bits, _) = self.resolved(value) {
            let low = bits & 0xffff;
            if bits >> 16 == low && low != 0 && is_inline_constant(low, ty.element(), self.target) {
                modifiers.select_low |= bit;
                return NodeValue::Constant(if ty.is_int() { signed(low, 16) as u32 as u64 } else { low }, Type::I32);
            }
            return value;
        }
        let NodeValue::Node(node) = value else { return value };
        let dag = self.dag;
        let Some(halves) =
            dag.as_operation::<1>(node, Op::Bitcast).and_then(|[word]| dag.as_operation::<2>(word, Op::Pack))
        else {
            return value;
        };
        let origins: SmallVec<[(NodeValue, bool); 2]> = halves
            .into_iter()
            .map(|half| match dag.with_constant(half, Op::Lshr) {
                Some((word, 16)) => (self.values[word], true),
                _ => (self.values[half], false),
            })
            .collect();
        if origins[0].0 != origins[1].0 || !matches!(origins[0].0, NodeValue::Register(_)) {
            return value;
        }
        modifiers.select_high |= if origins[0].1 { bit } else { 0 };
        modifiers.select_low |= if origins[1].1 { 0 } else { bit };
        origins[0].0
    }
}
