//! What the reader promises of any input. The golden tests show what it makes of each spelling.

use super::{Module, decode, parse};

const SAMPLES: [&str; 6] = [
    include_str!("../../../tests/golden/parse/flags-and-metadata.ll"),
    include_str!("../../../tests/golden/parse/initializers.ll"),
    include_str!("../../../tests/golden/parse/names.ll"),
    include_str!("../../../tests/golden/parse/old-intrinsics.ll"),
    include_str!("../../../tests/golden/parse/other-producers.ll"),
    include_str!("../../../tests/golden/parse/typed-pointers.ll"),
];

fn print(module: &Module) -> String {
    let definitions = module.functions.iter().filter_map(|function| Some((function, function.body.as_ref()?)));
    let definitions = definitions.map(|(function, body)| module.display_function(function, body).to_string());
    definitions.fold(module.display_header().to_string(), |text, definition| text + &definition)
}

fn read(bytes: &[u8]) -> Result<String, String> {
    let module = decode(bytes).and_then(|text| parse(&text));
    module.map(|module| print(&module)).map_err(|error| error.message().into())
}

#[test]
fn what_is_printed_reads_back_the_same() {
    for sample in SAMPLES {
        let printed = read(sample.as_bytes()).unwrap();
        assert_eq!(read(printed.as_bytes()), Ok(printed));
    }
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let multi_line_string = "define void @f() {\n  call void asm \"s_nop 0\n s_nop 1\", \"\"()\n  ret void\n}\n";
    for sample in SAMPLES.into_iter().chain([multi_line_string]) {
        let clean = read(sample.as_bytes()).unwrap();
        for saved in [
            sample.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}{sample}").into_bytes(),
            sample.replace("\n  ", "\n\t").into_bytes(),
            sample.trim_end().into(),
            [b"; Latin-1: gr\xf6\xdfe\n", sample.as_bytes()].concat(),
        ] {
            assert_eq!(read(&saved).as_ref(), Ok(&clean));
        }
    }
}

#[test]
fn other_formats_are_named() {
    for (bytes, name) in [(&b"BC\xc0\xde\x35"[..], "bitcode"), (b"\x7fELF\x02", "ELF"), (b"\xff\xfe;\0", "UTF-16")] {
        assert!(read(bytes).unwrap_err().contains(name));
    }
}

#[test]
fn deep_nesting_meets_a_limit() {
    const DEPTH: usize = 100_000;
    let named_types: String = (0..DEPTH).map(|level| format!("%t{level} = type {{ %t{} }}\n", level + 1)).collect();
    for text in [
        format!("@g = external global {}i8{}", "[1 x ".repeat(DEPTH), "]".repeat(DEPTH)),
        format!("@g = global i32 {}1{}", "add (i32 1, i32 ".repeat(DEPTH), ")".repeat(DEPTH)),
        format!("{named_types}%t{DEPTH} = type i8"),
    ] {
        assert!(read(text.as_bytes()).unwrap_err().contains("limit"));
    }
}

#[test]
fn types_that_double_at_each_level_meet_a_limit() {
    let levels: String = (1..100).map(|level| format!("%t{level} = type {{ %t{0}, %t{0} }}\n", level - 1)).collect();
    assert!(read(format!("%t0 = type {{ i8 }}\n{levels}").as_bytes()).unwrap_err().contains("limit"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_read_or_refused_at_a_place_in_it() {
    for sample in SAMPLES {
        for (end, _) in sample.char_indices() {
            if let Err(error) = parse(&sample[..end]) {
                assert!(error.location().offset().is_some_and(|offset| offset <= end), "{}", error.message());
            }
        }
    }
}
