//! The places in code and data that a linker or a loader fills in.

/// By the numbers of the ELF ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    Absolute32Low = 1,
    Absolute32High = 2,
    Absolute64 = 3,
    Relative32 = 4,
    Relative64 = 5,
    Absolute32 = 6,
    /// The distance to the symbol's entry in the global offset table.
    Table = 7,
    TableLow = 8,
    TableHigh = 9,
    RelativeLow = 10,
    RelativeHigh = 11,
    /// The address at which a shared object is loaded, plus the addend.
    LoadAddress = 13,
}

impl RelocationKind {
    pub const ALL: [Self; 12] = [
        Self::Absolute32Low,
        Self::Absolute32High,
        Self::Absolute64,
        Self::Relative32,
        Self::Relative64,
        Self::Absolute32,
        Self::Table,
        Self::TableLow,
        Self::TableHigh,
        Self::RelativeLow,
        Self::RelativeHigh,
        Self::LoadAddress,
    ];

    /// What follows the symbol in an instruction's literal, for the kinds that can be asked for there.
    pub fn suffix(self) -> Option<&'static str> {
        match self {
            Self::Absolute32Low => Some("@abs32@lo"),
            Self::Absolute32High => Some("@abs32@hi"),
            Self::Table => Some("@gotpcrel"),
            Self::TableLow => Some("@gotpcrel32@lo"),
            Self::TableHigh => Some("@gotpcrel32@hi"),
            Self::RelativeLow => Some("@rel32@lo"),
            Self::RelativeHigh => Some("@rel32@hi"),
            _ => None,
        }
    }

    /// Whether the value is the distance from the place to the symbol, or to its entry in the global offset table.
    pub fn is_relative(self) -> bool {
        self.uses_table()
            || matches!(self, Self::Relative32 | Self::Relative64 | Self::RelativeLow | Self::RelativeHigh)
    }

    /// The size of the place.
    pub fn bytes(self) -> usize {
        if matches!(self, Self::Absolute64 | Self::Relative64 | Self::LoadAddress) { 8 } else { 4 }
    }

    pub fn uses_table(self) -> bool {
        matches!(self, Self::Table | Self::TableLow | Self::TableHigh)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// In bytes, from the start of the code or the section that holds it.
    pub offset: u64,
    pub kind: RelocationKind,
    pub symbol: Box<str>,
    pub addend: i64,
}

impl Relocation {
    /// Writes the value into the bytes that begin at the address `start`. `target` is the address of the symbol, or of
    /// its entry in the global offset table. `None` if the place lies outside the bytes.
    pub fn apply(&self, bytes: &mut [u8], start: u64, target: u64) -> Option<()> {
        use RelocationKind::{Absolute32High, RelativeHigh, TableHigh};
        let from = if self.kind.is_relative() { start.wrapping_add(self.offset) } else { 0 };
        let value = target.wrapping_add_signed(self.addend).wrapping_sub(from).to_le_bytes();
        let is_high = matches!(self.kind, Absolute32High | TableHigh | RelativeHigh);
        let part = if is_high { &value[4..] } else { &value[..self.kind.bytes()] };
        bytes.get_mut(usize::try_from(self.offset).ok()?..)?.get_mut(..part.len())?.copy_from_slice(part);
        Some(())
    }
}
