//! The generic operation that each simple instruction is.

use super::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Scalar};
use crate::ops;

impl Scalar {
    /// A pointer is an integer. `None` for `bfloat`.
    pub fn generic(self) -> Option<ops::Type> {
        match self {
            Self::Int(_) | Self::Pointer(_) => Some(ops::Type::int(self.bits())),
            Self::Half | Self::Float | Self::Double => Some(ops::Type::float(self.bits())),
            Self::BFloat => None,
        }
    }
}

macro_rules! generic_operations {
    ($($group:ident($kind:ident) { $($variant:ident => $generic:ident),* $(,)? })*) => {
        impl Op {
            /// The lanewise operation with the same operands, if there is one.
            pub fn generic(self) -> Option<ops::Op> {
                match self {
                    $($(Self::$group($kind::$variant) => Some(ops::Op::$generic),)*)*
                    Self::FNeg => Some(ops::Op::Fneg),
                    Self::Select => Some(ops::Op::Select),
                    Self::Freeze => Some(ops::Op::Freeze),
                    _ => None,
                }
            }
        }
    };
}

generic_operations! {
    Binary(BinaryOp) {
        Add => Add, Sub => Sub, Mul => Mul, UDiv => Udiv, SDiv => Sdiv, URem => Urem, SRem => Srem,
        Shl => Shl, LShr => Lshr, AShr => Ashr, And => And, Or => Or, Xor => Xor,
        FAdd => Fadd, FSub => Fsub, FMul => Fmul, FDiv => Fdiv, FRem => Frem,
    }
    Cast(CastOp) {
        Trunc => Trunc, ZExt => Zext, SExt => Sext, FpTrunc => Fptrunc, FpExt => Fpext,
        FpToUi => Fptoui, FpToSi => Fptosi, UiToFp => Uitofp, SiToFp => Sitofp,
    }
    ICmp(IntPredicate) {
        Eq => Eq, Ne => Ne, Ugt => Ugt, Uge => Uge, Ult => Ult, Ule => Ule, Sgt => Sgt, Sge => Sge, Slt => Slt, Sle => Sle,
    }
    FCmp(FloatPredicate) {
        Oeq => Foeq, Ogt => Fogt, Oge => Foge, Olt => Folt, Ole => Fole, One => Fone, Ord => Ford,
        Uno => Funo, Ueq => Fueq, Ugt => Fugt, Uge => Fuge, Ult => Fult, Ule => Fule, Une => Fune,
    }
}
