//! Keeps a panic from reaching the caller or its standard error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Output, Severity};

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// A program may link other Rust code with the same standard library, whose panics are still reported.
fn silence_own_panics() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_INSIDE.get() && std::thread::current().name() != Some(wavesel::Compiler::THREAD_NAME) {
            earlier(panic);
        }
    }));
}

pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Output> {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(silence_own_panics);
    IS_INSIDE.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_INSIDE.set(false);
    outcome.map_err(|_| Output::failed(Severity::InternalError, "error: internal error: this is a fault of wavesel"))
}
