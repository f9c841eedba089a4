//! Reads assembly text or an object file: sections, symbols, descriptors and metadata at once, and each instruction
//! when it is reached.

mod code;
mod descriptor;
mod directives;
mod lds;
mod metadata;
mod object;

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::machine::{GOT_ADDRESS, SCRATCH_WORDS};
use super::{Error, Fallible, without_mark};
use crate::diagnostic;
use crate::forms::machine_code::object::Object;
use crate::forms::machine_code::read::expression::{self, Definition, Symbols};
use crate::target::{Gpu, Target};
pub use code::{Site, Spelling};
pub use descriptor::{Descriptor, Mode, Origin};
pub use metadata::{KernelMetadata, Parameter};

/// Assembly text or an object file, ready to run.
#[derive(Debug)]
pub struct Program<'a> {
    pub(super) target: Target,
    pub(super) slots: Vec<code::Slot<'a>>,
    binary: Option<code::Binary>,
    pub(super) sections: Vec<Section<'a>>,
    /// The addresses that the global offset table holds. For text, those of all labels.
    pub(super) labels: Vec<u64>,
    symbols: HashMap<&'a str, Symbol<'a>>,
    /// The first slot of each function.
    entries: HashMap<Cow<'a, str>, usize>,
    headers: HashMap<Cow<'a, str>, descriptor::Header<'a>>,
    metadata: HashMap<String, KernelMetadata>,
    /// The shaders that PAL's metadata describes.
    stages: HashMap<String, metadata::PalShader>,
    /// The functions that are aligned as only entry points are.
    entry_points: HashSet<Cow<'a, str>>,
    lds: lds::PlacedLds,
}

#[derive(Debug)]
enum Symbol<'a> {
    /// A place in [`Program::labels`].
    Label(usize),
    Expression(&'a str),
    Number(i64),
}

/// A section that holds data.
#[derive(Debug)]
pub struct Section<'a> {
    pub name: Cow<'a, str>,
    pub start: u64,
    pub is_writable: bool,
    pub bytes: Vec<u8>,
}

impl Program<'static> {
    /// Whether these bytes begin as an object file does, so that they are for [`Self::load`] and not for [`Self::read`].
    pub fn is_object(bytes: &[u8]) -> bool {
        Object::is_elf(bytes)
    }

    /// Loads a relocatable or a shared object that wavesel or LLVM wrote. It names its GPU, which has to be `gpu` if that
    /// is given. `switches` is as for [`Self::read`].
    pub fn load(object: &[u8], gpu: Option<&str>, switches: &str) -> Result<Self, Error> {
        let object = Object::read(object).map_err(Error)?;
        let own = object.identity.gpu().ok_or_else(|| Error("the object is for a GPU that is not supported".into()))?;
        let target = target_for(gpu, Some(own.name), object.identity.os().triple(), "object");
        object::load(Self::empty(target, switches)?, object).map_err(Error)
    }
}

impl<'a> Program<'a> {
    /// Reads what wavesel or llc prints. The GPU is `gpu`, else the one that the text names, else gfx900. `switches` is a
    /// list such as `+wavefrontsize64`, for functions whose assembly does not state their modes.
    pub fn read(assembly: &'a str, gpu: Option<&str>, switches: &str) -> Result<Self, Error> {
        let assembly = without_mark(assembly);
        let (triple, named) = directives::target(assembly);
        let program = Self::empty(target_for(gpu, named, triple, "assembly"), switches)?;
        directives::read(program, assembly).map_err(Error)
    }

    fn empty(target: diagnostic::Result<Target>, switches: &str) -> Result<Self, Error> {
        let target = target.and_then(|target| target.with_switches(switches));
        let target = target
            .map_err(|error| Error([error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ")))?;
        Ok(Self {
            target,
            slots: Vec::new(),
            binary: None,
            sections: Vec::new(),
            labels: Vec::new(),
            symbols: HashMap::new(),
            entries: HashMap::new(),
            headers: HashMap::new(),
            metadata: HashMap::new(),
            stages: HashMap::new(),
            entry_points: HashSet::new(),
            lds: lds::PlacedLds::default(),
        })
    }

    /// The names of the functions, in the order of their code.
    pub fn functions(&self) -> Vec<&str> {
        let mut entries: Vec<_> = self.entries.iter().map(|(name, &slot)| (slot, name.as_ref())).collect();
        entries.sort_unstable();
        entries.into_iter().map(|(_, name)| name).collect()
    }

    /// The slot of a function's first instruction.
    pub(super) fn entry(&self, name: &str) -> Fallible<usize> {
        if let Some(&index) = self.entries.get(name) {
            return Ok(index);
        }
        let nearest =
            self.entries.iter().min_by_key(|&(other, index)| (strsim::levenshtein(other, name), index, other));
        let hint = nearest.map(|(nearest, _)| format!("; the nearest name is `{nearest}`")).unwrap_or_default();
        Err(format!("the file has no function `{name}`{hint}"))
    }

    pub(super) fn metadata(&self, kernel: &str) -> Option<&KernelMetadata> {
        self.metadata.get(kernel)
    }

    fn evaluate(&self, text: &'a str) -> Fallible<i64> {
        expression::evaluate(text, self, 0)
    }
}

/// The GPU that the caller asks for has to be the one that the file names.
fn target_for(asked: Option<&str>, named: Option<&str>, triple: &str, file: &str) -> diagnostic::Result<Target> {
    let target = Target::from_names(asked.or(named).unwrap_or(Gpu::DEFAULT_NAME), triple)?;
    match named.and_then(Gpu::find) {
        Some(own) if own.name != target.gpu.name => {
            let message = format!("the {file} is for {}, not for {}", own.name, target.gpu.name);
            Err(diagnostic::Error::new(diagnostic::Location::NONE, message))
        }
        _ => Ok(target),
    }
}

/// The value of a symbol through which a driver gives the scratch descriptor.
fn scratch_word(name: &str) -> Option<u32> {
    ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"].iter().position(|&word| word == name).map(|at| SCRATCH_WORDS[at])
}

impl<'a> Symbols<'a> for Program<'a> {
    fn definition(&self, name: &str) -> Option<Definition<'a>> {
        Some(match self.symbols.get(name) {
            Some(&Symbol::Label(slot)) => Definition::Value(self.labels[slot] as i64),
            Some(&Symbol::Expression(text)) => Definition::Expression(text),
            Some(&Symbol::Number(number)) => Definition::Value(number),
            None => Definition::Value(scratch_word(name)?.into()),
        })
    }

    fn table_entry(&self, address: u64) -> Option<u64> {
        self.labels.iter().position(|&label| label == address).map(|slot| GOT_ADDRESS + 8 * slot as u64)
    }

    fn target(&self) -> Option<Target> {
        Some(self.target)
    }
}
