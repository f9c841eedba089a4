//! Input that is past a limit is refused with that word, and input just within one compiles.

use std::process::Command;

use crate::support::compiler;

fn message(input: &str) -> String {
    compiler(|_| {}).compile("in.ll", input).errors.first().map_or(String::new(), |error| error.message.to_string())
}

fn copy(ty: &str) -> String {
    format!("define void @f(ptr %p, ptr %q) {{\n  %v = load {ty}, ptr %p\n  store {ty} %v, ptr %q\n  ret void\n}}")
}

/// Each function calls the one before it so many times, and asks to be inlined.
fn calls(depth: u32, times: usize) -> String {
    let mut text = "define internal void @f0(ptr %p) {\n  store volatile i32 0, ptr %p\n  ret void\n}\n".to_owned();
    for level in 1..=depth {
        let linkage = if level < depth { "internal" } else { "" };
        let body = format!("  call void @f{}(ptr %p)\n", level - 1).repeat(times);
        text += &format!("define {linkage} void @f{level}(ptr %p) alwaysinline {{\n{body}  ret void\n}}\n");
    }
    text
}

#[test]
fn types() {
    let nested = |depth| format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    for ty in [&nested(100_000), "<1000000 x i8>", "<4097 x i8>", "<128 x i4096>", "i8388607", "i4097", "[65537 x i8]"]
    {
        assert!(message(&copy(ty)).contains("limit"), "{ty:.20}");
    }
    for ty in [&nested(100), "<4096 x i8>", "<2 x i256>", "i4096"] {
        assert_eq!(message(&copy(ty)), "", "{ty:.20}");
    }
}

#[test]
fn inlining() {
    assert!(message(&calls(40, 2)).contains("limit"));
    assert!(message(&calls(1100, 1)).contains("limit"));
    assert_eq!(message(&calls(900, 1)), "");
    for (depth, times) in [(40, 2), (1100, 1)] {
        assert_eq!(message(&calls(depth, times).replace("alwaysinline", "")), "");
    }
}

#[test]
fn inlining_in_many_functions() {
    let caller = |index| format!("define void @g{index}(ptr %p) {{\n  call void @f17(ptr %p)\n  ret void\n}}\n");
    let text = calls(17, 2) + &(0..1000).map(caller).collect::<String>();
    assert!(message(&text).contains("inlined in the file is past the limit"));
}

/// So many nested divergent loops, of which the innermost may jump to the latch of each.
fn jumps_to_every_latch(depth: u32) -> String {
    let branch = |name: String, target: String| {
        format!(
            "%{name} = load volatile i1, ptr %p\nbr i1 %{name}, label %{target}, label %after{name}\nafter{name}:\n"
        )
    };
    let heads = (0..depth).map(|level| format!("br label %head{level}\nhead{level}:\n"));
    let jumps = (0..depth).map(|level| branch(format!("jump{level}"), format!("latch{level}")));
    let latches = (0..depth).rev().map(|level| {
        format!("br label %latch{level}\nlatch{level}:\n") + &branch(format!("again{level}"), format!("head{level}"))
    });
    format!("define void @f(ptr %p) {{\n{}ret void\n}}", heads.chain(jumps).chain(latches).collect::<String>())
}

/// So many allocas, each written on one of as many ways to the block that reads them all.
fn allocas_at_one_join(count: u32) -> String {
    let each = |line: fn(u32) -> String| (0..count).map(line).collect::<String>();
    let allocas = each(|n| format!("%m{n} = alloca i32, addrspace(5)\n"));
    let writes = each(|n| {
        format!(
            "%c{n} = load volatile i1, ptr %p\nbr i1 %c{n}, label %write{n}, label %next{n}\n\
             write{n}:\nstore i32 {n}, ptr addrspace(5) %m{n}\nbr label %join\nnext{n}:\n"
        )
    });
    let reads = each(|n| format!("%r{n} = load i32, ptr addrspace(5) %m{n}\nstore volatile i32 %r{n}, ptr %p\n"));
    format!("define void @f(ptr %p) {{\n{allocas}{writes}br label %join\njoin:\n{reads}ret void\n}}")
}

#[test]
fn growth_in_prepare() {
    for (shape, small, large) in
        [(jumps_to_every_latch as fn(u32) -> String, 40, 2000), (allocas_at_one_join, 40, 2000)]
    {
        assert_eq!(message(&shape(small)), "");
        assert!(message(&shape(large)).contains("growth in values and phi operands is past the limit"));
    }
}

#[test]
fn growth_of_the_dag() {
    let chain = |ty: &str, length: u32, step: &dyn Fn(u32) -> String| {
        let steps: String = (0..length).map(|n| format!("%v{} = {}\n", n + 1, step(n))).collect();
        let store = format!("store {ty} %v{length}, ptr %p");
        format!("define void @f(ptr %p, i32 %x) {{\n%v0 = load {ty}, ptr %p\n{steps}{store}\nret void\n}}")
    };
    let products = |length| chain("<4096 x i32>", length, &|n| format!("mul <4096 x i32> %v{n}, %v0"));
    assert_eq!(message(&products(1)), "");
    assert!(message(&products(1000)).contains("DAG nodes is past the limit"));
    let insertions = |length| {
        let ty = format!("[{length} x i32]");
        chain(&ty, length, &|n| format!("insertvalue {ty} %v{n}, i32 %x, {n}"))
    };
    assert_eq!(message(&insertions(1000)), "");
    assert!(message(&insertions(10_000)).contains("lanes and fields in the function is past the limit"));
}

#[test]
fn files() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    for arguments in ["--verify", "--run-pass=merge", "examples/saxpy.ll --patterns", "run examples/saxpy.ll --launch"]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        let output = command.args(arguments.split(' ')).arg(file.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("limit"), "{arguments}");
    }
}
