//! What the producer of an operation promises about its operands, or allows of its result.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1 << 0;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        /// A sum of a pointer and an offset that stays inside the pointer's object.
        const INBOUNDS = 1 << 4;
        const NNAN = 1 << 5;
        const NINF = 1 << 6;
        const NSZ = 1 << 7;
        const ARCP = 1 << 8;
        const CONTRACT = 1 << 9;
        const AFN = 1 << 10;
        const REASSOC = 1 << 11;
        /// `!fpmath` allows an error of 2.5 ulp or more.
        const RELAXED = 1 << 12;
    }
}

impl Flags {
    /// The flags that relax floating-point arithmetic.
    pub const FAST_MATH: Self = Self::from_bits_retain(Self::all().bits() & !(Self::NNAN.bits() - 1));
}
