//! Operations whose results are partly left open, used so that only what is defined stays behind.

use super::{Generator, SLOT_BYTES, TypedOperand, spell};
use crate::forms::ir::{AddressSpace, Type};

impl Generator {
    /// Zero, if a frozen value is the same for each user: one reads it as it is, and one through memory.
    pub(super) fn frozen_difference(&mut self) -> TypedOperand {
        let ty = Type::int(self.pick(&[8, 16, 32, 32, 32, 64]));
        self.is_uniform = self.one_in(2);
        let open = self.maybe_poison(ty);
        self.is_uniform = false;
        let (frozen, slot) = (self.emit(ty, format!("freeze {open}")), self.slot());
        let (address, _) = self.address(&slot, SLOT_BYTES, ty.bits() / 8, ty.bits() / 8);
        self.line(format!("store volatile {frozen}, {address}"));
        let loaded = self.emit(ty, format!("load volatile {}, {address}", spell(ty)));
        let (op, amount) = (self.pick(&["lshr", "ashr", "shl", "udiv", "and"]), self.random.u32(1..ty.bits()));
        let [direct, indirect] = [frozen, loaded].map(|value| self.binary(op, &value, &self.number(ty, amount.into())));
        let difference = self.binary("xor", &direct, &indirect);
        self.line(format!("store {difference}, {address}"));
        difference
    }

    /// A value of which much would be known, were it not poison.
    fn maybe_poison(&mut self, ty: Type) -> TypedOperand {
        let ([first, second], one) = (self.operands(ty, 2), self.number(ty, 1));
        let poison = TypedOperand { ty, name: "poison".to_owned() };
        let [low, other] = [&first, &second].map(|value| self.binary("lshr", value, &one));
        match self.random.u32(..9) {
            0 => poison,
            1 => {
                let condition = self.condition();
                self.select(&condition, &low, &poison)
            }
            2 => self.binary("add nsw", &low, &other),
            3 => self.binary("mul nsw", &low, &other),
            4 => self.binary("sub nuw", &low, &second),
            5 => self.binary("or disjoint", &first, &second),
            6 | 7 => {
                let index = self.index_below(64);
                let address = self.emit(
                    Type::pointer(AddressSpace::GLOBAL),
                    format!("getelementptr i64, ptr addrspace(1) %in, {index}"),
                );
                let [least, limit] = [0, 1 << self.random.u32(..ty.bits() - 1)].map(|bound| self.number(ty, bound));
                self.emit(ty, format!("load {}, {address}, !range !{{{least}, {limit}}}", spell(ty)))
            }
            _ => {
                let op = self.pick(&["lshr", "shl"]);
                self.binary(op, &low, &second)
            }
        }
    }

    /// No NaN arises, since its bits are open and a loop around a compare-and-swap would compare them.
    pub(super) fn float_update(&mut self) -> TypedOperand {
        let (ty, slot) = (Type::Scalar(self.float()), self.slot());
        let (address, align) = self.address(&slot, SLOT_BYTES, ty.bits() / 8, ty.bits() / 8);
        // Adding zero turns -0 into +0.
        let [before, operand] = self.operands(ty, 1).map(|value| {
            let number = self.without_nans(&value);
            self.binary("fadd", &number, &self.number(ty, 0))
        });
        // Two infinities could cancel. Only they and zero are their own doubles.
        let doubled = self.binary("fadd", &operand, &operand);
        let may_be_infinite = self.compare("fcmp oeq", &operand, &doubled);
        let operand = self.select(&may_be_infinite, &self.number(ty, 0), &operand);
        self.line(format!("store {before}, {address}, align {align}"));
        let op = self.pick(&["fadd", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "xchg"]);
        let ordering = self.pick(&["monotonic", "syncscope(\"agent\") acq_rel"]);
        let old = self.emit(ty, format!("atomicrmw {op} {address}, {operand} {ordering}"));
        let after = self.emit(ty, format!("load {}, {address}", spell(ty)));
        self.store(&after, &address, align);
        old
    }
}
