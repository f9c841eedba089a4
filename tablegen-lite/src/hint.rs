//! Help for a word that is unknown here and known elsewhere. Records of a class `Hint` give it, with the fields
//! `list<string> Words`, `string Help` and `bit Suffix`.

use crate::classes::ClassId;
use crate::diagnostic::Diagnostic;
use crate::evaluate::Evaluated;
use crate::record::{Record, Records};
use crate::syntax::Name;

impl Records {
    /// What the library's hints say about an unknown word.
    pub fn hint(&self, word: &str) -> Option<String> {
        self.of_class("Hint").filter(|hint| hint.in_library()).find_map(|hint| self.help_of(hint, word))
    }

    fn help_of(&self, hint: Record, word: &str) -> Option<String> {
        let mut words = hint.field("Words").elements().map(|word| word.string());
        if !hint.bit("Suffix") {
            return words.any(|known| known == word).then(|| hint.string("Help").to_owned());
        }
        let stem = words.find_map(|suffix| word.strip_suffix(suffix)).filter(|stem| self.get(stem).is_some())?;
        Some(format!("write `{stem}`: {}", hint.string("Help")))
    }

    /// The class that a record inherits from.
    pub(crate) fn parent_class(&self, name: &Name) -> Evaluated<ClassId> {
        self.classes.resolve(name).map_err(|error| error.map(|error| self.with_hint(error, &name.text)))
    }

    /// Gives the error for an unknown word its hint, if there is one, in place of a guess.
    pub(crate) fn with_hint(&self, error: Diagnostic, word: &str) -> Diagnostic {
        match self.hint(word) {
            Some(help) => error.help(help),
            None => error,
        }
    }
}
