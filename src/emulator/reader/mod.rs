//! Reads assembly text or an object file: sections, symbols, descriptors and metadata at once, and each instruction
//! when it is reached.

mod code;
mod descriptor;
mod directives;
mod lds;
mod link;
mod metadata;
mod object;

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::machine::SCRATCH_WORDS;
use super::{Error, Fallible};
use crate::diagnostic;
use crate::forms::machine_code::object::Object;

use crate::target::{Gpu, Target};
pub use code::{Site, Spelling};
pub use descriptor::{Descriptor, Mode, Origin};
pub use link::File;
pub use metadata::{KernelMetadata, Parameter};

/// Assembly text or an object file, ready to run.
#[derive(Debug)]
pub struct Program<'a> {
    pub(super) target: Target,
    pub(super) slots: Vec<code::Slot<'a>>,
    /// The files, in the order of their slots, and the addresses of what they define for each other.
    units: Vec<link::Unit<'a>>,
    exports: HashMap<String, link::Export>,
    pub(super) sections: Vec<Section<'a>>,
    /// The addresses that the global offset table holds. For text, those of all labels.
    pub(super) labels: Vec<u64>,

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
        link::load_object(object, gpu, switches)
    }
}

impl<'a> Program<'a> {
    /// Reads what wavesel or llc prints. The GPU is `gpu`, else the one that the text names, else gfx900. `switches` is a
    /// list such as `+wavefrontsize64`, for functions whose assembly does not state their modes.
    pub fn read(assembly: &'a str, gpu: Option<&str>, switches: &str) -> Result<Self, Error> {
        Self::link(&[("", File::Assembly(assembly))], gpu, switches)
    }

    fn empty(target: diagnostic::Result<Target>, switches: &str) -> Result<Self, Error> {
        let target = target.and_then(|target| target.with_switches(switches));
        let target = target
            .map_err(|error| Error([error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ")))?;
        Ok(Self {
            target,
            slots: Vec::new(),
            units: Vec::new(),
            exports: HashMap::new(),
            sections: Vec::new(),
            labels: Vec::new(),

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
