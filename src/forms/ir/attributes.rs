//! The string attributes of functions.

use std::sync::Arc;

/// The attribute that stands for `align` on a function.
pub const CODE_ALIGN: &str = "wavesel-code-align";

/// A key and its value.
pub type Attribute = (String, String);

/// The attribute that says which products and sums may fuse: `fast` for all, and `off` for none.
pub const CONTRACTION: &str = "wavesel-fp-contract";

/// The string attributes of a function, such as `"target-cpu"="gfx900"`. A later one overrides an earlier one.
/// Functions that name the same group share the list.
#[derive(Clone, Debug, Default)]
pub struct Attributes(pub Arc<[Attribute]>);

impl Attributes {
    /// The value, which is empty for an attribute that has none.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The number at `place` in a value such as `"2,4"`. `None` if there is no number there.
    pub fn number_at(&self, key: &str, place: usize) -> Option<u64> {
        let text = self.get(key)?.split(',').nth(place)?.trim();
        text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }
}
