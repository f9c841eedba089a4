//! The native part of the Python package. It passes bytes and JSON, of which the package makes its classes.
//!
//! Every call that can take long lets other Python threads run.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde_json::{Value, json};
use wavesel::cli::Flags;
use wavesel::emulator::{Launch, Program};
use wavesel::{Diagnostic, inspect};

#[pyclass(frozen)]
struct Compiler {
    inner: wavesel::Compiler,
    #[pyo3(get)]
    warnings: Vec<String>,
}

fn errors(errors: &[Diagnostic]) -> Value {
    let describe = |error: &Diagnostic| {
        json!({
            "text": error.to_string(),
            "message": error.message,
            "function": error.function,
            "line": error.position.map(|position| position.line),
            "column": error.position.map(|position| position.column),
        })
    };
    errors.iter().map(describe).collect()
}

#[pymethods]
impl Compiler {
    #[new]
    fn new(python: Python, flags: Vec<String>) -> PyResult<Self> {
        python.detach(|| {
            let Flags { options, warnings, .. } = Flags::read(flags).map_err(PyValueError::new_err)?;
            let inner = wavesel::Compiler::new(options).map_err(|error| PyValueError::new_err(error.to_string()))?;
            Ok(Self { inner, warnings })
        })
    }

    /// The text, the object file, and the rest as JSON.
    fn compile(&self, python: Python, name: &str, ir: &[u8]) -> (String, Vec<u8>, String) {
        python.detach(|| {
            let output = self.inner.compile(name, ir);
            let remarks: Vec<_> = output.remarks.iter().map(|remark| json!([remark.to_string(), remark])).collect();
            let (errors, statistics, dumps) = (errors(&output.errors), output.statistics, output.dumps);
            let rest = json!({ "errors": errors, "remarks": remarks, "statistics": statistics, "dumps": dumps });
            (output.text, output.object, rest.to_string())
        })
    }

    fn explain(&self, python: Python, name: &str, ir: &[u8]) -> String {
        python.detach(|| match inspect::explain(&self.inner, name, ir) {
            Ok(it) => {
                json!({ "errors": errors(&it.errors), "text": it.to_string(), "functions": it.functions }).to_string()
            }
            Err(error) => json!({ "errors": errors(&[error]) }).to_string(),
        })
    }
}

/// The buffer of each argument, and the instructions and cycles that were run.
type Outcome = (Vec<Option<Vec<u8>>>, u64, u64);

/// `launch` is a launch file with one launch. `contents` has the bytes of each argument that it leaves empty.
#[pyfunction]
fn run(
    python: Python,
    code: &[u8],
    gpu: Option<&str>,
    features: &str,
    launch: &str,
    contents: Vec<Option<Vec<u8>>>,
) -> PyResult<Outcome> {
    python.detach(|| {
        let invalid = |error: wavesel::emulator::Error| PyValueError::new_err(error.to_string());
        let launch = Launch::read_all(launch).map_err(invalid)?.pop();
        let (mut launch, count) = (launch.ok_or_else(|| PyValueError::new_err("there is no launch"))?, contents.len());
        for (argument, bytes) in contents.into_iter().enumerate() {
            bytes.map_or(Ok(()), |bytes| launch.fill(argument, bytes)).map_err(invalid)?;
        }
        let text = (!Program::is_object(code)).then(|| String::from_utf8_lossy(code));
        let program = match &text {
            Some(text) => Program::read(text, gpu, features),
            None => Program::load(code, gpu, features),
        };
        let outcome =
            program.map_err(invalid)?.run(&launch).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let buffers = (0..count).map(|argument| outcome.buffer(argument).map(Vec::from)).collect();
        Ok((buffers, outcome.instructions(), outcome.cycles()))
    })
}

#[pyfunction]
fn main(python: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    python.detach(|| wavesel::cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Compiler>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
