//! What `explain` and remarks answer: what limits occupancy, why a function spills, and where a value went.

use wavesel::inspect::{self, Entry, Explained, Subject};
use wavesel::{Remark, Stage};

use crate::support::{SAXPY, compiler};

const TOUR: &str = include_str!("../inspect/tour.ll");

fn explained(input: &str, name: &str) -> Explained {
    let explanation = inspect::explain(&compiler(|_| {}), "input.ll", input).unwrap();
    explanation.functions.into_iter().find(|function| function.name == name).unwrap()
}

fn entry<'a>(function: &'a Explained, name: &str) -> &'a Entry {
    function.entries.iter().find(|entry| entry.name == name).unwrap()
}

fn remarks(input: &str, kind: &str) -> Vec<Remark> {
    let output = compiler(|options| options.remarks = true).compile("input.ll", input);
    assert_eq!(output.errors, []);
    output.remarks.into_iter().filter(|remark| remark.kind == kind).collect()
}

/// The first instruction of the entry that this one leads to.
fn code_of<'a>(function: &'a Explained, name: &str) -> &'a str {
    let own = entry(function, name);
    &own.code_at.map_or(own, |other| &function.entries[other]).code[0].text
}

fn occupancy(size: &str, body: &str) -> (u32, Option<String>) {
    let input = format!(
        "@lds = internal addrspace(3) global [20000 x i8] poison\n\
         define amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"{size}\" {{\n{body}\nret void\n}}"
    );
    let statistics = compiler(|_| {}).compile("", &input).statistics.remove(0);
    let said: Vec<_> = remarks(&input, "occupancy").into_iter().map(|remark| remark.message).collect();
    assert_eq!(said, Vec::from_iter(statistics.occupancy_limit.clone()));
    let function = explained(&input, "k");
    assert_eq!(function.entries[0].remarks.iter().filter(|remark| remark.kind == "occupancy").count(), said.len());
    (statistics.occupancy, statistics.occupancy_limit)
}

#[test]
fn occupancy_names_its_limit_and_the_next_step() {
    let clobber = |register| format!("call void asm sideeffect \"\", \"~{{{register}}}\"()");
    assert_eq!(occupancy("1,256", ""), (10, None));
    for (size, body, waves, words) in [
        ("1,256", clobber("v60"), 4, "61 VGPRs allow no more, and 5 waves need at most 48"),
        ("1,256", clobber("s90"), 8, "SGPRs allow no more, and 9 waves need at most 88"),
        (
            "256,256",
            "store volatile i8 0, ptr addrspace(3) @lds".into(),
            3,
            "3 workgroups of 4 waves, and a further one needs at most 16384 bytes",
        ),
        (
            "128,128",
            String::new(),
            8,
            "barriers for only 16 workgroups of 2 waves, and a workgroup size of 64 allows more",
        ),
        ("1024,1024", String::new(), 8, "workgroup size lets only 2 workgroups of 16 waves into the 40 slots"),
    ] {
        let (found, limit) = occupancy(size, &body);
        assert!(found == waves && limit.as_ref().unwrap().contains(words), "{size} {body}: {found}, {limit:?}");
    }
    assert_eq!(occupancy("1,256", &clobber("v47")).0, 5);
}

#[test]
fn a_spill_names_the_budget_the_peak_and_what_is_live() {
    let loads: String = (0..20).map(|n| format!("%v{n} = load volatile <4 x i32>, ptr addrspace(3) null\n")).collect();
    let stores: String = (0..20).map(|n| format!("store volatile <4 x i32> %v{n}, ptr addrspace(3) null\n")).collect();
    for (attributes, setter) in [
        (
            "",
            "a workgroup of up to 1024 work-items (the default, which \"amdgpu-flat-work-group-size\" can lower) sets a budget of 64",
        ),
        (r#""amdgpu-num-vgpr"="40""#, "\"amdgpu-num-vgpr\" sets a budget of 40"),
        (r#""amdgpu-waves-per-eu"="8""#, "\"amdgpu-waves-per-eu\" sets a budget of 32"),
    ] {
        let input = format!("define amdgpu_kernel void @k() {attributes} {{\n{loads}{stores}ret void\n}}");
        let [remark] = &remarks(&input, "pressure")[..] else { panic!("not one remark with {attributes}") };
        assert!(remark.message.contains(setter) && remark.message.contains("%v1 (line 3) with 4"), "{remark}");
        assert_eq!(remark.position.unwrap().line, 21);
        assert!((2..=21).all(|line| remark.live.iter().any(|position| position.line == line)));
    }
    assert_eq!(remarks(SAXPY, "pressure"), []);
}

#[test]
fn values_lead_to_the_code_that_does_their_work() {
    let [choose, count, caller] = ["choose", "count", "caller"].map(|name| explained(TOUR, name));
    assert!(code_of(&choose, "%chosen").starts_with("v_cndmask"));
    assert!(code_of(&count, "%goes_on").starts_with("v_cmp"));
    assert!(code_of(&caller, "%twice").starts_with("v_xor"));
    assert!(code_of(&caller, "%halved").starts_with("v_lshrrev"));
    assert!(code_of(&caller, "call").starts_with("v_mul"));
    let dead: Vec<_> = choose.entries.iter().filter(|entry| entry.dead).map(|entry| &entry.name).collect();
    assert_eq!(dead, ["%unused", "%wasted"]);
    assert!(!caller.entries.iter().any(|entry| entry.dead));
}

#[test]
fn what_only_a_constant_uses_is_dead() {
    let input = "define i32 @f(ptr addrspace(1) %p, i32 %y) {
      %x = load i32, ptr addrspace(1) %p
      %zero = and i32 %x, 0
      %sum = add i32 %zero, %y
      ret i32 %sum
    }";
    let function = explained(input, "f");
    let dead: Vec<_> = function.entries.iter().filter(|entry| entry.dead).map(|entry| &entry.name).collect();
    assert_eq!(dead, ["%p", "%x"]);
}

#[test]
fn every_chain_of_links_ends_in_code() {
    let shaders = std::fs::read_dir("examples/shaders")
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    for input in shaders.chain([TOUR.into(), include_str!("../golden/computes/loops.ll").into()]) {
        for function in inspect::explain(&compiler(|_| {}), "", input).unwrap().functions {
            for (index, entry) in
                function.entries.iter().enumerate().skip(1).filter(|it| it.1.code.is_empty() && !it.1.dead)
            {
                let chain =
                    std::iter::successors(Some(index), |&at| function.entries[at].absorbed_into.first().copied());
                let end = chain.take(function.entries.len()).last().unwrap();
                assert!(entry.code_at == Some(end) && !function.entries[end].code.is_empty(), "{}", entry.text);
            }
        }
    }
}

#[test]
fn a_merged_store_leads_to_the_wide_one() {
    let store = |n| {
        format!("call void @llvm.amdgcn.raw.buffer.store.i32(i32 %v{n}, <4 x i32> %d, i32 {}, i32 0, i32 0)\n", 4 * n)
    };
    let stores: String = (1..=3).map(store).collect();
    let function = explained(
        &format!("define amdgpu_cs void @f(<4 x i32> inreg %d, i32 %v1, i32 %v2, i32 %v3) {{\n{stores}ret void\n}}"),
        "f",
    );
    let first = entry(&function, "call");
    assert_eq!(first.absorbed_by, Some("merge"));
    assert!(function.entries[first.code_at.unwrap()].code.iter().any(|it| it.text.starts_with("buffer_store_dwordx3")));
}

#[test]
fn a_remark_that_a_later_stage_overturns_is_withdrawn() {
    let load = |n| {
        format!(
            "%at{n} = add i32 %at, {n}\n%v{n} = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %at{n}, i32 0)\n"
        )
    };
    let shader = |body: String| format!("define amdgpu_ps float @f(<4 x i32> inreg %d, i32 %at) {{\n{body}\n}}");
    let alone: Vec<_> =
        remarks(&shader(load(12) + "ret float %v12"), "offset").iter().map(ToString::to_string).collect();
    assert_eq!(alone, ["3:1: taken [offset]: the offset 12 is an immediate"]);
    let merged = shader(load(12) + &load(16) + "%sum = fadd float %v12, %v16\nret float %sum");
    assert_eq!((remarks(&merged, "offset").len(), remarks(&merged, "merge").len()), (0, 1));
}

#[test]
fn statements_are_shown_whole_and_names_as_letters() {
    let cases = explained(TOUR, "cases");
    assert_eq!(entry(&cases, "switch").continued, ["i32 2, label %two", "i32 7, label %seven", "]"]);
    assert_eq!(entry(&cases, "store").continued, ["ptr addrspace(3) %out"]);
    assert!(entry(&cases, "ret").continued.is_empty());
    let numbered = explained(TOUR, "0");
    let names: Vec<_> = numbered.entries[1..5].iter().map(|entry| (entry.name.as_str(), entry.dead)).collect();
    assert_eq!(names, [("%\"größe\"", false), ("%0", true), ("%named", true), ("%1", false)]);
}

#[test]
fn a_divergent_branch_without_a_skip_is_drawn_as_one() {
    let body: String = (1..=8).map(|n| format!("%v{n} = fmul float %v{}, %v0\n", n - 1)).collect();
    let input = format!(
        "define amdgpu_ps float @f(float %v0, i1 %c) {{\nentry:\nbr i1 %c, label %some, label %end\nsome:\n{body}br label %end\n\
         end:\n%r = phi float [ %v0, %entry ], [ %v8, %some ]\nret float %r\n}}"
    );
    let dot = inspect::graph(&compiler(|_| {}), "", input, Subject::ControlFlow(Stage::Print)).unwrap().dot();
    let head = dot.lines().find(|line| line.contains("s_and_saveexec")).unwrap();
    assert!(!dot.contains("s_cbranch") && head.contains("penwidth") && dot.contains("0 -> 2"), "{dot}");
}
