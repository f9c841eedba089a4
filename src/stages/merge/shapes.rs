//! The table of what each class of memory merges into, and the choice of the instruction for a run of accesses.

use super::accesses::Access;
use super::narrow;
use crate::ops::AddressSpace;
use crate::target::{
    Addressing, DataFormat, Feature, Field, Half, MemoryClass, MemoryInfo, Opcode, Target, TypedFormat,
};

/// What the address of a merged access has to be a multiple of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alignment {
    /// No more than its parts need, so long as the immediate is a multiple of a dword.
    Parts,
    /// Its size, rounded up to a power of two.
    Natural,
    /// The same, where it may reach LDS on a GPU with [`Feature::LdsMisalignedBug`].
    NaturalInLds,
}

pub struct Rules {
    pub most_bytes: i64,
    /// How many bytes that nothing asked for a load may span. They lie between two that are there, on the same pages.
    pub gap_bytes: i64,
    /// How many instructions a merge may move an access, which bounds the values that it keeps alive.
    pub distance: usize,
    alignment: Alignment,
}

impl Rules {
    pub fn of(class: MemoryClass) -> Option<Self> {
        let row =
            |most_bytes, gap_bytes, distance, alignment| Some(Self { most_bytes, gap_bytes, distance, alignment });
        match class {
            MemoryClass::Scalar => row(64, 16, 128, Alignment::Parts),
            MemoryClass::ScalarBuffer => row(64, 0, 64, Alignment::Parts),
            MemoryClass::Buffer | MemoryClass::TypedBuffer | MemoryClass::Global | MemoryClass::Scratch => {
                row(16, 0, 96, Alignment::Parts)
            }
            MemoryClass::Flat => row(16, 0, 96, Alignment::NaturalInLds),
            MemoryClass::Lds => row(16, 0, 96, Alignment::Natural),
            // The size of an element is in the descriptor.
            MemoryClass::FormatBuffer | MemoryClass::Image => None,
        }
    }
}

/// The instruction that replaces a run.
pub struct Shape {
    pub opcode: Opcode,
    /// Where it begins, and how many bytes it spans.
    pub offset: i64,
    pub bytes: u32,
    pub align_log2: u8,
    pub format: i32,
    /// The immediates of an LDS pair, and what has to be added to the address first.
    pub pair: Option<([i32; 2], i32)>,
}

/// The instruction for accesses that adjoin, sorted by offset. `argument_bytes` is the size of the kernel-argument
/// segment if they read it.
pub fn adjoining(run: &[&Access], rules: &Rules, argument_bytes: Option<u32>, target: Target) -> Option<Shape> {
    let head = run[0];
    let start = head.place().offset;
    let end = run.iter().map(|access| access.place().end()).max()?;
    let (offset, bytes) = match head.info.class {
        MemoryClass::Scalar | MemoryClass::ScalarBuffer => {
            scalar_span(run, start, end, argument_bytes, target).filter(|span| i64::from(span.1) <= rules.most_bytes)?
        }
        _ => (start, (end - start) as u32),
    };
    let align_at_start = |access: &&Access| access.footprint.access.at_offset((access.place().offset - offset) as u32);
    let align_log2 = run.iter().map(|access| align_at_start(access).align_log2).max()?;
    let may_be_lds = matches!(head.footprint.access.space, AddressSpace::Flat | AddressSpace::Local);
    let is_aligned = match rules.alignment {
        // A flat address may lie in scratch, which some GPUs reach only a dword at a time.
        Alignment::NaturalInLds if may_be_lds && bytes > 4 && target.has(Feature::DwordFlatScratch) => false,
        Alignment::NaturalInLds if !(may_be_lds && target.has(Feature::LdsMisalignedBug)) => true,
        Alignment::Parts => {
            offset % 4 == 0
                || head.footprint.access.space != AddressSpace::Buffer
                || head.info.class != MemoryClass::Buffer
        }
        Alignment::Natural | Alignment::NaturalInLds => 1 << align_log2 >= bytes,
    };
    let (info, format) = match head.info.class {
        MemoryClass::TypedBuffer => typed(run, offset, target)?,
        _ => (MemoryInfo { bytes: bytes as u8, signed: false, half: Half::No, ..head.info }, 0),
    };
    // A typed access of 12 bytes has a record on every GPU, but is made only where a plain one could be.
    let has_size = bytes != 12 || Opcode::BUFFER_LOAD_DWORDX3_OFFSET.info().exists_on(target);
    let is_aligned = is_aligned
        && run
            .iter()
            .all(|access| !narrow::is_narrow(access) || narrow::can_widen(access, bytes, 1 << align_log2, target));
    let opcode =
        Opcode::find_memory(info).filter(|opcode| is_aligned && has_size && opcode.info().exists_on(target))?;
    Some(Shape { opcode, offset, bytes, align_log2, format, pair: None })
}

/// A scalar load's size is a power of two, or on some GPUs three dwords, and each part has to be whole registers that are
/// aligned in it. A load of kernel arguments may take in their neighbours to get there.
fn scalar_span(
    run: &[&Access],
    start: i64,
    end: i64,
    argument_bytes: Option<u32>,
    target: Target,
) -> Option<(i64, u32)> {
    if run.iter().any(|access| narrow::is_narrow(access)) {
        return None;
    }
    // The segment is aligned to 16 bytes, so the rest of its last 16 is on the same page.
    let (lowest, highest) = match argument_bytes.filter(|_| run[0].info.addressing == Addressing::Immediate) {
        Some(bytes) => (0, end.max(bytes.next_multiple_of(16).into())),
        None => (start, end),
    };
    let used: u32 = run.iter().map(|access| access.place().bytes).sum();
    let least = ((end - start) as u32).next_power_of_two();
    let odd = (end - start == 12 && target.has(Feature::OddScalarLoads)).then_some(12);
    let sizes = odd.into_iter().chain([least, 2 * least]).filter(|&bytes| bytes <= 64 && bytes <= 4 * used);
    let starts =
        |bytes: u32| ((end - i64::from(bytes)).max(lowest)..=start).rev().step_by(4).map(move |offset| (offset, bytes));
    sizes.flat_map(starts).find(|&(offset, bytes)| {
        let is_aligned = |access: &&Access| {
            (access.place().offset - offset) % i64::from(access.place().bytes.next_power_of_two().min(16)) == 0
        };
        offset % 4 == 0 && offset + i64::from(bytes) <= highest && run.iter().all(is_aligned)
    })
}

/// Components of one width and number format add up. Narrow ones have to be aligned for the wider element.
fn typed(run: &[&Access], offset: i64, target: Target) -> Option<(MemoryInfo, i32)> {
    let decode = |access: &Access| TypedFormat::decode(access.format as u32, target);
    let TypedFormat { data, number } = decode(run[0])?;
    let width = data.component_width()?;
    let matches = |access: &&Access| {
        let own = DataFormat::uniform(width, access.info.components.into());
        decode(access).is_some_and(|format| format.number == number && Some(format.data) == own)
    };
    let components: u8 = run.iter().map(|access| access.info.components).sum();
    let data = DataFormat::uniform(width, components.into())?;
    let is_aligned = offset % i64::from(width / 8 * components).min(4) == 0;
    let format = TypedFormat { data, number }.encode(target).filter(|_| is_aligned && run.iter().all(matches))?;
    Some((MemoryInfo { components, ..run[0].info }, format as i32))
}

/// Whether the access can be half of an LDS pair.
pub fn can_pair(access: &Access) -> bool {
    access.info.class == MemoryClass::Lds
        && access.info.addressing == Addressing::Vector
        && matches!(access.info.bytes, 4 | 8)
}

/// The `read2` or `write2` for two LDS accesses, the lower one first.
pub fn paired(low: &Access, high: &Access, target: Target) -> Option<Shape> {
    let offsets = [low.place().offset as i32, high.place().offset as i32];
    let [near, far] = [Addressing::Pair, Addressing::Pair64].map(|addressing| MemoryInfo { addressing, ..low.info });
    let most = *target.field_range(Opcode::find_memory(near)?, Field::Offset)?.end() as i32;
    // Leaving the address alone is best, and then a round sum, which neighbouring pairs can share.
    let round = offsets[0] & -((most + 1) * near.offset_unit(target));
    let mut forms = [0, round, offsets[0]].into_iter().flat_map(|added| [(added, near), (added, far)]);
    let (added, form) = forms.find(|&(added, form)| {
        let unit = form.offset_unit(target);
        offsets.iter().all(|offset| (offset - added) % unit == 0 && (offset - added) / unit <= most)
    })?;
    let (opcode, unit) = (Opcode::find_memory(form)?, form.offset_unit(target));
    (low.info == high.info && offsets[0] < offsets[1]).then_some(Shape {
        opcode,
        offset: low.place().offset,
        bytes: (high.place().end() - low.place().offset) as u32,
        align_log2: low.footprint.access.align_log2,
        format: 0,
        pair: Some((offsets.map(|offset| (offset - added) / unit), added)),
    })
}
