//! Places the symbols of `.amdgpu_lds`, as the linker of a graphics driver does.

use hashbrown::HashSet;

use super::{Program, Symbol};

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
pub fn place<'a>(program: &mut Program<'a>, mut symbols: Vec<LdsSymbol<'a>>) {
    if symbols.is_empty() {
        return;
    }
    let named: HashSet<&str> = program.lines.iter().filter_map(|line| relocated_name(line.text)).collect();
    if !symbols.iter().any(|symbol| named.contains(symbol.name)) {
        return;
    }
    symbols.retain(|symbol| named.contains(symbol.name) || symbol.bytes > 0);
    symbols.sort_by_key(|it| (named.contains(it.name), it.bytes == 0, std::cmp::Reverse(it.align)));
    let capacity = u64::from(program.target.generation().lds_bytes);
    let (mut end, mut placed) = (0_u64, PlacedLds::default());
    for (index, symbol) in symbols.iter().enumerate() {
        let address = end.next_multiple_of(symbol.align.max(1).into());
        let share = capacity.saturating_sub(address) / (symbols.len() - index) as u64;
        end = address + if symbol.bytes == 0 { share } else { symbol.bytes.into() };
        if !placed.is_open {
            placed.is_open = symbol.bytes == 0;
            placed.bytes = u32::try_from(if placed.is_open { address } else { end }).unwrap_or(u32::MAX);
        }
        program.symbols.insert(symbol.name, Symbol::Number(address as i64));
    }
    program.lds = placed;
}

/// The symbol of an operand such as `ring@abs32@lo`.
fn relocated_name(instruction: &str) -> Option<&str> {
    let (before, _) = instruction.rsplit_once("@abs32")?;
    match before.strip_suffix('"') {
        Some(quoted) => quoted.rsplit('"').next(),
        None => before.rsplit([',', ' ', '\t', '(']).next(),
    }
}
