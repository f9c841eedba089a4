//! Each `tests/records/NAME.td` evaluates to the records, or fails with the errors, in `NAME.out`.
//! `UPDATE_EXPECT=1` regenerates those.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use tablegen_lite::{Program, Records, Value};

fn dump(records: &Records) -> String {
    if let Err(report) = records.finish() {
        return format!("{report}\n");
    }
    let mut text = String::new();
    for record in records.all() {
        write!(text, "{}", record.name()).unwrap();
        for name in record.field_names() {
            let value = record.optional(name).map_or(&Value::Unset, |field| field.value);
            write!(text, " {name}={}", records.show(value)).unwrap();
        }
        writeln!(text, "{}", format!(" // {}", record.documentation()).trim_end_matches(" // ")).unwrap();
    }
    text
}

fn evaluate(text: &str) -> String {
    let mut program = Program::default();
    program.add_file("input.td", &mut |_| Ok(text.to_owned()));
    dump(&program.evaluate())
}

#[test]
fn files_give_their_expected_output() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records");
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "td") {
            let mut program = Program::default();
            program.add_file(path.file_name().unwrap(), &mut |path| fs::read_to_string(folder.join(path)));
            expect_test::expect_file![path.with_extension("out")].assert_eq(&dump(&program.evaluate()));
        }
    }
}

const LANGUAGE: &str = include_str!("records/language.td");

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    assert_eq!(evaluate(&format!("\u{feff}{}", LANGUAGE.trim_end().replace('\n', "\r\n"))), evaluate(LANGUAGE));
}

#[test]
fn a_damaged_file_gives_records_or_errors() {
    for (offset, character) in LANGUAGE.char_indices() {
        let (before, after) = (&LANGUAGE[..offset], &LANGUAGE[offset + character.len_utf8()..]);
        assert!(!evaluate(&format!("{before}{after}")).is_empty());
        assert!(!evaluate(&format!("def first; {before}é")).is_empty());
    }
}

#[test]
fn runaway_input_stops_at_a_limit() {
    let chain = |step: &str| {
        let steps = (1..2000).map(|n| step.replace("NEW", &format!("v{n}")).replace("OLD", &format!("v{}", n - 1)));
        format!("defvar v0 = [1]; class v0; {} def x {{ int X = !size(v1999); }}", steps.collect::<String>())
    };
    for text in [
        format!("defvar x = {};", "[".repeat(100_000)),
        format!("defvar x = x{};", ".y".repeat(100_000)),
        "if 1 then ".repeat(100_000),
        "multiclass M { defm a : M; defm b : M; } defm x : M;".into(),
        "class C<int n> { int X = C<!add(n, 1)>.X; } def x : C<0>;".into(),
        "foreach i = 0...1000000 in def x#i;".into(),
        "foreach i = 0...60000 in foreach j = 0...60000 in def x#i#_#j;".into(),
        chain("defvar NEW = OLD # OLD;"),
        chain("defvar NEW = [OLD];"),
        chain("class NEW : OLD;"),
    ] {
        assert!(evaluate(&text).contains("limit"), "{}", &text[..40]);
    }
}

#[test]
fn a_file_sees_its_own_names_and_the_library_keeps_its_own() {
    let library = "class Box<int n> { int N = n; } multiclass Two { def _a : Box<1>; } multiclass Tag { def _t; }
                   defvar size = 2; defvar sizes = [3]; def one : Box<size>; def other : Box<4>; defm pair : Two;
                   class Sum { int N = !add(one.N, other.N, size, pair_a.N); }";
    let own = "class Box<int n> { int N = !mul(n, 10); } multiclass Two { def _a : Box<5>; } class Tag { int T = 9; }
               defvar size = 6; defvar other = 7; def one : Box<size>; def sizes : Box<8>; defm pair : Two, Tag;
               def Mine { list<int> N = [one.N, other, sizes.N, pair_a.N, pair_a.T, Sum<>.N]; }";
    let evaluate = |own: &str| {
        let mut program = Program::default();
        program.add_library("library.td", &mut |_| Ok(library.to_owned()));
        program.add_file("own.td", &mut |_| Ok(own.to_owned()));
        program.evaluate()
    };
    let records = evaluate(own);
    assert_eq!(records.finish(), Ok(()));
    assert_eq!(records.show(records.get("Mine").unwrap().field("N").value), "[60, 7, 80, 50, 9, 9]");
    assert_eq!(records.get("one").unwrap().int("N"), 2);
    for twice in ["def one;", "class Box;", "multiclass Two { def _b; }", "defvar size = 1;"] {
        let report = evaluate(&format!("{own} {twice}")).finish().unwrap_err();
        assert!(report.message.ends_with("is defined twice"), "{report}");
    }
}
