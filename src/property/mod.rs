//! The property test: a random kernel leaves the same bytes in memory when its IR is interpreted, when what `prepare`
//! makes of it is interpreted, and when it is compiled and emulated.
//!
//! `WAVESEL_CASES` sets the number of kernels, and `WAVESEL_SEED` the seed of the first. A kernel that fails is shrunk,
//! and written to `target/property/`.

mod generator;
mod interpreter;
mod shrink;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use serde_json::json;

use crate::analysis::IntrinsicTraits;
use crate::diagnostic::Remarks;
use crate::emulator::{Argument, Data, Element, Launch, Program};
use crate::ir::{self, Body, FunctionId, Module};
use crate::{Compiler, Options, prepare};
use generator::Case;
use interpreter::{Interpreter, Memory, Undefined};

const DEFAULT_CASES: u64 = 40;
const MAX_FAILURES: usize = 8;

/// What a kernel is compiled for.
#[derive(Debug)]
struct Machine {
    gpu: &'static str,
    triple: &'static str,
    features: &'static str,
    has_flat: bool,
}

impl Machine {
    const fn hsa(gpu: &'static str) -> Self {
        Self { gpu, triple: "amdgcn-amd-amdhsa", features: "", has_flat: true }
    }

    const fn bare(gpu: &'static str) -> Self {
        Self { gpu, triple: "amdgcn--", features: "", has_flat: false }
    }
}

const MACHINES: &[Machine] = &[
    Machine::hsa("gfx900"),
    Machine::hsa("gfx1030"),
    Machine::hsa("gfx803"),
    Machine::hsa("gfx700"),
    Machine::hsa("gfx1010"),
    Machine { features: "+wavefrontsize64", ..Machine::hsa("gfx1030") },
    Machine::bare("gfx906"),
    Machine::bare("gfx600"),
];

/// How a kernel fails.
#[derive(Debug)]
struct Failure {
    kind: &'static str,
    detail: String,
    /// The place in [`MACHINES`].
    machine: usize,
}

impl Failure {
    fn of<E: ToString>(kind: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { kind, detail: error.to_string(), machine: 0 }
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

fn interpret(module: &Module, body: &Body, case: &Case) -> Result<Vec<u8>, Undefined> {
    let mut memory = Memory::default();
    let (input, output) = (memory.add_buffer(&case.input), memory.add_buffer(&vec![0; case.output_bytes]));
    let [a, b] = case.scalars.map(u128::from);
    Interpreter::new(module, &mut memory).run(body, &[input, output, a, b], case.items)?;
    memory.contents(output)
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

fn check_prepared(module: &Module, kernel: FunctionId, case: &Case, expected: &[u8]) -> Result<(), Failure> {
    let (traits, target) =
        (IntrinsicTraits::new(module), prepare::Target { wave_size: 64, lds_float_add: true, optional_export: false });
    let prepared =
        prepare::run(module, &traits, kernel, &target, &mut Remarks::new(false)).map_err(Failure::of("prepare"))?;
    ir::verify(module, &module[kernel], &prepared.body).and(prepared.verify()).map_err(Failure::of("prepare"))?;
    compare("prepare", expected, &interpret(module, &prepared.body, case).map_err(Failure::of("prepare"))?)
}

fn check_compiled(machine: &Machine, case: &Case, expected: &[u8]) -> Result<(), Failure> {
    let (gpu, triple) = (Some(machine.gpu.to_owned()), Some(machine.triple.to_owned()));
    let (features, function) = (machine.features.to_owned(), Some("main".to_owned()));
    let options = Options { gpu, triple, features, function, verify: true, jobs: 1, ..Options::default() };
    let output = Compiler::new(options).expect("the options are valid").compile("generated.ll", &case.text);
    if let Some(error) = output.errors.first() {
        return Err(Failure::of("compile")(&error.message));
    }
    let bytes = |bytes: Vec<u8>| Argument::Buffer(Data { element: Element::U8, bytes });
    let [a, b] =
        case.scalars.map(|bits| Argument::Value(Data { element: Element::U32, bytes: bits.to_le_bytes().into() }));
    let args = vec![bytes(case.input.clone()), bytes(vec![0; case.output_bytes]), a, b];
    let (grid, block) = (Some(vec![case.items]), Some(vec![case.items]));
    let launch = Launch { kernel: "main".to_owned(), grid, block, args, ..Launch::default() };
    let program = Program::read(&output.text, Some(machine.gpu), machine.features).map_err(Failure::of("read"))?;
    let outcome = program.run(&launch).map_err(Failure::of("run"))?;
    compare("result", expected, outcome.buffer(1).expect("the output is a buffer"))
}

fn without_panic(check: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::of("panic")(text.unwrap_or_default()))
    })
}

/// Returns the expected output, and the first failure. The error says why the kernel has no defined result.
fn check(case: &Case, machines: Range<usize>) -> Result<(Vec<u8>, Option<Failure>), String> {
    let module = ir::parse(&case.text).map_err(|error| error.render("generated.ll", &case.text))?;
    let kernel = FunctionId::new(module.functions.len() - 1);
    let expected = interpret(&module, module[kernel].body.as_ref().expect("the kernel is last"), case)?;
    let on_machine = |machine: usize| {
        without_panic(|| check_compiled(&MACHINES[machine], case, &expected))
            .map_err(|failure| Failure { machine, ..failure })
    };
    let mut able = machines.filter(|&machine| MACHINES[machine].has_flat || !case.needs_flat);
    let outcome =
        without_panic(|| check_prepared(&module, kernel, case, &expected)).and_then(|()| able.try_for_each(on_machine));
    Ok((expected, outcome.err()))
}

/// The launch file for `wavesel run`.
fn launch_file(case: &Case, expected: &[u8]) -> String {
    let buffer = |bytes: &[u8]| json!({"type": "u32", "buffer": words(bytes)});
    let [a, b] = case.scalars.map(|value| json!({"type": "u32", "value": [value]}));
    let (args, expect) =
        ([buffer(&case.input), buffer(&vec![0; expected.len()]), a, b], [json!({"arg": 1, "buffer": words(expected)})]);
    json!([{"kernel": "main", "grid": [case.items], "block": [case.items], "args": args, "expect": expect}]).to_string()
}

/// Shrinks a failing kernel, saves it, and describes it.
fn report(seed: u64, case: Case, failure: &Failure) -> String {
    let again = |case: &Case| check(case, failure.machine..failure.machine + 1);
    let case = shrink::shrink(case, |case| matches!(again(case), Ok((_, Some(other))) if other.resembles(failure)));
    let Ok((expected, Some(Failure { kind, detail, machine }))) = again(&case) else {
        panic!("seed {seed} fails only at times")
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/property");
    std::fs::create_dir_all(&folder).expect("the folder can be made");
    let Machine { gpu, triple, features, .. } = MACHINES[machine];
    let text = format!("; RUN: --mcpu={gpu} --mtriple={triple} --mattr={features} --verify\n{}", case.text);
    for (extension, contents) in [("ll", text), ("json", launch_file(&case, &expected))] {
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
            Ok((_, Some(failure)))
                if failure.kind == "result" || !failures.iter().any(|known| known.resembles(&failure)) =>
            {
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
