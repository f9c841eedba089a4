//! Integer operations of any width up to 128 bits. The caller cuts the result to its type.

use super::{Values, ones, signed};
use crate::ops::Op;

/// `bits` is the width of a lane of the first operand.
#[inline(always)]
pub fn evaluate(op: Op, bits: u32, values: &Values) -> Option<u128> {
    let [a, b, c, _] = *values;
    if bits == 0 {
        return None;
    }
    let (signed_a, signed_b) = (signed(a, bits), signed(b, bits));
    let greatest = (ones(bits) >> 1) as i128;
    let amount = || (b < bits.into()).then_some(b as u32);
    let divisible = || (b != 0 && (signed_a, signed_b) != (!greatest, -1)).then_some(());
    let leading_zeros = |value: u128| u128::from(value.leading_zeros() - (128 - bits));
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Mulhu => high_product(a, b, bits),
        Op::Mulhs => {
            let correction = (if signed_a < 0 { b } else { 0 }).wrapping_add(if signed_b < 0 { a } else { 0 });
            high_product(a, b, bits).wrapping_sub(correction)
        }
        Op::Udiv => a.checked_div(b)?,
        Op::Urem => a.checked_rem(b)?,
        Op::Sdiv => divisible().map(|()| signed_a / signed_b)? as u128,
        Op::Srem => divisible().map(|()| signed_a % signed_b)? as u128,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Umin => a.min(b),
        Op::Umax => a.max(b),
        Op::Smin => signed_a.min(signed_b) as u128,
        Op::Smax => signed_a.max(signed_b) as u128,
        Op::Abs => signed_a.unsigned_abs(),
        Op::Shl => a << amount()?,
        Op::Lshr => a >> amount()?,
        Op::Ashr => (signed_a >> amount()?) as u128,
        Op::Fshl => funnel(a, b, bits - (c % u128::from(bits)) as u32, bits),
        Op::Fshr => funnel(a, b, (c % u128::from(bits)) as u32, bits),
        Op::Uaddsat => a.saturating_add(b).min(ones(bits)),
        Op::Usubsat => a.saturating_sub(b),
        Op::Saddsat => signed_a.saturating_add(signed_b).clamp(!greatest, greatest) as u128,
        Op::Ssubsat => signed_a.saturating_sub(signed_b).clamp(!greatest, greatest) as u128,
        Op::Ctpop => a.count_ones().into(),
        Op::CtlzNonzero | Op::CttzNonzero if a == 0 => return None,
        Op::Ffbh | Op::Ffbl if a == 0 => u128::MAX,
        Op::Ctlz | Op::CtlzNonzero | Op::Ffbh => leading_zeros(a),
        Op::Cttz | Op::CttzNonzero | Op::Ffbl => a.trailing_zeros().min(bits).into(),
        Op::FfbhSigned if matches!(signed_a, 0 | -1) => u128::MAX,
        Op::FfbhSigned => leading_zeros(if signed_a < 0 { !signed_a as u128 } else { a }),
        Op::Bswap => a.swap_bytes() >> (128 - bits),
        Op::Bitreverse => a.reverse_bits() >> (128 - bits),
        Op::Trunc | Op::Zext | Op::Anyext => a,
        Op::AssumeUnsigned => (a.unbounded_shr(b as u32) == 0).then_some(a)?,
        Op::AssumeSigned => matches!(signed_a.unbounded_shr((b as u32).checked_sub(1)?), 0 | -1).then_some(a)?,
        Op::Sext => signed_a as u128,
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Ult => (a < b).into(),
        Op::Ule => (a <= b).into(),
        Op::Ugt => (a > b).into(),
        Op::Uge => (a >= b).into(),
        Op::Slt => (signed_a < signed_b).into(),
        Op::Sle => (signed_a <= signed_b).into(),
        Op::Sgt => (signed_a > signed_b).into(),
        Op::Sge => (signed_a >= signed_b).into(),
        _ => return evaluate_fields(op, values),
    })
}

/// The operations that treat a dword as several numbers.
fn evaluate_fields(op: Op, values: &Values) -> Option<u128> {
    let [a, b, c, _] = *values;
    let difference = |(x, y): (u128, u128)| x.abs_diff(y);
    Some(match op {
        Op::SadU8 => fields(a, b, 8).map(difference).sum::<u128>() + c,
        Op::SadU16 => fields(a, b, 16).map(difference).sum::<u128>() + c,
        Op::MsadU8 => fields(a, b, 8).filter(|&(_, reference)| reference != 0).map(difference).sum::<u128>() + c,
        Op::Udot2 => unsigned_dot(values, 16),
        Op::Udot4 => unsigned_dot(values, 8),
        Op::Udot8 => unsigned_dot(values, 4),
        Op::Sdot2 => signed_dot(values, 16),
        Op::Sdot4 => signed_dot(values, 8),
        Op::Sdot8 => signed_dot(values, 4),
        Op::MixedDot4 => mixed_dot(values, 8),
        Op::MixedDot8 => mixed_dot(values, 4),
        _ => return None,
    })
}

fn fields(a: u128, b: u128, width: u32) -> impl Iterator<Item = (u128, u128)> {
    (0..32).step_by(width as usize).map(move |offset| (a >> offset & ones(width), b >> offset & ones(width)))
}

fn unsigned_dot(&[a, b, addend, saturates]: &Values, width: u32) -> u128 {
    let sum = fields(a, b, width).map(|(x, y)| x * y).sum::<u128>() + addend;
    if saturates == 0 { sum } else { sum.min(u32::MAX.into()) }
}

fn signed_dot(&[a, b, addend, saturates]: &Values, width: u32) -> u128 {
    let sum = fields(a, b, width).map(|(x, y)| signed(x, width) * signed(y, width)).sum::<i128>() + signed(addend, 32);
    (if saturates == 0 { sum } else { sum.clamp(i32::MIN.into(), i32::MAX.into()) }) as u128
}

/// The addend and the sum are signed, whatever the factors are.
fn mixed_dot(&[a, b, addend, controls]: &Values, width: u32) -> u128 {
    let value = |part: u128, factor: u32| if controls >> factor & 1 == 0 { part as i128 } else { signed(part, width) };
    let sum = fields(a, b, width).map(|(x, y)| value(x, 0) * value(y, 1)).sum::<i128>() + signed(addend, 32);
    (if controls & 4 == 0 { sum } else { sum.clamp(i32::MIN.into(), i32::MAX.into()) }) as u128
}

/// Two values side by side, shifted right by at most their width.
fn funnel(high: u128, low: u128, amount: u32, bits: u32) -> u128 {
    high.unbounded_shl(bits - amount) | low.unbounded_shr(amount)
}

fn high_product(a: u128, b: u128, bits: u32) -> u128 {
    let halves = |value: u128| (value >> 64, value & ones(64));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let middle = a_high * b_low + ((a_low * b_low) >> 64);
    let high = a_high * b_high + (middle >> 64) + ((a_low * b_high + (middle & ones(64))) >> 64);
    funnel(high, a.wrapping_mul(b), bits, 128)
}
