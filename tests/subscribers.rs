//! What a program's `tracing` subscriber sees and does.
//!
//! `tracing` remembers for the whole process that nobody listens to a span, if it first meets that span on a thread
//! without a subscriber. So these tests have a process to themselves, and never compile without one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use wavesel::{Compiler, Fault, Options};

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
fn a_panic_is_the_error_of_one_function_and_the_compiler_survives() {
    let input = ["first", "second", "third"].map(|name| format!("define void @{name}() {{ ret void }}\n")).concat();
    let mut options = Options::default();
    (options.keep_going, options.jobs) = (true, 1);
    let compiler = Compiler::new(options).unwrap();
    let output = tracing::subscriber::with_default(Saboteur::default(), || compiler.compile("in.ll", &input));
    let [error] = &output.errors[..] else { panic!("{:?}", output.errors) };
    assert_eq!((error.fault, error.function.as_deref()), (Fault::Internal, Some("second")));
    assert_eq!(&*error.message, "internal error: a broken stage");
    assert!(output.text.contains("first:") && !output.text.contains("second:") && output.text.contains("third:"));
    let again = tracing::subscriber::with_default(Events(Arc::default()), || compiler.compile("in.ll", &input));
    assert_eq!(again.errors, []);
}

/// Keeps the targets of events.
struct Events(Arc<Mutex<Vec<&'static str>>>);

impl Subscriber for Events {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn event(&self, event: &Event<'_>) {
        self.0.lock().unwrap().push(event.metadata().target());
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn remarks_reach_the_subscriber_of_the_calling_thread() {
    let input = include_str!("golden/remarks/merge.ll");
    let count = |jobs| {
        let (events, mut options) = (Arc::default(), Options::default());
        options.jobs = jobs;
        tracing::subscriber::with_default(Events(Arc::clone(&events)), || {
            Compiler::new(options).unwrap().compile("", input)
        });
        events.lock().unwrap().iter().filter(|&&target| target == "wavesel::remark").count()
    };
    assert!(count(1) > 6);
    assert_eq!(count(2), count(1));
}
