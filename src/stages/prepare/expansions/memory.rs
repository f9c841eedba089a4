//! Expands `memcpy`, `memmove` and `memset`: to accesses of up to 16 bytes if the length is small, and else to a loop
//! of such accesses and a remainder. Legalization splits those that the alignment does not allow.

use crate::forms::ir::{
    Access, AddressSpace, Align, BinaryOp, CastOp, Edge, Flags, IntPredicate, Op, Scalar, Type, ValueId,
};
use crate::stages::prepare::cursor::{Cursor, Rewritten};

const CHUNK_BYTES: u64 = 16;
/// The longest straight-line expansion, by whether the accesses are aligned to dwords.
const MAX_STRAIGHT_BYTES: u64 = 256;
const MAX_STRAIGHT_UNALIGNED_BYTES: u64 = 64;
/// How many chunks a copy loads before it stores them.
const BATCH: usize = 4;

#[derive(Clone, Copy)]
struct AlignedPointer {
    pointer: ValueId,
    align: Align,
}

#[derive(Clone, Copy)]
enum Source {
    Memory {
        place: AlignedPointer,
        may_overlap: bool,
    },
    /// A byte, repeated in each byte of an `i32`.
    Pattern(ValueId),
}

#[derive(Clone, Copy)]
struct Transfer {
    destination: AlignedPointer,
    source: Source,
    flags: Flags,
}

pub fn expand(cursor: &mut Cursor, id: ValueId) -> Rewritten {
    let (align, source) = match cursor.flow[id].op {
        Op::MemCopy { destination, source, may_overlap } => {
            let [_, pointer] = cursor.operands(id);
            (destination, Source::Memory { place: AlignedPointer { pointer, align: source }, may_overlap })
        }
        Op::MemSet { destination } => {
            let [_, byte] = cursor.operands(id);
            (destination, Source::Pattern(repeat_byte(cursor, byte)))
        }
        _ => return Rewritten::Kept,
    };
    let [pointer, _, length] = cursor.operands(id);
    let transfer = Transfer { destination: AlignedPointer { pointer, align }, source, flags: cursor.flow[id].flags };
    let limit = if transfer.is_aligned() { MAX_STRAIGHT_BYTES } else { MAX_STRAIGHT_UNALIGNED_BYTES };
    match cursor.flow.body.as_unsigned(length) {
        Some(length) if length <= limit => transfer.straight(cursor, 0, length),
        _ => match transfer.must_go_down(cursor) {
            Some(down) => cursor.either(down, |cursor, down| transfer.looped(cursor, length, down)),
            None => transfer.looped(cursor, length, false),
        },
    }
    Rewritten::Removed
}

fn repeat_byte(cursor: &mut Cursor, byte: ValueId) -> ValueId {
    const ONES: u64 = 0x0101_0101;
    if let Some(byte) = cursor.flow.body.as_unsigned(byte) {
        return cursor.constant(Type::I32, byte * ONES);
    }
    let word = cursor.cast(CastOp::ZExt, byte, Type::I32);
    cursor.binary_constant(BinaryOp::Mul, word, ONES)
}

fn chunk_type(bytes: u64) -> Type {
    if bytes > 4 { Type::Vector(Scalar::Int(32), bytes as u16 / 4) } else { Type::int(8 * bytes as u32) }
}

impl Transfer {
    fn is_aligned(&self) -> bool {
        let source = match self.source {
            Source::Memory { place, .. } => place.align,
            Source::Pattern(_) => self.destination.align,
        };
        source.min(self.destination.align).bytes() >= 4
    }

    /// Whether the destination lies above the source, if they may overlap.
    fn must_go_down(&self, cursor: &mut Cursor) -> Option<ValueId> {
        let Source::Memory { place, may_overlap: true } = self.source else { return None };
        let pointers = [self.destination.pointer, place.pointer];
        let [to, from] = pointers.map(|pointer| cursor.type_of(pointer));
        let flat = Type::pointer(AddressSpace::FLAT);
        let is_window = |ty: Type| matches!(ty.address_space(), Some(AddressSpace::LOCAL | AddressSpace::PRIVATE));
        if to != from && to != flat && from != flat && (is_window(to) || is_window(from)) {
            return None;
        }
        let common = if to == from { to } else { flat };
        let [to, from] = pointers.map(|pointer| cursor.cast(CastOp::AddrSpaceCast, pointer, common));
        Some(cursor.compare(IntPredicate::Ugt, to, from))
    }

    /// `known` is a number that has as many trailing zeros as the offset is known to have.
    fn read(&self, cursor: &mut Cursor, bytes: u64, offset: ValueId, known: u64) -> ValueId {
        let ty = chunk_type(bytes);
        match self.source {
            Source::Memory { place, .. } => {
                let pointer = cursor.offset(place.pointer, offset);
                cursor.load(ty, pointer, Access::plain(place.align.at_offset(known)), self.flags)
            }
            Source::Pattern(word) if ty.is_vector() => cursor.build_vector(ty, &[word; 4][..ty.lanes() as usize]),
            Source::Pattern(word) => cursor.cast(CastOp::Trunc, word, ty),
        }
    }

    fn write(&self, cursor: &mut Cursor, value: ValueId, offset: ValueId, known: u64) {
        let pointer = cursor.offset(self.destination.pointer, offset);
        cursor.store(value, pointer, Access::plain(self.destination.align.at_offset(known)), self.flags);
    }

    fn straight(&self, cursor: &mut Cursor, mut start: u64, end: u64) {
        let may_overlap = matches!(self.source, Source::Memory { may_overlap: true, .. });
        let mut batch = Vec::new();
        while start < end {
            let left = end - start;
            let bytes = if left >= 4 { left.min(CHUNK_BYTES) & !3 } else { left.min(2) };
            let offset = cursor.constant(Type::I64, start);
            batch.push((self.read(cursor, bytes, offset, start), offset, start));
            start += bytes;
            if start == end || (batch.len() == BATCH && !may_overlap) {
                batch.drain(..).for_each(|(value, offset, known)| self.write(cursor, value, offset, known));
            }
        }
    }

    fn looped(&self, cursor: &mut Cursor, length: ValueId, down: bool) {
        let constant = cursor.flow.body.as_unsigned(length);
        let is_short =
            constant.is_some_and(|length| length < 1 << 31) || cursor.type_of(self.destination.pointer).bits() == 32;
        let ty = if is_short { Type::I32 } else { Type::I64 };
        let zero = cursor.constant(ty, 0);
        if let Some(length) = constant {
            let whole = length - length % CHUNK_BYTES;
            let middle = cursor.constant(ty, whole);
            for is_remainder in [down, !down] {
                match is_remainder {
                    true => self.straight(cursor, whole, length),
                    false => self.sweep(cursor, [zero, middle], CHUNK_BYTES, down),
                }
            }
            return;
        }
        let end = cursor.resize(CastOp::ZExt, length, ty);
        let mut spans = vec![([zero, end], 1)];
        if self.is_aligned() {
            let middle = cursor.binary_constant(BinaryOp::And, end, !(CHUNK_BYTES - 1));
            spans = vec![([zero, middle], CHUNK_BYTES), ([middle, end], 1)];
        }
        if down {
            spans.reverse();
        }
        for ([start, end], step) in spans {
            let has_bytes = cursor.compare(IntPredicate::Ne, start, end);
            cursor.either(has_bytes, |cursor, has_bytes| {
                if has_bytes {
                    self.sweep(cursor, [start, end], step, down);
                }
            });
        }
    }

    /// A loop over a span of offsets that is not empty.
    fn sweep(&self, cursor: &mut Cursor, [start, end]: [ValueId; 2], step: u64, down: bool) {
        let (first, last, op) = if down { (end, start, BinaryOp::Sub) } else { (start, end, BinaryOp::Add) };
        let (header, [position]) = cursor.add_block([cursor.type_of(start)]);
        cursor.continue_in(header, &[first]);
        let next = cursor.binary_constant(op, position, step);
        let offset = if down { next } else { position };
        let value = self.read(cursor, step, offset, step);
        self.write(cursor, value, offset, step);
        let goes_on = cursor.compare(IntPredicate::Ne, next, last);
        cursor.repeat_while(goes_on, Edge::new(header, &[next]));
    }
}
