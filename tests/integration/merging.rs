//! Random loads and stores, which overlap in every way, leave the same memory with and without merging.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use fastrand::Rng;
use serde_json::json;

const KERNELS: usize = 24;
const ACCESSES: usize = 40;
const BUFFER_BYTES: usize = 128;
const TYPES: [(&str, usize); 6] = [("i8", 1), ("i16", 2), ("i32", 4), ("i32", 4), ("i32", 4), ("i64", 8)];
/// `%alias` is `%global` plus a distance that only the launch knows.
const POINTERS: [(&str, u8); 5] = [("%global", 1), ("%alias", 1), ("%own", 1), ("%flat", 0), ("@lds", 3)];

fn kernel(name: &str, rng: &mut Rng) -> String {
    let mut text = format!(
        "define amdgpu_kernel void @{name}(ptr addrspace(1) align 16 %global, ptr addrspace(1) noalias align 16 %own, \
           i64 %distance) {{
           %alias = getelementptr i8, ptr addrspace(1) %global, i64 %distance
           %flat = addrspacecast ptr addrspace(1) %global to ptr
           %first = load <16 x i32>, ptr addrspace(1) %own, align 16
           store <16 x i32> %first, ptr addrspace(3) @lds, align 16\n"
    );
    let mut loaded: Vec<(&str, usize)> = Vec::new();
    let (mut pointer, mut ty, mut offset, mut stores) = (POINTERS[0], TYPES[0], 0, false);
    for number in 0..ACCESSES {
        if rng.usize(..3) == 0 {
            (pointer, offset, stores) = (rng.choice(POINTERS).unwrap(), rng.usize(..64), rng.bool());
        }
        if rng.usize(..4) == 0 {
            ty = rng.choice(TYPES).unwrap();
        }
        let ((base, space), (name, bytes)) = (pointer, ty);
        offset = (offset + if rng.usize(..5) == 0 { 64 - bytes } else { bytes }) % 64 / bytes * bytes;
        let (pointer, align) = (format!("ptr addrspace({space})"), 1 << (offset | 16).trailing_zeros());
        writeln!(text, "%p{number} = getelementptr inbounds i8, {pointer} {base}, i32 {offset}").unwrap();
        if stores {
            let value = loaded.iter().position(|&(other, _)| other == name).filter(|_| rng.usize(..4) > 0);
            let value = value.map_or_else(|| rng.i8(..).to_string(), |place| format!("%v{}", loaded.remove(place).1));
            writeln!(text, "store {name} {value}, {pointer} %p{number}, align {align}").unwrap();
        } else {
            writeln!(text, "%v{number} = load {name}, {pointer} %p{number}, align {align}").unwrap();
            loaded.push((name, number));
        }
    }
    text += "%last = load <16 x i32>, ptr addrspace(3) @lds, align 16
             %end = getelementptr i8, ptr addrspace(1) %own, i64 64
             store <16 x i32> %last, ptr addrspace(1) %end, align 16\n";
    for (name, number) in loaded {
        writeln!(text, "%r{number} = getelementptr i64, ptr addrspace(1) %own, i64 {}", 16 + number).unwrap();
        writeln!(text, "store {name} %v{number}, ptr addrspace(1) %r{number}").unwrap();
    }
    text + "ret void\n}\n"
}

#[test]
fn merging_changes_no_result() {
    let mut rng = Rng::with_seed(std::env::var("WAVESEL_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut module = String::from("@lds = addrspace(3) global [64 x i8] undef, align 16\n");
    let mut launches = Vec::new();
    for number in 0..KERNELS {
        let name = format!("kernel{number}");
        module += &kernel(&name, &mut rng);
        let distance = json!({"type": "u64", "value": [16 * rng.usize(..3)]});
        let mut buffer = |bytes| json!({"type": "u8", "buffer": (0..bytes).map(|_| rng.u8(..)).collect::<Vec<_>>()});
        let arguments = [buffer(BUFFER_BYTES), buffer(BUFFER_BYTES + 8 * ACCESSES), distance];
        launches.push(json!({"name": name, "kernel": name, "grid": [1, 1, 1], "block": [1, 1, 1], "args": arguments}));
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), module).unwrap();
    fs::write(folder.path().join("in.json"), json!(launches).to_string()).unwrap();
    let compiled =
        Command::new(env!("CARGO_BIN_EXE_wavesel")).args(["in.ll", "--remarks"]).current_dir(&folder).output();
    let remarks = String::from_utf8(compiled.unwrap().stderr).unwrap();
    assert!(
        remarks.matches("taken [merge]").count() > 2 * KERNELS && remarks.matches("may alias").count() > KERNELS / 4
    );
    for gpu in ["gfx803", "gfx900", "gfx1010"] {
        let [merged, apart] = [&[][..], &["--disable", "merge"]].map(|flags| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
            command.args(["run", "in.ll", "--launch", "in.json", "--json", "--verify", "--mtriple=amdgcn-amd-amdhsa"]);
            let output = command.args(["--mcpu", gpu]).args(flags).current_dir(&folder).output().unwrap();
            let results = String::from_utf8(output.stdout).unwrap();
            assert_eq!(
                results.matches("\"buffers\"").count(),
                KERNELS,
                "{results}{}",
                String::from_utf8_lossy(&output.stderr)
            );
            results
        });
        merged.lines().zip(apart.lines()).for_each(|(merged, apart)| assert_eq!(merged, apart, "on {gpu}"));
    }
}
