//! Keeps the input's text plain text on a terminal, in XML, in DOT, in CSV and inside a script element.

use std::borrow::Cow;

/// What a terminal would obey, what reorders text, and what XML cannot hold.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line, in which control characters are spelled out.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if is_hidden(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// For an element's content or a quoted attribute.
pub fn xml(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For a quoted string. Graphviz reads entities in labels too.
pub fn dot(text: &str) -> String {
    visible(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// A spreadsheet takes a field that begins like a formula for one, unless an apostrophe comes first.
pub fn csv(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = visible(text);
    if text.contains([',', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// JSON in which nothing can end the element or open a comment.
pub fn script(json: &str) -> String {
    json.replace("</", "<\\/").replace("<!", "\\u003c!")
}

/// At most so many characters.
pub fn shortened(text: &str, most: usize) -> String {
    let text = visible(text);
    if text.chars().nth(most).is_none() { text.into() } else { text.chars().take(most - 1).chain(['…']).collect() }
}
