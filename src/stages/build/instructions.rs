//! Translates the instructions that compute values without touching memory.

use super::Translator;
use super::values::{Nodes, node_type};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{CastOp, FloatPredicate, Op as IrOp, ValueId};
use crate::ops::{Flags, Op, Type};

impl Translator<'_> {
    pub(super) fn instruction(&mut self, id: ValueId) -> Result<()> {
        let nodes = match self.body[id].op {
            IrOp::Load(access) => self.load(id, access)?,
            IrOp::Store(access) => return self.store(id, access),
            IrOp::AtomicRmw(op, access) => self.atomic_update(id, op, access)?,
            IrOp::CmpXchg(access) => self.compare_exchange(id, access)?,
            IrOp::Fence(ordering, scope) => {
                self.fence(ordering, scope, self.body[id].flags.contains(crate::forms::ir::Flags::ONLY_LDS));
                return Ok(());
            }
            IrOp::Intrinsic(intrinsic) => self.intrinsic(id, intrinsic)?,
            IrOp::InlineAsm(statement) => self.inline_assembly(id, &self.module[statement])?,
            IrOp::ExtractValue(index) => self.extract_value(id, index)?,
            _ if self.body[id].ty.is_aggregate() => self.aggregate_operation(id)?,
            _ => return self.operation(id).map(|node| self.values[id.index()] = node),
        };
        self.define(id, &nodes);
        Ok(())
    }

    /// An instruction or constant expression that yields one node.
    pub(super) fn operation(&mut self, id: ValueId) -> Result<NodeId> {
        let (ty, flags) = (node_type(self.body[id].ty)?, self.flags(id));
        let op = match self.body[id].op {
            IrOp::Cast(CastOp::BitCast) => return self.operands(id).map(|[value]| self.nodes.bitcast(value, ty)),
            IrOp::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => {
                return self.operands(id).map(|[value]| self.nodes.resize(value, ty, Op::Zext));
            }
            IrOp::Cast(CastOp::AddrSpaceCast) => return self.cast_address_space(id, false),
            IrOp::FCmp(always @ (FloatPredicate::False | FloatPredicate::True)) => {
                return Ok(self.nodes.constant(ty, (always == FloatPredicate::True).into()));
            }
            IrOp::GetElementPtr { stride } => return self.element_pointer(id, stride, ty),
            IrOp::ExtractElement | IrOp::InsertElement => return self.element(id, ty),
            IrOp::ShuffleVector => return self.shuffle(id, ty),
            IrOp::Alloca { size, align } => return self.alloca(id, size, align),
            IrOp::Select => Op::Select,
            IrOp::Freeze => return self.operands(id).map(|[value]| self.freeze(value)),
            IrOp::LeaveLoop => Op::LeaveLoop,
            IrOp::MergeLanes => Op::MergeLanes,
            IrOp::IfBreak => Op::IfBreak,
            IrOp::EndCf => Op::EndCf,
            op => {
                let op = op.generic().unwrap_or_else(|| unreachable!("`prepare` leaves no {op:?}"));
                if self.is_bfloat(id) || self.is_bfloat(self.body.operands(id)[0]) {
                    return self.bfloat_operation(id, op, ty);
                }
                op
            }
        };
        let operands: [NodeId; 3] = self.operands(id)?;
        Ok(match self.body[id].op {
            IrOp::Binary(_) => self.binary(op, operands[0], operands[1], flags),
            _ => self.nodes.node(Shape::new(op, ty).with_flags(flags), &operands[..self.body.operands(id).len()]),
        })
    }

    /// Both operands have the type of the result, as in the IR; a scalar is shifted by an i32 in the DAG.
    pub(super) fn binary(&mut self, op: Op, left: NodeId, mut right: NodeId, flags: Flags) -> NodeId {
        let ty = self.nodes.ty(left);
        if matches!(op, Op::Shl | Op::Lshr | Op::Ashr) && !ty.is_vector() {
            right = match self.nodes.dag.constant(right) {
                Some(amount) => self.nodes.word(amount as u32),
                None => self.nodes.resize(right, Type::I32, Op::Zext),
            };
        }
        self.nodes.node(Shape::new(op, ty).with_flags(flags), &[left, right])
    }

    /// `extractelement` or `insertelement`.
    fn element(&mut self, id: ValueId, ty: Type) -> Result<NodeId> {
        let mut operands = self.all_values(self.body.operands(id))?;
        let (lanes, last) = (self.nodes.ty(operands[0]).lanes(), operands.len() - 1);
        operands[last] = match self.nodes.dag.constant(operands[last]) {
            Some(index) if index >= lanes.into() => return Ok(self.nodes.undef(ty)),
            _ if lanes == 1 => return Ok(operands[last - 1]),
            Some(index) => self.nodes.word(index as u32),
            None => self.nodes.resize(operands[last], Type::I32, Op::Zext),
        };
        let op = if self.body[id].op == IrOp::ExtractElement { Op::Extract } else { Op::Insert };
        Ok(self.nodes.op(op, ty, &operands))
    }

    /// The dwords that a shuffle of bytes or halves picks, if it takes none apart.
    fn whole_dwords(&self, mask: ValueId, source: Type, result: Type) -> Option<Vec<u32>> {
        let is_whole = |ty: Type| matches!(ty.bits(), 8 | 16) && ty.total_bits().is_multiple_of(32);
        let per_dword = (is_whole(source) && is_whole(result)).then(|| 32 / source.bits())?;
        let index = |lane: u32| self.body.lane_constant(mask, lane as usize).map(|index| index as u32);
        let dword = |first: u32| {
            let dword = index(first)? / per_dword;
            (0..per_dword).all(|part| index(first + part) == Some(dword * per_dword + part)).then_some(dword)
        };
        (0..result.lanes()).step_by(per_dword as usize).map(dword).collect()
    }

    fn shuffle(&mut self, id: ValueId, ty: Type) -> Result<NodeId> {
        let (sources, mask) = (self.operands::<2>(id)?, self.body.operands(id)[2]);
        let length = self.nodes.ty(sources[0]).lanes();
        if let Some(picked) = self.whole_dwords(mask, self.nodes.ty(sources[0]), ty) {
            let dwords = self.nodes.ty(sources[0]).dwords();
            let tuples = sources.map(|source| self.nodes.bitcast(source, Type::tuple(dwords)));
            let words: Nodes =
                picked.iter().map(|&at| self.nodes.dword(tuples[(at / dwords) as usize], at % dwords)).collect();
            let tuple = self.nodes.tuple(&words);
            return Ok(self.nodes.bitcast(tuple, ty));
        }
        let pick = |lane| match self.body.lane_constant(mask, lane) {
            Some(index) => self.lane(sources[(index as u32 / length) as usize], index as u32 % length),
            None => self.nodes.undef(ty.element()),
        };
        let lanes: Nodes = (0..ty.lanes() as usize).map(pick).collect();
        Ok(self.vector(&lanes))
    }

    fn extract_value(&mut self, id: ValueId, index: u32) -> Result<Nodes> {
        let aggregate = self.body.operands(id)[0];
        let range = self.module.types.leaves_of_field(self.body[aggregate].ty, index);
        match self.aggregates.get(&aggregate) {
            Some(nodes) => Ok(Nodes::from_slice(&nodes[range])),
            None => Ok(Nodes::from_slice(&self.leaves(aggregate)?[range])),
        }
    }

    fn aggregate_operation(&mut self, id: ValueId) -> Result<Nodes> {
        let operands = self.body.operands(id);
        let mut nodes = self.leaves(operands[operands.len() - 1])?;
        match self.body[id].op {
            IrOp::InsertValue(index) => {
                let field = std::mem::replace(&mut nodes, self.leaves(operands[0])?);
                nodes[self.module.types.leaves_of_field(self.body[id].ty, index)].copy_from_slice(&field);
            }
            IrOp::Select => {
                let condition = self.value(operands[0])?;
                for (if_true, if_false) in self.leaves(operands[1])?.into_iter().zip(&mut nodes) {
                    *if_false = self.nodes.select(condition, if_true, *if_false);
                }
            }
            IrOp::Freeze => nodes.iter_mut().for_each(|node| *node = self.freeze(*node)),
            _ => nodes.iter_mut().for_each(|node| *node = self.nodes.op(Op::LeaveLoop, self.nodes.ty(*node), &[*node])),
        }
        Ok(nodes)
    }
}
