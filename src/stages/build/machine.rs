//! Nodes that name their instruction.
//!
//! A pattern has operands of fixed sizes, and one result. An intrinsic whose instruction has neither, or whose
//! constants have to be packed into its fields, gets such a node.

use smallvec::SmallVec;

use super::Translator;
use super::values::Nodes;
use crate::forms::dag::{NodeId, Shape};
use crate::ops::{AddressSpace, MemoryAccess, Op, Type};
use crate::target::{Action, Field, Opcode};

#[derive(Clone, Copy)]
enum Source {
    Number(u32),
    Value(NodeId),
}

/// The sources of an instruction. One that is not given is zero.
#[derive(Default)]
pub struct Fields {
    named: SmallVec<[(Field, Source); 16]>,
    further: Nodes,
}

impl Fields {
    pub fn number(mut self, field: Field, number: u32) -> Self {
        self.named.push((field, Source::Number(number)));
        self
    }

    pub fn value(mut self, field: Field, node: NodeId) -> Self {
        self.named.push((field, Source::Value(node)));
        self
    }

    /// The value of m0 if the record takes one, and else the further operands.
    pub fn further(self, further: Nodes) -> Self {
        Self { further, ..self }
    }
}

impl Translator<'_> {
    pub(super) fn machine(&mut self, opcode: Opcode, ty: Type, fields: Fields, access: Option<MemoryAccess>) -> NodeId {
        let mut operands = Nodes::from_slice(&[self.nodes.word(opcode as u32)]);
        for slot in opcode.info().sources() {
            operands.push(match fields.named.iter().find(|row| row.0 == slot.field) {
                Some(&(_, Source::Value(node))) => node,
                Some(&(_, Source::Number(number))) => self.nodes.word(number),
                None => self.nodes.word(0),
            });
        }
        operands.extend(fields.further);
        let op = match opcode.info().memory.map(|memory| memory.action) {
            Some(Action::Load) if access.is_some_and(MemoryAccess::is_plain) => Op::MachineRead,
            Some(Action::Atomic { .. }) | None => Op::MachineUpdate,
            Some(_) => Op::MachineEffect,
        };
        let access = access.unwrap_or(MemoryAccess::new(AddressSpace::Local, 4));
        self.nodes.node(Shape::new(op, ty).with_access(access), &operands)
    }

    pub(super) fn zeros(&mut self, dwords: u32) -> NodeId {
        let zeros = Nodes::from_elem(self.nodes.word(0), dwords as usize);
        self.nodes.tuple(&zeros)
    }
}
