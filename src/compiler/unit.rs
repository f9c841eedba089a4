//! A parsed module, and which of its functions are compiled.

use super::options::Setup;
use super::table::Stage;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir;
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::stages::{build, prepare};
use crate::target::Target;

/// A parsed module, with what all its functions share.
pub struct Unit<'a> {
    pub setup: Setup<'a>,
    pub module: ir::Module,
    pub traits: IntrinsicTraits,
}

impl<'a> Unit<'a> {
    pub fn new(setup: Setup<'a>, module: ir::Module) -> Self {
        Self { setup, traits: IntrinsicTraits::new(&module), module }
    }

    pub fn parse(setup: Setup<'a>, text: &str) -> Result<Self> {
        let _span = tracing::debug_span!("stage", name = Stage::Parse.name()).entered();
        let mut module = ir::parse(text)?;
        prepare::keep_named_registers(&mut module);
        if setup.options.functions_are_kernels {
            module.treat_functions_as_kernels();
        }
        if let Some(triple) = &setup.options.triple {
            module.triple = Some((triple.clone(), Location::NONE));
        }
        build::target_of(&module, None, setup.choices())?;
        Ok(Self::new(setup, module))
    }

    /// The functions to compile. One that other modules need not find is only inlined, unless its address is taken.
    pub fn functions(&self) -> Result<Vec<ir::FunctionId>> {
        let (module, options) = (&self.module, self.setup.options);
        let defined = (0..module.functions.len()).map(ir::FunctionId::new).filter(|&id| module[id].body.is_some());
        if let Some(name) = &options.function {
            let found = defined.clone().find(|&id| module[id].symbol.name == *name).ok_or_else(|| {
                let names: Vec<&str> = defined.take(8).map(|id| module[id].symbol.name.as_str()).collect();
                Error::new(Location::NONE, format!("the input defines no function `{name}`"))
                    .with_help(format!("its functions include: {}", names.join(", ")))
            })?;
            return Ok(vec![found]);
        }
        let is_exported = |id: ir::FunctionId| {
            let function = &module[id];
            function.symbol.linkage != ir::Linkage::AvailableExternally
                && (function.convention.is_entry() || !function.symbol.linkage.is_discardable())
        };
        if options.stop_after == Stage::Parse || defined.clone().all(is_exported) {
            return Ok(defined.collect());
        }
        let taken = module.addresses_taken();
        Ok(defined.filter(|&id| is_exported(id) || taken[id.index()]).collect())
    }

    pub fn target_of(&self, id: ir::FunctionId) -> Result<Target> {
        build::target_of(&self.module, Some(&self.module[id]), self.setup.choices())
    }

    /// Whether the GPUs of these functions have the instructions that the loaded patterns give.
    pub fn check_patterns(&self, ids: &[ir::FunctionId]) -> Result<(), tablegen_lite::Report> {
        let target = |&id| self.target_of(id).ok();
        self.setup.rules.check_instructions(ids.iter().filter_map(target))
    }
}
