//! The property test: a random kernel or shader leaves the same bytes in memory when its IR is interpreted, when what `prepare`
//! makes of it is interpreted, and when it is compiled and emulated.
//!
//! `WAVESEL_CASES` sets the number of kernels, and `WAVESEL_SEED` the seed of the first. A kernel that fails is shrunk,
//! and written to `target/property/`.

mod generator;
mod interpreter;
mod machines;
mod pixels;
mod shrink;

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use serde_json::json;

use crate::diagnostic::Remarks;
use crate::emulator::{Launch, Program};
use crate::forms::ir::calls::{CallPlan, PlanOptions};
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::forms::ir::{self, Body, FunctionId, Module};
use crate::stages::prepare;
use crate::{Compiler, FileType, Options};
use generator::{Case, Crossings};
use interpreter::{Interpreter, Memory, Rules, Undefined, WaveShape};
use machines::{MACHINES, Machine};

const DEFAULT_CASES: u64 = 40;
const MAX_FAILURES: usize = 8;

/// How a kernel fails.
#[derive(Debug)]
struct Failure {
    kind: &'static str,
    detail: String,
    /// The place in [`MACHINES`].
    machine: usize,
    /// The right output, if the failure came after that was known.
    expected: Option<Vec<u8>>,
}

impl Failure {
    fn of<E: ToString>(kind: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { kind, detail: error.to_string(), machine: 0, expected: None }
    }

    /// Whether two failures are likely to have one cause.
    fn resembles(&self, other: &Self) -> bool {
        let letters = |failure: &Self| {
            failure.detail.chars().filter(|letter| letter.is_alphabetic()).take(24).collect::<String>()
        };
        self.kind == other.kind && letters(self) == letters(other)
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

fn interpret(
    module: &Module,
    body: &Body,
    case: &Case,
    shape: WaveShape,
    is_prepared: bool,
) -> Result<Vec<u8>, Undefined> {
    let with_frozen = |frozen: u128| {
        let mut memory = Memory::default();
        let (input, output) = (memory.add_buffer(&case.input), memory.add_buffer(&vec![0; case.output_bytes]));
        let ([a, b], rules) = (case.scalars.map(u128::from), Rules { shape, is_prepared, frozen });
        Interpreter::new(module, &mut memory, rules).run(body, &[input, output, a, b], case.items)?;
        memory.contents(output)
    };
    let output = with_frozen(0)?;
    if case.freezes_poison && !is_prepared && with_frozen(u128::MAX)? != output {
        return Err("the result depends on what `freeze` picks");
    }
    Ok(output)
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn compare(kind: &'static str, expected: &[u8], found: &[u8]) -> Result<(), Failure> {
    let mut pairs = words(expected).into_iter().zip(words(found)).enumerate();
    pairs.find(|(_, (expected, found))| expected != found).map_or(Ok(()), |(index, (expected, found))| {
        Err(Failure::of(kind)(format!("the output differs in dword {index}: {found:#x}, not {expected:#x}")))
    })
}

/// What the body that `prepare` makes leaves in the output.
fn run_prepared(module: &Module, kernel: FunctionId, case: &Case, shape: WaveShape) -> Result<Vec<u8>, Failure> {
    let target = prepare::Target {
        wave_size: shape.size as u32,
        gpu: crate::target::Target::from_names("gfx900", "amdgcn--").unwrap(),
    };
    let (traits, mut remarks) = (IntrinsicTraits::new(module), Remarks::new(false));
    let calls = CallPlan::new(module, PlanOptions { inlines: true, driver_places_lds: false });
    let prepared =
        prepare::run(module, &traits, &calls, kernel, &target, &[], &mut remarks).map_err(Failure::of("prepare"))?;
    ir::verify(module, &module[kernel], &prepared.body).and(prepared.verify()).map_err(Failure::of("prepare"))?;
    interpret(module, &prepared.body, case, shape, true).map_err(Failure::of("prepare"))
}

fn check_compiled(machine: &Machine, case: &Case, expected: &[u8]) -> Result<(), Failure> {
    let (gpu, triple) = (Some(machine.gpu.to_owned()), Some(machine.triple_for(case).to_owned()));
    let (features, function) = (machine.features.to_owned(), Some("main".to_owned()));
    let file_type = FileType::Object;
    let options = Options { gpu, triple, features, function, file_type, verify: true, jobs: 1, ..Options::default() };
    let output = Compiler::new(options).expect("the options are valid").compile("generated.ll", &case.text);
    if let Some(error) = output.errors.first() {
        return Err(Failure::of("compile")(&error.message));
    }
    let launches = Launch::read_all(&launch_file(case, None)).expect("the launch is valid");
    let program = Program::load(&output.object, Some(machine.gpu), machine.features).map_err(Failure::of("read"))?;
    let outcome = program.run(&launches[0]).map_err(Failure::of("run"))?;
    compare("result", expected, outcome.buffer(1).expect("the output is a buffer"))
}

fn without_panic<T>(check: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::of("panic")(text.unwrap_or_default()))
    })
}

/// The output that is right for waves of one shape. The outer error says why the kernel has no defined result.
fn expect(module: &Module, case: &Case, shape: WaveShape) -> Result<Result<Vec<u8>, Failure>, Undefined> {
    let kernel = FunctionId::new(module.functions.len() - 1);
    let prepared = without_panic(|| run_prepared(module, kernel, case, shape));
    if case.crossings == Crossings::Anywhere {
        return Ok(prepared);
    }
    let expected = interpret(module, module[kernel].body.as_ref().expect("the kernel is last"), case, shape, false)?;
    Ok(prepared.and_then(|found| compare("prepare", &expected, &found)).map(|()| expected))
}

/// Returns the first failure. The error says why the kernel has no defined result.
fn check(case: &Case, machines: Range<usize>) -> Result<Option<Failure>, String> {
    let module = ir::parse(&case.text).map_err(|error| error.render("generated.ll", &case.text))?;
    let mut outputs = BTreeMap::new();
    for machine in machines.filter(|&machine| MACHINES[machine].can_run(case)) {
        let shape = MACHINES[machine].shape_for(case);
        let expected = match outputs.entry(shape) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => match expect(&module, case, shape)? {
                Ok(expected) => place.insert(expected),
                Err(failure) => return Ok(Some(Failure { machine, ..failure })),
            },
        };
        if let Err(failure) = without_panic(|| check_compiled(&MACHINES[machine], case, expected)) {
            return Ok(Some(Failure { machine, expected: Some(expected.clone()), ..failure }));
        }
    }
    Ok(None)
}

/// The launch file for `wavesel run`.
fn launch_file(case: &Case, expected: Option<&[u8]>) -> String {
    let buffer = |bytes: &[u8]| json!({"type": "u32", "buffer": words(bytes)});
    let (input, output) = (buffer(&case.input), buffer(&vec![0; case.output_bytes]));
    let [a, b] = case.scalars.map(|value| json!({"type": "u32", "value": [value]}));
    let expect: Vec<_> = expected.iter().map(|bytes| json!({"arg": 1, "buffer": words(bytes)})).collect();
    let launch = if case.is_shader {
        let lanes = json!({"type": "u32", "lanes": Vec::from_iter(0..case.items)});
        let inputs = json!({"s0": {"address": 0}, "s2": {"address": 1}, "s4": a, "s5": b, "v0": lanes});
        json!({"function": "main", "args": [input, output], "inputs": inputs, "f32_denormals": true, "expect": expect})
    } else {
        let (size, args) = ([case.items], [input, output, a, b]);
        json!({"kernel": "main", "grid": size, "block": size, "args": args, "expect": expect})
    };
    json!([launch]).to_string()
}

/// Shrinks a failing kernel, saves it, and describes it.
fn report(seed: u64, case: Case, failure: &Failure) -> String {
    let again = |case: &Case| check(case, failure.machine..failure.machine + 1);
    let case = shrink::shrink(case, |case| matches!(again(case), Ok(Some(other)) if other.resembles(failure)));
    let Ok(Some(Failure { kind, detail, machine, expected })) = again(&case) else {
        panic!("seed {seed} fails only at times")
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/property");
    std::fs::create_dir_all(&folder).expect("the folder can be made");
    let (Machine { gpu, features, .. }, triple) = (&MACHINES[machine], MACHINES[machine].triple_for(&case));
    let text = format!("; RUN: --mcpu={gpu} --mtriple={triple} --mattr={features} --verify\n{}", case.text);
    for (extension, contents) in [("ll", text), ("json", launch_file(&case, expected.as_deref()))] {
        std::fs::write(folder.join(format!("{seed}.{extension}")), contents).expect("the kernel can be saved");
    }
    format!("target/property/{seed}.ll, {gpu}: {kind}: {detail}")
}

#[test]
fn compiled_kernels_compute_what_their_ir_does() {
    let first = setting("WAVESEL_SEED", 0);
    let (mut failures, mut reports) = (Vec::<Failure>::new(), Vec::new());
    for seed in first..first + setting("WAVESEL_CASES", DEFAULT_CASES) {
        let case = generator::generate(seed);
        match check(&case, 0..MACHINES.len()) {
            Err(reason) => panic!("the kernel of seed {seed} is undefined: {reason}"),
            // Wrong results all look alike, whatever their causes.
            Ok(Some(failure))
                if failure.kind == "result" || !failures.iter().any(|known| known.resembles(&failure)) =>
            {
                println!("shrinking seed {seed}: {}: {}", failure.kind, failure.detail);
                reports.push(report(seed, case, &failure));
                println!("{}", reports[failures.len()]);
                failures.push(failure);
            }
            Ok(_) => {}
        }
        if reports.len() == MAX_FAILURES {
            break;
        }
    }
    assert!(reports.is_empty(), "\n{}", reports.join("\n"));
}
