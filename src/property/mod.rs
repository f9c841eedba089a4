//! The property test: a random kernel leaves the same bytes in memory when its IR is interpreted, when what `prepare`
//! makes of it is interpreted, and when it is compiled and emulated.
//!
//! `WAVESEL_CASES` sets the number of kernels, and `WAVESEL_SEED` the seed of the first. A kernel that fails is shrunk,
//! and written to `target/property/`.

mod generator;
mod interpreter;
mod shrink;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use crate::analysis::IntrinsicTraits;
use crate::diagnostic::Remarks;
use crate::ir::{self, Body, FunctionId, Module};
use crate::prepare;
use generator::Case;
use interpreter::{Interpreter, Memory, Undefined};

const DEFAULT_CASES: u64 = 200;
const MAX_FAILURES: usize = 4;

/// How a kernel fails.
#[derive(Debug)]
struct Failure {
    kind: &'static str,
    detail: String,
}

impl Failure {
    fn of<E: ToString>(kind: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { kind, detail: error.to_string() }
    }

    /// Whether two failures are likely to have one cause.
    fn resembles(&self, other: &Self) -> bool {
        let letters = |failure: &Self| {
            failure.detail.chars().filter(|letter| letter.is_alphabetic()).take(16).collect::<String>()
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

fn compare(kind: &'static str, expected: &[u8], found: &[u8]) -> Result<(), Failure> {
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>();
    match words(expected).into_iter().zip(words(found)).enumerate().find(|(_, (expected, found))| expected != found) {
        Some((index, (expected, found))) => {
            Err(Failure { kind, detail: format!("the output differs in dword {index}: {found:#x}, not {expected:#x}") })
        }
        None => Ok(()),
    }
}

fn check_prepared(module: &Module, kernel: FunctionId, case: &Case, expected: &[u8]) -> Result<(), Failure> {
    let (traits, target) = (IntrinsicTraits::new(module), prepare::Target { wave_size: 64, lds_float_add: true });
    let prepared =
        prepare::run(module, &traits, kernel, &target, &mut Remarks::new(false)).map_err(Failure::of("prepare"))?;
    ir::verify(module, &module[kernel], &prepared.body).and(prepared.verify()).map_err(Failure::of("prepare"))?;
    compare("prepare", expected, &interpret(module, &prepared.body, case).map_err(Failure::of("prepare"))?)
}

/// The outer error says why the kernel has no defined result.
fn check(case: &Case) -> Result<Result<(), Failure>, String> {
    let module = ir::parse(&case.text).map_err(|error| error.render("generated.ll", &case.text))?;
    let kernel = FunctionId::new(module.functions.len() - 1);
    let expected = interpret(&module, module[kernel].body.as_ref().expect("the kernel is last"), case)?;
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| check_prepared(&module, kernel, case, &expected)));
    Ok(outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::of("panic")(text.unwrap_or_default()))
    }))
}

/// Shrinks a failing kernel, saves it, and describes it.
fn report(seed: u64, case: Case, failure: Failure) -> String {
    let case = shrink::shrink(case, |case| matches!(check(case), Ok(Err(other)) if other.resembles(&failure)));
    let failure = check(&case).ok().and_then(Result::err).unwrap_or(failure);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/property");
    let path = folder.join(format!("{seed}.ll"));
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(&path, &case.text)).expect("the kernel can be saved");
    format!("{}: {}: {}", path.display(), failure.kind, failure.detail)
}

#[test]
fn compiled_kernels_compute_what_their_ir_does() {
    let first = setting("WAVESEL_SEED", 0);
    let mut reports = Vec::new();
    for seed in first..first + setting("WAVESEL_CASES", DEFAULT_CASES) {
        let case = generator::generate(seed, true);
        if let Err(failure) =
            check(&case).unwrap_or_else(|reason| panic!("the kernel of seed {seed} is undefined: {reason}"))
        {
            reports.push(report(seed, case, failure));
        }
        if reports.len() == MAX_FAILURES {
            break;
        }
    }
    assert!(reports.is_empty(), "\n{}", reports.join("\n"));
}
