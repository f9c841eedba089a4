//! A parsed module, and which of its functions are compiled.

use std::sync::OnceLock;

use super::options::Setup;
use super::table::Stage;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir;
use crate::forms::ir::calls::{CallPlan, INLINE, PlanOptions};
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::stages::{build, prepare};
use crate::target::Target;

/// A parsed module, with what all its functions share.
pub struct Unit<'a> {
    pub setup: Setup<'a>,
    pub module: ir::Module,
    pub traits: IntrinsicTraits,
    pub calls: CallPlan,
    /// Of each function that is defined.
    targets: Vec<Option<Result<Target>>>,
    assembled_wave_size: OnceLock<Option<u32>>,
}

impl<'a> Unit<'a> {
    pub fn new(setup: Setup<'a>, module: ir::Module) -> Self {
        Self {
            setup,
            traits: IntrinsicTraits::new(&module),
            calls: CallPlan::default(),
            targets: targets(&module, setup),
            assembled_wave_size: OnceLock::new(),
            module,
        }
    }

    pub fn parse(setup: Setup<'a>, text: &str) -> Result<Self> {
        let _span = tracing::debug_span!("stage", name = Stage::Parse.name()).entered();
        let mut module = ir::parse(text)?;
        prepare::bind_printf(&mut module);
        if setup.options.functions_are_kernels {
            module.treat_functions_as_kernels();
        }
        module.add_attributes(&setup.options.attributes);
        let version = setup.options.code_object_version.map(|version| (100 * u64::from(version), Location::NONE));
        module.runtime.code_object_version = module.runtime.code_object_version.or(version);
        if !setup.options.source_lines {
            module.source_lines = ir::SourceLines::default();
        }
        if let Some(triple) = &setup.options.triple {
            module.triple = Some((triple.clone(), Location::NONE));
        }
        let os = build::target_of(&module, None, setup.choices())?.os;
        let options = PlanOptions {
            inlines: !setup.tools().is_disabled(INLINE),
            driver_places_lds: os.places_lds() && module.functions.iter().any(|it| it.convention.is_shader()),
        };
        Ok(Self { calls: CallPlan::new(&module, options), ..Self::new(setup, module) })
    }

    /// The functions to compile. One that other modules need not find is left out, unless its address is taken
    /// or a call of it is not inlined.
    pub fn functions(&self) -> Result<Vec<ir::FunctionId>> {
        let (module, options) = (&self.module, self.setup.options);
        let defined = (0..module.functions.len()).map(ir::FunctionId::new).filter(|&id| module[id].body.is_some());
        if let Some(name) = &options.function {
            let found = defined.clone().find(|&id| module[id].symbol.name == *name).ok_or_else(|| {
                let names: Vec<&str> = defined.take(8).map(|id| module[id].symbol.name.as_str()).collect();
                Error::new(Location::NONE, format!("the input defines no function `{name}`"))
                    .with_help(format!("its functions include: {}", names.join(", ")))
            })?;
            return Ok(self.with_callees(|id| id == found));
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
        Ok(self.with_callees(|id| is_exported(id) || taken[id.index()]))
    }

    /// The definitions that are wanted, and those that they call.
    fn with_callees(&self, is_wanted: impl Fn(ir::FunctionId) -> bool) -> Vec<ir::FunctionId> {
        let (module, all) = (&self.module, (0..self.module.functions.len()).map(ir::FunctionId::new));
        let mut is_compiled: Vec<bool> = all.clone().map(&is_wanted).collect();
        self.calls.mark_called(module, &mut is_compiled);
        let is_elsewhere =
            |id: ir::FunctionId| module[id].symbol.linkage == ir::Linkage::AvailableExternally && !is_wanted(id);
        all.filter(|&id| is_compiled[id.index()] && module[id].body.is_some() && !is_elsewhere(id)).collect()
    }

    /// What the builder takes.
    pub fn source<'b>(&'b self, id: ir::FunctionId, prepared: &'b prepare::Prepared) -> build::Source<'b> {
        build::Source {
            module: &self.module,
            calls: &self.calls,
            id,
            body: &prepared.body,
            uniformity: &prepared.uniformity,
        }
    }

    pub fn target_of(&self, id: ir::FunctionId) -> Result<Target> {
        self.targets[id.index()].clone().expect("only definitions are compiled")
    }

    /// If the functions differ in their wave size, the one that the flags give, and that an assembler would have too.
    pub fn assembled_wave_size(&self) -> Option<u32> {
        *self.assembled_wave_size.get_or_init(|| {
            let defined =
                (0..self.module.functions.len()).map(ir::FunctionId::new).filter(|&id| self.module[id].body.is_some());
            let mut sizes = defined.filter_map(|id| self.target_of(id).ok()).map(Target::wave_size);
            let first = sizes.next()?;
            sizes.find(|&size| size != first)?;
            build::target_of(&self.module, None, self.setup.choices()).ok().map(Target::wave_size)
        })
    }

    /// Whether the GPUs of these functions have the instructions that the loaded patterns give.
    pub fn check_patterns(&self, ids: &[ir::FunctionId]) -> Result<(), tablegen_lite::Report> {
        let target = |&id| self.target_of(id).ok();
        self.setup.rules.check_instructions(ids.iter().filter_map(target))
    }
}

/// Most functions have the attributes of the one before, and so its target.
fn targets(module: &ir::Module, setup: Setup) -> Vec<Option<Result<Target>>> {
    let mut last: Option<(&ir::Function, Target)> = None;
    let resolve = |function| {
        let function: &ir::Function = function;
        function.body.as_ref()?;
        let is_alike = |other: &ir::Function| {
            other.convention == function.convention && other.attributes.0 == function.attributes.0
        };
        let target = match last.filter(|&(other, _)| is_alike(other)) {
            Some((_, target)) => Ok(target),
            None => build::target_of(module, Some(function), setup.choices()),
        };
        last = target.as_ref().ok().map(|&target| (function, target));
        Some(target)
    };
    module.functions.iter().map(resolve).collect()
}
