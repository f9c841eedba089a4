//! The speed of each stage on a large kernel, and of the whole on small functions and on shaders: `cargo bench`.

use std::fmt::Write;
use std::time::Duration;
use std::{env, fs};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use wavesel::{Compiler, FileType, Options, Stage};

const ROUNDS: usize = 400;

/// A kernel in the manner of a hash: loads, rotations and logic, with a divergent branch and a store now and then.
fn kernel() -> String {
    let mut text = String::from(
        "define amdgpu_kernel void @rounds(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %key) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [64 x i32], ptr addrspace(1) %in, i32 %lane
  %to = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %lane
  %a0 = add i32 %lane, %key
  %b0 = xor i32 %lane, %key
",
    );
    for (i, next) in (0..ROUNDS).zip(1..) {
        let (word, turn, constant) = (i % 64, 1 + i % 31, (i as u32).wrapping_mul(2_654_435_761) >> 1);
        write!(
            text,
            "  %at{i} = getelementptr i32, ptr addrspace(1) %from, i32 {word}
  %w{i} = load i32, ptr addrspace(1) %at{i}
  %x{i} = xor i32 %a{i}, %b{i}
  %m{i} = and i32 %x{i}, %w{i}
  %s{i} = add i32 %m{i}, {constant}
  %r{i} = call i32 @llvm.fshl.i32(i32 %s{i}, i32 %s{i}, i32 {turn})
  %a{next} = add i32 %r{i}, %b{i}
  %b{next} = sub i32 %a{i}, %w{i}
"
        )
        .unwrap();
        if i % 16 == 15 {
            write!(
                text,
                "  %c{i} = icmp ult i32 %a{next}, %key
  br i1 %c{i}, label %keep{i}, label %on{i}
keep{i}:
  %slot{i} = getelementptr i32, ptr addrspace(1) %to, i32 {word}
  store i32 %b{next}, ptr addrspace(1) %slot{i}
  br label %on{i}
on{i}:
"
            )
            .unwrap();
        }
    }
    text + "  ret void\n}\n"
}

fn stages(criterion: &mut Criterion) {
    let text = kernel();
    let mut options = Options::default();
    options.time_passes = true;
    options.jobs = 1;
    let compiler = Compiler::new(options).unwrap();
    assert_eq!(compiler.compile("rounds.ll", &text).errors, []);

    let mut group = criterion.benchmark_group("stage");
    group.throughput(Throughput::Elements(text.lines().filter(|line| line.starts_with("  ")).count() as u64));
    // A sample runs the whole pipeline and counts one stage of it, so it takes much longer than it measures.
    group.sample_size(10).warm_up_time(Duration::from_millis(5)).measurement_time(Duration::from_millis(100));
    for stage in Stage::all() {
        let time = || compiler.compile("rounds.ll", &text).times.iter().find(|entry| entry.0 == stage).unwrap().1;
        group.bench_function(stage.name(), |bencher| bencher.iter_custom(|count| (0..count).map(|_| time()).sum()));
    }
    group.measurement_time(Duration::from_secs(2));
    group.bench_function("all", |bencher| bencher.iter(|| compiler.compile("rounds.ll", &text)));
    group.finish();
}

/// From text to an object file, as a driver compiles.
fn whole_files(criterion: &mut Criterion) {
    let mut options = Options::default();
    (options.gpu, options.file_type, options.jobs) = (Some("gfx1030".into()), FileType::Object, 1);
    let compiler = Compiler::new(options).unwrap();
    let tiny = |number| {
        format!(
            "define i32 @f{number}(i32 %x) {{\n  %y = mul i32 %x, %x\n  %z = add i32 %y, {number}\n  ret i32 %z\n}}\n"
        )
    };
    let mut inputs =
        vec![("one small function".to_owned(), tiny(0)), ("100 small functions".into(), (0..100).map(tiny).collect())];
    let shaders =
        env::var_os("WAVESEL_SHADERS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders").into());
    for path in fs::read_dir(shaders)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "ll"))
    {
        inputs.push((path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap()));
    }
    let mut group = criterion.benchmark_group("file");
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    for (name, text) in &inputs {
        let output = compiler.compile(name, text);
        assert_eq!(output.errors, []);
        group.throughput(Throughput::Elements(output.ir_instructions));
        group.bench_function(name, |bencher| bencher.iter(|| compiler.compile(name, text)));
    }
    group.finish();
}

criterion_group!(benches, stages, whole_files);
criterion_main!(benches);
