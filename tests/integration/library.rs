//! The library as a program embeds it.

use wavesel::{Compiler, Fault, Options, Position, Stage};

use crate::support::{SAXPY, compiler};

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
    let input = "define i32 @fine(i32 %x) {\n  ret i32 %x\n}\ndefine void @calls(ptr %f) {\n  call void @llvm.none()\n  ret void\n}\n";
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
fn patterns_need_not_be_on_disk() {
    let load = |text: &str| {
        let mut options = Options::default();
        options.patterns = vec!["mine.td".into()];
        Compiler::with_pattern_reader(options, |_| Ok(text.into()))
    };
    let compiler = load(include_str!("../../examples/tutorial/mask.td")).unwrap();
    assert!(compiler.compile("mask.ll", include_str!("../../examples/tutorial/mask.ll")).text.contains("v_bfm_b32"));

    let error = load(include_str!("../../examples/tutorial/misspelled.td")).err().unwrap();
    assert_eq!((error.fault, &*error.message), (Fault::Patterns, "unknown name `V_BMF_B32`"));
    assert_eq!((error.file.as_deref(), error.position), (Some("mine.td"), Some(Position { line: 2, column: 22 })));
    assert_eq!(error.help.as_deref(), Some("did you mean `V_BFM_B32`?"));
}

#[test]
fn an_error_at_the_end_shows_the_last_line() {
    for input in ["\ndefine void @f(\n", "\ndefine void @f(", "\r\ndefine void @f(\r\n"] {
        let error = compiler(|_| {}).compile("in.ll", input).errors[0].to_string();
        assert!(error.contains("2 | define void @f("), "{error}");
    }
}
