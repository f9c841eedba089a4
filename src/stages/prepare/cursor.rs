//! Appends instructions and blocks to a [`Flow`], and rewrites its instructions one by one.

use crate::diagnostic::{Location, Result};
use crate::forms::ir::{
    Access, BinaryOp, BlockId, CastOp, Edge, Flags, Flow, IntPredicate, Op, Scalar, Type, Types, ValueData, ValueId,
};

/// The end of a block, where instructions are added.
pub struct Cursor<'a> {
    pub flow: &'a mut Flow,
    pub block: BlockId,
    /// The location of what is added.
    pub location: Location,
}

/// What becomes of an instruction in [`rewrite_block`].
pub enum Rewritten {
    Kept,
    Removed,
    Replaced(ValueId),
}

/// Offers each instruction of a block to `rewrite`, with the cursor before it. If that moves the cursor to a new block,
/// the remaining instructions and the terminator follow. Returns the block that has the terminator.
pub fn rewrite_block(
    flow: &mut Flow,
    block: BlockId,
    mut rewrite: impl FnMut(&mut Cursor, ValueId) -> Result<Rewritten>,
) -> Result<BlockId> {
    let open = &mut flow[block];
    let room = Vec::with_capacity(open.instructions.len() + 1);
    let instructions = std::mem::replace(&mut open.instructions, room);
    let (terminator, edges) = (open.terminator, std::mem::take(&mut open.edges));
    let mut cursor = Cursor::new(flow, block, Location::NONE);
    for id in instructions {
        cursor.location = cursor.flow[id].location;
        match rewrite(&mut cursor, id)? {
            Rewritten::Kept => cursor.flow[cursor.block].instructions.push(id),
            Rewritten::Removed => {}
            Rewritten::Replaced(value) => cursor.flow.replace(id, value),
        }
        cursor.flow.check_growth()?;
    }
    let last = cursor.block;
    (flow[last].terminator, flow[last].edges) = (terminator, edges);
    Ok(last)
}

/// Does [`rewrite_block`] for each block that there is now.
pub fn rewrite_all(flow: &mut Flow, rewrite: impl FnMut(&mut Cursor, ValueId) -> Result<Rewritten>) -> Result<()> {
    rewrite_some(flow, |_| true, rewrite)
}

/// [`rewrite_all`], for a `rewrite` that keeps every instruction that `picks` does not pick.
pub fn rewrite_some(
    flow: &mut Flow,
    picks: impl Fn(&ValueData) -> bool,
    mut rewrite: impl FnMut(&mut Cursor, ValueId) -> Result<Rewritten>,
) -> Result<()> {
    for block in flow.block_ids() {
        if flow[block].instructions.iter().any(|&id| picks(&flow[id])) {
            rewrite_block(flow, block, &mut rewrite)?;
        }
    }
    flow.apply_replacements();
    Ok(())
}

impl<'a> Cursor<'a> {
    pub fn new(flow: &'a mut Flow, block: BlockId, location: Location) -> Self {
        Self { flow, block, location }
    }

    /// A cursor whose instructions count as part of the block's terminator.
    pub fn at_end(flow: &'a mut Flow, block: BlockId) -> Self {
        let location = flow[flow[block].terminator].location;
        Self { flow, block, location }
    }

    pub fn type_of(&self, id: ValueId) -> Type {
        self.flow[id].ty
    }

    /// The first operands of an instruction.
    pub fn operands<const N: usize>(&self, id: ValueId) -> [ValueId; N] {
        std::array::from_fn(|index| self.flow.resolve(self.flow.body.operands(id)[index]))
    }

    pub fn emit(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        self.emit_with(op, ty, operands, Flags::empty())
    }

    pub fn emit_with(&mut self, op: Op, ty: Type, operands: &[ValueId], flags: Flags) -> ValueId {
        let id = self.flow.body.add(op, ty, operands, self.location);
        self.flow[id].flags = flags;
        self.flow[self.block].instructions.push(id);
        id
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> ValueId {
        self.flow.body.constant(ty, bits)
    }

    pub fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Binary(op), self.type_of(left), &[left, right])
    }

    pub fn binary_constant(&mut self, op: BinaryOp, left: ValueId, right: u64) -> ValueId {
        let right = self.constant(self.type_of(left), right);
        self.binary(op, left, right)
    }

    /// Of an integer of at most 64 bits.
    pub fn not(&mut self, value: ValueId) -> ValueId {
        self.binary_constant(BinaryOp::Xor, value, u64::MAX)
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::ICmp(predicate), Type::I1, &[left, right])
    }

    pub fn compare_constant(&mut self, predicate: IntPredicate, left: ValueId, right: u64) -> ValueId {
        let right = self.constant(self.type_of(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// The value itself, if it has the type.
    pub fn cast(&mut self, op: CastOp, value: ValueId, ty: Type) -> ValueId {
        if self.type_of(value) == ty { value } else { self.emit(Op::Cast(op), ty, &[value]) }
    }

    /// Truncates an integer, or widens it with `extension`.
    pub fn resize(&mut self, extension: CastOp, value: ValueId, ty: Type) -> ValueId {
        self.cast(if self.type_of(value).bits() > ty.bits() { CastOp::Trunc } else { extension }, value, ty)
    }

    /// The bits of a scalar or vector as another one, cut or extended with zeros if the sizes differ.
    pub fn reinterpret(&mut self, mut value: ValueId, ty: Type) -> ValueId {
        let from = self.type_of(value);
        if from == ty {
            return value;
        }
        if self.flow[value].op == Op::Undef {
            return self.flow.body.undef(ty);
        }
        if from.address_space().is_some() {
            value = self.cast(CastOp::PtrToInt, value, integers_like(from));
        }
        if from.bits() != ty.bits() {
            value = self.cast(CastOp::BitCast, value, Type::int(from.bits()));
            value = self.resize(CastOp::ZExt, value, Type::int(ty.bits()));
        }
        if ty.address_space().is_none() {
            return self.cast(CastOp::BitCast, value, ty);
        }
        value = self.cast(CastOp::BitCast, value, integers_like(ty));
        self.cast(CastOp::IntToPtr, value, ty)
    }

    pub fn extract_lane(&mut self, vector: ValueId, lane: u32) -> ValueId {
        let index = self.constant(Type::I32, lane.into());
        self.extract_element(vector, index)
    }

    pub fn extract_element(&mut self, vector: ValueId, index: ValueId) -> ValueId {
        let element = self.type_of(vector).element().expect("a vector has elements");
        self.emit(Op::ExtractElement, Type::Scalar(element), &[vector, index])
    }

    pub fn build_vector(&mut self, ty: Type, lanes: &[ValueId]) -> ValueId {
        let undef = self.flow.body.undef(ty);
        lanes.iter().zip(0..).fold(undef, |vector, (&element, lane)| {
            let index = self.constant(Type::I32, lane);
            self.emit(Op::InsertElement, ty, &[vector, element, index])
        })
    }

    /// What `scalar` makes of the two operands of an instruction, or of each of their lanes.
    pub fn lane_by_lane(&mut self, id: ValueId, mut scalar: impl FnMut(&mut Self, [ValueId; 2]) -> ValueId) -> ValueId {
        let (ty, operands) = (self.type_of(id), self.operands(id));
        if !ty.is_vector() {
            return scalar(self, operands);
        }
        let one_lane = |lane| {
            let operands = operands.map(|operand| self.extract_lane(operand, lane));
            scalar(self, operands)
        };
        let lanes: Vec<_> = (0..ty.lanes()).map(one_lane).collect();
        self.build_vector(ty, &lanes)
    }

    /// Appends the parts of a value: of each aggregate its fields, and of each vector that `splits` picks its lanes.
    pub fn take_apart(&mut self, types: &Types, value: ValueId, splits: fn(Type) -> bool, parts: &mut Vec<ValueId>) {
        match self.type_of(value) {
            ty @ Type::Aggregate(_) if types.leaf_count(ty) == 0 => {}
            ty @ Type::Aggregate(_) => {
                for (index, (field, _)) in (0..).map_while(|index| types.field(ty, index)).enumerate() {
                    let field = self.emit(Op::ExtractValue(index as u32), field, &[value]);
                    self.take_apart(types, field, splits, parts);
                }
            }
            ty @ Type::Vector(..) if splits(ty) => {
                parts.extend((0..ty.lanes()).map(|lane| self.extract_lane(value, lane)))
            }
            _ => parts.push(value),
        }
    }

    /// The reverse of [`Self::take_apart`]. `part` is asked for each part in turn, with its type.
    pub fn put_together(
        &mut self,
        types: &Types,
        ty: Type,
        splits: fn(Type) -> bool,
        part: &mut impl FnMut(&mut Self, Type) -> ValueId,
    ) -> ValueId {
        match ty {
            Type::Aggregate(_) if types.leaf_count(ty) == 0 => self.flow.body.undef(ty),
            Type::Aggregate(_) => {
                let undef = self.flow.body.undef(ty);
                (0..).map_while(|index| types.field(ty, index)).zip(0..).fold(undef, |whole, ((field, _), index)| {
                    let field = self.put_together(types, field, splits, part);
                    self.emit(Op::InsertValue(index), ty, &[whole, field])
                })
            }
            Type::Vector(element, lanes) if splits(ty) => {
                let lanes: Vec<_> = (0..lanes).map(|_| part(self, Type::Scalar(element))).collect();
                self.build_vector(ty, &lanes)
            }
            _ => part(self, ty),
        }
    }

    /// `pointer + bytes`, within one object.
    pub fn offset(&mut self, pointer: ValueId, bytes: ValueId) -> ValueId {
        if self.flow.body.as_unsigned(bytes) == Some(0) {
            return pointer;
        }
        let flags = Flags::IN_BOUNDS | Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP;
        self.emit_with(Op::GetElementPtr { stride: 1 }, self.type_of(pointer), &[pointer, bytes], flags)
    }

    pub fn load(&mut self, ty: Type, pointer: ValueId, access: Access, flags: Flags) -> ValueId {
        self.emit_with(Op::Load(access), ty, &[pointer], flags)
    }

    pub fn store(&mut self, value: ValueId, pointer: ValueId, access: Access, flags: Flags) {
        self.emit_with(Op::Store(access), Type::Void, &[value, pointer], flags);
    }

    /// A block with parameters of the given types. The cursor stays where it is.
    pub fn add_block<const N: usize>(&mut self, types: [Type; N]) -> (BlockId, [ValueId; N]) {
        let block = self.flow.add_block(self.location);
        (block, types.map(|ty| self.flow.add_parameter(block, ty, self.location)))
    }

    pub fn terminate(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[ValueId],
        edges: impl IntoIterator<Item = Edge>,
    ) -> ValueId {
        let terminator = self.flow.body.add(op, ty, operands, self.location);
        let block = &mut self.flow[self.block];
        block.terminator = terminator;
        block.edges.clear();
        for edge in edges {
            block.edges.push(edge);
        }
        terminator
    }

    pub fn jump(&mut self, edge: Edge) {
        self.terminate(Op::Jump, Type::Void, &[], [edge]);
    }

    /// Jumps to a block, and moves there.
    pub fn continue_in(&mut self, block: BlockId, arguments: &[ValueId]) {
        self.jump(Edge::new(block, arguments));
        self.block = block;
    }

    pub fn branch(&mut self, condition: ValueId, if_true: Edge, if_false: Edge) {
        self.terminate(Op::Branch, Type::Void, &[condition], [if_true, if_false]);
    }

    /// Ends a loop's body: goes round again while the condition holds, and moves to a new block after the loop.
    pub fn repeat_while(&mut self, condition: ValueId, back: Edge) {
        let (after, []) = self.add_block([]);
        self.branch(condition, back, Edge::new(after, &[]));
        self.block = after;
    }

    /// Builds both arms of a branch, which yield values of the given types, and moves to where they meet.
    pub fn choose<const N: usize>(
        &mut self,
        condition: ValueId,
        types: [Type; N],
        mut arm: impl FnMut(&mut Self, bool) -> [ValueId; N],
    ) -> [ValueId; N] {
        let ((if_true, []), (if_false, []), (join, results)) =
            (self.add_block([]), self.add_block([]), self.add_block(types));
        self.branch(condition, Edge::new(if_true, &[]), Edge::new(if_false, &[]));
        for (block, holds) in [(if_true, true), (if_false, false)] {
            self.block = block;
            let values = arm(self, holds);
            self.continue_in(join, &values);
        }
        results
    }

    /// [`Self::choose`], for arms that yield nothing.
    pub fn either(&mut self, condition: ValueId, mut arm: impl FnMut(&mut Self, bool)) {
        self.choose(condition, [], |cursor, holds| {
            arm(cursor, holds);
            []
        });
    }
}

/// The same shape with integer elements.
fn integers_like(ty: Type) -> Type {
    ty.with_element(Scalar::Int(ty.element_bits() as u16))
}
