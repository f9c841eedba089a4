//! Picks each function's convention and attributes out of the IR document. The IR itself is not checked.

use hashbrown::HashMap;

use super::cursor::Cursor;
use super::names;
use crate::target::{Convention, Interface};

#[derive(Default)]
pub struct Stubs<'a> {
    pub triple: Option<&'a str>,
    /// The line of each `define`, by the function's name.
    definitions: HashMap<String, Cursor<'a>>,
    /// The text of each group of attributes, by its number.
    groups: HashMap<&'a str, Cursor<'a>>,
}

/// The lines that describe one function.
#[derive(Default)]
pub struct Stub<'a> {
    lines: Vec<Cursor<'a>>,
}

impl<'a> Stubs<'a> {
    pub fn read(lines: &[Cursor<'a>]) -> Self {
        let mut stubs = Self::default();
        for mut line in lines.iter().copied() {
            match line.word() {
                "target" if line.eat("triple") && line.eat("=") => stubs.triple = line.string().ok(),
                "attributes" if line.eat("#") => drop(stubs.groups.insert(line.word(), line)),
                "define" => stubs.definitions.extend(line.after("@").and_then(|mut it| Some((it.name().ok()?, line)))),
                _ => {}
            }
        }
        stubs
    }

    pub fn find(&self, name: &str) -> Option<Stub<'a>> {
        let definition = *self.definitions.get(name)?;
        let groups = definition.rest().split_whitespace().filter_map(|word| self.groups.get(word.strip_prefix('#')?));
        Some(Stub { lines: [definition].into_iter().chain(groups.copied()).collect() })
    }
}

impl<'a> Stub<'a> {
    /// Empty for an attribute without a value.
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        let mut rest = self.lines.iter().find_map(|line| line.after(&format!("\"{key}\"")))?;
        if rest.eat("=") { rest.string().ok() } else { Some("") }
    }

    /// The number at this place of an attribute's list.
    fn number<T: std::str::FromStr>(&self, key: &str, place: usize) -> Option<T> {
        self.attribute(key)?.split(',').nth(place)?.trim().parse().ok()
    }

    pub fn describe(&self, interface: &mut Interface) {
        let words =
            self.lines.first().map_or("", Cursor::rest).split_whitespace().take_while(|word| !word.starts_with('@'));
        let mut conventions = words.filter_map(|word| names::CONVENTIONS.iter().find(|entry| entry.0 == word));
        interface.convention = conventions.next().map_or(Convention::Callable, |entry| entry.1);
        interface.workgroup_limit = self.number("amdgpu-flat-work-group-size", 1).unwrap_or(0);
        interface.sgpr_limit = self.number("amdgpu-num-sgpr", 0);
        interface.vgpr_limit = self.number("amdgpu-num-vgpr", 0);
        interface.least_waves = self.number("amdgpu-waves-per-eu", 0);
        interface.table_high = self.number("amdgpu-git-ptr-high", 0);
        interface.buffer_align = self.number("wavesel-buffer-align", 0);
        interface.may_skip_export = self.attribute("amdgpu-color-export") == Some("0");
        interface.uses_flat_scratch = self.attribute("wavesel-flat-scratch").is_some();
        interface.shrink_sbuffer = self.attribute("amdgpu-shrink-buggy-sbuffer-opcodes").is_some();
    }
}
