//! Makes one program of several files, each of which has its own local symbols.
//!
//! The files lie one after another. They are read twice: the first time tells where each has what it exports.

use hashbrown::HashMap;

use super::code::Binary;
use super::{Program, Symbol, directives, object, scratch_word, target_for};
use crate::emulator::machine::{CODE_ADDRESS, GOT_ADDRESS};
use crate::emulator::{Error, Fallible, without_mark};
use crate::forms::machine_code::object::Object;
use crate::forms::machine_code::read::expression::{self, Definition, Symbols};
use crate::target::{Gpu, Target};

pub const PAGE_BYTES: u64 = 0x1000;

/// One of the files of a [`Program`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum File<'a> {
    /// What wavesel or llc prints.
    Assembly(&'a str),
    /// An ELF object. A shared one cannot be linked with other files.
    Object(&'a [u8]),
}

/// What is one file's own.
#[derive(Debug, Default)]
pub struct Unit<'a> {
    /// Empty if it is the only file.
    name: String,
    first_slot: usize,
    pub first_section: usize,
    /// Where its code begins.
    pub address: u64,
    pub symbols: HashMap<&'a str, Symbol<'a>>,
    pub binary: Option<Binary>,
    /// What other files may name, each with whether it is weak.
    pub exported: Vec<(String, Export)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Export {
    pub address: u64,
    pub is_weak: bool,
}

/// The names that an expression of one file may use.
pub struct Scope<'p, 'a> {
    program: &'p Program<'a>,
    unit: &'p Unit<'a>,
}

impl<'a> Scope<'_, 'a> {
    pub fn evaluate(&self, text: &'a str) -> Fallible<i64> {
        expression::evaluate(text, self, 0)
    }
}

impl<'a> Symbols<'a> for Scope<'_, 'a> {
    fn definition(&self, name: &str) -> Option<Definition<'a>> {
        Some(match self.unit.symbols.get(name) {
            Some(&Symbol::Label(slot)) => Definition::Value(self.program.labels[slot] as i64),
            Some(&Symbol::Expression(text)) => Definition::Expression(text),
            Some(&Symbol::Number(number)) => Definition::Value(number),
            None => Definition::Value(self.program.foreign(name)? as i64),
        })
    }

    fn table_entry(&self, address: u64) -> Option<u64> {
        self.program.labels.iter().position(|&label| label == address).map(|slot| GOT_ADDRESS + 8 * slot as u64)
    }

    fn target(&self) -> Option<Target> {
        Some(self.program.target)
    }
}

/// The triple and the GPU that a file names, and what a message calls the file.
fn identity(file: File<'_>) -> Fallible<(&str, Option<&str>, &'static str)> {
    match file {
        File::Assembly(text) => {
            let (triple, gpu) = directives::target(without_mark(text));
            Ok((triple, gpu, "assembly"))
        }
        File::Object(bytes) => {
            let identity = Object::read(bytes)?.identity;
            let gpu = identity.gpu().ok_or("the object is for a GPU that is not supported")?;
            Ok((identity.os().triple(), Some(gpu.name), "object"))
        }
    }
}

/// The program borrows nothing of an object.
pub fn load_object(bytes: &[u8], gpu: Option<&str>, switches: &str) -> Result<Program<'static>, Error> {
    let (triple, named, kind) = identity(File::Object(bytes)).map_err(Error)?;
    let mut program = Program::empty(target_for(gpu, named, triple, kind), switches)?;
    program.begin_unit("");
    object::load(program, Object::read(bytes).map_err(Error)?).map_err(Error)
}

impl<'a> Program<'a> {
    /// Links files for one GPU, each with the name that messages call it. A launch may start any of their functions.
    /// `gpu` and `switches` are as for [`Self::read`].
    pub fn link(files: &[(&str, File<'a>)], gpu: Option<&str>, switches: &str) -> Result<Self, Error> {
        let in_file = |name: &str, why: String| Error(if files.len() > 1 { format!("{name}: {why}") } else { why });
        let identities = files.iter().map(|&(name, file)| identity(file).map_err(|why| in_file(name, why)));
        let identities = identities.collect::<Result<Vec<_>, _>>()?;
        let gpu = gpu.or_else(|| identities.iter().find_map(|it| it.1.filter(|name| Gpu::find(name).is_some())));
        let empty = |&(triple, named, kind)| Self::empty(target_for(gpu, named, triple, kind), switches);
        let first = identities.first().ok_or_else(|| Error("there is no file to run".into()))?;
        for ((name, _), identity) in files.iter().zip(&identities).skip(1) {
            empty(identity).map_err(|Error(why)| in_file(name, why))?;
        }
        let read = |exports: HashMap<String, Export>| {
            let mut program = Self { exports, ..empty(first)? };
            for &(name, file) in files {
                program.begin_unit(if files.len() > 1 { name } else { "" });
                program = program.with(file, files.len() > 1).map_err(|why| in_file(name, why))?;
            }
            program.labels.extend(program.exports.values().map(|export| export.address));
            Ok(program)
        };
        let placed = read(HashMap::new())?;
        if files.len() == 1 { Ok(placed) } else { read(placed.gather_exports().map_err(Error)?) }
    }

    fn with(self, file: File<'a>, has_others: bool) -> Fallible<Self> {
        let has_lds = self.lds.bytes > 0 || self.lds.is_open;
        let (lds, mut program) = match file {
            File::Assembly(text) => {
                (self.lds, directives::read(Self { lds: Default::default(), ..self }, without_mark(text))?)
            }
            File::Object(bytes) => {
                let object = Object::read(bytes)?;
                if has_others && object.sections.iter().any(|section| section.address.is_some()) {
                    return Err("a shared object cannot be linked with other files".into());
                }
                (self.lds, object::load(self, object)?)
            }
        };
        if has_lds && (program.lds.bytes > 0 || program.lds.is_open) {
            return Err("only one of the files can have symbols in LDS".into());
        }
        program.lds = if has_lds { lds } else { program.lds };
        Ok(program)
    }

    fn begin_unit(&mut self, name: &str) {
        let address = self.slots.last().map_or(CODE_ADDRESS, |last| (last.address + 1).next_multiple_of(PAGE_BYTES));
        let (first_slot, first_section) = (self.slots.len(), self.sections.len());
        self.units.push(Unit { name: name.into(), first_slot, first_section, address, ..Unit::default() });
    }

    /// A strong definition takes the place of weak ones.
    fn gather_exports(&self) -> Fallible<HashMap<String, Export>> {
        let mut exports = HashMap::<String, Export>::new();
        for (unit, (name, export)) in self.units.iter().flat_map(|unit| unit.exported.iter().map(move |it| (unit, it)))
        {
            match exports.get(name) {
                Some(known) if !known.is_weak && !export.is_weak => {
                    return Err(format!("{}: `{name}` is defined in another file too", unit.name));
                }
                Some(_) if export.is_weak => {}
                _ => _ = exports.insert(name.clone(), *export),
            }
        }
        Ok(exports)
    }

    /// The value of a symbol that a file does not define: another file's, or a driver's.
    pub(super) fn foreign(&self, name: &str) -> Option<u64> {
        self.exports.get(name).map(|export| export.address).or_else(|| scratch_word(name).map(u64::from))
    }

    /// The file that is being read.
    pub(super) fn unit(&mut self) -> &mut Unit<'a> {
        self.units.last_mut().expect("a unit is begun before its file is read")
    }

    pub(super) fn unit_of(&self, slot: usize) -> &Unit<'a> {
        &self.units[self.units.partition_point(|unit| unit.first_slot <= slot) - 1]
    }

    /// That of the file with this slot. Past the last slot, that of the file that is being read.
    pub(super) fn scope(&self, slot: usize) -> Scope<'_, 'a> {
        Scope { program: self, unit: self.unit_of(slot) }
    }

    /// Where a slot is, for a message.
    pub(in crate::emulator) fn place_of(&self, slot: usize) -> String {
        let (name, site) = (&self.unit_of(slot).name, self.slots[slot].site);
        if name.is_empty() { site.to_string() } else { format!("{name}, {site}") }
    }
}
