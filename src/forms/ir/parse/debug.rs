//! Reads the file, line and column of each `!dbg`. Code does not depend on them, so one that cannot be read is left out.

use hashbrown::HashMap;

use super::{Kind, Parser, Token};
use crate::diagnostic::Location;
use crate::forms::ir::{SourceFile, SourcePlace};

/// How many scopes are searched for one that names its file.
const MOST_SCOPES: usize = 16;

/// The fields that matter of a node such as `!DILocation(line: 3, scope: !7)`.
#[derive(Default)]
struct Fields<'a> {
    line: u32,
    column: u32,
    /// Where the nodes are that are named.
    scope: Option<Location>,
    file: Option<Location>,
    filename: Option<Token<'a>>,
    directory: Option<Token<'a>>,
}

impl<'a> Parser<'a> {
    pub(super) fn source_lines(&mut self) {
        let (mut places, mut files) = (HashMap::new(), HashMap::new());
        for (location, node) in std::mem::take(&mut self.debug_nodes) {
            let Some(node) = self.definition_at(node) else { continue };
            if let Some(place) = *places.entry(node).or_insert_with(|| self.source_place(node, &mut files)) {
                self.module.source_lines.places.insert(location, place);
            }
        }
    }

    /// `files` has the file of each scope that has been seen.
    fn source_place(&mut self, node: Location, files: &mut HashMap<Location, Option<u32>>) -> Option<SourcePlace> {
        let fields = self.debug_fields(node)?;
        let scope = if fields.file.is_some() { node } else { fields.scope? };
        let file = (*files.entry(scope).or_insert_with(|| self.file_of(scope)))?;
        Some(SourcePlace { file, line: fields.line, column: fields.column.min(u16::MAX.into()) })
    }

    fn file_of(&mut self, mut node: Location) -> Option<u32> {
        for _ in 0..MOST_SCOPES {
            let fields = self.debug_fields(node)?;
            let Some(name) = fields.filename else {
                node = fields.file.or(fields.scope)?;
                continue;
            };
            let text = |token: Token| token.unescaped().replace('\0', "");
            let name = Some(text(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "<unknown>".into());
            let file = SourceFile { directory: fields.directory.map(text).unwrap_or_default(), name };
            let files = &mut self.module.source_lines.files;
            let number = files.iter().rposition(|known| *known == file).unwrap_or_else(|| {
                files.push(file);
                files.len() - 1
            });
            return Some(number as u32);
        }
        None
    }

    /// Where the node is that stands, or is named, here.
    fn definition_at(&self, location: Location) -> Option<Location> {
        let token = Some(self.token_at(location)).filter(|token| token.kind == Kind::Metadata)?;
        token.number().map_or(Some(location), |number| self.metadata.get(&number).copied())
    }

    fn debug_fields(&mut self, node: Location) -> Option<Fields<'a>> {
        self.seek(node);
        (self.advance().kind == Kind::Metadata && self.eat(b'(')).then_some(())?;
        let mut fields = Fields::default();
        while !self.eat(b')') {
            if self.skip_group().ok()? {
                continue;
            }
            let key = Some(self.advance()).filter(|key| key.kind != Kind::End)?;
            if key.kind != Kind::Label {
                continue;
            }
            let value = self.token();
            let number = || value.number().and_then(|number| number.try_into().ok()).unwrap_or(0);
            match key.text {
                "line" => fields.line = number(),
                "column" => fields.column = number(),
                "scope" => fields.scope = self.definition_at(value.location),
                "file" => fields.file = self.definition_at(value.location),
                "filename" => fields.filename = Some(value),
                "directory" => fields.directory = Some(value),
                _ => {}
            }
        }
        Some(fields)
    }
}
