//! Reads MIR text, for one pass or to go on to machine code.
//!
//! To go on, each function needs what MIR has no place for, such as the layout of a kernel's arguments. That comes from
//! its stub in the leading IR document, as it does in llc.

use super::driver::{Driver, Form};
use super::options::{Options, Setup};
use super::table::Stage;
use super::unit::Unit;
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::{ir, mir};
use crate::stages::build;
use crate::target::{Callee, Feature, Gpu, Interface, Os, Target};

pub fn parse(options: &Options, text: &str) -> Result<mir::Parsed> {
    let mut parsed = mir::parse(text, |triple, gpu, features| {
        let triple = options.triple.as_deref().or(triple).unwrap_or(Os::None.triple());
        let target = Target::from_names(&Gpu::name_for(options.gpu.as_deref().or(gpu), triple), triple)?;
        target.with_attribute(features)?.with_switches(&options.features)
    })?;
    parsed
        .functions
        .retain(|function| options.function.as_deref().is_none_or(|name| name == &*function.interface.name));
    Ok(parsed)
}

/// The module of the stubs, and each function with its stub.
pub fn read<'a>(setup: Setup<'a>, text: &str) -> Result<(Unit<'a>, Vec<(ir::FunctionId, mir::Function)>)> {
    let parsed = parse(setup.options, text)?;
    let stub = |function: &mir::Function| {
        format!("define void @{}() {{ unreachable }}\n", ir::identifier(&function.interface.name))
    };
    let mut unit = match parsed.document {
        // The blanks keep the places of errors right.
        Some(span) => Unit::parse(setup, &(" ".repeat(span.start) + &text[span].replace("\n#", "\n;")))?,
        None => Unit::parse(setup, &parsed.functions.iter().map(stub).collect::<String>())?,
    };
    let functions = unit.module.functions.iter().enumerate();
    let ids: hashbrown::HashMap<_, _> =
        functions.map(|(index, it)| (it.symbol.name.clone(), ir::FunctionId::new(index))).collect();
    // Any function that the code names may be reached through a pointer.
    let named = parsed.functions.iter().flat_map(|function| &function.interface.symbols);
    unit.module.used_functions.extend(named.filter_map(|symbol| ids.get(&*symbol.name)));
    let mut seen = hashbrown::HashSet::new();
    let compiled: hashbrown::HashSet<_> = parsed.functions.iter().map(|it| it.interface.name.clone()).collect();
    let with_stub = |mut function: mir::Function| {
        for site in &mut function.interface.calls {
            if let Callee::Defined(name) = &site.callee
                && !compiled.contains(name)
            {
                site.callee = Callee::External(name.clone());
            }
        }
        let name = &function.interface.name;
        let id = ids.get(&**name).filter(|&&id| unit.module[id].body.is_some() && seen.insert(id));
        let message = || format!("`{}` needs one `define` and one body", name.escape_debug());
        Ok((*id.ok_or_else(|| Error::new(Location::NONE, message()))?, function))
    };
    let functions = parsed.functions.into_iter().map(with_stub).collect::<Result<_>>()?;
    Ok((unit, functions))
}

/// Gives the function what its stub says, and checks that it can follow the stage `after`.
pub fn complete(unit: &Unit, id: ir::FunctionId, function: &mut mir::Function, after: Stage) -> Result<()> {
    mir::verify(function, after.checkpoint())?;
    let mut driver = Driver { remarks: Remarks::new(false), ..Driver::new(unit, 0) };
    let Form::Prepared(_, prepared) = driver.run(Form::Parsed(id), Stage::Prepare, Stage::Prepare, |_, _| {})? else {
        unreachable!("`prepare` leaves a prepared function")
    };
    let stub = build::describe(unit.source(id, &prepared), function.target, unit.setup.rules)?;
    let (own, target) = (std::mem::take(&mut function.interface), function.target);
    if own.convention != stub.convention {
        let error = Error::new(Location::NONE, "an entry point needs a `define` with its convention and its arguments");
        return Err(error.with_help("put that in a leading IR document"));
    }
    let has_scratch = own.frame_bytes > 0 || own.uses_flat_scratch || !own.calls.is_empty();
    if after == Stage::Regalloc && own.convention.is_entry() && has_scratch && !target.has(Feature::ArchitectedScratch)
    {
        let error = Error::new(Location::NONE, "MIR does not say where `regalloc` has put the descriptor of scratch");
        return Err(error.with_help("start before `regalloc`, or after `expand`"));
    }
    let is_lds = |name: &str| unit.module.globals.iter().any(|it| it.is_lds_symbol() && it.symbol.name == name);
    function.interface = Interface {
        has_driver_lds: target.os.places_lds() && own.symbols.iter().any(|symbol| is_lds(&symbol.name)),
        linkage: stub.linkage,
        visibility: stub.visibility,
        code_align_log2: stub.code_align_log2,
        result_bits: stub.result_bits,
        // The return names only the results that are defined.
        results: if stub.results.len() > own.results.len() { stub.results } else { own.results.clone() },
        kernel_arguments: stub.kernel_arguments,
        kernel_notes: stub.kernel_notes,
        workgroup_limit: stub.workgroup_limit,
        least_workgroup: stub.least_workgroup,
        required_workgroup: stub.required_workgroup,
        uniform_workgroups: stub.uniform_workgroups,
        assumed_stack_bytes: stub.assumed_stack_bytes,
        ..own
    };
    Ok(())
}
