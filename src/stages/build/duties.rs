//! Refuses the attributes that ask for code that wavesel does not make, on a function and on all that it inlines.

use super::refusal;
use crate::diagnostic::Result;
use crate::forms::ir::calls::CallPlan;
use crate::forms::ir::{Attributes, Function, FunctionId, Module};
use crate::ops::Flags;
use crate::target::{Setting, Target};

const NO_CALLS: &str = "it asks for a call of a profiler";
const NO_PATCHING: &str = "it asks for room in which to patch the code";
const HIGH_BITS: &str = "amdgpu-32bit-address-high-bits";

/// Why a function with this attribute cannot be compiled.
fn why_refused(key: &str, value: &str) -> Option<&'static str> {
    Some(match key {
        "naked" => "the code would get a prologue and an epilogue; write it as `module asm`",
        "ssp" | "sspstrong" | "sspreq" => "there is no stack protector; compile with -fno-stack-protector",
        "sanitize_address" => "accesses to LDS would not be checked; compile with -fno-gpu-sanitize",
        "instrument-function-entry-inlined" | "instrument-function-exit-inlined" if !value.is_empty() => NO_CALLS,
        "fentry-call" if value == "true" => NO_CALLS,
        "patchable-function" | "xray-instruction-threshold" => NO_PATCHING,
        "patchable-function-entry" | "patchable-function-prefix" if value != "0" => NO_PATCHING,
        "function-instrument" if value == "xray-always" => NO_PATCHING,
        "amdgpu-ps-wqm-outputs" => "whole-quad mode is not supported",
        "amdgpu-dynamic-vgpr-block-size" if value != "0" => "it needs gfx1200 or later, which is not supported",
        _ => return None,
    })
}

/// Checks the attributes, and returns the flags that they give to every floating-point operation. Inlined code is not
/// told from the function's own, so a flag counts only if every callee has it too.
pub fn check(module: &Module, calls: &CallPlan, id: FunctionId, target: Target) -> Result<Flags> {
    let function = &module[id];
    check_attributes(function)?;
    if let Some(section) = function.symbol.section.as_deref().filter(|&section| section != ".text") {
        let message = format!("a function in `section \"{}\"` is not supported", section.escape_debug());
        return Err(refusal(message).with_help("all code goes into `.text`").or_at(function.symbol.location));
    }
    let mut flags = float_flags(&function.attributes);
    for callee in calls.all_inlined_in(module, id).map(|id| &module[id]) {
        check_attributes(callee)?;
        check_call(function, callee)
            .and_then(|()| check_features(function, callee, target))
            .map_err(|error| error.or_at(callee.symbol.location))?;
        flags &= float_flags(&callee.attributes);
    }
    Ok(flags)
}

fn check_attributes(function: &Function) -> Result<()> {
    for (key, value) in function.attributes.0.iter() {
        if let Some(reason) = why_refused(key, value) {
            let error = refusal(format!("the attribute `{key}` is not supported"));
            return Err(error.with_help(reason).or_at(function.symbol.location));
        }
    }
    Ok(())
}

/// Checks a callee that is not inlined.
pub fn check_callee(caller: &Function, callee: &Function, target: Target) -> Result<()> {
    check_callable(callee).and_then(|()| check_features(caller, callee, target))
}

fn check_callable(callee: &Function) -> Result<()> {
    let name = callee.symbol.name.escape_debug();
    if let Some(note) = callee.attributes.get("dontcall-error") {
        return Err(refusal(format!("`@{name}` is called, but is marked `dontcall-error`: {}", note.escape_debug())));
    }
    Ok(())
}

fn check_call(caller: &Function, callee: &Function) -> Result<()> {
    check_callable(callee)?;
    let name = callee.symbol.name.escape_debug();
    let high_bits = |function: &Function| super::settings::number::<u32>(&function.attributes, HIGH_BITS, 0);
    match high_bits(callee)? {
        Some(bits) if bits != high_bits(caller)?.unwrap_or(0) => {
            Err(refusal(format!("`@{name}` is inlined into a function with another `{HIGH_BITS}`")))
        }
        _ => Ok(()),
    }
}

/// A callee runs on its caller's target, which has to give what the callee asks for beyond the caller.
fn check_features(caller: &Function, callee: &Function, target: Target) -> Result<()> {
    let [own, features] = [caller, callee].map(|it| it.attributes.get("target-features").unwrap_or_default());
    if own == features {
        return Ok(());
    }
    super::modes::with_other_features(target, [features, ""])?;
    let (stated, asked) = (target.with_attribute(own)?, target.with_attribute(features)?);
    let choices = |it: Target| it.settings().map(|(_, setting)| setting);
    let mut settings = choices(asked).into_iter().zip(choices(target)).zip(choices(stated));
    let is_contradicted =
        settings.any(|((asked, given), stated)| given != Setting::Any && asked != given && asked != stated);
    if is_contradicted || ![target.wave_size(), stated.wave_size()].contains(&asked.wave_size()) {
        let name = callee.symbol.name.escape_debug();
        let error = refusal(format!("`@{name}` is called by a function with other `target-features`"));
        return Err(error.with_help("the wave size, `xnack` and `sramecc` of a callee have to be its caller's"));
    }
    Ok(())
}

fn float_flags(attributes: &Attributes) -> Flags {
    let flags =
        [("no-nans-fp-math", Flags::NNAN), ("no-infs-fp-math", Flags::NINF), ("no-signed-zeros-fp-math", Flags::NSZ)];
    let contract = (attributes.get(crate::forms::ir::CONTRACTION) == Some("fast")).then_some(Flags::CONTRACT);
    flags.into_iter().filter(|(key, _)| attributes.is_true(key)).map(|(_, flag)| flag).chain(contract).collect()
}
