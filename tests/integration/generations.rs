//! Only `src/target` names a generation. All other code asks for a capability or reads a table, so that a new
//! generation inherits nothing by accident. Comments, messages and tests may name GPUs.

use std::fs;

use walkdir::WalkDir;

/// Whether the line has a generation in an identifier, or a string that is only a GPU's name or the start of one.
fn names_a_generation(line: &str) -> bool {
    let code = line.split("//").next().unwrap();
    let is_part_of_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    code.to_ascii_lowercase().match_indices("gfx").any(|(at, _)| {
        let start = code[..at].trim_end_matches(is_part_of_word).len();
        let end = code.len() - code[at..].trim_start_matches(is_part_of_word).len();
        let (word, rest) = (&code[start..end], &code[at + "gfx".len()..end]);
        let has_number = rest.starts_with(|letter: char| letter.is_ascii_digit());
        let is_gpu_name = word.starts_with("gfx") && !word.contains('_') && (has_number || rest.is_empty());
        let is_whole_string = code[..start].ends_with('"') && code[end..].starts_with('"');
        if is_whole_string { is_gpu_name } else { has_number && !is_gpu_name }
    })
}

#[test]
fn a_generation_is_recognized_in_any_spelling() {
    for line in ["has(Feature::Gfx8Plus)", "&[GFX10]", "let is_gfx10 = x;", r#"name == "gfx90a""#, r#"trim("gfx")"#] {
        assert!(names_a_generation(line), "{line}");
    }
    for line in ["x(); // Gfx8Plus", r#"help("it needs gfx900")"#, "CallingConvention::Gfx", r#""amdgpu_gfx""#] {
        assert!(!names_a_generation(line), "{line}");
    }
}

#[test]
fn only_the_target_names_a_generation() {
    let (mut found, mut files) = (Vec::new(), 0);
    for path in WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path()) {
        let is_test = path.iter().any(|part| part == "testing" || part == "tests" || part == "tests.rs");
        if is_test || path.starts_with("src/target") || path.extension().is_none_or(|it| it != "rs") {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for (number, line) in (1..).zip(product.lines()).filter(|(_, line)| names_a_generation(line)) {
            found.push(format!("{}:{number}: {}", path.display(), line.trim()));
        }
        files += 1;
    }
    assert!(files > 100 && found.is_empty(), "add a feature or a field of a table in src/target instead: {found:#?}");
}
