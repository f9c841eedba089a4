//! The floating-point modes and the target features that a function's attributes set.

use super::refusal;
use crate::diagnostic::Result;
use crate::forms::ir::{self, CallingConvention};
use crate::target::{Feature, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Denormals {
    Kept,
    Flushed,
    /// As whoever starts the function has set the mode.
    Dynamic,
}

/// Reads `RESULTS,INPUTS`, or one word for both. Flushing results is a permission, and flushing inputs a duty.
fn denormals(function: &ir::Function, key: &str) -> Result<Option<Denormals>> {
    let Some(value) = function.attributes.get(key) else { return Ok(None) };
    let (results, inputs) = value.split_once(',').unwrap_or((value, value));
    let is_known = |word| matches!(word, "" | "ieee" | "preserve-sign" | "positive-zero" | "dynamic");
    let unsupported = || refusal(format!("the attribute \"{key}\" cannot be `{}`", value.escape_debug()));
    Ok(Some(match (results, inputs) {
        _ if !is_known(results) || !is_known(inputs) => {
            return Err(unsupported().with_help("the modes are ieee, preserve-sign and dynamic"));
        }
        (_, "positive-zero") => {
            return Err(unsupported().with_help("the hardware keeps the sign of a denormal that it flushes"));
        }
        (_, "preserve-sign") => Denormals::Flushed,
        // A kernel's own descriptor sets its mode.
        ("dynamic", _) | (_, "dynamic") if function.convention != CallingConvention::Kernel => Denormals::Dynamic,
        _ => Denormals::Kept,
    }))
}

pub fn with_float_modes(target: Target, function: &ir::Function) -> Result<Target> {
    let others = denormals(function, "denormal-fp-math")?.unwrap_or(Denormals::Kept);
    let single = denormals(function, "denormal-fp-math-f32")?.unwrap_or(others);
    let is_on = |key, default| function.attributes.get(key).map_or(default, |value| value == "true");
    let has_modes = !target.has(Feature::FixedNanModes);
    Ok(target
        .with(Feature::F16F64Denormals, others != Denormals::Flushed)
        .with(Feature::F32Denormals, single != Denormals::Flushed)
        .with(Feature::DynamicDenormals, [single, others].contains(&Denormals::Dynamic))
        .with(Feature::Ieee, has_modes && is_on("amdgpu-ieee", !function.convention.is_shader()))
        .with(Feature::ClampKeepsNan, has_modes && !is_on("amdgpu-dx10-clamp", true)))
}

/// Features that, turned off, take back a part of `unaligned-access-mode`.
const UNALIGNED_ACCESSES: [(&str, Feature); 3] = [
    ("unaligned-buffer-access", Feature::UnalignedGlobalAccess),
    ("unaligned-ds-access", Feature::UnalignedLdsAccess),
    ("unaligned-scratch-access", Feature::UnalignedScratchAccess),
];

/// Features that, turned on, ask for code that wavesel does not make.
const REFUSED_FEATURES: [(&str, &str); 9] = [
    ("architected-flat-scratch", "scratch is reached through a buffer descriptor"),
    ("enable-flat-scratch", "scratch is reached through a buffer descriptor"),
    ("architected-sgprs", "the GPU's name decides which registers hold the inputs"),
    ("packed-tid", "the GPU's name decides which registers hold the inputs"),
    ("ldsbankcount16", "the GPU's name decides which faults are worked around"),
    ("precise-memory", "it asks for a wait after every memory access"),
    ("tgsplit", "the waves of a workgroup are taken to share a compute unit or a workgroup processor"),
    ("wavefrontsize16", "a wave has 32 or 64 lanes"),
    ("vgpr-align2", "the GPU's name decides how tuples are aligned"),
];

/// Applies what [`Target`] does not know of lists such as `+precise-memory,-trap-handler`. The last mention counts.
pub fn with_other_features(mut target: Target, lists: [&str; 2]) -> Result<Target> {
    let items = lists.into_iter().flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty());
    let mut refused = Vec::new();
    let original = target;
    for item in items {
        let (name, on) = (item.trim_start_matches(['+', '-']), !item.starts_with('-'));
        if name == "trap-handler" {
            target = target.with(Feature::NoTrapHandler, !on);
        } else if let Some(&(_, feature)) = UNALIGNED_ACCESSES.iter().find(|row| row.0 == name) {
            target = target.with(feature, on && original.has(feature));
        } else if let Some(reason) = why_refused(name).filter(|_| !is_native(name, target)) {
            refused.retain(|&(earlier, _)| earlier != name);
            refused.extend((on && refused.len() < REFUSED_FEATURES.len()).then_some((name, reason)));
        }
    }
    match refused.first() {
        Some(&(name, reason)) => {
            Err(refusal(format!("the target feature `+{}` is not supported", name.escape_debug())).with_help(reason))
        }
        None => Ok(target),
    }
}

/// Whether the GPU has the feature anyway.
fn is_native(feature: &str, target: Target) -> bool {
    match feature {
        "architected-flat-scratch" | "enable-flat-scratch" => target.has(Feature::ArchitectedScratch),
        "architected-sgprs" => target.entry_state().has_ids_in_trap_registers,
        "packed-tid" => target.entry_state().packs_workitem_ids,
        "vgpr-align2" => target.has(Feature::UnifiedRegisters),
        _ => false,
    }
}

fn why_refused(feature: &str) -> Option<&'static str> {
    if feature.ends_with("-bug") || feature.ends_with("-hazard") && feature != "no-data-dep-hazard" {
        return Some("the GPU's name decides which faults are worked around");
    }
    REFUSED_FEATURES.iter().find(|row| row.0 == feature).map(|row| row.1)
}
