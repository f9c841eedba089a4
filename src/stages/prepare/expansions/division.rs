//! Expands division and remainder of more than 64 bits to a loop that finds one bit of the quotient in each trip.

use crate::forms::ir::{BinaryOp, CastOp, Edge, IntPredicate, Op, Type, ValueData, ValueId};
use crate::stages::prepare::cursor::{Cursor, Rewritten};

pub fn is_wide(value: &ValueData) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    matches!(value.op, Op::Binary(UDiv | SDiv | URem | SRem)) && value.ty.element_bits() > 64
}

pub fn expand(cursor: &mut Cursor, id: ValueId) -> Rewritten {
    let value = cursor.flow[id];
    let (Op::Binary(op), true) = (value.op, is_wide(&value)) else { return Rewritten::Kept };
    Rewritten::Replaced(cursor.lane_by_lane(id, |cursor, operands| divide(cursor, op, operands)))
}

fn divide(cursor: &mut Cursor, op: BinaryOp, operands: [ValueId; 2]) -> ValueId {
    if matches!(op, BinaryOp::UDiv | BinaryOp::URem) {
        let [quotient, remainder] = divide_unsigned(cursor, operands);
        return if op == BinaryOp::UDiv { quotient } else { remainder };
    }
    let top = u64::from(cursor.type_of(operands[0]).bits() - 1);
    let signs = operands.map(|operand| cursor.binary_constant(BinaryOp::AShr, operand, top));
    let magnitudes = [0, 1].map(|index| negate_if(cursor, operands[index], signs[index]));
    let [quotient, remainder] = divide_unsigned(cursor, magnitudes);
    if op == BinaryOp::SRem {
        return negate_if(cursor, remainder, signs[0]);
    }
    let sign = cursor.binary(BinaryOp::Xor, signs[0], signs[1]);
    negate_if(cursor, quotient, sign)
}

/// `sign` is all zeros or all ones.
fn negate_if(cursor: &mut Cursor, value: ValueId, sign: ValueId) -> ValueId {
    let flipped = cursor.binary(BinaryOp::Xor, value, sign);
    cursor.binary(BinaryOp::Sub, flipped, sign)
}

/// The dividend's bits move from the top of one register to the remainder, as the quotient's move in at the bottom.
fn divide_unsigned(cursor: &mut Cursor, [dividend, divisor]: [ValueId; 2]) -> [ValueId; 2] {
    let ty = cursor.type_of(dividend);
    let (header, [bits, remainder, trips]) = cursor.add_block([ty, ty, Type::I32]);
    let (zero, width) = (cursor.constant(ty, 0), cursor.constant(Type::I32, ty.bits().into()));
    cursor.continue_in(header, &[dividend, zero, width]);

    let top_bit = cursor.binary_constant(BinaryOp::LShr, bits, u64::from(ty.bits() - 1));
    let doubled = cursor.binary_constant(BinaryOp::Shl, remainder, 1);
    let partial = cursor.binary(BinaryOp::Or, doubled, top_bit);
    let fits = cursor.compare(IntPredicate::Uge, partial, divisor);
    let reduced = cursor.binary(BinaryOp::Sub, partial, divisor);
    let remainder = cursor.select(fits, reduced, partial);
    let shifted = cursor.binary_constant(BinaryOp::Shl, bits, 1);
    let digit = cursor.cast(CastOp::ZExt, fits, ty);
    let bits = cursor.binary(BinaryOp::Or, shifted, digit);
    let trips = cursor.binary_constant(BinaryOp::Sub, trips, 1);
    let goes_on = cursor.compare_constant(IntPredicate::Ne, trips, 0);
    cursor.repeat_while(goes_on, Edge::new(header, &[bits, remainder, trips]));
    [bits, remainder]
}
