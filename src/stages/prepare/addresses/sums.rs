//! Emits the sums of terms, and uses again what it has emitted before.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::terms::{Extension, Term};
use crate::forms::ir::{BinaryOp, BlockId, CastOp, Flow, Op, Type, ValueId};
use crate::stages::prepare::cursor::Cursor;
use crate::stages::prepare::loops::counted::Nest;

/// So many small terms cannot overflow 32 bits together.
const LONGEST_GROUP: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Addend {
    pub term: Term,
    /// Set if it is small and not negative. Neighbours of one group are added up before they are extended.
    pub group: Option<(u32, bool)>,
}

/// A pointer and terms, or terms and a constant in 32 bits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Chain {
    pub pointer: Option<ValueId>,
    pub addends: SmallVec<[Addend; 4]>,
    pub bias: i64,
}

pub fn index_type(pointer: Type) -> Type {
    Type::int(pointer.bits())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Second {
    None,
    Value(ValueId),
    Number(i64),
}

pub struct Adder<'a> {
    nest: &'a Nest,
    made: HashMap<(Op, Type, ValueId, Second), (ValueId, BlockId)>,
    /// The values that have moved, with the blocks that still list them.
    departed: Vec<(BlockId, ValueId)>,
}

impl<'a> Adder<'a> {
    pub fn new(nest: &'a Nest) -> Self {
        Self { nest, made: HashMap::new(), departed: Vec::new() }
    }

    pub fn finish(mut self, flow: &mut Flow) {
        self.departed.sort_unstable();
        for gone in self.departed.chunk_by(|first, second| first.0 == second.0) {
            flow[gone[0].0].instructions.retain(|id| gone.binary_search_by_key(id, |it| it.1).is_err());
        }
    }

    fn emit(&mut self, cursor: &mut Cursor, op: Op, ty: Type, first: ValueId, second: Second) -> ValueId {
        let Nest { dominators, loops, .. } = self.nest;
        if let Some((value, home)) = self.made.get_mut(&(op, ty, first, second)) {
            // It moves up to where it serves both.
            let common = dominators.common(*home, cursor.block);
            if loops.encloses(common, cursor.block) {
                if common != *home {
                    self.departed.push((*home, *value));
                    cursor.flow[common].instructions.push(*value);
                    *home = common;
                }
                return *value;
            }
        }
        let value = match second {
            Second::None => cursor.emit(op, ty, &[first]),
            Second::Value(second) => cursor.emit(op, ty, &[first, second]),
            Second::Number(number) => {
                let number = cursor.constant(ty, number as u64);
                cursor.emit(op, ty, &[first, number])
            }
        };
        self.made.insert((op, ty, first, second), (value, cursor.block));
        value
    }

    pub fn resized(&mut self, cursor: &mut Cursor, value: ValueId, extension: Extension, ty: Type) -> ValueId {
        let op = match (cursor.type_of(value).bits().cmp(&ty.bits()), extension) {
            (std::cmp::Ordering::Equal, _) => return value,
            (std::cmp::Ordering::Greater, _) => CastOp::Trunc,
            (_, Extension::Signed) => CastOp::SExt,
            (_, Extension::Unsigned) => CastOp::ZExt,
        };
        self.emit(cursor, Op::Cast(op), ty, value, Second::None)
    }

    fn in_one_word(&mut self, cursor: &mut Cursor, addends: &[Addend], bias: i64) -> ValueId {
        let (mut total, add) = (None, Op::Binary(BinaryOp::Add));
        for Term { value, extension, scale } in addends.iter().map(|it| it.term) {
            let mut word = self.resized(cursor, value, extension, Type::I32);
            if scale != 1 {
                word = self.emit(cursor, Op::Binary(BinaryOp::Mul), Type::I32, word, Second::Number(scale));
            }
            if total.is_none() && bias != 0 {
                word = self.emit(cursor, add, Type::I32, word, Second::Number(bias));
            }
            total = Some(total.map_or(word, |total| self.emit(cursor, add, Type::I32, total, Second::Value(word))));
        }
        total.expect("a sum has a term")
    }

    /// Adds an unsigned number of bytes.
    pub fn add_offset(&mut self, cursor: &mut Cursor, pointer: ValueId, offset: ValueId) -> ValueId {
        let ty = cursor.type_of(pointer);
        let offset = self.resized(cursor, offset, Extension::Unsigned, index_type(ty));
        self.emit(cursor, Op::GetElementPtr { stride: 1 }, ty, pointer, Second::Value(offset))
    }

    pub fn sum(&mut self, cursor: &mut Cursor, chain: &Chain) -> ValueId {
        let Some(mut pointer) = chain.pointer else { return self.in_one_word(cursor, &chain.addends, chain.bias) };
        let ty = cursor.type_of(pointer);
        let groups = chain.addends.chunk_by(|first, second| first.group.is_some() && first.group == second.group);
        for group in groups.flat_map(|group| group.chunks(LONGEST_GROUP)) {
            pointer = match *group {
                [Addend { term: Term { value, extension, scale }, group: None }] => {
                    let index = self.resized(cursor, value, extension, index_type(ty));
                    self.emit(cursor, Op::GetElementPtr { stride: scale as u64 }, ty, pointer, Second::Value(index))
                }
                _ => {
                    let offset = self.in_one_word(cursor, group, 0);
                    self.add_offset(cursor, pointer, offset)
                }
            };
        }
        pointer
    }
}
