//! The library as a program embeds it.

use wavesel::{Compiler, Fault, Options, Position, Stage};

const SAXPY: &str = include_str!("../../examples/saxpy.ll");

fn compiler(change: impl FnOnce(&mut Options)) -> Compiler {
    let mut options = Options::default();
    change(&mut options);
    Compiler::new(options).unwrap()
}

#[test]
fn one_compiler_serves_many_threads() {
    let compiler = compiler(|_| {});
    let alone = compiler.compile("saxpy.ll", SAXPY);
    assert_eq!(alone.statistics[0].function, "saxpy");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(compiler.compile("saxpy.ll", SAXPY).text, alone.text));
        }
    });
}

#[test]
fn every_stage_has_a_text_that_passes_its_verifier() {
    for stage in Stage::all() {
        let output =
            compiler(|options| (options.stop_after, options.verify) = (stage, true)).compile("saxpy.ll", SAXPY);
        assert_eq!(output.errors, [], "{stage}");
        assert!(output.text.contains("saxpy"), "{stage}");
        assert_eq!(stage.name().parse(), Ok(stage));
    }
}

#[test]
fn an_error_has_its_position_and_function() {
    let input =
        "define i32 @fine(i32 %x) {\n  ret i32 %x\n}\ndefine void @calls(ptr %f) {\n  call void %f()\n  ret void\n}\n";
    let stopped = compiler(|_| {}).compile("in.ll", input);
    let [error] = &stopped.errors[..] else { panic!("{:?}", stopped.errors) };
    assert_eq!(error.position, Some(Position { line: 5, column: 3 }));
    assert_eq!((error.fault, error.function.as_deref()), (Fault::Input, Some("calls")));
    assert!(error.to_string().contains("in.ll:5:3"));
    assert_eq!(stopped.text, "");

    let kept = compiler(|options| options.keep_going = true).compile("in.ll", input);
    assert!(kept.text.contains("fine:") && !kept.text.contains("calls:"));
}

#[test]
fn options_are_checked_before_any_input() {
    let mut options = Options::default();
    options.gpu = Some("gfx9000".into());
    let error = Compiler::new(options).err().unwrap();
    assert_eq!(error.fault, Fault::Options);
    assert!(error.help.unwrap().contains("gfx900"));
}

#[test]
fn a_type_or_a_value_past_a_limit_is_refused() {
    let nested = format!("@g = external global {}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    let long = "define void @f(ptr %p) {\n  %v = load <1000000 x i8>, ptr %p\n  ret void\n}";
    let wide = "define void @f(ptr %p) {\n  %v = load i8388607, ptr %p\n  ret void\n}";
    for input in [&nested, long, wide] {
        assert!(compiler(|_| {}).compile("in.ll", input).errors[0].message.contains("limit"));
    }
}
