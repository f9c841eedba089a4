//! Refuses the attributes, metadata and clauses that change what the output must hold, and that the module has no
//! place for. Those that a function keeps are judged when it is compiled.

use super::{Kind, Parser};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::SymbolId;

fn unsupported(what: &str, name: &str, location: Location) -> Error {
    Error::new(location, format!("the {what} `{}` is not supported", name.escape_debug()))
}

/// For an attribute of a call or of a variable.
pub fn check_string_attribute(key: &str, location: Location) -> Result<()> {
    let help = match key {
        "trap-func-name" => "a trap always enters the trap handler; call the function instead",
        "bss-section" | "data-section" | "rodata-section" | "relro-section" => "give the variable a `section`",
        _ => return Ok(()),
    };
    Err(unsupported("attribute", key, location).with_help(help))
}

pub fn check_parameter_attribute(word: &str, location: Location) -> Result<()> {
    match word {
        "inalloca" | "preallocated" | "swifterror" | "alignstack" => {
            Err(unsupported("parameter attribute", word, location).with_help("it changes how the argument is passed"))
        }
        _ => Ok(()),
    }
}

/// For metadata on a function or on an instruction.
pub fn check_metadata(name: &str, location: Location) -> Result<()> {
    match name {
        "kcfi_type" | "func_sanitize" | "pcsections" => {
            Err(unsupported("metadata", &format!("!{name}"), location).with_help("it asks for data beside the code"))
        }
        _ => Ok(()),
    }
}

impl Parser<'_> {
    /// What follows `$name = comdat`. Weak symbols do the work of the kinds that are accepted.
    pub(super) fn comdat_kind(&mut self) -> Result<()> {
        match self.expect_kind(Kind::Word, "a kind")? {
            kind if matches!(kind.text, "any" | "nodeduplicate" | "noduplicates") => Ok(()),
            kind => Err(unsupported("comdat kind", kind.text, kind.location).with_help("ELF has no such kind")),
        }
    }

    /// Skips the operand bundles of a call, which are hints only on an intrinsic that is dropped.
    pub(super) fn operand_bundles(&mut self) -> Result<()> {
        self.expect(b'[')?;
        self.list(b']', |parser| {
            let name = parser.expect_kind(Kind::String, "the name of an operand bundle")?;
            if name.text != "convergencectrl" {
                return Err(unsupported("operand bundle", name.text, name.location));
            }
            parser.skip_group().map(drop)
        })
    }

    /// Notes the functions in the lists `@llvm.used` and `@llvm.compiler.used`, which assembly may name.
    pub(super) fn note_used_functions(&mut self) -> Result<()> {
        for list in std::mem::take(&mut self.used_lists) {
            self.seek(list);
            self.skip_group()?;
            let end = self.here();
            self.seek(list);
            while self.here() < end && !self.at_end() {
                let token = self.advance();
                if token.kind == Kind::Global
                    && let Some(&(SymbolId::Function(id), _)) = self.symbols.get(&token.unescaped())
                {
                    self.module.used_functions.push(id);
                }
            }
        }
        Ok(())
    }
}
