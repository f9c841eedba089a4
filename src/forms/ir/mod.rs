//! LLVM IR as a small typed SSA form.
//!
//! A [`Module`] is immutable once read, and owns nothing that a pass must add to: scalar, vector and pointer types are
//! plain values, and a function's constants live in its own [`Body`]. So functions are edited in parallel, each in a
//! clone of its body.
//!
//! The reader leaves one spelling for each thing. A `getelementptr` has one index and a stride in bytes, an
//! `extractvalue` or `insertvalue` has one index, an initializer is bytes, every access has its alignment, and
//! assumptions are gone, as is all debug information but [`SourceLines`].

mod attributes;
mod body;
pub mod calls;
mod flow;
mod generic;
pub mod intrinsics;
mod layout;
pub(crate) mod limits;
mod module;
mod names;
mod op;
mod parse;
mod print;
pub mod regions;
mod runtime;
mod source;
#[cfg(test)]
mod tests;
mod types;
pub mod uniformity;
mod verify;

pub(crate) use attributes::*;
pub(crate) use body::*;
pub(crate) use flow::*;
pub(crate) use intrinsics::Intrinsic;
pub(crate) use layout::{Layout, LayoutSubject};
pub(crate) use module::*;
pub(crate) use names::{before_unquoted, leading_name, readable};
pub(crate) use op::*;
pub(crate) use parse::{decode, parse};
pub(crate) use print::{identifier, quoted};
pub(crate) use runtime::*;
pub(crate) use source::{SourceFile, SourceLines, SourcePlace};
pub(crate) use types::*;
pub(crate) use verify::verify;

/// Declares a dense index type.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use index_type;

/// Declares an enum whose variants are spelled as one word each, for the parser and the printer alike.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The variant at this place in the list.
            #[allow(dead_code, reason = "only predicates go by number")]
            pub fn from_number(number: u64) -> Option<Self> {
                [$(Self::$variant),*].get(number as usize).copied()
            }

            #[inline]
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }
    };
}
use keywords;
