//! wavesel's C interface. The comments on the public items go into the header, so they speak of C.

mod guard;
mod output;
#[cfg(test)]
mod tests;

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use wavesel::cli::Flags;

pub use self::output::{Diagnostic, Output, Severity, Statistics};

/// Holds checked flags and loaded patterns. Any number of threads may compile with one at the same time.
pub struct Compiler {
    inner: wavesel::Compiler,
    warnings: Vec<String>,
}

const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    is_shared::<Compiler>();
};

impl Compiler {
    fn new(flags: Vec<String>) -> Result<Self, Output> {
        // A driver has threads of its own, so it gets more only if it asks.
        let flags = ["--jobs=1".to_owned()].into_iter().chain(flags);
        let Flags { options, warnings, .. } =
            Flags::read(flags).map_err(|why| Output::failed(Severity::Error, &why))?;
        let inner = wavesel::Compiler::new(options).map_err(|error| Output::of_error(&error))?;
        Ok(Self { inner, warnings })
    }
}

/// # Safety
/// `text` is null or a C string.
unsafe fn string(text: *const c_char) -> Option<String> {
    // SAFETY: by the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// # Safety
/// `first` is null, or points at so many items.
unsafe fn items<'a, T>(first: *const T, count: usize) -> Option<&'a [T]> {
    // SAFETY: by the caller's promise.
    if first.is_null() { (count == 0).then_some(&[]) } else { Some(unsafe { slice::from_raw_parts(first, count) }) }
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wavesel_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes a compiler from the flags of the command, such as "-mcpu=gfx1100" and "-filetype=obj".
///
/// Returns NULL if the flags are wrong. Unless `failure` is NULL, it is then set to an output whose diagnostic says why,
/// and otherwise to NULL.
///
/// # Safety
/// `flags` points at `count` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_compiler_new(
    flags: *const *const c_char,
    count: usize,
    failure: *mut *mut Output,
) -> *mut Compiler {
    let made = guard::catching(|| {
        // SAFETY: by the caller's promise.
        let flags = unsafe { items(flags, count).and_then(|flags| flags.iter().map(|&flag| string(flag)).collect()) };
        Compiler::new(flags.ok_or_else(|| Output::failed(Severity::Error, "error: a flag is NULL"))?)
    });
    let (compiler, why) = match made.flatten() {
        Ok(compiler) => (Box::into_raw(Box::new(compiler)), None),
        Err(why) => (ptr::null_mut(), Some(why)),
    };
    if !failure.is_null() {
        // SAFETY: the caller has given a place for it.
        unsafe { failure.write(why.map_or(ptr::null_mut(), Output::into_raw)) };
    }
    compiler
}

/// Frees a compiler, or does nothing with NULL. Its outputs stay valid.
///
/// # Safety
/// No thread may still use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_compiler_free(compiler: *mut Compiler) {
    // SAFETY: it comes from `wavesel_compiler_new`.
    drop((!compiler.is_null()).then(|| unsafe { Box::from_raw(compiler) }));
}

/// Compiles IR text, which needs no zero at its end. Diagnostics call it `name`, which may be NULL.
///
/// Never returns NULL. Ask `wavesel_output_succeeded` whether the code can be used.
///
/// # Safety
/// `ir` points at `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavesel_compile(
    compiler: *const Compiler,
    name: *const c_char,
    ir: *const c_char,
    size: usize,
) -> *mut Output {
    let output = guard::catching(|| {
        // SAFETY: by the caller's promise.
        match unsafe { (compiler.as_ref(), string(name), items(ir.cast::<u8>(), size)) } {
            (Some(compiler), name, Some(ir)) => {
                Output::new(compiler.inner.compile(name.as_deref().unwrap_or("<input>"), ir), &compiler.warnings)
            }
            _ => Output::failed(Severity::Error, "error: the compiler or the IR is NULL"),
        }
    });
    output.unwrap_or_else(|failure| failure).into_raw()
}
