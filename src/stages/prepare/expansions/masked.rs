//! Expands masked loads and stores, gathers and scatters, to a branch around the access of each lane.

use crate::forms::ir::{Access, Align, Flags, IntrinsicId, Op, Type, ValueId};
use crate::stages::prepare::cursor::{Cursor, Rewritten};

pub const LOAD: Op = Op::Intrinsic(IntrinsicId::MASKED_LOAD);
pub const STORE: Op = Op::Intrinsic(IntrinsicId::MASKED_STORE);

pub fn expand(cursor: &mut Cursor, id: ValueId) -> Rewritten {
    let (stores, operands) = (cursor.flow[id].op == STORE, cursor.operands(id));
    let [vector, pointer, align, mask] =
        if stores { operands } else { [3, 0, 1, 2].map(|position| operands[position]) };
    let align = Align::of(cursor.flow.body.as_unsigned(align).expect("the reader has seen a constant"));
    let (ty, flags) = (cursor.type_of(vector), cursor.flow[id].flags & (Flags::INVARIANT | Flags::NONTEMPORAL));
    let access_lane = |lane: u32| {
        let [value, is_on] = [vector, mask].map(|operand| cursor.extract_lane(operand, lane));
        let (pointer, align) = if cursor.type_of(pointer).is_vector() {
            (cursor.extract_lane(pointer, lane), align)
        } else {
            // The lanes that are off may lie outside the object.
            let index = cursor.constant(Type::I32, lane.into());
            let stride = (ty.element_bits() / 8).into();
            let address = cursor.emit(Op::GetElementPtr { stride }, cursor.type_of(pointer), &[pointer, index]);
            (address, align.at_offset(stride * u64::from(lane)))
        };
        let element = cursor.type_of(value);
        let [result] = cursor.choose(is_on, [element], |cursor, is_on| {
            if is_on && stores {
                cursor.store(value, pointer, Access::plain(align), flags);
            }
            [if is_on && !stores { cursor.load(element, pointer, Access::plain(align), flags) } else { value }]
        });
        result
    };
    let lanes: Vec<_> = (0..ty.lanes()).map(access_lane).collect();
    if stores { Rewritten::Removed } else { Rewritten::Replaced(cursor.build_vector(ty, &lanes)) }
}
