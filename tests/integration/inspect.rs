//! Explanations, pictures, statistics, and the events that remarks are too.

use wavesel::inspect::{self, Comparison, Entry, Explained, Measurements, Reason, Subject};
use wavesel::{Compiler, Options, Stage};

use crate::support::SAXPY;

const TRANSFORM: &str = include_str!("../../examples/shaders/transform.ll");

const CONTROL: &str = "
define i32 @control(i32 %lane, i32 inreg %same, ptr addrspace(1) %out) {
entry:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %loop
then:
  store volatile i32 0, ptr addrspace(1) %out
  br label %loop
loop:
  %met = phi i32 [ 1, %entry ], [ %same, %then ]
  br label %again
again:
  %trip = phi i32 [ 0, %loop ], [ %next, %again ]
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, %lane
  br i1 %more, label %again, label %end
end:
  %after = mul i32 %next, %same
  %sum = add i32 %after, %met
  ret i32 %sum
}
";

fn compiler(disabled: &[&str]) -> Compiler {
    let mut options = Options::default();
    options.disabled = disabled.iter().map(|&name| name.into()).collect();
    Compiler::new(options).unwrap()
}

fn explained(input: &str) -> Explained {
    let mut explanation = inspect::explain(&compiler(&[]), "input.ll", input).unwrap();
    assert_eq!(explanation.errors, []);
    explanation.functions.remove(0)
}

fn entry<'a>(function: &'a Explained, name: &str) -> &'a Entry {
    function.entries.iter().find(|entry| entry.name == name).unwrap()
}

fn chain<'a>(function: &'a Explained, name: &str) -> Vec<(&'a str, Reason)> {
    entry(function, name).divergence.iter().map(|step| (step.name.as_str(), step.reason)).collect()
}

#[test]
fn each_line_of_the_assembly_is_explained_once() {
    for input in [SAXPY, TRANSFORM, CONTROL] {
        let (function, text) = (explained(input), compiler(&[]).compile("input.ll", input).text);
        let mut shown: Vec<_> = function.entries.iter().flat_map(|entry| &entry.code).map(|it| &it.text).collect();
        let code = text.lines().take_while(|line| !line.starts_with(".Lfunc_end"));
        let mut printed: Vec<_> =
            code.filter_map(|line| line.strip_prefix('\t')).filter(|it| !it.starts_with('.')).collect();
        shown.sort();
        printed.sort();
        assert_eq!(shown, printed);
    }
}

#[test]
fn a_rule_is_named_with_its_place() {
    let function = explained(SAXPY);
    let store = entry(&function, "store").code.iter().find(|it| it.text.starts_with("global_store")).unwrap();
    let rule = store.rule.as_ref().unwrap();
    let file = std::fs::read_to_string(format!("{}/{}", env!("CARGO_MANIFEST_DIR"), rule.file)).unwrap();
    assert!(file.lines().nth(rule.line as usize - 1).unwrap().contains("def"));
    assert_ne!(compiler(&[&rule.name]).compile("", SAXPY).text, compiler(&[]).compile("", SAXPY).text);
}

#[test]
fn divergence_is_traced_through_operands_joins_and_loops() {
    use Reason::{AfterLoop, Join, Operand, Source};
    let function = explained(CONTROL);
    assert_eq!(chain(&function, "%met"), [("%met", Join), ("br", Operand), ("%odd", Operand), ("%lane", Source)]);
    assert_eq!(
        chain(&function, "%after"),
        [("%after", AfterLoop), ("br", Operand), ("%more", Operand), ("%lane", Source)]
    );
    for name in ["%same", "%trip", "%next"] {
        assert_eq!((name, entry(&function, name).uniform), (name, Some(true)));
    }
}

#[test]
fn a_long_chain_keeps_its_source() {
    let steps: String = (1..=50).map(|n| format!("%v{n} = fmul float %v{}, 3.0\n", n - 1)).collect();
    let function = explained(&format!("define float @f(float %v0) {{\n{steps}ret float %v50\n}}"));
    assert_eq!(chain(&function, "%v50")[5..], [("%v45", Reason::Distant), ("%v0", Reason::Source)]);
}

#[test]
fn what_has_no_code_names_the_instruction_that_does_its_work() {
    let function = explained(TRANSFORM);
    for (name, stage, replacement) in
        [("%position.y", "merge", "%position.x"), ("%position.y.at", "select", "%position.y")]
    {
        let entry = entry(&function, name);
        assert_eq!(entry.absorbed_by, Some(stage));
        assert_eq!(function.entries[entry.absorbed_into[0]].name, replacement);
    }
}

#[test]
fn a_file_as_an_editor_saves_it_is_explained_alike() {
    let saved = format!("\u{feff}{}", SAXPY.trim_end().replace("\n  ", "\n\t").replace('\n', "\r\n"));
    let text = |input: &str| inspect::explain(&compiler(&[]), "input.ll", input).unwrap().to_string();
    assert_eq!(text(&saved), text(SAXPY));
}

#[test]
fn a_debug_record_is_no_label() {
    let input = "define void @f(i32 %x) {\n  #dbg_value(i32 %x, !0, !DIExpression(), !0)\n  br label %end\n\
                 end:\n  ret void\n}\n!0 = !{}";
    let explanation = inspect::explain(&compiler(&[]), "", input).unwrap();
    let labels: Vec<_> = explanation.functions[0].entries.iter().filter_map(|entry| entry.label.as_deref()).collect();
    assert_eq!(labels, ["end:"]);
}

#[test]
fn names_stay_text() {
    let input = "@\"</script><i>&\\22\\5C\" = addrspace(1) global i32 0\n\
                 define ptr addrspace(1) @\"=<i>,\\22\u{1b}[31m\"() {\n  ret ptr addrspace(1) @\"</script><i>&\\22\\5C\"\n}\n";
    let compiler = compiler(&[]);
    let graph = inspect::graph(&compiler, "", input, Subject::Dag(Stage::Build)).unwrap();
    assert!(graph.svg().contains("&lt;/script&gt;&lt;i&gt;&amp;") && !graph.svg().contains("<i>"));
    assert!(graph.dot().contains(r#"label="@=<i>,\"\\u{1b}[31m after build""#));
    let [page, plain] = [input, SAXPY].map(|input| inspect::page(&compiler, "", input).unwrap().html);
    assert_eq!(page.matches("</script").count(), plain.matches("</script").count());
    let mut measurements = Measurements::default();
    measurements.add("a.ll", compiler.compile("", input).statistics);
    assert!(measurements.csv().contains(r#"a.ll,"'=<i>,""\u{1b}[31m","#));
    let explanation = inspect::explain(&compiler, "", input).unwrap().to_string();
    assert!(![explanation, measurements.to_string(), graph.svg()].concat().contains('\u{1b}'));
}

#[test]
fn a_comparison_counts_only_the_affected_functions() {
    let measure = |disabled: &[&str], files: &[(&str, &str)]| {
        let mut measurements = Measurements::default();
        files.iter().for_each(|(name, text)| measurements.add(name, compiler(disabled).compile(name, text).statistics));
        measurements
    };
    let files = [("a.ll", SAXPY), ("b.ll", TRANSFORM), ("c.ll", CONTROL)];
    let (apart, merged) = (measure(&["merge-stores"], &files), measure(&[], &files[..2]));
    let comparison = Comparison::new(&apart, &merged);
    assert_eq!(
        (comparison.functions, comparison.affected, &comparison.lost[..]),
        (2, 1, &["c.ll:control".to_owned()][..])
    );
    let bytes = &comparison.effects[0];
    let [before, after] = [&apart, &merged].map(|side| u64::from(side.functions[1].statistics.code_bytes));
    assert_eq!(
        (bytes.metric, bytes.before, bytes.after, bytes.helped, bytes.hurt),
        ("code_bytes", before, after, 1, 0)
    );
    assert_eq!(Comparison::new(&merged, &apart).effects[0].most_hurt[0].function, "b.ll:transform");
}

#[cfg(feature = "cli")]
#[test]
fn the_environment_controls_logging_and_colour() {
    let run = |arguments: &[&str], variables: &[(&str, &str)]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wavesel"));
        command.args(arguments).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/saxpy.ll"));
        let output = command.env_clear().envs(variables.iter().copied()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(run(&[], &[("RUST_LOG", "wavesel::remark=info")]).contains("kind=\"merge\" taken=true"));
    assert!(!run(&["explain"], &[]).contains('\u{1b}'));
    assert!(run(&["explain"], &[("CLICOLOR_FORCE", "1")]).contains('\u{1b}'));
    assert!(!run(&["explain"], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\u{1b}'));
}
