//! Object files: they run on the emulator, and LLVM's assembler and linker make the same of the assembly.

use std::fs;
use std::path::Path;
use std::process::Command;

use wavesel::FileType;
use wavesel::emulator::{Launch, Program};

use crate::support::{SAXPY, compiler, output_of};

const HSA: &str = "amdgcn-amd-amdhsa";
const PAL: &str = "amdgcn-amd-amdpal";
const MESA: &str = "amdgcn-mesa-mesa3d";
const NO_OS: &str = "amdgcn--";

const SYMBOLS: &str = include_str!("../objects/symbols.ll");
const SYMBOLS_LAUNCH: &str = include_str!("../objects/symbols.json");
const SAXPY_LAUNCH: &str = include_str!("../../examples/saxpy.json");
const DRIVERS: &str = include_str!("../golden/run/drivers.ll");

fn compile(input: &str, triple: &str, gpu: &str, file_type: FileType) -> wavesel::Output {
    let compiler = compiler(|options| {
        (options.triple, options.gpu, options.file_type) = (Some(triple.into()), Some(gpu.into()), file_type);
    });
    compiler.compile("in.ll", input)
}

fn bytes(input: &str, triple: &str, gpu: &str, file_type: FileType) -> Vec<u8> {
    let output = compile(input, triple, gpu, file_type);
    assert_eq!(output.errors, [], "{triple} on {gpu}");
    assert!(output.text.is_empty() != output.object.is_empty());
    [output.text.into_bytes(), output.object].concat()
}

fn assert_runs(object: &[u8], launches: &str) {
    let program = Program::load(object, None, "").unwrap();
    for launch in Launch::read_all(launches).unwrap() {
        let outcome = program.run(&launch).unwrap_or_else(|error| panic!("{}: {error}", launch.name()));
        assert_eq!(outcome.mismatches(), Vec::<String>::new(), "{}", launch.name());
    }
}

#[test]
fn relocatable_and_shared_objects_run() {
    for gpu in ["gfx700", "gfx803", "gfx900", "gfx1030"] {
        for file_type in [FileType::Object, FileType::CodeObject] {
            assert_runs(&bytes(SYMBOLS, HSA, gpu, file_type), SYMBOLS_LAUNCH);
        }
    }
}

#[test]
fn objects_run_under_each_driver() {
    let (usual, for_mesa) =
        (include_str!("../golden/run/drivers.json"), include_str!("../golden/run/drivers-mesa.json"));
    for gpu in ["gfx900", "gfx1030"] {
        for (triple, launches) in [(NO_OS, usual), (PAL, usual), (MESA, for_mesa)] {
            assert_runs(&bytes(DRIVERS, triple, gpu, FileType::Object), launches);
        }
        assert_runs(&bytes(SAXPY, MESA, gpu, FileType::Object), SAXPY_LAUNCH);
    }
}

#[test]
fn a_fault_in_an_object_names_its_offset_and_instruction() {
    let input = "define amdgpu_kernel void @stops() {\n  call void asm \"s_nop 0\\0As_trap 2\", \"\"()\n  ret void\n}";
    let program = Program::load(&bytes(input, HSA, "gfx900", FileType::Object), None, "").unwrap();
    let launches = Launch::read_all(r#"[{"kernel": "stops"}]"#).unwrap();
    let error = program.run(&launches[0]).unwrap_err().to_string();
    assert_eq!(error, "offset 0x4, `s_trap 2`, workgroup [0, 0, 0], wave 0: the program traps");
    let other = Program::load(&bytes(input, HSA, "gfx900", FileType::Object), Some("gfx803"), "").unwrap_err();
    assert_eq!(other.to_string(), "the object is for gfx900, not for gfx803");
}

#[test]
fn unreadable_assembly_refuses_its_function_only_in_an_object() {
    let input = "define void @fine() {\n  ret void\n}\ndefine void @odd() {\n  call void asm \"s_set_vskip\", \"\"()\n  ret void\n}";
    assert!(compile(input, HSA, "gfx900", FileType::Assembly).text.contains("s_set_vskip"));
    let output = compile(input, HSA, "gfx900", FileType::Object);
    let [error] = &output.errors[..] else { panic!("{:?}", output.errors) };
    assert_eq!((error.function.as_deref(), error.position.map(|it| it.line)), (Some("odd"), Some(5)));
    assert!(error.message.contains("`s_set_vskip` is unknown") && error.to_string().contains("-filetype=asm"));
    assert!(output.object.is_empty());
}

#[test]
fn what_no_object_can_hold_is_refused() {
    let hidden =
        "@x = external hidden addrspace(1) global i32\ndefine ptr addrspace(1) @f() { ret ptr addrspace(1) @x }";
    for (input, triple, file_type, cause) in [
        (SAXPY, PAL, FileType::CodeObject, "only the triple amdgcn-amd-amdhsa"),
        (hidden, HSA, FileType::CodeObject, "`x` is hidden"),
        ("@x = addrspace(4) constant [4000000000 x i8] zeroinitializer", HSA, FileType::Object, "limit"),
        (
            "@k.kd = addrspace(1) global i32 0\ndefine amdgpu_kernel void @k() { ret void }",
            HSA,
            FileType::Object,
            "twice",
        ),
        (
            "@x = external hidden addrspace(1) global i32\n@p = addrspace(1) global ptr addrspace(1) @x",
            HSA,
            FileType::CodeObject,
            "`x` is hidden",
        ),
        ("@x = addrspace(1) global i32 1, section \".init_array\"", HSA, FileType::Object, "`.init_array`"),
        ("module asm \".macro m\"", HSA, FileType::Object, "`.macro`"),
    ] {
        let output = compile(input, triple, "gfx900", file_type);
        assert!(output.errors.iter().any(|error| error.message.contains(cause)), "{cause}: {:?}", output.errors);
    }
}

#[test]
fn a_damaged_object_is_an_error_and_no_panic() {
    let launches = Launch::read_all(&SYMBOLS_LAUNCH.replace("\"args\"", "\"steps\": 1000, \"args\"")).unwrap();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for file_type in [FileType::Object, FileType::CodeObject] {
        let whole = bytes(SYMBOLS, HSA, "gfx900", file_type);
        for _ in 0..300 {
            let mut damaged = whole.clone();
            for _ in 0..12 {
                damaged[random.usize(..whole.len())] = random.u8(..);
            }
            let outcome = Program::load(&damaged, None, "").and_then(|program| program.run(&launches[0]).map(drop));
            refused += usize::from(outcome.is_err());
        }
        assert!(Program::load(&whole[..whole.len() / 2], None, "").is_err());
    }
    assert!(refused > 100, "{refused}");
}

/// What a tool prints about a file, without the file's name.
fn describe(tool: &str, flags: &[&str], file: &Path) -> String {
    output_of(Command::new(tool).args(flags).arg(file)).replace(file.to_str().unwrap(), "")
}

fn contents(file: &Path) -> Vec<String> {
    let names = [".text", ".rodata", ".data", ".data.rel.ro", ".got", "mine", ".AMDGPU.config", ".note"];
    let flags: Vec<_> = names.into_iter().flat_map(|name| ["--section", name]).chain(["--full-contents"]).collect();
    let mut sections: Vec<_> =
        describe("llvm-objdump-22", &flags, file).split("Contents of section").map(|it| it.trim().to_owned()).collect();
    sections.sort();
    sections
}

/// The lines that the test keeps, without the words that depend on the order of tables, sorted.
fn rows(listing: &str, keep: impl Fn(&str) -> bool, dropped: &[usize]) -> Vec<String> {
    let words = |line: &str| {
        let kept = line.split_whitespace().enumerate().filter(|(place, _)| !dropped.contains(place));
        kept.map(|(_, word)| word).collect::<Vec<_>>().join(" ")
    };
    let mut rows: Vec<_> = listing.lines().filter(|line| keep(line)).map(words).collect();
    rows.sort();
    rows
}

/// What a linker or a loader reads. `symbols` is the flag for the table that it takes.
fn essence(file: &Path, symbols: &str) -> Vec<Vec<String>> {
    let read = |flag| describe("llvm-readelf-22", &["--wide", flag], file);
    let is_identity = |line: &str| ["ABI", "Type:", "Machine:", "Flags:"].iter().any(|word| line.contains(word));
    vec![
        rows(&read("--file-header"), is_identity, &[]),
        rows(&read("--program-headers"), |line| line.contains(" 0x0"), &[]),
        rows(&read("--dynamic"), |line| line.contains('('), &[]),
        rows(&read("--relocs"), |line| line.contains("R_AMDGPU"), &[1]),
        rows(&read(symbols), |line| line.contains("GLOBAL") || line.contains("WEAK"), &[0, 6]),
        contents(file),
    ]
}

#[test]
#[ignore = "needs llvm-mc-22, llvm-readelf-22 and llvm-objdump-22"]
fn an_object_is_what_llvm_mc_makes_of_the_assembly() {
    let folder = tempfile::tempdir().unwrap();
    let [listing, ours, theirs] = ["out.s", "ours.o", "theirs.o"].map(|name| folder.path().join(name));
    let far =
        "define amdgpu_cs void @far(i32 inreg %x) {\n  %c = icmp eq i32 %x, 0\n  br i1 %c, label %long, label %end
        long:\n  call void asm sideeffect \".fill 40000, 4, 0xbf800000\", \"\"()\n  br label %end\nend:\n  ret void\n}";
    let lds = "@ring = external addrspace(3) global [0 x i32]\ndefine amdgpu_gs void @writes(i32 %x) {
        store i32 %x, ptr addrspace(3) @ring\n  ret void\n}";
    let inputs = [HSA, PAL, MESA, NO_OS].map(|triple| (SYMBOLS, triple)).into_iter();
    let inputs = inputs.chain([(DRIVERS, PAL), (DRIVERS, MESA), (DRIVERS, NO_OS), (far, PAL), (lds, MESA)]);
    for ((input, triple), gpu) in inputs.flat_map(|input| ["gfx900", "gfx906", "gfx1030"].map(|gpu| (input, gpu))) {
        fs::write(&listing, bytes(input, triple, gpu, FileType::Assembly)).unwrap();
        fs::write(&ours, bytes(input, triple, gpu, FileType::Object)).unwrap();
        let flags = [&format!("-triple={triple}"), &format!("-mcpu={gpu}"), "-filetype=obj", "-o"];
        output_of(Command::new("llvm-mc-22").args(flags).arg(&theirs).arg(&listing));
        assert_eq!(essence(&ours, "--symbols"), essence(&theirs, "--symbols"), "{triple} on {gpu}:\n{input}");
    }
}

#[test]
#[ignore = "needs ld.lld-22, llvm-readelf-22 and llvm-objdump-22"]
fn a_code_object_is_what_the_linker_makes_of_the_object() {
    let folder = tempfile::tempdir().unwrap();
    let [object, ours, theirs] = ["out.o", "ours.hsaco", "theirs.hsaco"].map(|name| folder.path().join(name));
    let many: String = (0..40).map(|n| format!("define amdgpu_kernel void @kernel{n}() {{ ret void }}\n")).collect();
    let zeros = "@x = addrspace(1) global [100000 x i8] zeroinitializer, align 65536\ndefine void @f() { ret void }";
    for (input, gpu) in
        [(SYMBOLS, "gfx803"), (SYMBOLS, "gfx1030"), (SAXPY, "gfx900"), (&many, "gfx906"), (zeros, "gfx900")]
    {
        fs::write(&object, bytes(input, HSA, gpu, FileType::Object)).unwrap();
        fs::write(&ours, bytes(input, HSA, gpu, FileType::CodeObject)).unwrap();
        output_of(Command::new("ld.lld-22").args(["-shared", "-o"]).arg(&theirs).arg(&object));
        assert_eq!(essence(&ours, "--dyn-symbols"), essence(&theirs, "--dyn-symbols"), "{gpu}:\n{input}");
    }
}

#[test]
#[ignore = "needs llc-22 and ld.lld-22"]
fn the_objects_of_llc_run() {
    let folder = tempfile::tempdir().unwrap();
    let [object, linked] = ["out.o", "out.hsaco"].map(|name| folder.path().join(name));
    for gpu in ["gfx803", "gfx900", "gfx1030"] {
        let flags =
            [&format!("-mtriple={HSA}"), &format!("-mcpu={gpu}"), "-filetype=obj", "tests/objects/symbols.ll", "-o"];
        output_of(Command::new("llc-22").args(flags).arg(&object));
        output_of(Command::new("ld.lld-22").args(["-shared", "-o"]).arg(&linked).arg(&object));
        [&object, &linked].into_iter().for_each(|file| assert_runs(&fs::read(file).unwrap(), SYMBOLS_LAUNCH));
    }
}

#[test]
fn the_command_line_writes_and_runs_objects_and_warns_of_text_in_their_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saxpy.o");
    let write = |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        let output =
            command.args(["examples/saxpy.ll", "-mtriple", HSA]).args(flags).arg("-o").arg(&path).output().unwrap();
        assert!(output.status.success());
        (fs::read(&path).unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    let (text, warning) = write(&[]);
    assert!(!Program::is_object(&text) && warning.starts_with("warning: ") && warning.contains("-filetype=obj"));
    assert_eq!(write(&["-filetype=asm"]), (text, String::new()));
    for flag in ["-filetype=obj", "-filetype=hsaco"] {
        assert_eq!(write(&[flag]).1, "");
        let mut run = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        assert!(output_of(run.arg("run").arg(&path).args(["--launch", "examples/saxpy.json"])).contains("1 of 1"));
    }
}
