//! The bits of a node that follow from what is known about its operands.
//!
//! Flags are never relied on, because value numbering may take them away later.

use crate::forms::dag::{Dag, NodeId, Shape};
use crate::ops::{Facts, Op};

/// Ones in the lowest `bits` bits.
pub const fn low_mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// The value of the lowest `bits` bits as a signed number.
pub const fn signed(value: u64, bits: u32) -> i64 {
    ((value << (64 - bits)) as i64) >> (64 - bits)
}

/// The facts of a scalar node of at most 64 bits.
#[inline]
pub fn of(dag: &Dag, shape: Shape, operands: &[NodeId]) -> Facts {
    let is_unknown = |&operand: &NodeId| dag[operand].facts == Facts::UNKNOWN;
    match shape.op {
        Op::Add | Op::Sub | Op::Xor if operands.iter().any(is_unknown) => Facts::UNKNOWN,
        Op::And | Op::Or | Op::Lo | Op::Hi | Op::Bitcast if operands.iter().all(is_unknown) => Facts::UNKNOWN,
        // Frozen poison is any value, whatever was known of it.
        Op::Freeze => Facts::UNKNOWN,
        Op::Fshl | Op::Fshr | Op::Parameter | Op::Load => Facts::UNKNOWN,
        _ => derive(dag, shape, operands),
    }
}

fn derive(dag: &Dag, shape: Shape, operands: &[NodeId]) -> Facts {
    let ty = shape.ty;
    let facts = match shape.op {
        Op::Constant => Facts { zero: !shape.payload, one: shape.payload, sign_bits: 1 },
        Op::LoadU8 | Op::BufferLoadU8 | Op::ScalarLoadU8 | Op::SbufferLoadU8 => unsigned(8),
        Op::LoadU16 | Op::BufferLoadU16 | Op::ScalarLoadU16 | Op::SbufferLoadU16 => unsigned(16),
        Op::LoadI8 | Op::BufferLoadI8 | Op::ScalarLoadI8 | Op::SbufferLoadI8 => with_sign_bits(25),
        Op::LoadI16 | Op::BufferLoadI16 | Op::ScalarLoadI16 | Op::SbufferLoadI16 => with_sign_bits(17),
        Op::StackBase | Op::StackTop => Facts { zero: 0xffe0_0003, ..Facts::UNKNOWN },
        _ if operands.is_empty() || dag[operands[0]].ty.total_bits() > 64 => return Facts::UNKNOWN,
        op => Operands { dag, operands, bits: ty.bits() }.transfer(op),
    };
    if facts.zero | facts.one == 0 && facts.sign_bits <= 1 {
        return Facts::UNKNOWN;
    }
    let (zero, one) = (facts.zero & ty.mask(), facts.one & ty.mask());
    let leading = |known: u64| (known << (64 - ty.bits())).leading_ones();
    let sign_bits = leading(zero).max(leading(one)).max(facts.sign_bits.into()).clamp(1, ty.bits());
    Facts { zero, one: one & !zero, sign_bits: sign_bits as u8 }
}

fn unsigned(bits: u32) -> Facts {
    Facts { zero: !low_mask(bits), ..Facts::UNKNOWN }
}

fn at_most(most: u64) -> Facts {
    unsigned(64 - most.leading_zeros())
}

fn with_sign_bits(sign_bits: u32) -> Facts {
    Facts { sign_bits: sign_bits.clamp(1, 64) as u8, ..Facts::UNKNOWN }
}

fn either(a: Facts, b: Facts) -> Facts {
    Facts { zero: a.zero & b.zero, one: a.one & b.one, sign_bits: a.sign_bits.min(b.sign_bits) }
}

fn both(a: Facts, b: Facts) -> Facts {
    Facts { zero: a.zero | b.zero, one: a.one | b.one, sign_bits: a.sign_bits.max(b.sign_bits) }
}

/// A bit of a sum is known where both operands' bits are, and the largest and the smallest sum carry alike into it.
fn sum(a: Facts, b: Facts, carry: u64) -> Facts {
    let largest = (!a.zero).wrapping_add(!b.zero).wrapping_add(carry);
    let smallest = a.one.wrapping_add(b.one).wrapping_add(carry);
    let same_carry = !((largest ^ a.zero ^ b.zero) ^ (smallest ^ a.one ^ b.one));
    let known = (a.zero | a.one) & (b.zero | b.one) & same_carry;
    Facts { zero: !smallest & known, one: smallest & known, sign_bits: a.sign_bits.min(b.sign_bits) - 1 }
}

fn zero_extended(a: Facts, from: u32) -> Facts {
    Facts { zero: a.zero | !low_mask(from), one: a.one & low_mask(from), sign_bits: 1 }
}

/// `sign_bits` is left to the caller.
fn sign_extended(a: Facts, from: u32) -> Facts {
    Facts { zero: signed(a.zero, from) as u64, one: signed(a.one, from) as u64, sign_bits: 1 }
}

fn shifted_right(a: Facts, amount: u32) -> Facts {
    Facts { zero: a.zero >> amount, one: a.one >> amount, sign_bits: 1 }
}

struct Operands<'a> {
    dag: &'a Dag,
    operands: &'a [NodeId],
    /// The width of the result.
    bits: u32,
}

impl Operands<'_> {
    fn facts(&self, index: usize) -> Facts {
        self.dag[self.operands[index]].facts
    }

    fn most(&self, index: usize) -> u64 {
        let node = &self.dag[self.operands[index]];
        node.facts.most(node.ty)
    }

    /// A constant operand that is less than `limit`.
    fn below(&self, index: usize, limit: u32) -> Option<u32> {
        self.dag.constant(self.operands[index]).filter(|&value| value < limit.into()).map(|value| value as u32)
    }

    #[inline]
    fn transfer(&self, op: Op) -> Facts {
        let a = self.facts(0);
        let b = if self.operands.len() > 1 { self.facts(1) } else { Facts::UNKNOWN };
        let sign_bits = a.sign_bits.min(b.sign_bits);
        let sign = 1 << (self.bits - 1);
        match op {
            Op::And => Facts { zero: a.zero | b.zero, one: a.one & b.one, sign_bits },
            Op::Or => Facts { zero: a.zero & b.zero, one: a.one | b.one, sign_bits },
            Op::Xor => Facts { zero: a.zero & b.zero | a.one & b.one, one: a.zero & b.one | a.one & b.zero, sign_bits },
            Op::Add => sum(a, b, 0),
            Op::Sub => sum(a, Facts { zero: b.one, one: b.zero, ..b }, 1),
            Op::Mul | Op::MulWideU => self.product(op == Op::Mul, u64::MAX),
            Op::MulU24 => self.product(false, 0xff_ffff),
            Op::Mulhu => at_most(((u128::from(self.most(0)) * u128::from(self.most(1))) >> self.bits) as u64),
            Op::MulhiU24 => at_most(((self.most(0) & 0xff_ffff) * (self.most(1) & 0xff_ffff)) >> 32),
            Op::Udiv => at_most(self.most(0) / b.one.max(1)),
            Op::Urem => at_most(self.most(0).min(self.most(1))),
            Op::Umin => both(either(a, b), at_most(self.most(0).min(self.most(1)))),
            Op::Umax | Op::Smin | Op::Smax => either(a, b),
            Op::Select => either(b, self.facts(2)),
            Op::Shl | Op::Lshr | Op::Ashr => self.shift(op),
            Op::Ubfe | Op::Sbfe => self.field(op),
            Op::Ctpop | Op::Ctlz | Op::Cttz => at_most(self.bits.into()),
            Op::MbcntLo | Op::MbcntHi => at_most(self.most(1) + 32),
            Op::AssumeUnsigned => self.below(1, 64).map_or(a, |bits| both(a, unsigned(bits))),
            Op::AssumeSigned => {
                self.below(1, self.bits).map_or(a, |bits| both(a, with_sign_bits(self.bits + 1 - bits)))
            }
            Op::Bitcast | Op::Anchor | Op::LeaveLoop | Op::Readfirstlane => a,
            Op::Fabs => Facts { zero: a.zero | sign, one: a.one & !sign, sign_bits: 1 },
            _ => self.resized(op),
        }
    }

    fn product(&self, same_width: bool, used: u64) -> Facts {
        let (a, b) = (self.facts(0), self.facts(1));
        let high = (self.most(0) & used).checked_mul(self.most(1) & used).map_or(Facts::UNKNOWN, at_most);
        let low = low_mask(a.zero.trailing_ones() + b.zero.trailing_ones());
        let sign_bits = (u32::from(a.sign_bits) + u32::from(b.sign_bits)).saturating_sub(self.bits + 1);
        Facts { zero: high.zero | low, one: 0, sign_bits: if same_width { sign_bits as u8 } else { 1 } }
    }

    fn shift(&self, op: Op) -> Facts {
        let a = self.facts(0);
        let Some(amount) = self.below(1, self.bits) else {
            return match op {
                Op::Shl => Facts { zero: low_mask(a.zero.trailing_ones()), ..Facts::UNKNOWN },
                Op::Lshr => at_most(self.most(0)),
                _ => with_sign_bits(a.sign_bits.into()),
            };
        };
        match op {
            Op::Shl => Facts {
                zero: a.zero << amount | low_mask(amount),
                one: a.one << amount,
                sign_bits: a.sign_bits.saturating_sub(amount as u8),
            },
            Op::Lshr => zero_extended(shifted_right(a, amount), self.bits - amount),
            _ => Facts {
                sign_bits: a.sign_bits + amount as u8,
                ..sign_extended(shifted_right(a, amount), self.bits - amount)
            },
        }
    }

    fn field(&self, op: Op) -> Facts {
        let (Some(width), offset) = (self.below(2, 32), self.below(1, 32)) else { return Facts::UNKNOWN };
        let width = width.min(32 - offset.unwrap_or(0));
        let field = offset.map_or(Facts::UNKNOWN, |offset| shifted_right(self.facts(0), offset));
        if op == Op::Ubfe || width == 0 {
            zero_extended(field, width)
        } else {
            Facts { sign_bits: (33 - width) as u8, ..sign_extended(field, width) }
        }
    }

    #[inline]
    fn resized(&self, op: Op) -> Facts {
        let (a, from) = (self.facts(0), self.dag[self.operands[0]].ty.bits());
        match op {
            Op::Trunc | Op::Lo => Facts { sign_bits: a.sign_bits.saturating_sub((from - self.bits) as u8), ..a },
            Op::Hi => Facts { sign_bits: a.sign_bits, ..shifted_right(a, 32) },
            Op::Anyext => Facts { sign_bits: 1, ..a },
            Op::Zext => zero_extended(a, from),
            Op::Sext => Facts { sign_bits: a.sign_bits + (self.bits - from) as u8, ..sign_extended(a, from) },
            Op::Pack => {
                let b = self.facts(1);
                Facts { zero: a.zero & 0xffff | b.zero << 16, one: a.one & 0xffff | b.one << 16, sign_bits: 1 }
            }
            Op::Pair => {
                let b = self.facts(1);
                let is_sign = self.dag.with_constant(self.operands[1], Op::Ashr) == Some((self.operands[0], 31));
                let sign_bits = if is_sign { 32 + a.sign_bits } else { b.sign_bits };
                Facts { zero: a.zero | b.zero << 32, one: a.one | b.one << 32, sign_bits }
            }
            _ => Facts::UNKNOWN,
        }
    }
}
