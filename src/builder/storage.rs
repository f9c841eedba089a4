//! Gives variables their addresses: offsets in LDS and in the stack frame, and symbols for the rest.

use super::{Translator, refusal};
use crate::dag::{NodeId, Shape};
use crate::diagnostic::Result;
use crate::ir::{self, AddressSpace, Align, GlobalId, Initializer, SymbolId, ValueId, Visibility, limits};
use crate::ops::{Flags, Op, Type};
use crate::target::Symbol;

/// The scratch size of a wave is a 13-bit count of kibibytes.
const WAVE_SCRATCH_BYTES: u64 = 8191 << 10;

/// What a callable function may assume of its stack pointer.
pub const STACK_ALIGN: Align = Align::of(16);

impl Translator<'_> {
    /// The variables in LDS that the function names.
    fn lds_variables(&self) -> Vec<GlobalId> {
        let (body, mut found) = (self.body, Vec::new());
        if !self.module.globals.iter().any(|global| global.space == AddressSpace::LOCAL) {
            return found;
        }
        let mut pending: Vec<ValueId> =
            body.blocks.iter().flat_map(|block| block.instructions.iter().copied()).collect();
        while let Some(id) = pending.pop() {
            match body[id].op {
                ir::Op::Global(global) if self.module[global].space == AddressSpace::LOCAL => found.push(global),
                _ => pending.extend(body.operands(id).iter().filter(|&&operand| body[operand].is_constant())),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The most aligned variables go first, which leaves no padding. Those without a size share the space that the
    /// launch adds after the rest.
    pub(super) fn lay_out_lds(&mut self) -> Result<()> {
        let module = self.module;
        let size = |id: GlobalId| module.types.size(module[id].ty);
        let mut variables = self.lds_variables();
        variables.sort_by_key(|&id| (size(id) == 0, std::cmp::Reverse(module[id].align)));
        let (mut end, capacity) = (0, self.target.generation().lds_bytes.into());
        for id in variables {
            let address = module[id].align.round_up(end);
            let what = format_args!("the LDS size in bytes on {}", self.target.gpu.name);
            end = limits::check(address + size(id), capacity, what, self.function.symbol.location)?;
            self.lds_addresses.insert(id, address as u32);
        }
        self.interface.lds_bytes = end as u32;
        Ok(())
    }

    pub(super) fn global_address(&mut self, id: GlobalId) -> Result<NodeId> {
        let global = &self.module[id];
        let name = ir::identifier(&global.symbol.name);
        match global.space {
            AddressSpace::LOCAL if !matches!(global.initializer, Initializer::Undef | Initializer::External) => {
                let error = refusal(format!("`@{name}` is in LDS, which cannot be initialized"));
                Err(error.with_help("declare it `poison`, and store the values in the kernel"))
            }
            // Only an entry point places LDS, and each has its own copy of this function. So no call of this one is
            // valid, and as in llc it traps. clang leaves such a function beside every OpenCL kernel.
            AddressSpace::LOCAL if !self.interface.convention.is_entry() => {
                if self.trapped_in.replace(self.nodes.dag.blocks.len()) != Some(self.nodes.dag.blocks.len()) {
                    self.remarks.missed("lds", self.nodes.location, global.symbol.location, || {
                        format!(
                            "`@{name}` has an address only where this function is inlined, so a call of it traps here"
                        )
                    });
                    self.trap()?;
                }
                Ok(self.nodes.word(self.lds_addresses[&id]))
            }
            AddressSpace::LOCAL => Ok(self.nodes.word(self.lds_addresses[&id])),
            AddressSpace::CONSTANT_32BIT => {
                let address = self.symbol_address(SymbolId::Global(id));
                Ok(self.nodes.dword(address, 0))
            }
            space if space.pointer_bits() == 64 => Ok(self.symbol_address(SymbolId::Global(id))),
            space => Err(refusal(format!("`@{name}` is in address space {}, which cannot hold variables", space.0))),
        }
    }

    pub(super) fn symbol_address(&mut self, id: SymbolId) -> NodeId {
        let (symbol, symbols) = (self.module.symbol(id), &mut self.interface.symbols);
        let place = *self.symbols.entry(id).or_insert_with(|| {
            let stays_here = symbol.is_local() || symbol.dso_local || symbol.visibility != Visibility::Default;
            symbols.push(Symbol { name: symbol.name.as_str().into(), through_got: !stays_here });
            symbols.len() - 1
        });
        self.nodes.node(Shape::new(Op::Symbol, Type::I64).with_payload(place as u64), &[])
    }

    pub(super) fn alloca(&mut self, id: ValueId, size: u32, align: Align) -> Result<NodeId> {
        if !self.body.operands(id).is_empty() {
            return Err(refusal("an `alloca` whose size is not constant is not supported"));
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
        let (end, capacity) =
            (offset + size.next_multiple_of(4), WAVE_SCRATCH_BYTES / u64::from(self.target.wave_size()));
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
