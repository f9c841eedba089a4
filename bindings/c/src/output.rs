//! What a compilation gives back, in C's types.

use std::ffi::{CString, c_char};
use std::ptr;

use wavesel::{Fault, Position};

/// What a diagnostic is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The flags or the input are wrong, or ask for what is not supported.
    Error,
    /// wavesel itself has failed. The compiler can still be used.
    InternalError,
    /// A flag is ignored.
    Warning,
    /// A decision, with "--remarks"; or the dumps of "--print-after".
    Remark,
}

/// Later versions may add fields at the end.
#[repr(C)]
pub struct Diagnostic {
    pub severity: Severity,
    /// As the command prints it, in one or more lines.
    pub text: *const c_char,
    /// The function that it is about, or NULL.
    pub function: *const c_char,
    /// The place in the input, from 1. Both are 0 if it has none.
    pub line: usize,
    pub column: usize,
}

/// What one function costs. Later versions may add fields at the end.
#[repr(C)]
pub struct Statistics {
    pub function: *const c_char,
    pub code_bytes: u32,
    pub instructions: u32,
    pub sgprs: u32,
    pub vgprs: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// For each workgroup.
    pub lds_bytes: u32,
    /// Waves on a SIMD.
    pub occupancy: u32,
}

/// The result of a compilation. All that is read from it lives until it is freed. Several threads may read it at once.
#[derive(Default)]
pub struct Output {
    /// With a zero after it.
    code: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    statistics: Vec<Statistics>,
    /// What those point at.
    strings: Vec<CString>,
}

impl Output {
    pub(crate) fn new(compiled: wavesel::Output, warnings: &[String]) -> Self {
        let mut code = if compiled.object.is_empty() { compiled.text.into_bytes() } else { compiled.object };
        code.push(0);
        let mut output = Self { code, ..Self::default() };
        compiled.errors.iter().for_each(|error| output.add_error(error));
        warnings.iter().for_each(|warning| output.add(Severity::Warning, warning, None, None));
        for remark in &compiled.remarks {
            output.add(Severity::Remark, &remark.to_string(), Some(&remark.function), remark.position);
        }
        if !compiled.dumps.is_empty() {
            output.add(Severity::Remark, &compiled.dumps, None, None);
        }
        for it in compiled.statistics {
            let function = output.keep(&it.function);
            output.statistics.push(Statistics {
                function,
                code_bytes: it.code_bytes,
                instructions: it.instructions,
                sgprs: it.sgprs,
                vgprs: it.vgprs,
                spilled_sgprs: it.spilled_sgprs,
                spilled_vgprs: it.spilled_vgprs,
                scratch_bytes: it.scratch_bytes,
                lds_bytes: it.lds_bytes,
                occupancy: it.occupancy,
            });
        }
        output
    }

    pub(crate) fn failed(severity: Severity, text: &str) -> Self {
        let mut output = Self::default();
        output.add(severity, text, None, None);
        output
    }

    pub(crate) fn of_error(error: &wavesel::Diagnostic) -> Self {
        let mut output = Self::default();
        output.add_error(error);
        output
    }

    pub(crate) fn into_raw(self) -> *mut Self {
        Box::into_raw(Box::new(self))
    }

    fn add_error(&mut self, error: &wavesel::Diagnostic) {
        let severity = if error.fault == Fault::Internal { Severity::InternalError } else { Severity::Error };
        self.add(severity, &error.to_string(), error.function.as_deref(), error.position);
    }

    fn add(&mut self, severity: Severity, text: &str, function: Option<&str>, position: Option<Position>) {
        let (text, function) = (self.keep(text), function.map_or(ptr::null(), |name| self.keep(name)));
        let (line, column) = position.map_or((0, 0), |position| (position.line, position.column));
        self.diagnostics.push(Diagnostic { severity, text, function, line, column });
    }

    fn keep(&mut self, text: &str) -> *const c_char {
        self.strings.push(CString::new(text.replace('\0', "\\00")).unwrap_or_default());
        self.strings[self.strings.len() - 1].as_ptr()
    }
}

/// Whether there was no error.
///
/// # Safety
/// Here and below, `output` is NULL or has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_output_succeeded(output: *const Output) -> bool {
    let is_error = |it: &Diagnostic| matches!(it.severity, Severity::Error | Severity::InternalError);
    // SAFETY: by the caller's promise.
    unsafe { output.as_ref() }.is_some_and(|output| !output.diagnostics.iter().any(is_error))
}

/// The object file or the text, followed by a zero that `size` does not count. `size` may be NULL.
///
/// After an error it is empty, unless "--keep-going" has kept the functions that compile.
///
/// # Safety
/// See `wavesel_output_succeeded`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_output_code(output: *const Output, size: *mut usize) -> *const c_char {
    // SAFETY: by the caller's promise.
    let code =
        unsafe { output.as_ref() }.map(|output| &output.code[..]).filter(|code| !code.is_empty()).unwrap_or(&[0]);
    if !size.is_null() {
        // SAFETY: the caller has given a place for it.
        unsafe { size.write(code.len() - 1) };
    }
    code.as_ptr().cast()
}

/// The diagnostic with this index, or NULL past the last. Errors come first.
///
/// # Safety
/// See `wavesel_output_succeeded`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_output_diagnostic(output: *const Output, index: usize) -> *const Diagnostic {
    // SAFETY: by the caller's promise.
    unsafe { output.as_ref() }.and_then(|output| output.diagnostics.get(index)).map_or(ptr::null(), ptr::from_ref)
}

/// The statistics of the function with this index among those that compiled, or NULL past the last.
///
/// # Safety
/// See `wavesel_output_succeeded`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_output_statistics(output: *const Output, index: usize) -> *const Statistics {
    // SAFETY: by the caller's promise.
    unsafe { output.as_ref() }.and_then(|output| output.statistics.get(index)).map_or(ptr::null(), ptr::from_ref)
}

/// Frees an output, or does nothing with NULL.
///
/// # Safety
/// No thread may still use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_output_free(output: *mut Output) {
    // SAFETY: it comes from `Output::into_raw`.
    drop((!output.is_null()).then(|| unsafe { Box::from_raw(output) }));
}
