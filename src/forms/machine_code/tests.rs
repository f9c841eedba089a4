//! Every form of every record, with operands that exercise each field: printed, read, encoded and decoded, and
//! confirmed by llvm-mc.

use std::io::Write;
use std::process::Command;

use fastrand::Rng;

use super::codes::inline_bits;
use super::legality::check_constant_bus;
use super::object::{Relocation, RelocationKind};
use super::read::expression::NoSymbols;
use super::*;
use crate::diagnostic::Location;
use crate::forms::mir::Selector;
use crate::ops::Type;
use crate::target::{
    Accepts, Action, Addressing, Agprs, Bank, CachePolicy, Feature, Field, Form, Format, ImageKind, Level, Notation,
    Opcode, OperandInfo, Physical, SpecialRegister, Target,
};

/// A GPU of each instruction set, those that add instructions to theirs, and both wave sizes.
const TARGETS: [(&str, &str); 20] = [
    ("gfx600", ""),
    ("gfx700", ""),
    ("gfx703", ""),
    ("gfx803", ""),
    ("gfx810", ""),
    ("gfx900", ""),
    ("gfx906", ""),
    ("gfx908", ""),
    ("gfx90a", ""),
    ("gfx942", ""),
    ("gfx950", ""),
    ("gfx1010", ""),
    ("gfx1012", "+wavefrontsize64"),
    ("gfx1030", ""),
    ("gfx1030", "+wavefrontsize64"),
    ("gfx1100", ""),
    ("gfx1151", ""),
    ("gfx1151", "+wavefrontsize64"),
    ("gfx1201", "+real-true16"),
    ("gfx1201", "+real-true16,+wavefrontsize64"),
];

fn encoder(gpu: &str, switches: &str) -> Encoder {
    Encoder::new(Target::from_names(gpu, "amdgcn--").unwrap().with_switches(switches).unwrap())
}

/// The records that become an instruction of their own.
fn records(encoder: Encoder) -> impl Iterator<Item = Opcode> {
    let fits_wave = move |opcode: &Opcode| opcode.info().format != Format::Dual || encoder.target.wave_size() == 32;
    Opcode::ALL
        .iter()
        .copied()
        .filter(fits_wave)
        .filter(move |opcode| opcode.is_real() && opcode.info().exists_on(encoder.target))
}

/// Makes instructions by changing one part at a time, and keeping each change that the encoder takes.
struct Sampler {
    encoder: Encoder,
    random: Rng,
}

impl Sampler {
    fn plainest(&self, opcode: Opcode, form: Form) -> Instruction {
        let mut instruction = Instruction::blank(opcode);
        let (info, layout) = (opcode.info(), self.encoder.set.template(opcode, form).unwrap().layout);
        for (position, slot) in info.operands().iter().enumerate() {
            let first = match slot.accepts {
                _ if slot.ty == Type::I1 => Physical::VCC,
                Accepts::SgprOrInline if slot.field != Field::ScalarOffset => continue,
                _ if layout.agprs(slot.field) == Agprs::Always => {
                    Physical::new(Bank::Accumulator, 32 * position as u16)
                }
                accepts if accepts.vgpr() => {
                    Physical::vgpr(if info.format == Format::Mfma { 32 } else { 16 } * position as u16)
                }
                accepts if accepts.sgpr() => Physical::sgpr(16 * position.min(3) as u16),
                _ => continue,
            };
            let is_constant = slot.accepts == Accepts::ScalarSource && info.format.is_vector_alu();
            if !is_constant {
                instruction.operands[position] =
                    Operand::Registers(Registers::new(first, slot.dwords(self.encoder.target)));
            }
        }
        let (action, addressing) = info.memory.map(|memory| (memory.action, memory.addressing)).unzip();
        if matches!(action, Some(Action::Atomic { returns: true, .. })) {
            instruction.set(Field::Policy, Operand::Constant(1));
        }
        if addressing == Some(Addressing::Literal) {
            instruction.set(Field::Offset, Operand::Constant(256));
        }
        if takes_only_null(opcode) {
            instruction.set(Field::Src0, Operand::Absent);
        }
        if matches!(opcode.notation(), Notation::Formats | Notation::Scaled) {
            for (factor, format) in [(Field::Src0, Field::Cbsz), (Field::Src1, Field::Blgp)] {
                instruction.set(format, Operand::Constant((8 - info.type_of(factor).dwords()).into()));
            }
        }
        instruction.set(Field::Enable, Operand::Constant(15));
        let dpp = Dpp {
            control: DppControl::Code(0),
            row_mask: 15,
            bank_mask: 15,
            reads_zero: false,
            fetches_inactive: false,
            is_long: form.is_long(),
        };
        instruction.encoding = match form {
            Form::Short => Encoding::Short,
            Form::Long => Encoding::Long,
            Form::Sdwa => Encoding::Sdwa(Sdwa {
                result: Selector::Dword,
                unused: Unused::Pad,
                sources: [Selector::Dword; 2],
                signed: 0,
            }),
            Form::Dpp | Form::LongDpp => Encoding::Dpp(dpp),
            Form::Dpp8 | Form::LongDpp8 => Encoding::Dpp(Dpp { is_long: form.is_long(), ..Dpp::of_eight(0, false) }),
            Form::FirstOfPair => Encoding::FirstOfPair,
            Form::SecondOfPair => Encoding::SecondOfPair,
        };
        if let Some(shape) = opcode.image() {
            instruction.set(Field::Dmask, Operand::Constant(if opcode.image_data_arguments() > 1 { 3 } else { 1 }));
            instruction.set(Field::Tfe, Operand::Constant(info.position(Field::Old).is_some().into()));
            let dimension = if matches!(shape.kind, ImageKind::Samples | ImageKind::ChosenSamples) { 6 } else { 0 };
            instruction.set(Field::Dimension, Operand::Constant(dimension));
            instruction.set(Field::Descriptor, Operand::Registers(Registers::new(Physical::sgpr(8), 8)));
            self.size_image(&mut instruction, false);
        }
        if opcode.notation() == Notation::OnlyGds {
            instruction.set(Field::Gds, Operand::Constant(1));
        }
        instruction.tie();
        instruction
    }

    /// Gives the data and the address the sizes that the fields ask for.
    fn size_image(&self, instruction: &mut Instruction, is_scattered: bool) {
        if let Some(shape) = instruction.opcode.image() {
            instruction.operands.truncate(instruction.info().operands().len());
            instruction.size_image(shape, is_scattered, self.encoder.target, |byte| Some(200 - 7 * byte as u8));
        }
    }

    /// A half of a pair has a move as its other half.
    fn sample(&mut self, opcode: Opcode, form: Form) -> Instruction {
        let whole = |half: &Instruction| {
            let mut other = Instruction::blank(Opcode::V_DUAL_MOV_B32);
            let result = half.get(Field::Dst).registers().map_or(0, |it| it.first.number());
            other.set(Field::Dst, Operand::Registers(Registers::new(Physical::vgpr(result ^ 3), 1)));
            let (first, second) = match form {
                Form::FirstOfPair => (half.clone(), Instruction { encoding: Encoding::SecondOfPair, ..other }),
                Form::SecondOfPair => (Instruction { encoding: Encoding::FirstOfPair, ..other }, half.clone()),
                _ => return half.clone(),
            };
            Instruction { partner: Some(Box::new(second)), ..first }
        };
        let mut instruction = self.plainest(opcode, form);
        for _ in 0..30 {
            let mut changed = instruction.clone();
            match self.random.u8(0..4) {
                0 if opcode.info().format.is_vector_alu() => self.change_modifiers(&mut changed),
                1 if !matches!(form, Form::Short | Form::Long) => self.change_extension(&mut changed),
                _ => self.change_operand(&mut changed),
            }
            let is_scattered = opcode.image().is_some() && self.random.bool();
            self.size_image(&mut changed, is_scattered);
            changed.tie();
            if opcode.info().format == Format::Export {
                changed.drop_disabled_sources();
            }
            let is_legal = self.encoder.encode(&whole(&changed)).is_ok()
                && check_constant_bus(&whole(&changed), &self.encoder).is_ok();
            if is_legal && has_its_own_text(&changed) {
                instruction = changed;
            }
        }
        whole(&instruction)
    }

    fn change_modifiers(&mut self, instruction: &mut Instruction) {
        let (modifiers, bit) = (&mut instruction.modifiers, 1 << self.random.u8(0..4));
        match self.random.u8(0..7) {
            0 => modifiers.negate ^= bit,
            1 => modifiers.absolute ^= bit,
            2 => modifiers.negate_high ^= bit,
            3 => modifiers.select_high ^= bit,
            4 if instruction.opcode.info().format == Format::Vop3p => modifiers.select_low ^= bit & 7,
            5 => modifiers.clamp ^= true,
            _ => modifiers.output = self.random.u8(0..4),
        }
    }

    fn change_extension(&mut self, instruction: &mut Instruction) {
        let random = &mut self.random;
        match &mut instruction.encoding {
            Encoding::Sdwa(sdwa) => {
                [sdwa.result, sdwa.sources[0], sdwa.sources[1]] = [(); 3].map(|()| Selector::ALL[random.usize(0..7)]);
                sdwa.unused = Unused::ALL[random.usize(0..3)];
                sdwa.signed = random.u8(0..4);
            }
            Encoding::Dpp(dpp) if matches!(dpp.control, DppControl::Eight(_)) => {
                *dpp = Dpp { is_long: dpp.is_long, ..Dpp::of_eight(random.u32(0..1 << 24), random.bool()) };
            }
            Encoding::Dpp(dpp) => {
                dpp.control =
                    DppControl::Code(if random.bool() { random.u32(0..0x100) } else { random.u32(0x100..0x170) });
                (dpp.row_mask, dpp.bank_mask) = (random.u8(0..16), random.u8(0..16));
                (dpp.reads_zero, dpp.fetches_inactive) = (random.bool(), random.bool());
            }
            _ => {}
        }
    }

    fn change_operand(&mut self, instruction: &mut Instruction) {
        let Some(position) = self.random.choice(0..instruction.info().operands().len()) else { return };
        let slot = &instruction.info().operands()[position];
        let ty = instruction.constant_type(slot);
        let operand = match (slot.accepts, self.random.u8(0..8)) {
            (Accepts::ImmediateField | Accepts::BranchTarget, _) => {
                let bits = if slot.field == Field::Policy {
                    5
                } else if instruction.info().format == Format::Image {
                    self.random.u32(1..5)
                } else {
                    self.random.u32(1..if instruction.info().format == Format::Mfma { 5 } else { 22 })
                };
                let number = self.random.u64(0..1 << bits);
                Some(Operand::Constant(if self.random.u8(0..4) == 0 && slot.field != Field::Policy {
                    number.wrapping_neg()
                } else {
                    number
                }))
            }
            (Accepts::LiteralField, _) | (_, 0) => {
                let word = self.random.u64(0x100..1 << ty.total_bits().clamp(16, 31));
                Some(Operand::Constant(if ty == Type::F64 { word << 32 } else { word }))
            }
            // Before gfx8 llvm-mc has no inline f16.
            (_, 1 | 2) if ty == Type::F16 && !self.encoder.target.has(Feature::InlineInverseTwoPi) => None,
            (_, 1) => inline_bits(self.random.u16(128..=208), ty).map(Operand::Constant),
            (_, 2) if ty != Type::I16 => inline_bits(self.random.u16(240..=248), ty).map(Operand::Constant),
            _ => self.registers(slot).map(Operand::Registers),
        };
        instruction.operands[position] = operand.unwrap_or(instruction.operands[position]);
    }

    fn registers(&mut self, slot: &OperandInfo) -> Option<Registers> {
        let dwords = slot.dwords(self.encoder.target).max(1);
        let first = match self.random.u8(0..8) {
            0 if slot.accepts.inline() => {
                let special = &SpecialRegister::ALL[self.random.usize(..SpecialRegister::ALL.len())];
                let is_everywhere =
                    !matches!(Physical(special.first.0 & !1), Physical::XNACK_MASK) && special.first != Physical::NULL;
                Some(special.first).filter(|_| special.dwords == dwords && is_everywhere)?
            }
            choice
                if slot.accepts == Accepts::InAgpr || choice == 1 && self.encoder.target.has(Feature::Accumulators) =>
            {
                Physical::new(Bank::Accumulator, self.random.u16(0..256))
            }
            choice if slot.accepts.vgpr() && (choice < 6 || !slot.accepts.sgpr()) => {
                Physical::vgpr(self.random.u16(0..256))
            }
            _ => Physical::sgpr(self.random.u16(0..106) & !(u16::from(dwords.min(4)).next_power_of_two() - 1)),
        };
        Registers::new(first, dwords)
            .in_slot(slot)
            .filter(|it| it.is_vector() || it.first.is_special() || it.numbers().end <= 102)
    }
}

/// From gfx11 llvm-mc takes no other register in these.
fn takes_only_null(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::S_WAITCNT_VSCNT | Opcode::S_WAITCNT_VSCNT_soft | Opcode::S_WAITCNT_EXPCNT)
}

/// Whether assembly can tell the instruction from every other, and llvm-mc takes it.
fn has_its_own_text(instruction: &Instruction) -> bool {
    let (info, value) = (instruction.info(), instruction.immediate(Field::Value));
    let overlaps = |result: &Operand| {
        let mut sources = instruction.sources().iter().filter_map(|source| source.registers());
        result.registers().is_some_and(|result| sources.any(|source| source.overlaps(result)))
    };
    let is_literal_offset = info.memory.is_some_and(|memory| memory.addressing == Addressing::Literal);
    let has_modified_constant = info.sources().iter().zip(instruction.sources()).any(|(slot, source)| {
        let is_modified =
            (instruction.modifiers.negate | instruction.modifiers.absolute) & slot.field.source_bit() != 0;
        let is_extended = instruction.encoding.sdwa().is_some_and(|sdwa| sdwa.signed & slot.field.source_bit() != 0);
        let is_exponent = is_extended && instruction.opcode == Opcode::V_LDEXP_F16;
        (is_modified && slot.ty == Type::F64 || is_exponent) && source.registers().is_none()
    });
    let has_unnamed_half = info.sources().iter().zip(instruction.sources()).any(|(slot, source)| {
        instruction.modifiers.select_high & slot.field.source_bit() != 0
            && !source.registers().is_some_and(Registers::is_vector)
    });
    // llvm-mc takes the hint of this atomic for a bypass, which has another name.
    let policy = CachePolicy::from_bits_truncate(instruction.immediate(Field::Policy) as i32);
    let seems_to_bypass =
        syntax::hint_name(info, policy) == Some("TH_ATOMIC_NT_RETURN") && policy.contains(CachePolicy::SYSTEM_SCOPE);
    let is_odd_image = instruction.opcode.image().is_some_and(|shape| {
        let (dmask, field) = (instruction.immediate(Field::Dmask), |field| instruction.immediate(field) != 0);
        let has_status = field(Field::Tfe) || field(Field::Lwe);
        let is_multisampled = instruction.immediate(Field::Dimension) >= 6;
        has_status != info.position(Field::Old).is_some()
            || is_multisampled && (shape.has_sampler() || shape.level == Level::Explicit)
            || instruction.is_unknown_to_assembler()
            || match shape.kind {
                ImageKind::Gather => dmask.count_ones() != 1,
                ImageKind::Samples => dmask.count_ones() != 1 || !is_multisampled,
                ImageKind::ChosenSamples => !is_multisampled,
                ImageKind::Atomic => {
                    field(Field::D16)
                        || ![[1, 3], [3, 15]][instruction.opcode.image_data_arguments() - 1].contains(&dmask)
                }
                _ => shape.is_query() && field(Field::D16),
            }
    });
    !(has_modified_constant
        || is_odd_image
        || instruction.opcode.notation() == Notation::OnlyGds && instruction.immediate(Field::Gds) == 0
        // Where halves have names, llvm-mc takes the amount of these for one.
        || matches!(instruction.opcode, Opcode::V_ALIGNBIT_B32 | Opcode::V_ALIGNBYTE_B32) && instruction.immediate(Field::Src2) > 0xffff
        || seems_to_bypass
        || has_unnamed_half && instruction.opcode == Opcode::V_CNDMASK_B16
        || takes_only_null(instruction.opcode) && instruction.get(Field::Src0) != Operand::Absent
        || is_literal_offset && instruction.immediate(Field::Offset) < 256
        || instruction.opcode.notation() == Notation::Parameter && value > 2
        || info.is(crate::target::Properties::EARLY_CLOBBER) && instruction.results().iter().any(overlaps))
}

/// Each instruction's text and dwords.
fn samples(encoder: Encoder, each: usize) -> Vec<(String, Vec<u32>)> {
    let mut sampler = Sampler { encoder, random: Rng::with_seed(1) };
    let (mut samples, mut faults) = (Vec::new(), Vec::new());
    for opcode in records(encoder) {
        let forms: Vec<_> = Form::ALL.into_iter().filter(|&form| encoder.set.has(opcode, form)).collect();
        if forms.is_empty() {
            faults.push(format!("{} has no encoding on {}", opcode.name(), encoder.target.gpu.name));
        }
        for form in forms.into_iter().flat_map(|form| std::iter::repeat_n(form, each)) {
            let (instruction, mut text) = (sampler.sample(opcode, form), String::new());
            print::print(&instruction, &encoder, None, &mut text);
            match encoder.encode(&instruction) {
                Ok(encoded) => samples.push((text, encoded.dwords().to_vec())),
                Err(why) => faults.push(format!("{text}: {why}")),
            }
        }
    }
    assert_none(&faults);
    samples
}

fn bytes_of(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn text_and_bytes_read_back_as_the_same_instruction() {
    let mut faults = Vec::new();
    for (gpu, switches) in TARGETS {
        let encoder = encoder(gpu, switches);
        let decoder = Decoder::new(encoder.target);
        for (text, dwords) in samples(encoder, 1) {
            let read = read::read(&text, &encoder, &NoSymbols).and_then(|parsed| encoder.encode(&parsed.instruction));
            if read.as_ref().map(|encoded| encoded.dwords()) != Ok(&dwords) {
                faults.push(format!("{gpu}: {text}: {dwords:08x?} is read as {read:08x?}"));
            }
            let mut decoded = String::new();
            if let Some((instruction, _)) = decoder.decode(&bytes_of(&dwords), encoder.target) {
                print::print(&instruction, &encoder, None, &mut decoded);
            }
            // These two have the same bits as plainer records.
            let is_alias = text.starts_with("v_mul_lo_i32") || text.contains("offset:0x0");
            if decoded != text && (!is_alias || decoded.is_empty()) {
                faults.push(format!("{gpu}: {text}: is decoded as `{decoded}`"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_confirms_the_encoding_of_every_record() {
    let mut faults = Vec::new();
    for (gpu, switches) in TARGETS {
        let samples = samples(encoder(gpu, switches), 4);
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(samples.iter().map(|(text, _)| format!("{text}\n")).collect::<String>().as_bytes()).unwrap();
        let flags =
            ["-triple=amdgcn--".into(), format!("-mcpu={gpu}"), format!("-mattr={switches}"), "-show-encoding".into()];
        let output = Command::new("llvm-mc-22").args(flags).arg(file.path()).output().unwrap();
        let (listing, errors) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        let mut encodings = listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
        let rejected: hashbrown::HashMap<usize, &str> = errors
            .lines()
            .filter_map(|line| Some((line.split(':').nth(1)?.parse().ok()?, line.split_once("error: ")?.1)))
            .collect();
        for (line, (text, dwords)) in (1..).zip(&samples) {
            let ours = bytes_of(dwords).iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(",");
            let theirs = rejected.get(&line).copied().or_else(|| encodings.next()).unwrap_or("nothing");
            if ours != theirs {
                faults.push(format!("{gpu}: {text}: ours is {ours}, and llvm-mc says {theirs}"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn records_and_opcode_tables_agree_on_the_short_form() {
    for (gpu, switches) in TARGETS {
        let encoder = encoder(gpu, switches);
        for opcode in records(encoder).filter(|&opcode| encoder.set.has(opcode, Form::Long)) {
            let has_short = encoder.set.has(opcode, Form::Short);
            assert_eq!(opcode.info().has_short(encoder.target), has_short, "{} on {gpu}", opcode.name());
        }
    }
}

#[test]
fn arbitrary_bytes_decode_without_a_panic_and_encode_again() {
    let mut random = Rng::with_seed(2);
    for (gpu, switches) in TARGETS {
        let encoder = encoder(gpu, switches);
        let (decoder, mut decoded) = (Decoder::new(encoder.target), 0);
        for _ in 0..5_000 {
            let bytes = bytes_of(&[(); 3].map(|()| random.u32(..) & (random.u32(..) | 0xfff0_0000)));
            if let Some((instruction, size)) = decoder.decode(&bytes, encoder.target) {
                // An export forgets the registers of the channels that are off.
                let again = bytes_of(encoder.encode(&instruction).unwrap().dwords());
                assert!(
                    again == bytes[..size as usize] || instruction.info().format == Format::Export,
                    "{instruction:?}"
                );
                decoded += 1;
            }
        }
        assert!(decoded > 1_000, "{decoded} on {gpu}");
    }
}

#[test]
fn an_export_may_name_registers_in_channels_that_are_off() {
    let (encoder, mut text) = (encoder("gfx1030", ""), String::new());
    let (export, _) =
        Decoder::new(encoder.target).decode(&bytes_of(&[0xf800_1805, 0x0100_0101]), encoder.target).unwrap();
    print::print(&export, &encoder, None, &mut text);
    assert_eq!(text, "exp mrt0 v1, off, v0, off done vm");
}

fn assemble(gpu: &str, text: &str) -> Assembled {
    let mut assembler = Assembler::new(encoder(gpu, ""), 0);
    assembler.text(text, Location::NONE);
    assembler.finish()
}

/// The dwords are those that llvm-mc gives.
#[test]
fn assembly_takes_the_shortest_form_and_finds_its_labels() {
    for (text, dwords) in [
        ("s_mov_b32 s0, 64 ; a comment", &[0xbe80_00c0][..]),
        ("s_mov_b32 s0, 65", &[0xbe80_00ff, 65]),
        ("v_add_f32 v0, 0x3f800000, v1", &[0x0200_02f2]),
        ("v_add_f32 v0, v1, s0", &[0xd101_0000, 0x0000_0101]),
        ("v_cmp_eq_u32 v0, v1", &[0x7d94_0300]),
        ("v_add_u16 v0, -100, v1", &[0x4c00_02ff, 0xffff_ff9c]),
        ("v_cmp_eq_u16 vcc, 0xffff, v1", &[0x7d54_02ff, 0xffff]),
        ("v_mul_f32 v0, neg(1.0), v1", &[0x0a00_02f3]),
        ("v_add_f32 v0, v1, v2 mul:1", &[0xd101_0000, 0x0002_0501]),
        ("v_nop_e64", &[0xd140_0000, 0]),
        ("s_load_dword s0, s[2:3]", &[0xc002_0001, 0]),
        ("again: s_nop 0\n s_branch again", &[0xbf80_0000, 0xbf82_fffe]),
        ("1: s_branch 1f\n s_branch 1b\n1:", &[0xbf82_0001, 0xbf82_fffe]),
        ("a: s_mov_b32 s0, b-a\nb:", &[0xbe80_00ff, 8]),
        (".long 1, 2\n.fill 2, 2, 0x107", &[1, 2, 0x0107_0107]),
    ] {
        let code = assemble("gfx900", text);
        assert_eq!((code.unreadable.is_none(), code.bytes), (true, bytes_of(dwords)), "{text}");
    }
    let relocation = Relocation { offset: 4, kind: RelocationKind::RelativeLow, symbol: "table".into(), addend: 4 };
    assert_eq!(assemble("gfx900", "s_add_u32 s0, s0, table@rel32@lo+4").relocations, [relocation]);
}

#[test]
fn what_cannot_be_encoded_is_named() {
    for (text, cause) in [
        ("s_wakeup_all", "`s_wakeup_all` is unknown"),
        (".rept 2", "the directive `.rept`"),
        ("s_movk_i32 s0, 0x12345", "74565 does not fit the operand `value`"),
        ("v_add_f32 v0, s0, s1", "constant bus"),
        ("v_fma_f32 v0, 1.5, v1, v2", "does not fit the operand `src0`"),
        ("v_add_u32 v0, -v1, v2", "negation"),
        ("s_mov_b32 s0, tba_lo", "the register `tba_lo`"),
        ("s_mov_b32 s103, 0", "s103 does not fit"),
        ("s_branch elsewhere", "a label of the same function"),
        ("here: s_mov_b32 s0, here", "neither a distance"),
        ("global_load_dword v0, v[0:1], off offset:4096", "4096 does not fit the operand `offset`"),
        ("s_waitcnt 0xc07f & ~0xf", "needs brackets"),
        ("s_waitcnt lgkmcnt(16)", "from 0 to 15"),
        ("global_load_dword v0, v[0:1], off glc:0", "`glc` is not supported"),
        ("s_add_u32 s0, s0, 1f@rel32@lo+4\n1:", "neither a distance"),
        (".byte 1", "no multiple of 4"),
        (".space 0x7fffffffffffffff", "limit"),
    ] {
        let error = assemble("gfx900", text).unreadable.unwrap_or_else(|| panic!("`{text}` is taken"));
        assert!(error.message().contains(cause), "{}", error.message());
    }
}
