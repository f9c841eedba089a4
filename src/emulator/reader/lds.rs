//! Places the symbols in LDS, as the linker of a graphics driver does.

use crate::target::Target;

pub struct LdsSymbol<'a> {
    pub name: &'a str,
    pub bytes: u32,
    pub align: u32,
}

/// How far the placed symbols reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlacedLds {
    /// The end of those that have a size.
    pub bytes: u32,
    /// Some have none, and share the rest of LDS.
    pub is_open: bool,
}

/// A symbol that no relocation names stands for variables that the code has at fixed offsets, so those come first. Then
/// the most aligned follow. Last, each symbol without a size gets an equal part of what is left.
pub fn place<'a>(
    mut symbols: Vec<LdsSymbol<'a>>,
    is_named: impl Fn(&str) -> bool,
    target: Target,
) -> (Vec<(&'a str, u64)>, PlacedLds) {
    if !symbols.iter().any(|symbol| is_named(symbol.name)) {
        return Default::default();
    }
    symbols.retain(|symbol| is_named(symbol.name) || symbol.bytes > 0);
    symbols.sort_by_key(|it| (is_named(it.name), it.bytes == 0, std::cmp::Reverse(it.align), it.name));
    let capacity = u64::from(target.generation().lds_bytes);
    let (mut end, mut addresses, mut placed) = (0_u64, Vec::new(), PlacedLds::default());
    for (index, symbol) in symbols.iter().enumerate() {
        let address = end.next_multiple_of(symbol.align.max(1).into());
        let share = capacity.saturating_sub(address) / (symbols.len() - index) as u64;
        end = address + if symbol.bytes == 0 { share } else { symbol.bytes.into() };
        if !placed.is_open {
            placed.is_open = symbol.bytes == 0;
            placed.bytes = u32::try_from(if placed.is_open { address } else { end }).unwrap_or(u32::MAX);
        }
        addresses.push((symbol.name, address));
    }
    (addresses, placed)
}
