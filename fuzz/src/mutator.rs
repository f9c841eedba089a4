//! Changes whole words and lines. Most changes of single bytes end in the parser, and never reach the stages.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 1 -1 2 3 5 7 8 16 24 31 32 33 63 64 65 128 255 256 4095 4096 65535 65536 2147483647 \
                       -2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808";
const TYPES: &str = "i1 i3 i8 i16 i24 i32 i48 i64 i65 i128 half bfloat float double ptr";

/// A mutator for `fuzz_mutator!`. One change in four is libFuzzer's own.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..4) > 0);
    match text.and_then(|text| change(text, &mut random)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn change(text: &str, random: &mut Rng) -> Option<String> {
    let words = runs(text, |letter| letter.is_ascii_alphanumeric() || "_%$@".contains(letter));
    let word = random.choice(&words)?.clone();
    let (place, new) = match random.u8(..8) {
        0 => (random.choice(runs(text, |letter| letter != '\n'))?, ""),
        1 => {
            let lines = runs(text, |letter| letter != '\n');
            (random.choice(&lines)?.clone(), &text[random.choice(lines)?])
        }
        2 | 3 => (random.choice(runs(text, |letter| letter.is_ascii_digit()))?, one_of(NUMBERS, random)?),
        4 => {
            let types =
                words.iter().map(|word| &text[word.clone()]).filter(|word| TYPES.split(' ').any(|it| it == *word));
            let old = random.choice(types.collect::<Vec<_>>())?;
            return Some(text.replace(old, one_of(TYPES, random)?));
        }
        5 => (word, &text[random.choice(words)?]),
        _ => {
            let alike = words.into_iter().filter(|other| text.as_bytes()[other.start] == text.as_bytes()[word.start]);
            let other = random.choice(alike.collect::<Vec<_>>())?;
            (word, &text[other])
        }
    };
    Some([&text[..place.start], new, &text[place.end..]].concat())
}

fn one_of<'a>(words: &'a str, random: &mut Rng) -> Option<&'a str> {
    random.choice(words.split(' ').collect::<Vec<_>>())
}

/// The longest stretches of such letters.
fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (start, letter) in text.match_indices(belongs) {
        match runs.last_mut().filter(|run| run.end == start) {
            Some(run) => run.end += letter.len(),
            None => runs.push(start..start + letter.len()),
        }
    }
    runs
}
