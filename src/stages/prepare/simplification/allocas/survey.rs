//! Follows the address of each alloca to its accesses, and decides how the alloca is laid out in variables.

use std::num::NonZeroU32;
use std::ops::Range;

use smallvec::SmallVec;

use super::of_units;
use super::variables::VariableAccess;
use crate::diagnostic::{Location, Remarks, Result};
use crate::forms::ir::{BlockId, CastOp, Flags, Flow, Op, Scalar, Type, Types, ValueId};

/// The largest vector that an indexed alloca becomes. Each access costs an instruction or two for every lane.
const MAX_LANES: u64 = 16;
const MAX_VECTOR_BYTES: u64 = 64;
/// The bytes of all such vectors of a function.
const VECTOR_BUDGET_BYTES: u64 = 128;
const MAX_ACCESS_BYTES: u64 = 4096;

/// A pointer into an alloca.
#[derive(Clone, Copy)]
pub struct Pointer {
    object: usize,
    /// The constant part of the offset.
    pub offset: i64,
    pub is_indexed: bool,
}

/// A run of bytes that is one variable, or one lane of a vector.
#[derive(Clone, Copy)]
pub struct Piece {
    pub variable: usize,
    pub offset: i64,
    pub bytes: u64,
    pub ty: Type,
}

pub enum Layout {
    /// In order of offset, with consecutive variables.
    Pieces(Vec<Piece>),
    Vector {
        variable: usize,
        lane: Scalar,
        lane_bytes: u64,
    },
}

impl Layout {
    /// The pieces that an access covers.
    pub fn pieces(&self, offset: i64, bytes: u64) -> SmallVec<[Piece; 4]> {
        let end = offset + bytes as i64;
        match *self {
            Self::Pieces(ref pieces) => {
                let from = &pieces[pieces.partition_point(|piece| piece.offset < offset)..];
                from.iter().copied().take_while(|piece| piece.offset < end).collect()
            }
            Self::Vector { variable, lane, lane_bytes: bytes } => (offset..end)
                .step_by(bytes as usize)
                .map(|offset| Piece { variable, offset, bytes, ty: Type::Scalar(lane) })
                .collect(),
        }
    }

    pub fn variables(&self) -> Range<usize> {
        match *self {
            Self::Pieces(ref pieces) => {
                pieces.first().map_or(0..0, |first| first.variable..first.variable + pieces.len())
            }
            Self::Vector { variable, .. } => variable..variable + 1,
        }
    }
}

/// Why an alloca stays in scratch, and where.
type Obstacle = (&'static str, Location);

struct Object {
    alloca: ValueId,
    size: u64,
    /// The bits of all the strides that it is indexed by.
    strides: u64,
    /// The offset, size and type of each access.
    spans: Vec<(i64, u64, Type)>,
    obstacle: Option<Obstacle>,
    layout: Option<Layout>,
}

struct Access {
    block: BlockId,
    pointer: Pointer,
    /// `None` for the beginning or end of the alloca's lifetime.
    bytes: Option<u64>,
    writes: bool,
}

#[derive(Default)]
pub struct Survey {
    objects: Vec<Object>,
    /// For each value, one more than its place in `pointers`.
    places: Vec<Option<NonZeroU32>>,
    pointers: Vec<Pointer>,
    /// The blocks that have an alloca, or use a pointer into one, in order.
    blocks: Vec<BlockId>,
    accesses: Vec<Access>,
    variable_types: Vec<Type>,
}

impl Survey {
    pub fn new(flow: &Flow, types: &Types) -> Result<Self> {
        let mut survey = Self { places: vec![None; flow.body.values.len()], ..Self::default() };
        for block in flow.block_ids() {
            for id in flow[block].users() {
                let is_pointer = |operand: &ValueId| survey.places[operand.index()].is_some();
                if matches!(flow[id].op, Op::Alloca { .. }) || flow.body.operands(id).iter().any(is_pointer) {
                    let noted = survey.accesses.len();
                    survey.visit(flow, types, block, id);
                    flow.spend(survey.accesses.len() - noted)?;
                    survey.blocks.extend((survey.blocks.last() != Some(&block)).then_some(block));
                }
            }
            for edge in &flow[block].edges {
                for (&argument, &phi) in edge.arguments.iter().zip(&flow[edge.target].parameters) {
                    survey.obstruct(argument, ("a phi takes its address", flow[phi].location));
                }
            }
        }
        let mut budget = VECTOR_BUDGET_BYTES;
        for object in survey.objects.iter_mut().filter(|object| object.obstacle.is_none()) {
            object.layout = match object.strides {
                0 => Some(object.cut(&mut survey.variable_types)),
                _ => object.as_vector(&mut survey.variable_types, &mut budget),
            };
        }
        Ok(survey)
    }

    fn pointer(&self, value: ValueId) -> Option<Pointer> {
        self.places.get(value.index())?.map(|place| self.pointers[place.get() as usize - 1])
    }

    fn set_pointer(&mut self, value: ValueId, pointer: Option<Pointer>) {
        self.pointers.extend(pointer);
        self.places[value.index()] = pointer.and(NonZeroU32::new(self.pointers.len() as u32));
    }

    pub fn concerns(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    fn obstruct(&mut self, value: ValueId, obstacle: Obstacle) {
        if let Some(pointer) = self.pointer(value) {
            self.objects[pointer.object].obstacle.get_or_insert(obstacle);
        }
    }

    fn visit(&mut self, flow: &Flow, types: &Types, block: BlockId, id: ValueId) {
        let (value, operands) = (&flow[id], flow.body.operands(id));
        let mut escaping = operands;
        match value.op {
            Op::Alloca { size, .. } if operands.is_empty() => {
                self.set_pointer(id, Some(Pointer { object: self.objects.len(), offset: 0, is_indexed: false }));
                self.objects.push(Object {
                    alloca: id,
                    size: size.into(),
                    strides: 0,
                    spans: Vec::new(),
                    obstacle: None,
                    layout: None,
                });
            }
            Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast) if !value.ty.is_vector() => {
                self.set_pointer(id, self.pointer(operands[0]));
                escaping = &[];
            }
            Op::GetElementPtr { stride } if !value.ty.is_vector() => {
                let pointer =
                    self.pointer(operands[0]).map(|base| self.step(base, flow.body.as_signed(operands[1]), stride));
                self.set_pointer(id, pointer);
                escaping = &[];
            }
            Op::Load(_) | Op::Store(_) if value.flags.contains(Flags::VOLATILE) => {
                operands.iter().for_each(|&operand| self.obstruct(operand, ("an access is volatile", value.location)));
            }
            Op::Load(_) | Op::Store(_) => {
                let address;
                (address, escaping) = operands.split_last().expect("an access has an address");
                if let Some(pointer) = self.pointer(*address) {
                    let (ty, writes) = escaping.first().map_or((value.ty, false), |&stored| (flow[stored].ty, true));
                    if !self.note_access(
                        types,
                        Access { block, pointer, bytes: Some(types.store_size(ty)), writes },
                        ty,
                    ) {
                        self.obstruct(*address, ("an access is out of its bounds, or too large", value.location));
                    }
                }
            }
            Op::Lifetime { .. } => {
                self.accesses.extend(self.pointer(operands[0]).map(|pointer| Access {
                    block,
                    pointer,
                    bytes: None,
                    writes: true,
                }));
                escaping = &[];
            }
            _ => {}
        }
        escaping.iter().for_each(|&operand| self.obstruct(operand, ("its address is used as a value", value.location)));
    }

    fn step(&mut self, base: Pointer, index: Option<i64>, stride: u64) -> Pointer {
        if let Some(index) = index {
            // A private address has 32 bits.
            return Pointer {
                offset: i64::from(base.offset.wrapping_add(index.wrapping_mul(stride as i64)) as i32),
                ..base
            };
        }
        self.objects[base.object].strides |= stride;
        Pointer { is_indexed: base.is_indexed || stride != 0, ..base }
    }

    /// Returns whether the access can be promoted.
    fn note_access(&mut self, types: &Types, access: Access, ty: Type) -> bool {
        let (Access { pointer, block, writes, .. }, bytes) = (access, types.store_size(ty));
        let object = &mut self.objects[pointer.object];
        let is_within = pointer.is_indexed || (pointer.offset >= 0 && pointer.offset as u64 + bytes <= object.size);
        if !is_within || bytes > MAX_ACCESS_BYTES {
            return false;
        }
        types.for_each_leaf(ty, 0, &mut |leaf, offset| {
            let (pointer, bytes) =
                (Pointer { offset: pointer.offset + offset as i64, ..pointer }, types.store_size(leaf));
            object.spans.push((pointer.offset, bytes, leaf));
            self.accesses.push(Access { block, pointer, bytes: Some(bytes), writes });
        });
        true
    }

    /// Reports what becomes of the allocas, and returns whether any is promoted. Those that stay are reported only if
    /// none is, as they get another chance otherwise.
    pub fn remark(&self, flow: &Flow, remarks: &mut Remarks) -> bool {
        let any = self.objects.iter().any(|object| object.layout.is_some());
        for object in &self.objects {
            let location = flow[object.alloca].location;
            if object.layout.is_some() {
                remarks.taken("alloca", location, || "the alloca is kept in registers".to_owned());
            } else if !any {
                let (reason, cause) = object
                    .obstacle
                    .unwrap_or(("it is indexed by a variable, and too large for a vector", Location::NONE));
                remarks.missed("alloca", location, cause, || format!("the alloca stays in scratch: {reason}"));
            }
        }
        any
    }

    /// What a value points to, if that is an alloca that is promoted.
    pub fn promoted(&self, value: ValueId) -> Option<(Pointer, &Layout)> {
        let pointer = self.pointer(value)?;
        Some((pointer, self.objects[pointer.object].layout.as_ref()?))
    }

    pub fn variable_types(&self) -> Vec<Type> {
        self.variable_types.clone()
    }

    /// The reads and writes of the variables, in the order of the blocks and their instructions.
    pub fn accesses(&self, flow: &Flow) -> Result<Vec<VariableAccess>> {
        let mut all = Vec::with_capacity(self.accesses.len());
        for &Access { block, pointer, bytes, writes } in &self.accesses {
            let Some(layout) = &self.objects[pointer.object].layout else { continue };
            let access = |variable, reads| VariableAccess { variable, block, reads, writes };
            let listed = all.len();
            match (layout, bytes) {
                (Layout::Pieces(_), Some(bytes)) => {
                    all.extend(
                        layout.pieces(pointer.offset, bytes).iter().map(|piece| access(piece.variable, !writes)),
                    );
                }
                _ => all.extend(layout.variables().map(|variable| access(variable, bytes.is_some()))),
            }
            flow.spend(all.len() - listed)?;
        }
        Ok(all)
    }
}

impl Object {
    /// A piece has the type of an access that covers just it, if there is one.
    fn cut(&mut self, variable_types: &mut Vec<Type>) -> Layout {
        self.spans.sort_by_key(|&(offset, bytes, _)| (offset, bytes));
        self.spans.dedup_by_key(|&mut (offset, bytes, _)| (offset, bytes));
        let mut cuts: Vec<i64> =
            self.spans.iter().flat_map(|&(offset, bytes, _)| [offset, offset + bytes as i64]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let (mut pieces, mut spans, mut covered) = (Vec::new(), self.spans.iter().peekable(), 0);
        for pair in cuts.windows(2) {
            let (offset, bytes) = (pair[0], (pair[1] - pair[0]) as u64);
            let mut ty = of_units(Scalar::Int(8 << (bytes | 4).trailing_zeros()), bytes);
            while let Some(&(_, length, access)) = spans.next_if(|span| span.0 == offset) {
                covered = covered.max(offset + length as i64);
                ty = if length == bytes && u64::from(access.bits()) == 8 * bytes { access } else { ty };
            }
            if offset < covered {
                pieces.push(Piece { variable: variable_types.len(), offset, bytes, ty });
                variable_types.push(ty);
            }
        }
        Layout::Pieces(pieces)
    }

    fn as_vector(&self, variable_types: &mut Vec<Type>, budget: &mut u64) -> Option<Layout> {
        let multiples =
            self.spans.iter().fold(self.strides | 8, |all, &(offset, bytes, _)| all | offset as u64 | bytes);
        let lane_bytes: u64 = 1 << multiples.trailing_zeros();
        let lanes = self.size.div_ceil(lane_bytes).max(2);
        if lanes > MAX_LANES || self.size > MAX_VECTOR_BYTES {
            return None;
        }
        *budget = budget.checked_sub(self.size)?;
        let accessed = self.spans.first().and_then(|span| span.2.element());
        let lane = accessed
            .filter(|lane| u64::from(lane.bits()) == 8 * lane_bytes)
            .unwrap_or(Scalar::Int(8 * lane_bytes as u16));
        variable_types.push(Type::Vector(lane, lanes as u16));
        Some(Layout::Vector { variable: variable_types.len() - 1, lane, lane_bytes })
    }
}
