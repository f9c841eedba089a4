//! Keeps allocas in registers.
//!
//! An alloca whose address is used only to load and store is cut wherever an access begins or ends, and each piece
//! becomes an SSA variable. An access of several pieces takes its value apart, or puts it together. A small alloca that
//! is indexed by a variable becomes one vector. The rest stay in scratch.

mod survey;
mod variables;

use hashbrown::HashMap;

use crate::diagnostic::{Remarks, Result};
use crate::forms::ir::{BinaryOp, CastOp, Flow, Op, Scalar, Type, Types, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_block};
use survey::{Layout, Piece, Pointer, Survey};
use variables::Variables;

/// Returns whether any alloca went. The blocks must be in reverse postorder.
pub fn promote(flow: &mut Flow, context: &Context, remarks: &mut Remarks) -> Result<bool> {
    let types = &context.module.types;
    let survey = Survey::new(flow, types)?;
    if !survey.remark(flow, remarks) {
        return Ok(false);
    }
    let mut variables = Variables::new(flow, survey.variable_types(), survey.accesses(flow)?)?;
    let mut indices = HashMap::new();
    while let Some(block) = variables.next_block() {
        if survey.concerns(block) {
            let mut promoter = Promoter { survey: &survey, types, variables: &mut variables, indices: &mut indices };
            rewrite_block(flow, block, |cursor, id| Ok(promoter.rewrite(cursor, id)))?;
        }
        variables.finish_block(flow, block);
    }
    flow.apply_replacements();
    Ok(true)
}

struct Promoter<'a> {
    survey: &'a Survey,
    types: &'a Types,
    variables: &'a mut Variables,
    /// For a pointer into a vector, the part of its lane number that is not constant.
    indices: &'a mut HashMap<ValueId, ValueId>,
}

impl Promoter<'_> {
    fn rewrite(&mut self, cursor: &mut Cursor, id: ValueId) -> Rewritten {
        let op = cursor.flow[id].op;
        let address = match op {
            Op::Load(_) | Op::Lifetime { .. } => cursor.flow.body.operands(id)[0],
            Op::Store(_) => cursor.flow.body.operands(id)[1],
            _ => id,
        };
        let Some((pointer, layout)) = self.survey.promoted(address) else { return Rewritten::Kept };
        let place = AllocaPosition { layout, offset: pointer.offset, index: self.indices.get(&address).copied() };
        match op {
            Op::Load(_) => {
                let (types, mut offsets) = (self.types, self.leaf_offsets(cursor.type_of(id)).into_iter());
                let leaf = &mut |cursor: &mut Cursor, ty| self.load(cursor, place.at(offsets.next().unwrap_or(0)), ty);
                return Rewritten::Replaced(cursor.put_together(types, cursor.type_of(id), |_| false, leaf));
            }
            Op::Store(_) => {
                let ([value], mut leaves) = (cursor.operands(id), Vec::new());
                cursor.take_apart(self.types, value, |_| false, &mut leaves);
                let mut offsets = self.leaf_offsets(cursor.type_of(value)).into_iter();
                for leaf in leaves {
                    self.store(cursor, place.at(offsets.next().unwrap_or(0)), leaf);
                }
            }
            Op::Lifetime { .. } => layout.variables().for_each(|variable| self.variables.forget(variable)),
            Op::Alloca { .. } => {}
            _ => self.indices.extend(self.index_of(cursor, id, pointer, layout).map(|index| (id, index))),
        }
        Rewritten::Removed
    }

    /// Empty for a type that is no aggregate.
    fn leaf_offsets(&self, ty: Type) -> Vec<u64> {
        let mut offsets = Vec::new();
        if ty.is_aggregate() {
            self.types.for_each_leaf(ty, 0, &mut |_, offset| offsets.push(offset));
        }
        offsets
    }

    fn index_of(&self, cursor: &mut Cursor, id: ValueId, pointer: Pointer, layout: &Layout) -> Option<ValueId> {
        let (&Layout::Vector { lane_bytes, .. }, true) = (layout, pointer.is_indexed) else { return None };
        let base = self.indices.get(&cursor.flow.body.operands(id)[0]).copied();
        let Op::GetElementPtr { stride } = cursor.flow[id].op else { return base };
        if cursor.flow.body.as_signed(cursor.flow.body.operands(id)[1]).is_some() {
            return base;
        }
        let [_, index] = cursor.operands(id);
        let index = cursor.resize(CastOp::SExt, index, Type::I32);
        let lanes = cursor.binary_constant(BinaryOp::Mul, index, stride / lane_bytes);
        Some(base.map_or(lanes, |base| cursor.binary(BinaryOp::Add, base, lanes)))
    }

    fn load(&mut self, cursor: &mut Cursor, place: AllocaPosition, ty: Type) -> ValueId {
        let pieces = place.pieces(self.types.store_size(ty));
        let mut parts: Vec<_> = pieces.iter().map(|piece| self.read(cursor, place, piece)).collect();
        if let [whole] = parts[..] {
            return cursor.reinterpret(whole, ty);
        }
        // An undefined part must not make the whole undefined.
        for part in &mut parts {
            if cursor.flow[*part].op == Op::Undef {
                *part = cursor.flow.body.zero(cursor.type_of(*part));
            }
        }
        let (unit, whole) = units(&pieces, ty);
        let mut lanes = Vec::new();
        for (part, piece) in parts.into_iter().zip(&pieces) {
            let part = cursor.reinterpret(part, of_units(unit, piece.bytes));
            cursor.take_apart(self.types, part, |_| true, &mut lanes);
        }
        let whole = cursor.build_vector(whole, &lanes);
        cursor.reinterpret(whole, ty)
    }

    fn store(&mut self, cursor: &mut Cursor, place: AllocaPosition, value: ValueId) {
        let ty = cursor.type_of(value);
        let pieces = place.pieces(self.types.store_size(ty));
        if let [whole] = &pieces[..] {
            return self.write(cursor, place, whole, value);
        }
        let (unit, whole) = units(&pieces, ty);
        let (whole, mut lanes) = (cursor.reinterpret(value, whole), Vec::new());
        cursor.take_apart(self.types, whole, |_| true, &mut lanes);
        let mut rest = &lanes[..];
        for piece in &pieces {
            let ty = of_units(unit, piece.bytes);
            let own;
            (own, rest) = rest.split_at(ty.lanes() as usize);
            let part = if ty.is_vector() { cursor.build_vector(ty, own) } else { own[0] };
            self.write(cursor, place, piece, part);
        }
    }

    fn read(&mut self, cursor: &mut Cursor, place: AllocaPosition, piece: &Piece) -> ValueId {
        let whole = self.variables.get(cursor.flow, piece.variable);
        place.lane(cursor, piece).map_or(whole, |lane| cursor.extract_element(whole, lane))
    }

    fn write(&mut self, cursor: &mut Cursor, place: AllocaPosition, piece: &Piece, value: ValueId) {
        let mut value = cursor.reinterpret(value, piece.ty);
        if let Some(lane) = place.lane(cursor, piece) {
            let whole = self.variables.get(cursor.flow, piece.variable);
            value = cursor.emit(Op::InsertElement, cursor.type_of(whole), &[whole, value, lane]);
        }
        self.variables.set(piece.variable, value);
    }
}

/// Where in a promoted alloca an access begins.
#[derive(Clone, Copy)]
struct AllocaPosition<'a> {
    layout: &'a Layout,
    offset: i64,
    index: Option<ValueId>,
}

impl AllocaPosition<'_> {
    fn at(self, offset: u64) -> Self {
        Self { offset: self.offset + offset as i64, ..self }
    }

    fn pieces(self, bytes: u64) -> smallvec::SmallVec<[Piece; 4]> {
        self.layout.pieces(self.offset, bytes)
    }

    /// The piece's lane, if the alloca is a vector.
    fn lane(self, cursor: &mut Cursor, piece: &Piece) -> Option<ValueId> {
        let Layout::Vector { .. } = self.layout else { return None };
        let constant = cursor.constant(Type::I32, (piece.offset / piece.bytes as i64) as u64);
        Some(self.index.map_or(constant, |index| cursor.binary(BinaryOp::Add, index, constant)))
    }
}

/// The largest scalar that all the pieces of an access are made of, and the vector of those that is the whole access.
fn units(pieces: &[Piece], access: Type) -> (Scalar, Type) {
    let bytes = 1 << pieces.iter().fold(8, |all, piece| all | piece.bytes).trailing_zeros();
    let unit = access
        .element()
        .filter(|element| u64::from(element.bits()) == 8 * bytes)
        .unwrap_or(Scalar::Int(8 * bytes as u16));
    (unit, of_units(unit, pieces.iter().map(|piece| piece.bytes).sum()))
}

fn of_units(unit: Scalar, bytes: u64) -> Type {
    match bytes * 8 / u64::from(unit.bits()) {
        1 => Type::Scalar(unit),
        lanes => Type::Vector(unit, lanes as u16),
    }
}
