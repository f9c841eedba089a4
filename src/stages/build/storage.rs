//! Gives variables their addresses: offsets in the stack frame, and symbols for those in global memory.

use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, AddressSpace, Align, GlobalId, SymbolId, ValueId, Visibility, limits};
use crate::ops::{Flags, Op, Type};
use crate::target::{Relocation, STACK_ALIGN_BYTES, Symbol};

/// What a callable function may assume of its stack pointer.
pub const STACK_ALIGN: Align = Align::of(STACK_ALIGN_BYTES as u64);

impl Translator<'_> {
    pub(super) fn global_address(&mut self, id: GlobalId) -> Result<NodeId> {
        let global = &self.module[id];
        let name = ir::identifier(&global.symbol.name);
        match global.space {
            AddressSpace::LOCAL => self.lds_address(id),
            AddressSpace::REGION => self.gds_address(id),
            AddressSpace::CONSTANT_32BIT => {
                let address = self.symbol_address(SymbolId::Global(id));
                Ok(self.nodes.dword(address, 0))
            }
            space if space.pointer_bits() == 64 => Ok(self.symbol_address(SymbolId::Global(id))),
            space => Err(refusal(format!("`@{name}` is in address space {}, which cannot hold variables", space.0))),
        }
    }

    pub(super) fn symbol_address(&mut self, id: SymbolId) -> NodeId {
        if self.target.os.has_absolute_addresses() {
            let halves = [Relocation::Low, Relocation::High].map(|half| self.symbol(id, half, Type::I32));
            return self.nodes.tuple(&halves);
        }
        let symbol = self.module.symbol(id);
        let stays_here = symbol.is_local() || symbol.dso_local || symbol.visibility != Visibility::Default;
        self.symbol(id, if stays_here { Relocation::Relative } else { Relocation::Got }, Type::I64)
    }

    pub(super) fn symbol(&mut self, id: SymbolId, relocation: Relocation, ty: Type) -> NodeId {
        let (name, symbols) = (&self.module.symbol(id).name, &mut self.interface.symbols);
        let place = *self.symbols.entry((id, relocation)).or_insert_with(|| {
            symbols.push(Symbol { name: name.as_str().into(), relocation });
            symbols.len() - 1
        });
        self.nodes.node(Shape::new(Op::Symbol, ty).with_payload(place as u64), &[])
    }

    pub(super) fn alloca(&mut self, id: ValueId, size: u32, align: Align) -> Result<NodeId> {
        if !self.body.operands(id).is_empty() {
            return self.grow_stack(id, size, align);
        }
        if self.interface.convention.is_entry() || align <= STACK_ALIGN {
            return self.stack_slot(size.into(), align);
        }
        let slack = align.bytes() - STACK_ALIGN.bytes();
        let start = self.stack_slot(u64::from(size) + slack, STACK_ALIGN)?;
        let beyond = self.add_offset(start, slack as i64, Flags::NUW);
        Ok(self.nodes.binary_with(Op::And, beyond, align.bytes().wrapping_neg()))
    }

    /// The private address of new space at the end of the frame.
    pub(super) fn stack_slot(&mut self, size: u64, align: Align) -> Result<NodeId> {
        let align = align.max(Align::of(4));
        let offset = align.round_up(self.interface.frame_bytes.into());
        let (end, capacity) = (
            offset + size.next_multiple_of(4),
            self.target.scratch().most_wave_bytes() / u64::from(self.target.wave_size()),
        );
        self.interface.frame_bytes =
            limits::check(end, capacity, "the stack size in bytes", self.nodes.location)? as u32;
        self.interface.frame_align = self.interface.frame_align.max(align.bytes().min(1 << 16) as u32);
        if self.interface.convention.is_entry() {
            return Ok(self.nodes.word(offset as u32));
        }
        let base = self.nodes.op(Op::StackBase, Type::I32, &[]);
        Ok(self.add_offset(base, offset as i64, Flags::INBOUNDS))
    }
}
