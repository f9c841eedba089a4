//! A loaded pattern may select any ALU instruction that has a meaning.

use tablegen_lite::Record;
use tablegen_lite::rules::Slot;

use super::compiler;
use crate::Stage;
use crate::matcher::{Rules, signature};
use crate::target::{Format, Gpu, Opcode, Os, Target};

/// An operand for a slot, made of the word `$x`.
fn operand(slot: Slot) -> String {
    match slot {
        Slot::Register(ty) if ty.total_bits() > 256 => format!("({ty} (undef))"),
        Slot::Register(ty) if ty.total_bits() > 64 => {
            format!("({ty} (build_vector {}))", vec!["$x"; ty.total_bits() as usize / 32].join(", "))
        }
        Slot::Register(ty) if ty.total_bits() == 64 => "(pair $x, $y)".into(),
        Slot::Register(ty) if ty.bits > 1 => "$x".into(),
        Slot::Register(_) | Slot::Mask => "(V_CMP_EQ_U32 $x, $y)".into(),
        Slot::Any => "$x".into(),
        Slot::Immediate => "1".into(),
        Slot::Scc => "(scc (S_CMP_EQ_U32 $x, $y))".into(),
    }
}

/// A rule that selects the instruction for `(lerp $x, $y, number)`.
fn pattern(instruction: Record, number: usize) -> String {
    let signature = signature(instruction);
    let operands: Vec<_> = signature.inputs.iter().map(|input| operand(input.slot)).collect();
    let call = format!("({} {})", instruction.name(), operands.join(", "));
    let word = match signature.results.first() {
        Some(Slot::Register(ty)) if ty.total_bits() > 64 => format!("(extract ({ty} {call}), 0)"),
        Some(Slot::Register(ty)) if ty.total_bits() == 64 => format!("(lo {call})"),
        Some(Slot::Register(ty)) if ty.bits == 1 => format!("(V_CNDMASK_B32 0, 1, {call})"),
        Some(Slot::Mask) => format!("(V_CNDMASK_B32 0, 1, {call})"),
        Some(_) => call,
        None => format!("(S_CSELECT_B32 1, 0, (scc {call}))"),
    };
    format!("def : Pat<(uniform (lerp $x, $y, {number})), {word}>;\n")
}

#[test]
fn every_alu_instruction_can_be_selected() {
    let (records, mut compiler) = (Rules::builtin().records(), compiler(Stage::Print, None));
    let has_meaning = |opcode: &Opcode| opcode.meanings().first.is_some() || opcode.meanings().scc.is_some();
    // Pairs are formed after allocation.
    let is_whole = |opcode: &Opcode| opcode.info().format != Format::Dual;
    let record = |opcode: Opcode| records.get(opcode.name()).unwrap();
    let mut left: Vec<_> = Opcode::ALL
        .iter()
        .copied()
        .filter(has_meaning)
        .filter(is_whole)
        .filter(|&it| !signature(record(it)).chained)
        .collect();
    for gpu in Gpu::all() {
        let present: Vec<_> =
            left.extract_if(.., |opcode| opcode.info().exists_on(Target::new(gpu, Os::None))).collect();
        let patterns: String = present.iter().map(|&opcode| pattern(record(opcode), opcode as usize)).collect();
        compiler.rules =
            Rules::load(&["all.td"], &mut |_| Ok(patterns.clone())).unwrap_or_else(|report| panic!("{report}"));
        compiler.options.gpu = Some(gpu.name.into());
        for opcode in present {
            let module = format!(
                "define amdgpu_ps float @f(i32 inreg %x, i32 inreg %y) {{
                   %word = call i32 @llvm.amdgcn.lerp(i32 %x, i32 %y, i32 {})
                   %result = bitcast i32 %word to float
                   ret float %result
                 }}",
                opcode as usize
            );
            let output = compiler.compile("alu.ll", module);
            assert!(output.errors.is_empty(), "{opcode:?}: {}", output.errors[0]);
            assert_eq!(output.text.contains("v_lerp_u8"), opcode == Opcode::V_LERP_U8, "{opcode:?}");
        }
    }
    assert_eq!(left, []);
}
