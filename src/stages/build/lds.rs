//! Gives the variables in LDS their addresses: those that an earlier link step has fixed, symbols where the driver
//! places them, and offsets for the rest.

use super::{Translator, refusal, settings};
use crate::diagnostic::{Error, Result};
use crate::forms::dag::NodeId;
use crate::forms::ir::{self, AddressSpace, GlobalId, Initializer, SymbolId, ValueId, limits};
use crate::ops::Type;
use crate::target::{Convention, Relocation, Services};

/// No address in LDS has these high bits.
const LEADING_ZEROS: u32 = 16;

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

    fn lds_size_of(&self, id: GlobalId) -> u64 {
        self.module.types.size(self.module[id].ty)
    }

    /// A kernel shares its LDS with no other code, so it leaves only variables without a size to the driver.
    fn is_placed_by_driver(&self, id: GlobalId) -> bool {
        let is_shared = matches!(self.interface.convention, Convention::Shader(_) | Convention::GraphicsCallable);
        self.target.os.places_lds()
            && self.module[id].is_lds_symbol()
            && self.calls.lds.address(self.module, id, self.id).is_none()
            && (is_shared || self.lds_size_of(id) == 0)
    }

    /// Fixed and shared addresses and what `"amdgpu-lds-size"` reserves come first.
    /// Then the most aligned variables follow, which
    /// leaves no padding. Those without a size share the space that the launch adds after the rest.
    pub(super) fn lay_out_lds(&mut self) -> Result<()> {
        let (module, mut variables) = (self.module, self.lds_variables());
        let (shared, function) = (&self.calls.lds, self.id);
        let given = |id| shared.address(module, id, function);
        if variables.iter().any(|&id| self.lds_size_of(id) == 0) || shared.dynamic_in(function).is_some() {
            self.interface.kernel_arguments.services |= Services::DYNAMIC_LDS;
        }
        let count = variables.len();
        variables.retain(|&id| !self.is_placed_by_driver(id));
        self.interface.has_driver_lds = variables.len() < count;
        variables.sort_by_key(|&id| {
            (
                given(id).is_none() || module[id].fixed_address().is_none() && self.lds_size_of(id) == 0,
                self.lds_size_of(id) == 0,
                std::cmp::Reverse(module[id].align),
            )
        });
        let reserved = settings::number(&self.function.attributes, "amdgpu-lds-size", 0)?.unwrap_or(0);
        let mut end = self.within_lds(shared.reserved_in(function).max(reserved))?;
        for &id in &variables {
            let global = &module[id];
            let address = given(id).unwrap_or(global.align.round_up(end));
            end = end.max(self.within_lds(address.saturating_add(self.lds_size_of(id)))?);
            let is_promised = global.addresses.as_ref().is_none_or(|range| range.contains(&address));
            if !is_promised || global.align.round_up(address) != address {
                return Err(self.misplaced(id, "is not met by an address of its alignment that is free"));
            }
            self.lds_addresses.insert(id, address as u32);
        }
        let is_covered =
            |id: GlobalId| self.lds_size_of(id) == 0 && module[id].fixed_address().is_some_and(|it| it < end);
        if let Some(&id) = variables.iter().find(|&&id| is_covered(id)) {
            return Err(self.misplaced(id, "puts dynamic LDS within the static part"));
        }
        self.interface.lds_bytes = self.within_lds(shared.dynamic_in(function).unwrap_or(0).max(end))? as u32;
        Ok(())
    }

    fn within_lds(&self, bytes: u64) -> Result<u64> {
        let what = format_args!("the LDS size in bytes on {}", self.target.gpu.name);
        limits::check(bytes, self.target.generation().lds_bytes.into(), what, self.function.symbol.location)
    }

    fn misplaced(&self, id: GlobalId, fault: &str) -> Error {
        let symbol = &self.module[id].symbol;
        Error::new(symbol.location, format!("the `!absolute_symbol` of `@{}` {fault}", ir::identifier(&symbol.name)))
    }

    /// The variables of the global data share follow what `"amdgpu-gds-size"` reserves, as they are met.
    pub(super) fn gds_address(&mut self, id: GlobalId) -> Result<NodeId> {
        let global = &self.module[id];
        if !matches!(global.initializer, Initializer::Undef | Initializer::External)
            || !self.interface.convention.is_entry()
        {
            let name = ir::identifier(&global.symbol.name);
            return Err(refusal(format!(
                "`@{name}` is in the global data share, so it takes no initializer and no callable function"
            )));
        }
        if !self.lds_addresses.contains_key(&id) {
            let address = global.align.round_up(self.interface.gds_bytes.into());
            let end = limits::check(
                address.saturating_add(self.lds_size_of(id)),
                u16::MAX.into(),
                "the GDS size in bytes",
                self.nodes.location,
            )?;
            self.interface.gds_bytes = end as u32;
            self.lds_addresses.insert(id, address as u32);
        }
        Ok(self.nodes.word(self.lds_addresses[&id]))
    }

    pub(super) fn lds_address(&mut self, id: GlobalId) -> Result<NodeId> {
        let global = &self.module[id];
        let name = ir::identifier(&global.symbol.name);
        if !matches!(global.initializer, Initializer::Undef | Initializer::External) {
            let error = refusal(format!("`@{name}` is in LDS, which cannot be initialized"));
            return Err(error.with_help("declare it `poison`, and store the values in the kernel"));
        }
        let Some(&address) = self.lds_addresses.get(&id) else {
            // Wherever the driver puts it, LDS has one address of that alignment.
            if global.align.bytes() >= self.target.generation().lds_bytes.into() {
                return Ok(self.nodes.word(0));
            }
            let address = self.symbol(SymbolId::Global(id), Relocation::Low, Type::I32);
            return Ok(self.assume_leading_zeros(address, LEADING_ZEROS));
        };
        // No kernel of the file calls this function other than inlined. So no call of it is valid, and as in llc it
        // traps. clang leaves such a function beside every OpenCL kernel.
        let is_unplaced = self.interface.convention == Convention::Callable
            && self.calls.lds.address(self.module, id, self.id).is_none();
        if is_unplaced && self.trapped_in.replace(self.nodes.dag.blocks.len()) != Some(self.nodes.dag.blocks.len()) {
            self.remarks.missed("lds", self.nodes.location, global.symbol.location, || {
                format!("`@{name}` has an address only where this function is inlined, so a call of it traps here")
            });
            self.trap()?;
        }
        Ok(self.nodes.word(address))
    }

    /// The bytes of LDS that come before the dynamic part.
    pub(super) fn static_lds_size(&mut self, what: &str) -> Result<NodeId> {
        let is_unknown = |id: GlobalId| self.is_placed_by_driver(id) && self.lds_size_of(id) > 0;
        if self.interface.has_driver_lds && self.lds_variables().into_iter().any(is_unknown) {
            return Err(refusal(format!("{what} is not supported in a shader whose LDS the driver places")));
        }
        Ok(self.nodes.word(self.interface.lds_bytes))
    }
}
