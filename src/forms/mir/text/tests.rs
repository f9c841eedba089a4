//! Every record in every encoding: it survives a round trip through text, and LLVM agrees with it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::forms::mir::{
    Block, Checkpoint, Encoding, Function, Instruction, Operand, Sdwa, Selector, illegal_source, parse, print, verify,
};
use crate::ops::Type;
use crate::ops::{AddressSpace, MemoryAccess};
use crate::target::{
    Accepts, Action, Bank, Dimension, Feature, Field, Format, Implicit, Interface, ModifierOperands, Notation, Opcode,
    Physical, Properties, RegisterClass, Scattering, Target,
};

const TARGETS: [(&str, &str); 18] = [
    ("gfx600", ""),
    ("gfx700", ""),
    ("gfx803", ""),
    ("gfx810", ""),
    ("gfx900", ""),
    ("gfx906", ""),
    ("gfx908", ""),
    ("gfx90a", ""),
    ("gfx942", ""),
    ("gfx950", ""),
    ("gfx1010", ""),
    ("gfx1030", ""),
    ("gfx1030", "+wavefrontsize64"),
    ("gfx1100", ""),
    ("gfx1151", ""),
    ("gfx1151", "+wavefrontsize64"),
    ("gfx1201", ""),
    ("gfx1201", "+wavefrontsize64"),
];

fn targets() -> impl Iterator<Item = Target> {
    TARGETS.into_iter().map(|(gpu, list)| Target::from_names(gpu, "amdgcn--").unwrap().with_switches(list).unwrap())
}

/// The emulator needs some records that no stage emits, and whose MIR form does not follow from their operands.
fn has_mir_form(opcode: Opcode) -> bool {
    use Opcode::*;
    let info = opcode.info();
    let is_relative = info.reads.contains(Implicit::M0) && matches!(info.format, Format::Sop1 | Format::Vop1);
    let writes_exec = info.format == Format::Vopc && info.writes.contains(Implicit::EXEC);
    let is_untied = matches!(info.format, Format::Matrix | Format::Mfma) && opcode.is_real();
    !(is_relative
        || is_untied
        // LLVM has one name for a sparse product with its sum in either bank.
        || opcode.notation() == Notation::Sparse && info.operands()[0].accepts == Accepts::InAgpr
        || info.format == Format::Dual
        || info.is(Properties::ALWAYS_NAMES_HALVES)
        || writes_exec
        || matches!(opcode, S_CMOV_B32 | S_CMOV_B64 | S_CMOVK_I32 | V_PK_FMAC_F16 | SI_END_WAVE))
}

/// A function for each real instruction of the target, in each of its encodings.
fn samples(target: Target, physical: bool) -> Vec<Function> {
    let sdwa = Encoding::Sdwa(Sdwa { result: Selector::Dword, sources: [Selector::Byte1, Selector::Dword], signed: 0 });
    let exists = |opcode: &&Opcode| opcode.info().exists_on(target) && opcode.info().format != Format::Pseudo;
    // The builder refuses an address of one dword where it would have to be aligned.
    let is_aligned = target.alignment(RegisterClass::new(Bank::Vector, 2)) > 1;
    let exists = |opcode: &&Opcode| exists(opcode) && !(is_aligned && address_pieces(**opcode, target) == [1]);
    let forms = Opcode::ALL.iter().filter(exists).filter(|&&it| has_mir_form(it)).flat_map(|&opcode| {
        let info = opcode.info();
        let short = info.has_short(target) && info.is(Properties::LONG) && info.mir_slots().is_empty();
        let encodings = [Some(Encoding::Long), short.then_some(Encoding::Short), info.has_sdwa(target).then_some(sdwa)];
        // A half in the short encoding needs one of the first 128 VGPRs, so it gets that only after allocation.
        let has_halves = target.has(Feature::NamedHalves) && info.operands().iter().any(|it| info.half_bit(it) != 0);
        let is_possible =
            move |it: &Encoding| physical || !has_halves || *it == Encoding::Long && info.is(Properties::LONG);
        encodings.into_iter().flatten().filter(is_possible).map(move |encoding| (opcode, encoding))
    });
    forms.enumerate().map(|(number, (opcode, encoding))| sample(target, opcode, encoding, number, physical)).collect()
}

/// The factor whose format a field names.
fn factor_with_format(opcode: Opcode, field: Field) -> Option<Field> {
    let has_formats = matches!(opcode.notation(), Notation::Formats | Notation::Scaled);
    [(Field::Cbsz, Field::Src0), (Field::Blgp, Field::Src1)]
        .into_iter()
        .find(|it| has_formats && it.0 == field)
        .map(|it| it.1)
}

/// The dwords of each. An address is scattered only where it has to be.
fn address_pieces(opcode: Opcode, target: Target) -> Vec<u8> {
    let (Some(shape), support) = (opcode.image(), target.images()) else { return Vec::new() };
    let dwords = shape.address(&Dimension::ALL[0], false, support.has_g16).dwords();
    let count = if matches!(support.scattering, Scattering::Always(_)) { support.pieces(dwords, shape) } else { 1 };
    (1..=count).map(|piece| if piece == count { dwords + 1 - count } else { 1 }).collect()
}

/// The size of an operand that depends on the fields, with the fewest channels and two coordinates.
fn image_dwords(opcode: Opcode, field: Field, target: Target) -> Option<u8> {
    let shape = opcode.image()?;
    let data = shape.values(2 * opcode.image_data_arguments().max(1) as u8 - 1)
        + u8::from(opcode.info().position(Field::Old).is_some());
    match field {
        Field::Address => address_pieces(opcode, target).first().copied(),
        Field::Dst | Field::Data | Field::Old => Some(data),
        _ => None,
    }
}

fn sample(target: Target, opcode: Opcode, encoding: Encoding, number: usize, physical: bool) -> Function {
    let name = format!("{}.{number}", opcode.name()).into();
    let mut function = Function::new(Interface { name, ..Interface::default() }, target);
    let (info, mut block) = (opcode.info(), Block::default());
    let mut instruction = Instruction { encoding, ..Instruction::new(opcode, &[], Location::NONE) };
    for (position, place) in (0..).zip(info.operands()) {
        let bank = place.accepts.home();
        let class = RegisterClass::new(bank, image_dwords(opcode, place.field, target).unwrap_or(place.dwords(target)));
        let returns = info.memory.is_some_and(|it| matches!(it.action, Action::Atomic { returns: true, .. }));
        let operand = match place.accepts {
            Accepts::BranchTarget => Operand::Block(BlockId::new(1)),
            Accepts::LiteralField => Operand::Immediate(1000),
            Accepts::ImmediateField if let Some(factor) = factor_with_format(opcode, place.field) => {
                Operand::Immediate(8 - info.type_of(factor).dwords() as i32)
            }
            Accepts::ImmediateField if info.format == Format::Image && place.field != Field::Policy => {
                Operand::Immediate(match place.field {
                    Field::Dmask => 2 * opcode.image_data_arguments().max(1) as i32 - 1,
                    Field::Dimension => Dimension::ALL[0].operand(target).into(),
                    field => (field == if target.field_holds(opcode, Field::Tfe, 1) { Field::Tfe } else { Field::Lwe }
                        && info.position(Field::Old).is_some())
                    .into(),
                })
            }
            Accepts::ImmediateField if place.field == Field::Gds => {
                Operand::Immediate((opcode.notation() == Notation::OnlyGds).into())
            }
            Accepts::ImmediateField => Operand::Immediate((returns && place.field == Field::Policy).into()),
            Accepts::SgprOrInline if place.field != Field::ScalarOffset => Operand::Immediate(1),
            _ if place.ty == Type::I1 && encoding != Encoding::Long => {
                Operand::Physical { first: Physical::VCC, dwords: class.dwords }
            }
            _ if physical && place.tied => instruction.dst(),
            // The scaled value is one of the other two.
            _ if place.field == Field::Src1 && matches!(opcode, Opcode::V_DIV_SCALE_F32 | Opcode::V_DIV_SCALE_F64) => {
                instruction.src0()
            }
            _ if physical => {
                let first = Physical::new(bank, if info.format == Format::Mfma { 32 } else { 16 } * position);
                Operand::Physical { first, dwords: class.dwords }
            }
            _ => function.new_register(class),
        };
        let is_new = operand.is_register() && !instruction.operands.contains(&operand);
        if position >= info.results.into() && !physical && (is_new || matches!(operand, Operand::Physical { .. })) {
            block.instructions.push(Instruction::new(Opcode::IMPLICIT_DEF, &[operand], Location::NONE));
        }
        instruction.operands.push(operand);
    }
    for (index, dwords) in (0..).zip(address_pieces(opcode, target)).skip(1) {
        let piece = match physical {
            true => Operand::Physical { first: Physical::vgpr(100 + index), dwords },
            false => function.new_register(RegisterClass::new(Bank::Vector, dwords)),
        };
        block
            .instructions
            .extend((!physical).then(|| Instruction::new(Opcode::IMPLICIT_DEF, &[piece], Location::NONE)));
        instruction.operands.push(piece);
    }
    // LLVM insists on it there.
    if opcode.image().is_some_and(|shape| !shape.is_query()) {
        instruction.memory = Some(MemoryAccess::new(AddressSpace::Buffer, 4));
    }
    if encoding == Encoding::Long {
        instruction.modifiers.clamp =
            info.mir_form(target).1.contains(ModifierOperands::CLAMP) && target.has(Feature::IntegerClamp);
        instruction.modifiers.negate = info.sources().first().is_some_and(|it| it.float_modifiers).into();
    }
    assert_eq!(illegal_source(&function, &instruction), None, "{opcode:?}");
    let mut targets =
        instruction.branch_target().into_iter().chain((!info.is(Properties::BARRIER)).then_some(BlockId::new(1)));
    block.successors.extend(targets.next());
    block.instructions.push(instruction);
    if !info.is(Properties::BARRIER) {
        block.instructions.push(Instruction::new(Opcode::S_BRANCH, &[Operand::Block(BlockId::new(1))], Location::NONE));
    }
    let end = Instruction::new(Opcode::S_ENDPGM, &[Operand::Immediate(0)], Location::NONE);
    function.blocks = vec![block, Block { instructions: vec![end], ..Block::default() }];
    function
}

fn text_of(functions: &[Function]) -> String {
    let mut text = String::new();
    functions.iter().for_each(|function| print(function, &mut text));
    text
}

#[test]
fn every_record_survives_a_round_trip() {
    for target in targets() {
        for physical in [false, true] {
            let functions = samples(target, physical);
            let text = text_of(&functions);
            let parsed =
                parse(&text, |_, _, _| Ok(target)).unwrap_or_else(|error| panic!("{}", error.render("sample", &text)));
            assert_eq!(parsed.functions.len(), functions.len());
            for (written, mut read) in functions.iter().zip(parsed.functions) {
                verify(&read, if physical { Checkpoint::Allocated } else { Checkpoint::Legal }).unwrap();
                read.blocks
                    .iter_mut()
                    .flat_map(|block| &mut block.instructions)
                    .for_each(|it| it.location = Location::NONE);
                assert_eq!(written.blocks, read.blocks, "{} on {}", written.interface.name, target.gpu.name);
            }
        }
    }
}

/// What llc prints, or its complaint.
fn llc(text: &str, target: Target, flags: &[&str]) -> Result<String, String> {
    let mut command = Command::new("llc-22");
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(["-x", "mir", "-mtriple=amdgcn--", "-o", "-"]).args(flags);
    command.arg(format!("-mcpu={}", target.gpu.name)).arg(format!("-mattr={}", super::stub::llvm_features(target)));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, complaint] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() { Ok(out) } else { Err(complaint) }
}

/// Gives `judge` the functions, and halves of them where it fails, to name each one at fault.
fn bisect(functions: &[Function], judge: &impl Fn(&[Function]) -> Result<(), String>, faults: &mut Vec<String>) {
    match (judge(functions), functions) {
        (Ok(()), _) => {}
        (Err(complaint), [function]) => {
            let reason = complaint.lines().find(|line| line.contains("error") || line.contains("Bad machine code"));
            faults.push(format!(
                "{} {}: {}",
                function.target.gpu.name,
                function.interface.name,
                reason.unwrap_or("llc crashes")
            ));
        }
        (Err(_), _) => functions.chunks(functions.len().div_ceil(4)).for_each(|part| bisect(part, judge, faults)),
    }
}

/// Undefined reads of implicit registers are beside the point here.
fn without_liveness(functions: &[Function]) -> String {
    text_of(functions).replace("tracksRegLiveness: true\n", "")
}

#[test]
#[ignore = "needs llc-22"]
fn llvm_verifies_every_record() {
    let mut faults = Vec::new();
    for target in targets() {
        let judge = |functions: &[Function]| llc(&without_liveness(functions), target, &["-run-pass=none"]).map(drop);
        bisect(&samples(target, false), &judge, &mut faults);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs llc-22"]
fn llvm_spells_every_record_as_we_do() {
    let mut faults = Vec::new();
    for target in targets() {
        let judge = |functions: &[Function]| {
            let assembly = llc(&without_liveness(functions), target, &["-start-after=branch-relaxation"])?;
            functions.iter().zip(assembly.split("; %bb.0:").skip(1)).try_for_each(|(function, code)| {
                let ours = function.blocks[0].instructions[0].info().mnemonic(target);
                let theirs = code.split_whitespace().next().unwrap_or_default();
                let same = ["", "_e32", "_e64", "_sdwa"].iter().any(|suffix| theirs.strip_suffix(suffix) == Some(ours));
                if same { Ok(()) } else { Err(format!("error: `{ours}` is `{theirs}`")) }
            })
        };
        let mut functions = samples(target, true);
        // llc drops a soft wait for nothing, and on gfx9 it prints only one of a 16-bit form and its legacy twin.
        functions.retain(|function| match function.blocks[0].instructions[0].opcode {
            opcode if opcode.name().ends_with("_soft") => false,
            // From gfx12 LLVM knows only the form that has an immediate too.
            opcode if opcode.name().ends_with("_SGPR") => !target.has(Feature::OddScalarLoads),
            Opcode::V_FMA_LEGACY_F16 | Opcode::V_DIV_FIXUP_LEGACY_F16 => false,
            Opcode::V_MAD_F16 | Opcode::V_MAD_U16 | Opcode::V_MAD_I16 => {
                !Opcode::V_MAD_LEGACY_F16.info().exists_on(target)
            }
            _ => true,
        });
        bisect(&functions, &judge, &mut faults);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
