//! Reads `target datalayout`. Its alignments are followed; the hardware fixes the byte order and the width of pointers.
//!
//! Old layouts give other widths to pointers that their modules never put in memory. So such an entry is an error only
//! where the size of one of its pointers is needed.

use hashbrown::HashSet;

use super::Parser;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{
    AddressSpace, AggregateId, Align, CallingConvention, Layout, LayoutSubject, Shape, Type, Types, limits,
};

const ENTRY_LIMIT: u64 = 64;

enum Entry {
    /// It bears only on the optimizer, or says what holds anyway.
    Idle,
    Alignment(LayoutSubject, Align),
    /// The pointers of this space, or their indices, have another width than on amdgcn.
    OtherWidth(AddressSpace),
}

/// `None` for an entry that cannot be followed.
fn entry(text: &str) -> Option<Entry> {
    if matches!(text, "" | "e" | "m:e") || text.starts_with(['n', 'S', 'A', 'G', 'P', 'F']) {
        return Some(Entry::Idle);
    }
    let (kind, rest) = text.split_at_checked(1)?;
    let number = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u32>().ok() };
    let numbers: Vec<u32> = rest.split(':').map(number).collect::<Option<_>>()?;
    let (subject, align_bits) = match (kind, &numbers[..]) {
        // A byte is aligned to itself in every layout.
        ("i", &[bits, align, ..]) if bits != 8 || align == 8 => (LayoutSubject::Integer(bits), align),
        ("f", &[bits, align, ..]) => (LayoutSubject::Float(bits), align),
        ("v", &[bits, align, ..]) => (LayoutSubject::Vector(bits), align),
        ("a", &[_, align, ..]) => (LayoutSubject::Structure, align.max(8)),
        ("p", &[space, bits, align, ref more @ ..]) => {
            let space = AddressSpace(space.try_into().ok()?);
            let has_other_index = bits <= 64 && more.get(1).is_some_and(|&index_bits| index_bits != bits);
            if bits != space.pointer_bits() || has_other_index {
                return Some(Entry::OtherWidth(space));
            }
            (LayoutSubject::Pointer(space), align)
        }
        _ => return None,
    };
    let is_valid = align_bits.is_power_of_two() && (8..1 << 16).contains(&align_bits);
    is_valid.then(|| Entry::Alignment(subject, Align::of((align_bits / 8).into())))
}

/// The entries that give pointers another width.
#[derive(Default)]
pub struct OtherWidths {
    entries: Vec<(AddressSpace, String)>,
    searched: HashSet<AggregateId>,
}

impl OtherWidths {
    /// The entry for a pointer that the type holds.
    fn find(&mut self, ty: Type, types: &Types) -> Option<String> {
        match ty {
            Type::Aggregate(id) if !self.searched.insert(id) => None,
            Type::Aggregate(id) => match types.shape(id) {
                &Shape::Array { element, .. } => self.find(element, types),
                Shape::Struct { fields, .. } => fields.iter().find_map(|&field| self.find(field, types)),
            },
            _ => self.entries.iter().find(|entry| Some(entry.0) == ty.address_space()).map(|entry| entry.1.clone()),
        }
    }
}

fn unsupported(entry: &str, location: Location) -> Error {
    Error::new(location, format!("the data layout entry `{}` is not supported", entry.escape_debug()))
        .with_help("only alignments may differ from amdgcn's; make the IR for that target")
}

impl Parser<'_> {
    pub(super) fn data_layout(&mut self, text: &str, location: Location) -> Result<()> {
        limits::check(text.split('-').count() as u64, ENTRY_LIMIT, "the number of data layout entries", location)?;
        let (mut alignments, mut widths) = (Vec::new(), Vec::new());
        for part in text.split('-') {
            match entry(part).ok_or_else(|| unsupported(part, location))? {
                Entry::Idle => {}
                Entry::Alignment(subject, align) => alignments.push((subject, align)),
                Entry::OtherWidth(space) => widths.push((space, part.to_owned())),
            }
        }
        // Where space 2 has 64 bits it is the old constant space, which is read as 4, whatever 4 then was.
        if widths.iter().any(|(_, part)| part == "p2:64:64") {
            widths.retain(|&(space, _)| !matches!(space, AddressSpace::REGION | AddressSpace::CONSTANT));
        }
        self.other_widths.entries = widths;
        let layout = Layout::new(alignments);
        if layout.is_usual() && self.module.types.layout().is_usual() {
            return Ok(());
        }
        if !self.module.globals.is_empty() || !self.module.types.layout().is_usual() {
            return Err(Error::new(location, "`target datalayout` stands once, before the global variables"));
        }
        let too_large = || limits::exceeded(limits::TYPE_BYTES, "the size of a type in bytes", location);
        self.module.types.set_layout(layout).ok_or_else(too_large)
    }

    /// Fails if the type holds a pointer to which the module gives another width.
    #[inline]
    pub(super) fn check_layout(&mut self, ty: Type, location: Location) -> Result<()> {
        if self.other_widths.entries.is_empty() {
            return Ok(());
        }
        self.other_widths.find(ty, &self.module.types).map_or(Ok(()), |entry| Err(unsupported(&entry, location)))
    }

    /// Checks the variables, and the arguments that lie in memory.
    pub(super) fn check_layout_of_symbols(&mut self) -> Result<()> {
        if self.other_widths.entries.is_empty() {
            return Ok(());
        }
        let mut stored: Vec<_> = self.module.globals.iter().map(|global| (global.ty, global.symbol.location)).collect();
        for function in self.module.functions.iter().filter(|function| function.body.is_some()) {
            let is_kernel = function.convention == CallingConvention::Kernel;
            let types = function.parameters.iter().filter_map(|it| it.pointee.or(is_kernel.then_some(it.ty)));
            stored.extend(types.map(|ty| (ty, function.symbol.location)));
        }
        stored.into_iter().try_for_each(|(ty, location)| self.check_layout(ty, location))
    }
}
