//! An intrinsic by its name, and those that every module has.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::Treatment;
use crate::forms::ir::IntrinsicId;

#[derive(Clone, Debug)]
pub struct Intrinsic {
    /// The whole name, with `llvm.` and any type suffixes, which say nothing that the call's types do not.
    pub name: Cow<'static, str>,
    pub treatment: Treatment,
}

macro_rules! always_present {
    ($($constant:ident = $name:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum PresentIntrinsic {
            $($constant,)*
        }

        impl IntrinsicId {
            $(pub const $constant: Self = Self(PresentIntrinsic::$constant as u32);)*
        }

        impl Intrinsic {
            /// The intrinsics that a pass may call in any module, by the constants of [`IntrinsicId`].
            pub const ALWAYS_PRESENT: &[&str] = &[$($name,)*];
        }
    };
}
always_present! {
    MINNUM = "llvm.minnum",
    MAXNUM = "llvm.maxnum",
    MINIMUM = "llvm.minimum",
    MAXIMUM = "llvm.maximum",
    // No input has this suffix, so a module that has no buffer access of its own is known for one.
    BUFFER_LOAD = "llvm.amdgcn.raw.buffer.load.a0",
    BUFFER_STORE = "llvm.amdgcn.raw.buffer.store.a0",
    BUFFER_SWAP = "llvm.amdgcn.raw.buffer.atomic.swap.a0",
    BUFFER_ADD = "llvm.amdgcn.raw.buffer.atomic.add.a0",
    BUFFER_SUB = "llvm.amdgcn.raw.buffer.atomic.sub.a0",
    BUFFER_AND = "llvm.amdgcn.raw.buffer.atomic.and.a0",
    BUFFER_OR = "llvm.amdgcn.raw.buffer.atomic.or.a0",
    BUFFER_XOR = "llvm.amdgcn.raw.buffer.atomic.xor.a0",
    BUFFER_MIN = "llvm.amdgcn.raw.buffer.atomic.smin.a0",
    BUFFER_MAX = "llvm.amdgcn.raw.buffer.atomic.smax.a0",
    BUFFER_UMIN = "llvm.amdgcn.raw.buffer.atomic.umin.a0",
    BUFFER_UMAX = "llvm.amdgcn.raw.buffer.atomic.umax.a0",
    BUFFER_FADD = "llvm.amdgcn.raw.buffer.atomic.fadd.a0",
    BUFFER_CMPSWAP = "llvm.amdgcn.raw.buffer.atomic.cmpswap.a0",
    STRIDED_LOAD = "llvm.amdgcn.struct.buffer.load.a0",
    STRIDED_STORE = "llvm.amdgcn.struct.buffer.store.a0",
    STRIDED_CMPSWAP = "llvm.amdgcn.struct.buffer.atomic.cmpswap.a0",
    // With the alignment as an argument, and one pointer or one for each lane.
    MASKED_LOAD = "llvm.masked.load",
    MASKED_STORE = "llvm.masked.store",
    IS_PRIVATE = "llvm.amdgcn.is.private",
    READ_FIRST_LANE = "llvm.amdgcn.readfirstlane",
    BALLOT = "llvm.amdgcn.ballot",
    KILL = "llvm.amdgcn.kill",
    DEMOTE = "llvm.amdgcn.wqm.demote",
    READ_LANE = "llvm.amdgcn.readlane",
    COUNT_ONES = "llvm.ctpop",
    COUNT_LOW_LANES = "llvm.amdgcn.mbcnt.lo",
    COUNT_HIGH_LANES = "llvm.amdgcn.mbcnt.hi",
    TRAILING_ZEROS = "llvm.cttz",
    END_PROGRAM = "llvm.amdgcn.endpgm",
    FABS = "llvm.fabs",
    COPYSIGN = "llvm.copysign",
    RINT = "llvm.rint",
    FMA = "llvm.fma",
    LDEXP = "llvm.ldexp",
    FREXP_MANTISSA = "llvm.amdgcn.frexp.mant",
    FREXP_EXPONENT = "llvm.amdgcn.frexp.exp",
    STACK_SAVE = "llvm.stacksave",
    STACK_RESTORE = "llvm.stackrestore",
}

impl Intrinsic {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned().into(), treatment: Treatment::of(name) }
    }

    /// Those of [`Self::ALWAYS_PRESENT`].
    pub fn always_present() -> Vec<Self> {
        static ALL: LazyLock<Vec<Intrinsic>> = LazyLock::new(|| {
            let named = |&name: &&'static str| Intrinsic { name: name.into(), treatment: Treatment::of(name) };
            Intrinsic::ALWAYS_PRESENT.iter().map(named).collect()
        });
        ALL.clone()
    }

    #[cfg(test)]
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        stems(&self.name)
    }
}

/// The name, then the name with one more type suffix gone each time. The first that a table knows is the one meant.
pub fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        name.rsplit_once('.').filter(|(_, suffix)| is_type_suffix(suffix)).map(|(stem, _)| stem)
    })
}

/// Whether a part of an intrinsic's name spells a type, as `v4f32`, `p1i8` and `float` do.
fn is_type_suffix(suffix: &str) -> bool {
    let rest = suffix.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    let letters = &suffix[..suffix.len() - rest.len()];
    match letters {
        "i" | "f" | "bf" | "v" | "p" | "a" | "" => rest.starts_with(|digit: char| digit.is_ascii_digit()),
        "sl" | "s" => rest.starts_with('_'),
        _ => matches!(suffix, "half" | "float" | "double"),
    }
}
