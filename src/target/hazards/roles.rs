//! The parts that an instruction can play in a hazard, and the registers with which it plays them.

bitflags::bitflags! {
    /// A record lists those that do not follow from its format and operands. The `hazards` stage adds the rest.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Roles: u64 {
        const VALU = 1 << 0;
        const NOT_VALU = 1 << 1;
        const ANY = Self::VALU.bits() | Self::NOT_VALU.bits();
        /// Any that is not idle.
        const WORKING_VALU = 1 << 2;
        const VALU_WRITES_SCALAR = 1 << 3;
        const DIV_FMAS = 1 << 4;
        const SELECTS_LANE = 1 << 5;
        const READS_LANE = 1 << 6;
        const PERMUTES_LANES = 1 << 7;
        const DPP = 1 << 8;
        const INTERP = 1 << 9;
        const SALU = 1 << 10;
        const SALU_READS_M0 = 1 << 11;
        const SETREG = 1 << 12;
        const GETREG = 1 << 13;
        const DENORM_MODE = 1 << 14;
        const BRANCH = 1 << 15;
        const SMEM = 1 << 16;
        const SCALAR_BUFFER = 1 << 17;
        const VMEM = 1 << 18;
        /// Any vector memory instruction but a flat one.
        const SEGMENT_VMEM = 1 << 19;
        /// Its data is more than 64 bits, and is read late.
        const WIDE_STORE = 1 << 20;
        const FLOAT_ATOMIC = 1 << 21;
        const DS = 1 << 22;
        const MESSAGE_OR_GDS = 1 << 23;
        const INLINE = 1 << 24;
        /// It takes its turn in a unit, and does nothing there.
        const IDLE = 1 << 25;
        // What is known once the instruction has run.
        const SOURCES_READ = 1 << 26;
        const SCALARS_WRITTEN = 1 << 27;
        const SCALAR_LOADS_ISSUED = 1 << 28;
        const STORES_DONE = 1 << 29;
        const VECTORS_WRITTEN = 1 << 30;

        const TRANSCENDENTAL = 1 << 31;
        const MATRIX = 1 << 32;
        const EXPORT = 1 << 33;
        const SALU_WRITES_EXEC = 1 << 34;
        /// It reads at least two VGPRs.
        const MERGES_VGPRS = 1 << 35;
        /// Any vector ALU instruction but a matrix product.
        const LANEWISE = 1 << 36;
        const DOT = 1 << 37;
        const DOUBLE_FMA = 1 << 38;
        const DOUBLE_MATRIX = 1 << 39;
        const ACCUMULATOR_MOVE = 1 << 40;
        const LOADS_INTO_LDS = 1 << 41;
        const RETURN = 1 << 42;
        /// Its result passes through the selection of a part of the register.
        const WRITES_PART = 1 << 43;
        const PARAMETER_LOAD = 1 << 44;
        /// It multiplies whole dwords, which takes longer.
        const WHOLE_PRODUCT = 1 << 45;
    }
}

/// A choice among an instruction's registers.
#[derive(Clone, Copy)]
pub enum Registers {
    /// The hazard is not about a register.
    Any,
    ScalarRead,
    ScalarWritten,
    VectorRead,
    VectorWritten,
    /// Those that it reads or writes.
    Vectors,
    ExecRead,
    ExecWritten,
    M0Written,
    Vcc,
    /// The operand that numbers a lane.
    Lane,
    Data,
    /// The first two sources.
    Factors,
    /// The third source of a product, and all its other sources.
    Addend,
    BesideAddend,
    /// The hardware register of `s_getreg` and `s_setreg`, by its own numbering.
    Hardware,
}
