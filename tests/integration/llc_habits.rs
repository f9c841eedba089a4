//! What people and scripts pass to llc.

use std::io::Write;
use std::process::{Command, Stdio};

use wavesel::Stage;
use wavesel::cli::Flags;
use wavesel::emulator::Launch;

use crate::support::{SAXPY, compiler};

const SUM: &str = "define float @f(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}";

/// The exit status, standard output and standard error.
fn wavesel(flags: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
    command.args(flags.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A wrong call ends before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_flag_that_only_tunes_llvm_gets_one_warning() {
    let (status, text, said) =
        wavesel("-enable-misched=0 -regalloc basic --enable-misched -x86-asm-syntax=intel -o -", SUM);
    assert_eq!((status, text), (0, wavesel("", SUM).1));
    assert_eq!(
        said,
        "warning: `-enable-misched` only tunes LLVM, and is ignored\nwarning: `-regalloc` only tunes LLVM, and is ignored\n"
    );
}

#[test]
fn a_flag_that_asks_for_other_code_is_refused_and_an_unknown_one_named() {
    for flag in [
        "-function-sections",
        "-frame-pointer=all",
        "-amdgpu-assume-external-call-stack-size=0",
        "-print-foo=1",
        "-hello",
    ] {
        let (status, _, said) = wavesel(flag, SUM);
        assert!(status == 2 && said.contains(&format!("`{}`", flag.split('=').next().unwrap())), "{said}");
    }
    assert_eq!(wavesel("-function-sections=0 -frame-pointer=none -verify-machineinstrs=0", SUM), wavesel("", SUM));
    assert_eq!(Flags::read(["-mattr", "-xnack"]).unwrap().options.features, "-xnack");
}

#[test]
fn floating_point_flags_are_honoured() {
    let fuses = |flags, input: &str| wavesel(flags, input).1.contains("v_fma");
    let allowed = SUM.replace("fmul", "fmul contract").replace("fadd", "fadd contract");
    let asked = SUM.replace("fadd float %product, %c", "call float @llvm.fmuladd.f32(float %a, float %b, float %c)");
    for (input, expected) in
        [(SUM, [true, false, false]), (&allowed, [true, true, false]), (&asked, [true, true, false])]
    {
        assert_eq!(
            ["-fp-contract=fast", "-fp-contract=on", "-fp-contract=off"].map(|flag| fuses(flag, input)),
            expected
        );
    }
    let kernel = |attribute| format!("define amdgpu_kernel void @k() {attribute} {{ ret void }}");
    let flushing = "-mtriple=amdgcn-amd-amdhsa -denormal-fp-math-f32=preserve-sign -amdhsa-code-object-version=4";
    let text = wavesel(flushing, &kernel("")).1;
    assert!(text.contains("denorm_mode_32 0") && text.contains("code_object_version 4"));
    assert!(wavesel(flushing, &kernel(r#""denormal-fp-math-f32"="ieee""#)).1.contains("denorm_mode_32 3"));
}

#[test]
fn stages_are_dumped_and_stopped_at() {
    let (_, text, dumps) = wavesel("-print-after-all -print-before=finalize-isel -O0", SUM);
    assert_eq!(text, wavesel("-O0", SUM).1);
    assert!(dumps.starts_with("; *** IR Dump After parse (parse) ***\ndefine") && !dumps.contains("After schedule"));
    assert!(dumps.contains("# *** IR Dump Before fixup (fixup) ***:\n# Machine code for function f:"));
    assert_eq!(wavesel("-stop-before=si-load-store-opt", SUM), wavesel("-stop-after=fixup", SUM));
    assert_eq!(wavesel("-stop-before=parse", SUM).0, 2);
    assert_eq!(wavesel("-filetype=null", SUM), (0, String::new(), String::new()));
}

#[test]
fn help_lists_names_that_are_taken() {
    let (status, _, help) = wavesel("-mcpu=help", "");
    assert_eq!((status, &help), (0, &wavesel("-mattr=help", "").2));
    let (gpus, features) = help.split_once("\n\n").unwrap();
    let names = |list: &str| {
        list.lines().skip(1).filter_map(|line| line.split_whitespace().next()).map(String::from).collect::<Vec<_>>()
    };
    names(gpus).into_iter().for_each(|name| drop(compiler(|options| options.gpu = Some(name))));
    names(features).into_iter().for_each(|name| drop(compiler(|options| options.features = format!("+{name}"))));
    assert!(gpus.contains("gfx1201") && features.contains("xnack"));
}

#[test]
fn labels_and_encodings_have_llc_s_comments() {
    let text = wavesel("-show-mc-encoding", SUM).1;
    assert!(text.contains(&format!("\n{:40}; @f\n", "f:")));
    assert!(text.contains("s_setpc_b64 s[30:31] ; encoding: [0x1e,0x1d,0x80,0xbe]\n"), "{text}");
}

/// The code and the descriptors. MIR keeps no names of arguments, and no counts of spills.
fn without_metadata(text: &str) -> &str {
    text.split(".amdgpu_metadata").next().unwrap()
}

#[test]
fn going_on_from_mir_gives_the_same_code() {
    let calls = r#"target triple = "amdgcn-amd-amdhsa"
        define internal i32 @callee([40 x i32] %many) noinline {
          %last = extractvalue [40 x i32] %many, 39
          ret i32 %last
        }
        define protected amdgpu_kernel void @k(ptr %out, ptr addrspace(3) %lds) "amdgpu-flat-work-group-size"="128,128" {
          %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
          %count = load i32, ptr addrspace(4) %hidden
          %many = insertvalue [40 x i32] poison, i32 %count, 39
          %result = call i32 @callee([40 x i32] %many)
          store i32 %result, ptr %out
          ret void
        }"#;
    for input in [SAXPY, SUM, calls, include_str!("../../examples/shaders/transform.ll")] {
        let whole = compiler(|_| {}).compile("", input).text;
        for stage in Stage::all().filter(|stage| (Stage::Select..Stage::Layout).contains(stage)) {
            let mir = compiler(|options| options.stop_after = stage).compile("", input).text;
            let saved = format!("\u{feff}{}", mir.replace('\n', "\r\n"));
            let resumed = compiler(|options| options.start_after = Some(stage)).compile("", saved);
            match &resumed.errors[..] {
                [error] if stage == Stage::Regalloc && input == calls => {
                    assert!(error.message.contains("descriptor of scratch"))
                }
                errors => assert_eq!(
                    (errors, without_metadata(&resumed.text)),
                    (&[][..], without_metadata(&whole)),
                    "{stage}"
                ),
            }
        }
    }
}

#[test]
fn mir_needs_a_start_and_no_colour() {
    let mir = wavesel("-stop-after=fixup", SUM).1;
    assert!(wavesel("-x mir", &mir).2.contains("--start-after"));
    assert!(wavesel("-x mir -start-after=legalize", &mir).2.contains("does not leave MIR"));
    assert!(wavesel("-run-pass=merge", &mir.replace("V_MUL", "\u{1b}[32mV_MUL")).2.contains("colour codes"));
    let bare = "---\nname: f\nbody: |\n  bb.0:\n    SI_RETURN\n";
    assert!(wavesel("-start-before=regalloc", bare).1.contains("s_setpc_b64"));
}

#[test]
fn a_size_in_a_launch_may_have_a_point() {
    let read = |size| {
        Launch::read_all(&format!(
            r#"[{{"kernel": "k", "grid": [{size}], "lds": {size}, "args": [{{"local": {size}}}]}}]"#
        ))
    };
    assert_eq!(format!("{:?}", read("64.0").unwrap()), format!("{:?}", read("64").unwrap()));
    assert!(read("64.5").unwrap_err().to_string().contains("64.5"));
}

#[test]
fn the_last_setting_of_a_switch_counts() {
    let attributes = |flags: &str| Flags::read(flags.split(' ')).unwrap().options.attributes.len();
    assert_eq!(attributes("-enable-no-nans-fp-math -enable-no-nans-fp-math=0"), 0);
    assert_eq!(attributes("-enable-no-nans-fp-math=0 -enable-no-nans-fp-math=1"), 1);
}

#[test]
fn a_flag_that_begins_with_o_names_no_file() {
    assert!(Flags::read(["-opt-bisect-limit=0", "-output-asm-variant=1", "-openmp-opt-disable"]).is_ok());
    assert!(Flags::read(["-other=1"]).unwrap_err().contains("`-other`"));
    assert_eq!(wavesel("-o-", SUM), wavesel("", SUM));
}

#[test]
fn a_path_may_be_joined_to_o() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.ll"), SUM).unwrap();
    for (flag, file) in [("-opt-1.s", "pt-1.s"), ("-on=4.s", "n=4.s"), ("-o=a.s", "a.s"), ("-output=b.s", "b.s")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        assert!(command.current_dir(&folder).args(["in.ll", flag]).status().unwrap().success(), "{flag}");
        assert!(folder.path().join(file).is_file(), "{flag}");
    }
    assert!(Flags::read(["-opt-bisect-print-ir-path=a.ll"]).is_ok());
}

#[test]
fn a_flag_that_cannot_act_on_mir_is_not_passed_over() {
    assert!(Flags::read(["-start-after=fixup", "-denormal-fp-math-f32=preserve-sign"]).is_err());
    assert_eq!(Flags::read(["-run-pass=merge", "-run-pass=sdwa"]).unwrap().warnings.len(), 1);
}
