//! Reads assembly text: sections, symbols, descriptors and metadata at once, and each instruction when it is reached.
//!
//! Every instruction counts as eight bytes, with its literal in the second half. That is all that `s_getpc_b64` and the
//! relocations after it rely on.

mod decode;
mod descriptor;
mod directives;
mod expression;
mod instruction;
mod lds;
mod metadata;
mod modifiers;
mod operand;
mod text;

use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::machine::CODE_ADDRESS;
use super::{Error, Fallible, without_mark};
use crate::target::{Opcode, Target};
pub use descriptor::{Descriptor, Mode, Origin};
pub use instruction::{Dpp, DppControl, Instruction, Operand, Registers, Swizzle, Unused};
pub use metadata::{KernelMetadata, Parameter};

const INSTRUCTION_BYTES: u64 = 8;

/// Assembly text, ready to run.
#[derive(Debug)]
pub struct Program<'a> {
    pub(super) target: Target,
    pub(super) lines: Vec<Line<'a>>,
    pub(super) sections: Vec<Section<'a>>,
    /// The address of each label. The global offset table holds the same.
    pub(super) labels: Vec<u64>,
    symbols: HashMap<&'a str, Symbol<'a>>,
    /// The functions, in the order of the file.
    functions: Vec<&'a str>,
    headers: HashMap<&'a str, descriptor::Header<'a>>,
    metadata: HashMap<String, KernelMetadata>,
    /// The shaders that PAL's metadata describes.
    stages: HashMap<String, metadata::PalShader>,
    /// The functions that are aligned as only entry points are.
    entry_points: HashSet<&'a str>,
    lds: lds::PlacedLds,
    opcodes: HashMap<&'static str, SmallVec<[Opcode; 4]>>,
}

#[derive(Debug)]
enum Symbol<'a> {
    /// A place in [`Program::labels`].
    Label(usize),
    Expression(&'a str),
    Number(i64),
}

/// An instruction, or with no text the end of a function.
#[derive(Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    decoded: OnceLock<Fallible<Box<Instruction>>>,
}

/// A section that holds data.
#[derive(Debug)]
pub struct Section<'a> {
    pub name: &'a str,
    pub is_writable: bool,
    pub bytes: Vec<u8>,
}

impl<'a> Program<'a> {
    /// Reads what wavesel or llc prints. The GPU is `gpu`, else the one that the text names, else gfx900. `switches` is a
    /// list such as `+wavefrontsize64`, for functions whose assembly does not state their modes.
    pub fn read(assembly: &'a str, gpu: Option<&str>, switches: &str) -> Result<Self, Error> {
        let assembly = without_mark(assembly);
        let target = directives::target(assembly, gpu).and_then(|target| target.with_switches(switches));
        let target = target
            .map_err(|error| Error([error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ")))?;
        let mut opcodes = HashMap::<_, SmallVec<_>>::with_capacity(Opcode::COUNT);
        for &opcode in Opcode::ALL.iter().filter(|opcode| opcode.info().exists_on(target)) {
            opcodes.entry(opcode.info().mnemonic(target)).or_default().push(opcode);
        }
        let program = Self {
            target,
            lines: Vec::new(),
            sections: Vec::new(),
            labels: Vec::new(),
            symbols: HashMap::new(),
            functions: Vec::new(),
            headers: HashMap::new(),
            metadata: HashMap::new(),
            stages: HashMap::new(),
            entry_points: HashSet::new(),
            lds: lds::PlacedLds::default(),
            opcodes,
        };
        directives::read(program, assembly).map_err(Error)
    }

    pub(super) fn instruction(&self, index: usize) -> Result<&Instruction, &String> {
        let line = &self.lines[index];
        let literal = Self::address_of(index) + INSTRUCTION_BYTES / 2;
        line.decoded.get_or_init(|| self.decode(line.text, literal).map(Box::new)).as_deref()
    }

    pub(super) fn address_of(index: usize) -> u64 {
        CODE_ADDRESS + INSTRUCTION_BYTES * index as u64
    }

    pub(super) fn index_at(&self, address: u64) -> Option<usize> {
        let offset = address.checked_sub(CODE_ADDRESS).filter(|offset| offset % INSTRUCTION_BYTES == 0)?;
        usize::try_from(offset / INSTRUCTION_BYTES).ok().filter(|&index| index < self.lines.len())
    }

    /// The index of a function's first instruction.
    pub(super) fn entry(&self, name: &str) -> Fallible<usize> {
        if let Some(&Symbol::Label(slot)) = self.symbols.get(name)
            && let Some(index) = self.index_at(self.labels[slot])
        {
            return Ok(index);
        }
        let nearest = self.functions.iter().min_by_key(|function| strsim::levenshtein(function, name));
        let hint = nearest.map(|nearest| format!("; the nearest name is `{nearest}`")).unwrap_or_default();
        Err(format!("the file has no function `{name}`{hint}"))
    }

    pub(super) fn metadata(&self, kernel: &str) -> Option<&KernelMetadata> {
        self.metadata.get(kernel)
    }
}
