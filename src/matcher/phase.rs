//! Which rules each stage tries. The build script reads this file too.

use tablegen_lite::rules::RuleKind::{self, Combine, Expand, Pat, Rewrite};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Combine,
    Legalize,
    Select,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Combine, Self::Legalize, Self::Select];

    /// Every rule of one tier is tried before those of the next.
    pub fn tiers(self) -> &'static [&'static [RuleKind]] {
        match self {
            Self::Combine => &[&[Rewrite, Combine]],
            Self::Legalize => &[&[Rewrite], &[Expand]],
            Self::Select => &[&[Pat]],
        }
    }
}
