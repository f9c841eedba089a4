//! Names as people read them, taken from the text of the IR.

use std::borrow::Cow;

/// The text before the first of the marks that stands outside quotes.
pub fn before_unquoted<'a>(text: &'a str, marks: &[char]) -> &'a str {
    let mut is_quoted = false;
    let ends = |character| {
        is_quoted ^= character == '"';
        !is_quoted && marks.contains(&character)
    };
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// The name of a statement's result or of a parameter, or else a first word.
pub fn leading_name(text: &str) -> &str {
    before_unquoted(text, &[' ', '\t', '\n', '\r', '=', ',', '(', ')', ';'])
}

/// With letters in place of the escapes by which LLVM spells those beyond ASCII: `größe` for `gr\C3\B6\C3\9Fe`.
pub fn readable(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let high_byte =
        |text: &str| u8::from_str_radix(text.strip_prefix('\\')?.get(..2)?, 16).ok().filter(|it| !it.is_ascii());
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(start) = rest.find('\\') {
        let (before, escapes) = rest.split_at(start);
        let bytes: Vec<u8> = (0..).map_while(|index| high_byte(escapes.get(3 * index..)?)).collect();
        let length = if escapes.starts_with("\\\\") { 2 } else { (3 * bytes.len()).max(1) };
        let letters = String::from_utf8(bytes).ok().filter(|letters| !letters.is_empty());
        shown.extend([before, letters.as_deref().unwrap_or(&escapes[..length])]);
        rest = &escapes[length..];
    }
    (shown + rest).into()
}
