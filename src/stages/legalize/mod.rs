//! Leaves only the types and operations that the GPU has.
//!
//! Types are taken apart here: a narrow integer lives in the low bits of a register, a wide one in dwords, and a vector
//! in lanes or in dwords. Operations on the resulting types are expanded by the `Expand` rules as they are created. A
//! second sweep then drops what no demanded bit depends on.

mod buffer;
mod bytes;
mod composite;
mod memory;
mod narrow;
mod promote;
mod value;
mod vector;
mod wide;

use smallvec::SmallVec;

use crate::diagnostic::{Remarks, Result};
use crate::forms::dag::demand;
use crate::forms::dag::{Dag, Edge, Function, NodeId, NodeTable, Shape};
use crate::forms::ir::limits;
use crate::matcher::{Phase, Rules};
use crate::ops::{Op, Type};
use crate::stages::rewrite::{Builder, Sweep};
use crate::target::Interface;
use value::{LegalValue, is_native};

pub fn run(function: &mut Function, rules: &Rules, remarks: &mut Remarks) -> Result<()> {
    let old = &function.dag;
    let expected = |&id: &NodeId| match old[id].ty {
        ty if ty.dwords() <= 1 && !ty.is_vector() => 1,
        ty => 1 + ty.dwords().max(ty.lanes()).min(16) as usize,
    };
    let nodes = old.order().iter().map(expected).sum::<usize>() * 9 / 8 + 32;
    let builder = Builder::after(&function.frame, rules, Phase::Legalize, nodes.min(limits::DAG_NODES as usize));
    let mut legalizer = Legalizer {
        old,
        interface: &function.frame.interface,
        builder,
        new: NodeTable::new(old),
        parts: Vec::new(),
        remarks,
    };
    legalizer.run(old, &demand::of(function))?;
    function.dag = legalizer.builder.finish()?;
    narrow::run(function, rules)
}

struct Legalizer<'a> {
    old: &'a Dag,
    interface: &'a Interface,
    builder: Builder<'a>,
    new: NodeTable<LegalValue>,
    /// The lanes and dwords of the values that have several.
    parts: Vec<NodeId>,
    remarks: &'a mut Remarks,
}

type Values = SmallVec<[LegalValue; 4]>;
type Nodes = SmallVec<[NodeId; 8]>;

/// `collect` for a few items, for which it costs several times as much.
#[inline(always)]
fn gather<A: smallvec::Array>(items: impl Iterator<Item = A::Item>) -> SmallVec<A> {
    let mut gathered = SmallVec::new();
    items.for_each(|item| gathered.push(item));
    gathered
}

impl<'a> Sweep<'a> for Legalizer<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn parameter(&mut self, old: NodeId) {
        let (ty, divergent) = (self.old[old].ty, self.old[old].divergent);
        self.new[old] = self.value_of_registers(ty, |this, part| this.builder.parameter(part, divergent));
    }

    fn node(&mut self, old: NodeId) {
        let node = &self.old[old];
        let (shape, operands) = (node.shape(), self.old.operands_of(node));
        let mut nodes = [NodeId::default(); 3];
        let mut stays = keeps_native_operands(shape) && operands.len() <= nodes.len();
        for (node, &operand) in nodes.iter_mut().zip(operands) {
            let value = self.new[operand];
            *node = value.node();
            stays &= is_native(value.ty);
        }
        self.new[old] = if stays {
            LegalValue::scalar(shape.ty, self.builder.node(shape, &nodes[..operands.len()]))
        } else {
            self.legalize(shape, &gather::<[LegalValue; 4]>(operands.iter().map(|&operand| self.new[operand])))
        };
    }

    fn argument(&mut self, old: NodeId, arguments: &mut Vec<NodeId>) {
        match self.new[old].node() {
            node if node.is_some() => arguments.push(node),
            _ => {
                let registers = self.registers(self.new[old]);
                self.builder.spend(registers.len());
                arguments.extend(registers);
            }
        }
    }

    fn terminator(&mut self, old: NodeId, edges: SmallVec<[Edge; 2]>) {
        let operands: Nodes = gather(self.old.operands(old).iter().map(|&operand| self.new[operand].node()));
        let node = self.builder.terminate(self.old[old].shape(), &operands, edges);
        self.new[old] = LegalValue::scalar(self.old[old].ty, node);
    }
}

/// Whether a node needs nothing of the legalizer if the types of its operands are native.
#[inline]
fn keeps_native_operands(shape: Shape) -> bool {
    is_native(shape.ty) && shape.op != Op::Freeze && !shape.op.info().accesses_memory
}

impl Legalizer<'_> {
    /// Any operation, on any types.
    fn legalize(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let (info, ty) = (shape.op.info(), shape.ty);
        if info.accesses_memory {
            return self.access(shape, operands);
        }
        if keeps_native_operands(shape) && operands.iter().all(|operand| is_native(operand.ty)) {
            let nodes: Nodes = gather(operands.iter().map(|operand| operand.node()));
            return LegalValue::scalar(ty, self.builder.node(shape, &nodes));
        }
        match shape.op {
            Op::Constant => self.constant(ty, shape.payload),
            Op::Undef => self.value_of_registers(ty, |this, part| this.builder.undef(part)),
            Op::Freeze | Op::LeaveLoop => self.each_register(shape.op, operands[0]),
            Op::Bitcast => self.reinterpret(operands[0], ty),
            Op::BuildVector => self.value_of_lanes(ty, operands),
            Op::Extract => self.extract(operands[0], operands[1].node()),
            Op::Insert => self.insert(operands[0], operands[1], operands[2].node()),
            Op::AssumeUnsigned | Op::AssumeSigned if ty.bits() > 64 || ty.is_vector() => operands[0],
            Op::AssumeUnsigned | Op::AssumeSigned => self.promoted(shape, operands),
            _ if !info.lanewise => self.in_registers(shape, operands),
            _ if ty.is_vector() => self.lanewise(shape, operands),
            _ => self.composite(shape, operands).unwrap_or_else(|| {
                let is_wide = ty.bits() > 64 || operands.iter().any(|operand| operand.ty.bits() > 64);
                if is_wide { self.wide(shape, operands) } else { self.promoted(shape, operands) }
            }),
        }
    }

    fn op(&mut self, op: Op, ty: Type, operands: &[LegalValue]) -> LegalValue {
        self.legalize(Shape::new(op, ty), operands)
    }

    fn binary(&mut self, op: Op, left: LegalValue, right: LegalValue) -> LegalValue {
        self.op(op, left.ty, &[left, right])
    }

    fn binary_with(&mut self, op: Op, value: LegalValue, constant: u64) -> LegalValue {
        let ty = if matches!(op, Op::Shl | Op::Lshr | Op::Ashr) { Type::I32 } else { value.ty };
        let constant = self.constant(ty, constant);
        self.binary(op, value, constant)
    }

    fn compare(&mut self, op: Op, left: LegalValue, right: LegalValue) -> LegalValue {
        self.op(op, Type::I1, &[left, right])
    }

    fn compare_with(&mut self, op: Op, value: LegalValue, constant: u64) -> LegalValue {
        let constant = self.constant(value.ty, constant);
        self.compare(op, value, constant)
    }

    fn select(&mut self, condition: LegalValue, if_true: LegalValue, if_false: LegalValue) -> LegalValue {
        self.op(Op::Select, if_true.ty, &[condition, if_true, if_false])
    }

    /// Truncates an integer, extends it with `extension`, or leaves it as it is.
    fn resize(&mut self, value: LegalValue, bits: u32, extension: Op) -> LegalValue {
        if value.ty.bits() == bits {
            return value;
        }
        self.op(if bits < value.ty.bits() { Op::Trunc } else { extension }, Type::int(bits), &[value])
    }

    fn refuse(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let ty = operands.iter().map(|operand| operand.ty).find(|&ty| !is_native(ty)).unwrap_or(shape.ty);
        self.builder.refuse(Type::I32, format!("`{}` is not supported on {ty}", shape.op.name()));
        self.op(Op::Undef, shape.ty, &[])
    }

    /// An operation of the hardware, whose operands and result each go whole into a register or a tuple.
    fn in_registers(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let nodes: Nodes = operands.iter().map(|&operand| self.whole(operand)).collect();
        let node = self.builder.node(Shape { ty: value::whole_type(shape.ty), ..shape }, &nodes);
        self.value_of_whole(shape.ty, node)
    }

    /// An operation that passes each register through.
    fn each_register(&mut self, op: Op, value: LegalValue) -> LegalValue {
        let mut registers = self.registers(value).into_iter();
        self.value_of_registers(value.ty, |this, part| match (op, registers.next().unwrap_or_default()) {
            (Op::Freeze, node) => this.builder.frozen(node),
            (_, node) => this.builder.op(op, part, &[node]),
        })
    }
}
