//! What flags promise, and what facts say, as formulas.

use tablegen_lite::rules::Fact;

use super::formula::{Formula, Role, Symbolic};
use crate::ops::{Flags, Op, Type};

const NAN_CLASSES: u128 = 0b00_0000_0011;
const INFINITE_CLASSES: u128 = 0b10_0000_0100;

impl Formula {
    /// Whether an operation keeps the promise of one flag. `None` if the flag promises nothing about it.
    pub fn keeps(&mut self, flag: Flags, op: Op, result: Symbolic, operands: &[Symbolic]) -> Option<Symbolic> {
        if result.ty.is_vector() {
            return None;
        }
        let (extension, right_shift) = if flag == Flags::NSW { (Op::Sext, Op::Ashr) } else { (Op::Zext, Op::Lshr) };
        let (undone, original) = match (flag, op, operands) {
            (Flags::NUW | Flags::NSW, Op::Add | Op::Sub | Op::Mul, &[a, b]) if result.ty.bits() <= 64 => {
                let wide = Type::int(result.ty.bits() * if op == Op::Mul { 2 } else { 1 } + u32::from(op != Op::Mul));
                let [a, b, result] = [a, b, result].map(|value| self.resize(value, wide, extension));
                (self.binary(op, a, b), result)
            }
            (Flags::NUW | Flags::NSW, Op::Add | Op::Sub, &[a, b]) => {
                let saturating = [[Op::Uaddsat, Op::Saddsat], [Op::Usubsat, Op::Ssubsat]][usize::from(op == Op::Sub)];
                (self.binary(saturating[usize::from(flag == Flags::NSW)], a, b), result)
            }
            (Flags::NUW | Flags::NSW, Op::Mul, &[a, b]) => {
                let high = self.binary(if flag == Flags::NSW { Op::Mulhs } else { Op::Mulhu }, a, b);
                let sign = self.shift(Op::Ashr, result, result.ty.bits() - 1);
                (high, if flag == Flags::NSW { sign } else { self.constant(0, result.ty) })
            }
            (Flags::NUW | Flags::NSW, Op::Shl, &[a, amount]) => (self.binary(right_shift, result, amount), a),
            (Flags::NUW | Flags::NSW, Op::Trunc, &[a]) => (self.resize(result, a.ty, extension), a),
            (Flags::EXACT, Op::Lshr | Op::Ashr, &[a, amount]) => (self.binary(Op::Shl, result, amount), a),
            (Flags::EXACT, Op::Udiv | Op::Sdiv, &[a, b]) => (self.binary(Op::Mul, result, b), a),
            (Flags::DISJOINT, Op::Or, &[a, b]) => (self.binary(Op::And, a, b), self.constant(0, a.ty)),
            (Flags::NNAN, ..) => return self.none_in_class(NAN_CLASSES, result, operands),
            (Flags::NINF, ..) => return self.none_in_class(INFINITE_CLASSES, result, operands),
            _ => return None,
        };
        Some(self.compare(Op::Eq, undone, original))
    }

    fn none_in_class(&mut self, classes: u128, result: Symbolic, operands: &[Symbolic]) -> Option<Symbolic> {
        let classes = self.constant(classes, Type::I32);
        let floats = operands.iter().chain([&result]).filter(|value| value.ty.is_float());
        let tests: Vec<_> = floats.map(|&value| self.compare(Op::IsClass, value, classes)).collect();
        let any = tests.into_iter().reduce(|a, b| self.binary(Op::Or, a, b))?;
        Some(self.not(any))
    }

    /// A fact about a value: any part of the truth, since the compiler need not know all of it. Of poison, anything.
    pub fn fact(&mut self, fact: Fact, value: Symbolic, ty: Type) -> Symbolic {
        let knowledge = self.input(format!("{fact:?} of value {}", value.node), Role::Knowledge, ty);
        let known = self.known_part(fact, value.bits(), knowledge, ty);
        if self.has_poison_inputs { self.or_else(known, knowledge) } else { known }
    }

    fn known_part(&mut self, fact: Fact, value: Symbolic, knowledge: Symbolic, ty: Type) -> Symbolic {
        match fact {
            Fact::KnownOne => self.binary(Op::And, value, knowledge),
            Fact::KnownZero => {
                let zeros = self.not(value);
                self.binary(Op::And, zeros, knowledge)
            }
            Fact::SignBits => {
                let sign = self.shift(Op::Ashr, value, value.ty.bits() - 1);
                let differing = self.binary(Op::Xor, value, sign);
                let count = self.apply(Op::Ctlz, value.ty, &[differing]);
                let (count, one) = (self.resize(count, ty, Op::Zext), self.constant(1, ty));
                let known = self.binary(Op::Umax, knowledge, one);
                self.binary(Op::Umin, count, known)
            }
        }
    }
}
