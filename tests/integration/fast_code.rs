//! The steps for loops and addresses: each explains itself and can be turned off, and none changes a result.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use crate::support::output_of;

const STEPS: [(&str, &str); 8] = [
    ("rotate-loops", "rotate"),
    ("unroll-loops", "unroll"),
    ("reduce-strength", "strength"),
    ("split-addresses", "address"),
    ("hoist", "hoist"),
    ("sink", "sink"),
    ("pack-halves", "pack"),
    ("wave-atomics", "atomic"),
];
/// Every index lies within so many elements of the middle of the input.
const REACH: i64 = 600;

fn wavesel() -> Command {
    Command::new(env!("CARGO_BIN_EXE_wavesel"))
}

#[test]
fn each_step_has_a_remark_and_can_be_disabled() {
    let remarks = |disabled: &str| {
        let arguments = ["tests/golden/computes/loops.ll", "--mcpu=gfx900", "--remarks", "--disable", disabled];
        String::from_utf8(wavesel().args(arguments).output().unwrap().stderr).unwrap()
    };
    let all = remarks("hints");
    for (step, kind) in STEPS {
        assert!(all.contains(&format!("taken [{kind}]")), "{kind}: {all}");
        assert!(!remarks(step).contains(&format!("[{kind}]")), "{step}");
    }
}

/// An `i32`, with its least and greatest value.
#[derive(Clone)]
struct Index(String, i64, i64);

struct Generator {
    rng: Rng,
    text: String,
    count: usize,
    indices: Vec<Index>,
}

impl Generator {
    fn emit(&mut self, instruction: String) -> String {
        self.count += 1;
        writeln!(self.text, "%v{} = {instruction}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    fn index(&mut self, depth: u32) -> Index {
        if depth == 0 {
            let number = self.rng.i64(-9..20);
            let known = self.indices.get(self.rng.usize(..=self.indices.len())).cloned();
            return known.unwrap_or(Index(number.to_string(), number, number));
        }
        let (left, right, factor) = (self.index(depth - 1), self.index(depth - 1), self.rng.i64(1..4));
        let products = [left.1 * right.1, left.1 * right.2, left.2 * right.1, left.2 * right.2];
        let (op, second, least, most) = match self.rng.u8(..8) {
            0 => ("sub", right.0, left.1 - right.2, left.2 - right.1),
            1 => ("mul", right.0, *products.iter().min().unwrap(), *products.iter().max().unwrap()),
            2 => ("shl", factor.to_string(), left.1 << factor, left.2 << factor),
            3 => {
                // A sum that may wrap.
                let narrow = self.emit(format!("trunc i32 {} to i8", left.0));
                let sum = self.emit(format!("add i8 {narrow}, {}", factor * 42));
                let extension = if self.rng.bool() { "sext" } else { "zext" };
                return Index(self.emit(format!("{extension} i8 {sum} to i32")), -128, 255);
            }
            _ => ("add", right.0, left.1 + right.1, left.2 + right.2),
        };
        if least < -REACH || most > REACH {
            return left;
        }
        let is_unsigned = least.min(left.1).min(right.1) >= 0;
        let flag = ["", "nsw", "nsw", if is_unsigned { "nuw" } else { "" }][self.rng.usize(..4)];
        Index(self.emit(format!("{op} {flag} i32 {}, {second}", left.0)), least, most)
    }

    /// Mixes a loaded value into `%total`.
    fn access(&mut self) {
        let depth = self.rng.u32(..4);
        let Index(index, least, _) = self.index(depth);
        let index = match self.rng.u8(..4) {
            0 => format!("i64 {}", self.emit(format!("sext i32 {index} to i64"))),
            1 if least >= 0 => format!("i64 {}", self.emit(format!("zext i32 {index} to i64"))),
            _ => format!("i32 {index}"),
        };
        let from = self.emit(format!("getelementptr i32, ptr addrspace(1) %middle, {index}"));
        let value = self.emit(format!("load i32, ptr addrspace(1) {from}"));
        let total = self.emit("load i32, ptr addrspace(5) %total".into());
        let total = self.emit(format!("mul i32 {total}, 31"));
        let total = self.emit(format!("add i32 {total}, {value}"));
        writeln!(self.text, "store i32 {total}, ptr addrspace(5) %total").unwrap();
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.rng.u8(1..4) {
            self.count += 1;
            let name = format!("b{}", self.count);
            match self.rng.u8(..4) {
                0 | 1 if depth > 0 => self.counted_loop(&name, depth - 1),
                2 if depth > 0 => {
                    let (left, right) = (self.index(1).0, self.index(0).0);
                    let holds = self.emit(format!("icmp slt i32 {left}, {right}"));
                    writeln!(self.text, "br i1 {holds}, label %{name}, label %{name}.end\n{name}:").unwrap();
                    self.statements(depth - 1);
                    writeln!(self.text, "br label %{name}.end\n{name}.end:").unwrap();
                }
                _ => self.access(),
            }
        }
    }

    fn counted_loop(&mut self, name: &str, depth: u32) {
        let (start, step) = (self.rng.i64(-5..9), [1, 1, 2, 3, -1, -2][self.rng.usize(..6)]);
        let (trips, most) = match self.rng.u8(..4) {
            0 => ("%lane".into(), 4),
            1 => ("%three".into(), 3),
            _ => Some(self.rng.i64(0..13)).map(|it| (it.to_string(), it)).unwrap(),
        };
        let (is_tested_first, flag) = (self.rng.bool(), if self.rng.bool() { "nsw" } else { "" });
        let length = self.emit(format!("mul i32 {trips}, {step}"));
        let end = self.emit(format!("add i32 {length}, {}", if is_tested_first { start } else { start + step }));
        let relation = [if step > 0 { "slt" } else { "sgt" }, "ne"][self.rng.usize(..2)];
        let test = |counter| {
            format!(
                "%{name}.c = icmp {relation} i32 %{name}.{counter}, {end}\nbr i1 %{name}.c, label %{name}.body, label %{name}.end"
            )
        };
        let header = if is_tested_first { "test" } else { "body" };
        writeln!(self.text, "br label %{name}\n{name}:\nbr label %{name}.{header}\n{name}.{header}:").unwrap();
        writeln!(self.text, "%{name}.i = phi i32 [{start}, %{name}], [%{name}.next, %{name}.latch]").unwrap();
        if is_tested_first {
            writeln!(self.text, "{}\n{name}.body:", test("i")).unwrap();
        }
        let last = start + step * (most + 1);
        self.indices.push(Index(format!("%{name}.i"), start.min(last), start.max(last)));
        let known = self.indices.len();
        self.statements(depth);
        // The counter may be used after its loop.
        self.indices.truncate(known);
        let back = if is_tested_first { format!("br label %{name}.test") } else { test("next") };
        writeln!(self.text, "br label %{name}.latch\n{name}.latch:\n%{name}.next = add {flag} i32 %{name}.i, {step}")
            .unwrap();
        writeln!(self.text, "{back}\n{name}.end:").unwrap();
        if self.rng.bool() {
            self.access();
        }
        self.indices.pop();
    }
}

fn kernel(seed: u64) -> String {
    let text = format!(
        "define amdgpu_kernel void @k{seed}(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %three, i32 %negative) {{
           %total = alloca i32, addrspace(5)
           store i32 0, ptr addrspace(5) %total
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           %below = add i32 %lane, %negative
           %middle = getelementptr i32, ptr addrspace(1) %in, i32 {REACH}\n"
    );
    let indices = [("%lane", 0, 4), ("%three", 3, 3), ("%negative", -2, -2), ("%below", -2, 2)];
    let indices = indices.map(|(name, least, most)| Index(name.into(), least, most)).into();
    let mut generator = Generator { rng: Rng::with_seed(seed), text, count: 0, indices };
    generator.statements(3);
    generator.text
        + "%result = load i32, ptr addrspace(5) %total
           %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
           store i32 %result, ptr addrspace(1) %to
           ret void\n}\n"
}

#[test]
fn random_loops_compute_the_same_without_the_steps() {
    let number = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first: u64 = number("WAVESEL_SEED", 0);
    let seeds = first..first + number("WAVESEL_CASES", 60);
    let folder = tempfile::tempdir().unwrap();
    let (code, launches) = (folder.path().join("loops.ll"), folder.path().join("loops.json"));
    fs::write(&code, seeds.clone().map(kernel).collect::<String>()).unwrap();
    let arguments = json!([
        {"type": "i32", "buffer": (0..=2 * REACH).map(|it| it * it + 1).collect::<Vec<_>>()},
        {"type": "i32", "buffer": [0, 0, 0, 0, 0]}, {"type": "i32", "value": 3}, {"type": "i32", "value": -2},
    ]);
    let launch = |seed| json!({"kernel": format!("k{seed}"), "grid": [5], "args": arguments});
    fs::write(&launches, json!(seeds.map(launch).collect::<Vec<_>>()).to_string()).unwrap();
    let results = |gpu, disabled: &str| {
        let flags = ["--json", "--verify", "--mcpu", gpu, "--disable", disabled];
        let lines = output_of(wavesel().arg("run").arg(&code).arg("--launch").arg(&launches).args(flags));
        let result = |line| {
            serde_json::from_str(line).map(|it: serde_json::Value| (it["name"].clone(), it["buffers"]["1"].clone()))
        };
        lines.lines().map(result).collect::<Result<Vec<_>, _>>().unwrap()
    };
    let plain = results("gfx900", &(STEPS.map(|step| step.0).join(",") + ",split-addresses,schedule"));
    for (gpu, disabled) in [("gfx900", "hints"), ("gfx1100", "unroll-loops"), ("gfx942", "rotate-loops")] {
        for (got, wanted) in results(gpu, disabled).iter().zip(&plain) {
            assert!(got == wanted && got.1.is_array(), "{gpu} without {disabled}: {got:?}, not {wanted:?}");
        }
    }
}
