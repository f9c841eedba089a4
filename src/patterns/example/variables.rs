//! Makes up the values that a rule's variables stand for: constants, and loaded values of which some bits are known.

use super::{IrOperand, Writer};
use crate::ops::{Op, Type};
use crate::patterns::prove::is_wide;

/// In how many ways bits of a value are made known.
pub const SHAPES: u32 = 10;

impl Writer<'_> {
    pub(super) fn any_constant(&mut self, ty: Type) -> IrOperand {
        const NUMBERS: [i64; 18] = [0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 24, 33, 255, 0xff00, 0x1234_5678, -1, -20, -256];
        if ty.is_float() {
            let number = [0.25, 2.0, 3.0, -4.0][self.random.usize(..4)];
            return self.float(ty, number);
        }
        self.last_constant = match self.random.u8(..8) {
            0 => i64::from(ty.bits()) - self.last_constant,
            1 => !self.last_constant,
            _ => NUMBERS[self.random.usize(..NUMBERS.len())],
        };
        self.integer(ty, self.last_constant)
    }

    /// A condition that holds about as often as not.
    pub(super) fn comparison(&mut self, per_lane: bool) -> IrOperand {
        let (word, bound) = (self.load(Type::I32, per_lane), self.integer(Type::I32, 77_777));
        let value = self.formula.compare(Op::Ult, word.value, bound.value);
        IrOperand { value, ..self.emit(Type::I1, format!("icmp ult {word}, {}", bound.name)) }
    }

    fn condition(&mut self, per_lane: bool) -> IrOperand {
        if self.random.u8(..4) == 0 {
            let operands = [Type::F32, Type::I32].map(|ty| self.load(ty, per_lane));
            let value = self.formula.compare(Op::IsClass, operands[0].value, operands[1].value);
            return IrOperand { value, ..self.call(Type::I1, "", "llvm.amdgcn.class", &[Type::F32], &operands) };
        }
        let first = self.comparison(per_lane);
        if self.random.bool() {
            return first;
        }
        let second = self.comparison(per_lane);
        self.binary(Op::And, &first, &second)
    }

    pub(super) fn variable(&mut self, index: usize) -> IrOperand {
        let (outline, ty) = (self.outline, self.type_of(index));
        let user = outline.parts[index].parent.map(|parent| &outline.parts[parent]);
        let is_index = user
            .is_some_and(|it| matches!(it.op(), Some(Op::Extract | Op::Insert)) && it.operands.last() == Some(&index));
        let uniform = is_index || outline.is_under(index, "uniform") || outline.root() == Op::Branch;
        let per_lane =
            !uniform && (outline.is_under(index, "divergent") || self.per_lane) != (self.random.u8(..8) == 0);
        if ty == Type::I1 {
            return self.condition(per_lane);
        }
        if is_wide(ty) {
            return self.wide_variable(ty, per_lane);
        }
        let loaded = self.load(ty, per_lane);
        let shape = if self.random.bool() { self.shape } else { self.random.u32(..SHAPES) };
        match ty {
            _ if ty.is_float() && outline.parts[index].has("canonical") => self.binary(Op::Fadd, &loaded, &loaded),
            _ if ty.is_float() || ty.is_vector() || (!outline.has_conditions && self.random.u8(..4) > 0) => loaded,
            _ => self.with_known_bits(&loaded, shape),
        }
    }

    /// Each lane has a slot of its own.
    fn wide_variable(&mut self, ty: Type, per_lane: bool) -> IrOperand {
        let (mut vector, mut lanes) =
            (IrOperand { name: "poison".into(), ty, value: self.formula.poison(ty) }, Vec::new());
        for number in 0..ty.lanes() {
            let lane = self.load(ty.element(), per_lane);
            vector = self.emit(ty, format!("insertelement {vector}, {lane}, i32 {number}"));
            lanes.push(lane.value);
        }
        IrOperand { value: self.formula.list(ty, lanes), ..vector }
    }

    fn with_known_bits(&mut self, operand: &IrOperand, shape: u32) -> IrOperand {
        let bits = i64::from(operand.ty.bits());
        let (op, number) = match shape {
            0 => (Op::Lshr, bits - 4.min(bits - 1)),
            1 => (Op::Lshr, bits / 2),
            2 => (Op::Lshr, 1),
            3 => (Op::Ashr, bits / 2),
            4 => (Op::Ashr, bits - 1),
            5 => (Op::Shl, bits / 2),
            6 if bits > 8 => (Op::Or, 32),
            7 if bits > 8 => (Op::Ashr, bits - 7),
            8 => (Op::Lshr, bits - 1),
            _ => return operand.clone(),
        };
        self.binary_with(op, operand, number)
    }
}
