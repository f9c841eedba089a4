//! With debug information, code and messages lead to the source.

use std::fs;
use std::process::Command;

use wavesel::emulator::Program;
use wavesel::{FileType, inspect};

use crate::support::{compiler, output_of};

const INPUT: &str = r#"target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %data) !dbg !2 {
  %x = load float, ptr addrspace(1) %data, !dbg !DILocation(line: 11, column: 3, scope: !2)
  %y = fmul float %x, %x, !dbg !4
  store float %y, ptr addrspace(1) %data, !dbg !5
  ret void, !dbg !99
}
!0 = !DIFile(filename: "main \22one\22.cl", directory: "/work")
!1 = !DIFile(filename: "lib.h", directory: "")
!2 = distinct !DISubprogram(name: "k", file: !0, line: 10, flags: DIFlagA | DIFlagB, retainedNodes: !{})
!3 = !DILexicalBlockFile(scope: !2, file: !1, discriminator: 0)
!4 = !DILocation(line: 7, column: 9, scope: !3, inlinedAt: !5)
!5 = !DILocation(line: 12, scope: !6)
!6 = !DILexicalBlock(scope: !2)
"#;

#[test]
fn assembly_has_a_loc_before_each_line_s_code() {
    let text = compiler(|_| {}).compile("", INPUT).text;
    let loc_before =
        |mnemonic| text[..text.find(mnemonic).unwrap()].rsplit_once(".loc\t").unwrap().1.lines().next().unwrap();
    assert!(text.contains(r#".file	1 "/work" "main \"one\".cl""#) && text.contains(r#".file	2 "" "lib.h""#), "{text}");
    assert_eq!(["s_load", "v_mul", "global_store"].map(loc_before), ["1 10 0", "2 7 9", "1 12 0"]);
    assert_eq!(Program::read(&text, None, "").unwrap().functions(), ["k"]);
}

#[test]
fn a_flag_leaves_them_out_and_the_code_is_the_same() {
    let [with, without] = [true, false].map(|on| compiler(|options| options.source_lines = on).compile("", INPUT));
    assert!(!without.text.contains(".loc") && !without.text.contains(".debug") && !without.text.contains(".file"));
    assert_eq!(with.statistics, without.statistics);
}

#[test]
fn explanations_remarks_errors_and_the_page_name_the_line() {
    let plain = compiler(|options| options.remarks = true);
    assert!(inspect::explain(&plain, "", INPUT).unwrap().to_string().contains("%x, %x, !dbg !4  ; lib.h:7:9"));
    assert!(inspect::page(&plain, "", INPUT).unwrap().html.contains(r#"{"file":"lib.h","line":7,"column":9}"#));
    assert!(
        plain
            .compile("", INPUT)
            .remarks
            .iter()
            .any(|remark| remark.to_string().ends_with(r#"(from main "one".cl:11:3)"#))
    );
    let refused = plain.compile("", INPUT.replace("fmul float %x, %x", "call float @llvm.amdgcn.nothing(float %x)"));
    assert!(refused.errors[0].to_string().contains("compiled from lib.h:7:9"), "{}", refused.errors[0]);
}

#[test]
fn debug_information_that_cannot_be_read_is_left_out() {
    for (good, bad) in [
        ("scope: !6", "scope: !5"),
        ("line: 7", "line: -99999999999999999999"),
        ("\"lib.h\"", "\"\\00\""),
        ("file: !0", "file: null"),
    ] {
        let output = compiler(|options| options.file_type = FileType::Object).compile("", INPUT.replace(good, bad));
        assert_eq!(output.errors, [], "{bad}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn each_kind_of_file_has_the_same_line_table() {
    let folder = tempfile::tempdir().unwrap();
    let tool = |name: &str| Command::new(format!("{name}-22"));
    let path = |name: &str| folder.path().join(name);
    for triple in ["amdgcn-amd-amdhsa", "amdgcn-mesa-mesa3d"] {
        let compile =
            |file_type| compiler(|it| (it.file_type, it.triple) = (file_type, Some(triple.into()))).compile("", INPUT);
        fs::write(path("k.s"), compile(FileType::Assembly).text).unwrap();
        output_of(
            tool("llvm-mc")
                .args(["-triple", triple, "-mcpu=gfx900", "-filetype=obj", "-o"])
                .args([path("mc"), path("k.s")]),
        );
        fs::write(path("own"), compile(FileType::Object).object).unwrap();
        fs::write(path("shared"), compile(FileType::CodeObject).object).unwrap();
        for name in ["mc", "own", "shared"].into_iter().filter(|&name| name != "shared" || triple.ends_with("hsa")) {
            let listing = output_of(tool("llvm-objdump").args(["-d", "-l", "--mcpu=gfx900"]).arg(path(name)));
            let place_of = |mnemonic| {
                listing[..listing.find(mnemonic).unwrap()].rsplit_once("\n; ").unwrap().1.lines().next().unwrap()
            };
            assert_eq!(
                [place_of("v_mul"), place_of("global_store")],
                ["lib.h:7", "/work/main \"one\".cl:12"],
                "{name} {triple}"
            );
            output_of(tool("llvm-dwarfdump").arg("--verify").arg(path(name)));
        }
    }
}
