//! A panic while one function is compiled becomes that function's error.

use std::sync::atomic::{AtomicUsize, Ordering};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use wavesel::Fault;

use crate::support::compiler;

/// Stands in for a fault of the compiler: it panics as the second function enters its second stage.
#[derive(Default)]
struct Saboteur {
    functions: AtomicUsize,
    stages: AtomicUsize,
}

impl Subscriber for Saboteur {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes) -> Id {
        if span.metadata().name() == "function" {
            self.functions.fetch_add(1, Ordering::Relaxed);
        } else if self.functions.load(Ordering::Relaxed) == 2 && self.stages.fetch_add(1, Ordering::Relaxed) == 1 {
            panic!("a broken stage");
        }
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn the_other_functions_and_the_compiler_survive() {
    let input = ["first", "second", "third"].map(|name| format!("define void @{name}() {{ ret void }}\n")).concat();
    let compiler = compiler(|options| (options.keep_going, options.jobs) = (true, 1));
    let output = tracing::subscriber::with_default(Saboteur::default(), || compiler.compile("in.ll", &input));
    let [error] = &output.errors[..] else { panic!("{:?}", output.errors) };
    assert_eq!((error.fault, error.function.as_deref()), (Fault::Internal, Some("second")));
    assert_eq!(&*error.message, "internal error: a broken stage");
    assert!(output.text.contains("first:") && !output.text.contains("second:") && output.text.contains("third:"));
    assert_eq!(compiler.compile("in.ll", &input).errors, []);
}
