//! Tells the rule compiler how a pattern may use an instruction. The build script reads this file too.

use tablegen_lite::Record;
use tablegen_lite::rules::{Input, Signature, Slot, ValueType};

fn slot(operand: Record) -> Slot {
    match (operand.record("Accepts").map(Record::name), operand.record("Type")) {
        (Some("ImmediateField" | "LiteralField"), _) => Slot::Immediate,
        (_, Some(ty)) if ty.name() == "mask" => Slot::Mask,
        (_, Some(ty)) if ValueType::of(ty) != ValueType::VOID => Slot::Register(ValueType::of(ty)),
        _ => Slot::Any,
    }
}

pub fn signature(instruction: Record) -> Signature {
    let format = instruction.string("Format");
    let lists =
        |record: Record, field: &str, name: &str| record.list(field).iter().any(|implicit| implicit.name() == name);
    let sources = instruction.list("Sources").into_iter().map(|source| {
        let optional = source.record("Accepts").is_some_and(|accepts| accepts.name() == "ImmediateField");
        Input { name: source.string("Name").into(), slot: slot(source), optional }
    });
    let implicit =
        [("SCC", Slot::Scc), ("VCC", Slot::Register(ValueType::int(1))), ("M0", Slot::Register(ValueType::int(32)))];
    let implicit = implicit.into_iter().filter(|(name, _)| lists(instruction, "Inputs", name));
    let implicit = implicit.map(|(name, slot)| Input { name: name.to_lowercase(), slot, optional: format == "Ds" });
    let real = instruction.list("ByWave").pop().unwrap_or(instruction);
    Signature {
        results: instruction.list("Results").into_iter().map(slot).collect(),
        inputs: sources.chain(implicit).collect(),
        has_clamp: instruction.optional("ClampMeaning").is_some()
            || instruction.optional("Clamp").is_some_and(|clamp| clamp.bit()),
        writes_scc: real.optional("SccMeaning").is_some() || lists(real, "Writes", "SCC"),
        scalar: matches!(format, "Sop1" | "Sop2" | "Sopk" | "Sopc"),
        chained: ["MayLoad", "MayStore", "Terminator", "SideEffects"].iter().any(|field| instruction.bit(field)),
        reserved: instruction.is_a("Structural") || format == "Dual",
    }
}
