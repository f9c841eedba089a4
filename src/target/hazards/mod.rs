//! The hazards, a row each: a first instruction, a later one that may not touch the same register, and the cure.

mod roles;

pub use self::roles::{Registers, Roles};
use super::Feature::{self, *};
use super::{Features, ProductWait};

/// An instruction with any of the roles, and the registers of it that matter.
#[derive(Clone, Copy)]
pub struct Party(pub Roles, pub Registers);

/// An instruction that ends a hazard, however long ago it began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fix {
    /// `s_waitcnt_depctr`, until vector memory instructions have read their sources.
    SourcesRead,
    /// `s_waitcnt_depctr`, until the scalar unit has written its results.
    ScalarsWritten,
    /// `s_waitcnt_depctr`, until the vector unit has written its VGPRs.
    VectorsWritten,
    /// `v_nop`.
    VectorNop,
    /// `s_mov_b32 null, 0`.
    ScalarMove,
    /// `v_mov_b32` of a register to itself.
    VectorMove,
    /// `s_waitcnt_vscnt null, 0`.
    StoresDone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cure {
    WaitStates(u8),
    /// As many as the first instruction, a product in blocks, is owed.
    AfterProduct(ProductWait),
    Insert(Fix),
}

pub struct Hazard {
    pub requires: Features,
    pub unless: Features,
    pub first: Party,
    /// The hazard arises only once the first has been followed by an instruction with one of each of these roles.
    pub across: &'static [Roles],
    /// So many vector instructions end a hazard that an instruction cures.
    pub vector_reach: Option<u8>,
    pub then: Party,
    /// A later instruction with one of these roles is safe.
    pub spares: Roles,
    /// So is one with the opcode of the first.
    pub spares_repeats: bool,
    pub cure: Cure,
    /// An instruction with one of these roles ends the hazard.
    pub ended_by: Roles,
}

const fn padded(requires: &[Feature], unless: &[Feature], first: Party, then: Party, states: u8) -> Hazard {
    Hazard {
        requires: Features::of(requires),
        unless: Features::of(unless),
        first,
        across: &[],
        vector_reach: None,
        then,
        spares: Roles::empty(),
        spares_repeats: false,
        cure: Cure::WaitStates(states),
        ended_by: Roles::empty(),
    }
}

const fn lasting(first: Party, then: Party, fix: Fix, ended_by: Roles) -> Hazard {
    Hazard { cure: Cure::Insert(fix), ended_by, ..padded(&[MissingInterlocks], &[], first, then, 0) }
}

const fn across_branch(first: Roles, then: Roles) -> Hazard {
    let ended_by = first.union(then).union(Roles::STORES_DONE);
    let hazard = lasting(Party(first, Registers::Any), Party(then, Registers::Any), Fix::StoresDone, ended_by);
    Hazard { across: &[Roles::BRANCH], ..hazard }
}

/// A VGPR that is read too soon. Whatever waits for all vector results ends that.
const fn early_read(requires: &[Feature], first: Roles, then: Roles, reach: u8) -> Hazard {
    let (first, then) =
        (Party(first, Registers::VectorWritten), Party(then.union(Roles::INLINE), Registers::VectorRead));
    let ended_by = Roles::VECTORS_WRITTEN.union(Roles::VMEM).union(Roles::DS).union(Roles::EXPORT);
    Hazard {
        requires: Features::of(requires),
        vector_reach: Some(reach),
        ..lasting(first, then, Fix::VectorsWritten, ended_by)
    }
}

const fn after_product(first: Registers, then: Party, wait: ProductWait) -> Hazard {
    Hazard { cure: Cure::AfterProduct(wait), ..padded(&[Cdna], &[], Party(Roles::MATRIX, first), then, 0) }
}

const fn from_gfx11(hazard: Hazard) -> Hazard {
    Hazard { requires: Features::of(&[Gfx11Plus]), ..hazard }
}

const PERMUTATION_AFTER_CMPX: Hazard =
    lasting(VALU_WRITES_EXEC, Party(Roles::PERMUTES_LANES, Registers::Any), Fix::VectorMove, Roles::WORKING_VALU);
const VALU_WRITES_SCALAR: Party = Party(Roles::VALU_WRITES_SCALAR, Registers::ScalarWritten);
const SALU_WRITES: Party = Party(Roles::SALU, Registers::ScalarWritten);
const SALU_WRITES_M0: Party = Party(Roles::SALU, Registers::M0Written);
const VALU_WRITES_EXEC: Party = Party(Roles::VALU_WRITES_SCALAR, Registers::ExecWritten);
const SETREG: Party = Party(Roles::SETREG, Registers::Hardware);
const SMEM_READS: Party = Party(Roles::SMEM, Registers::ScalarRead);
const GFX10: &[Feature] = &[Gfx10Plus];
const LANEWISE_WRITES: Party = Party(Roles::LANEWISE.union(Roles::INLINE), Registers::VectorWritten);
const MOVE_WRITES: Party = Party(Roles::ACCUMULATOR_MOVE, Registers::VectorWritten);
const DOT_WRITES: Party = Party(Roles::DOT, Registers::VectorWritten);
const MEMORY: Roles = Roles::VMEM.union(Roles::DS);
const MATRIX_OR_MOVE: Roles = Roles::MATRIX.union(Roles::ACCUMULATOR_MOVE);
const ADDS_TO: Party = Party(Roles::MATRIX, Registers::Addend);

#[rustfmt::skip]
pub static HAZARDS: [Hazard; 51] = [
    padded(&[Gfx6], &[], VALU_WRITES_SCALAR, SMEM_READS, 4),
    padded(&[Gfx6], &[], SALU_WRITES, Party(Roles::SCALAR_BUFFER, Registers::ScalarRead), 4),
    padded(&[Gfx6], &[], Party(Roles::INTERP, Registers::VectorWritten), Party(Roles::READS_LANE, Registers::VectorRead), 1),
    padded(&[Gfx8Plus], GFX10, VALU_WRITES_SCALAR, Party(Roles::VMEM, Registers::ScalarRead), 5),
    padded(&[], GFX10, VALU_WRITES_SCALAR, Party(Roles::DIV_FMAS, Registers::Vcc), 4),
    padded(&[], GFX10, VALU_WRITES_SCALAR, Party(Roles::SELECTS_LANE, Registers::Lane), 4),
    padded(&[Gfx7Plus], GFX10, Party(Roles::WIDE_STORE, Registers::Data),
           Party(Roles::VALU.union(Roles::INLINE), Registers::VectorWritten), 1),
    padded(&[Gfx8Plus], GFX10, Party(Roles::ANY, Registers::VectorWritten), Party(Roles::DPP, Registers::VectorRead), 2),
    padded(&[Gfx8Plus], GFX10, VALU_WRITES_EXEC, Party(Roles::DPP, Registers::Any), 5),
    padded(&[], GFX10, SETREG, Party(Roles::GETREG, Registers::Hardware), 2),
    padded(&[], &[Gfx8Plus], SETREG, SETREG, 1),
    padded(&[Gfx8Plus], GFX10, SETREG, SETREG, 2),
    padded(&[Gfx8Plus], GFX10, SALU_WRITES_M0, Party(Roles::MESSAGE_OR_GDS, Registers::Any), 1),
    padded(&[Gfx9], &[], SALU_WRITES_M0, Party(Roles::INTERP.union(Roles::SALU_READS_M0), Registers::Any), 1),
    padded(&[Gfx10], &[], Party(Roles::FLOAT_ATOMIC, Registers::Any), Party(Roles::DENORM_MODE, Registers::Any), 3),

    lasting(Party(Roles::VMEM.union(Roles::DS), Registers::ScalarRead),
            Party(Roles::SALU.union(Roles::SMEM), Registers::ScalarWritten),
            Fix::SourcesRead, Roles::VALU.union(Roles::SOURCES_READ)),
    lasting(SMEM_READS, VALU_WRITES_SCALAR, Fix::ScalarMove, Roles::SCALAR_LOADS_ISSUED),
    lasting(Party(Roles::NOT_VALU, Registers::ExecRead), VALU_WRITES_EXEC,
            Fix::ScalarsWritten, Roles::VALU_WRITES_SCALAR.union(Roles::SCALARS_WRITTEN)),
    PERMUTATION_AFTER_CMPX,
    across_branch(Roles::DS, Roles::SEGMENT_VMEM),
    across_branch(Roles::SEGMENT_VMEM, Roles::DS),

    from_gfx11(PERMUTATION_AFTER_CMPX),
    from_gfx11(lasting(Party(Roles::MATRIX, Registers::VectorWritten), Party(Roles::MATRIX, Registers::Factors),
                       Fix::VectorNop, Roles::VALU)),
    from_gfx11(lasting(Party(MEMORY, Registers::Vectors), Party(Roles::PARAMETER_LOAD, Registers::VectorWritten),
                       Fix::SourcesRead, Roles::VALU.union(Roles::EXPORT).union(Roles::SOURCES_READ))),
    early_read(&[TranscendentalUseBug], Roles::TRANSCENDENTAL, Roles::VALU, 6),
    // One source was written before exec changed, and the other after.
    Hazard { across: &[Roles::SALU_WRITES_EXEC, Roles::VALU],
             ..early_read(&[Gfx11, Wave64], Roles::VALU, Roles::MERGES_VGPRS, 8) },

    padded(&[Cdna], &[], LANEWISE_WRITES, Party(Roles::MATRIX, Registers::VectorRead), 2),
    padded(&[Cdna], &[], VALU_WRITES_EXEC, Party(MATRIX_OR_MOVE, Registers::Any), 4),
    padded(&[Gfx9], &[], SALU_WRITES_M0, Party(Roles::LOADS_INTO_LDS, Registers::Any), 1),
    after_product(Registers::VectorWritten, Party(Roles::LANEWISE, Registers::Vectors), ProductWait::Result),
    after_product(Registers::VectorWritten, Party(Roles::MATRIX, Registers::BesideAddend), ProductWait::Result),
    after_product(Registers::VectorWritten, Party(MEMORY.union(Roles::INLINE), Registers::Vectors), ProductWait::InMemory),
    after_product(Registers::VectorWritten, Party(Roles::RETURN, Registers::Any), ProductWait::InMemory),
    after_product(Registers::VectorWritten, ADDS_TO, ProductWait::SameAddend),
    after_product(Registers::VectorWritten, ADDS_TO, ProductWait::OverlappingAddend),
    after_product(Registers::Addend, Party(Roles::LANEWISE.union(MEMORY).union(Roles::INLINE), Registers::VectorWritten),
                  ProductWait::Overwrite),
    padded(&[Cdna1], &[], LANEWISE_WRITES, Party(Roles::ACCUMULATOR_MOVE, Registers::VectorRead), 2),
    padded(&[Cdna1], &[], MOVE_WRITES, Party(MATRIX_OR_MOVE, Registers::Vectors), 3),
    padded(&[Cdna1], &[], MOVE_WRITES, Party(MEMORY, Registers::VectorRead), 2),
    Hazard { across: &[Roles::ACCUMULATOR_MOVE],
             ..padded(&[Cdna1], &[], LANEWISE_WRITES, Party(MEMORY, Registers::VectorRead), 3) },
    Hazard { spares_repeats: true, ..padded(&[Cdna2Plus], &[], DOT_WRITES, Party(Roles::ANY, Registers::Vectors), 3) },
    padded(&[Cdna2Plus], &[], DOT_WRITES, Party(Roles::DOT, Registers::Factors), 3),
    padded(&[Cdna2Plus], &[], Party(Roles::DOUBLE_MATRIX, Registers::Any), Party(Roles::DOUBLE_FMA, Registers::Any), 2),
    Hazard { across: &[Roles::DOUBLE_MATRIX],
             ..padded(&[Cdna2], &[], LANEWISE_WRITES, Party(MEMORY, Registers::VectorRead), 2) },
    padded(&[LateForwarding], &[], VALU_WRITES_SCALAR, Party(Roles::VALU, Registers::ScalarRead), 2),
    padded(&[LateForwarding], &[], VALU_WRITES_EXEC, Party(Roles::READS_LANE.union(Roles::SELECTS_LANE), Registers::Any), 4),
    padded(&[LateForwarding], &[], LANEWISE_WRITES, Party(Roles::READS_LANE, Registers::VectorRead), 1),
    Hazard { spares: Roles::TRANSCENDENTAL,
             ..padded(&[LateForwarding], &[], Party(Roles::TRANSCENDENTAL, Registers::VectorWritten),
                      Party(Roles::VALU.union(Roles::INLINE), Registers::VectorRead), 1) },
    padded(&[LateForwarding], &[], Party(Roles::WRITES_PART.union(Roles::INLINE), Registers::VectorWritten),
           Party(Roles::VALU.union(Roles::INLINE), Registers::Vectors), 1),
    padded(&[LateForwarding], &[], Party(Roles::WIDE_STORE, Registers::Data),
           Party(Roles::VALU.union(Roles::INLINE), Registers::VectorWritten), 2),
    padded(&[LateForwarding], &[], Party(Roles::INLINE, Registers::ScalarWritten), Party(Roles::VALU, Registers::ScalarRead), 2),
];

impl super::Target {
    /// Whether a result in an SGPR that the vector unit has read may be late.
    pub fn has_late_sgpr_writes(self) -> bool {
        self.has(SgprRewriteBug) || self.has(MaskRewriteBug) && self.has(Wave64)
    }
}
