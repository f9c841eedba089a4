//! Works out the roles of an instruction, and its registers that a hazard is about.

use smallvec::SmallVec;

use crate::forms::mir::{Encoding, Instruction, Modifiers, Operand, Selector};
use crate::target::hazards::{Registers, Roles};
use crate::target::{
    Action, AtomicKind, Counter, Feature, Field, Format, Implicit, MemoryClass, Opcode, Physical, Properties, Target,
    Waits,
};

/// The fields of `s_waitcnt_depctr`. A zero field waits.
pub const VECTOR_SOURCES: i32 = 0x1c;
pub const SCALAR_RESULTS: i32 = 0x01;
/// What the vector unit writes: VGPRs, vcc and the other SGPRs.
pub const VECTOR_RESULTS: i32 = 0xf000;
pub const VCC_RESULTS: i32 = 0x02;
pub const SGPR_RESULTS: i32 = 0xe00;

fn when(condition: bool, roles: Roles) -> Roles {
    if condition { roles } else { Roles::empty() }
}

impl Roles {
    #[inline]
    pub fn of(instruction: &Instruction, target: Target) -> Self {
        let info = instruction.info();
        if info.format.is_vector_alu() {
            return Self::VALU
                | info.roles
                | Self::of_vector_alu(instruction)
                | when(merges_vgprs(instruction, target), Self::MERGES_VGPRS)
                | when(!info.roles.contains(Self::MATRIX), Self::LANEWISE)
                | when(target.has(Feature::LateForwarding) && writes_part(instruction), Self::WRITES_PART);
        }
        let own = match info.format {
            Format::Smem => {
                Self::SMEM
                    | when(
                        info.memory.is_some_and(|memory| memory.class == MemoryClass::ScalarBuffer),
                        Self::SCALAR_BUFFER,
                    )
            }
            Format::Ds => Self::DS | when(instruction.immediate(Field::Gds) != 0, Self::MESSAGE_OR_GDS),
            Format::Export => Self::EXPORT,
            Format::Parameter => Self::PARAMETER_LOAD,
            format if format.is_scalar_alu() => Self::SALU | Self::of_scalar_alu(instruction, target),
            format if format.is_vector_memory() => Self::VMEM | Self::of_vector_memory(instruction, target),
            _ if instruction.opcode.emits_nothing() => return Self::empty(),
            _ => Self::empty(),
        };
        Self::NOT_VALU | info.roles | own
    }

    #[inline]
    fn of_vector_alu(instruction: &Instruction) -> Self {
        let info = instruction.info();
        let is_scalar =
            |operand: &Operand| matches!(operand, Operand::Physical { first, .. } if !first.bank().is_per_lane());
        let writes_scalar =
            instruction.definitions().iter().any(is_scalar) || info.writes.intersects(Implicit::VCC | Implicit::EXEC);
        let own = match info.format {
            _ if info.roles.contains(Self::IDLE) => return Self::empty(),
            Format::Dpp => Self::DPP,
            Format::Interp => Self::INTERP,
            _ => when(info.reads.contains(Implicit::VCC), Self::DIV_FMAS),
        };
        Self::WORKING_VALU | own | when(writes_scalar, Self::VALU_WRITES_SCALAR)
    }

    fn of_scalar_alu(instruction: &Instruction, target: Target) -> Self {
        let info = instruction.info();
        let own = match instruction.opcode {
            Opcode::S_WAITCNT => {
                let waits = Waits::decode(instruction.immediate(Field::Value), target);
                when(waits.encode(target) == Waits::ALL.encode(target), Self::SOURCES_READ)
                    | when(waits[Counter::Scalar] == 0, Self::SCALAR_LOADS_ISSUED)
            }
            Opcode::S_WAITCNT_VSCNT => return when(instruction.immediate(Field::Value) == 0, Self::STORES_DONE),
            Opcode::S_WAITCNT_VSCNT_soft => return Self::empty(),
            Opcode::S_WAITCNT_DEPCTR => {
                when(instruction.immediate(Field::Value) & VECTOR_SOURCES == 0, Self::SOURCES_READ)
                    | when(instruction.immediate(Field::Value) & SCALAR_RESULTS == 0, Self::SCALARS_WRITTEN)
                    | when(instruction.immediate(Field::Value) & VECTOR_RESULTS == 0, Self::VECTORS_WRITTEN)
            }
            // A message reads m0 too, but at another time.
            _ if info.is(Properties::SENDS_MESSAGE) => Self::MESSAGE_OR_GDS,
            _ => {
                when(info.is(Properties::BRANCH), Self::BRANCH)
                    | when(instruction.writes_exec(), Self::SALU_WRITES_EXEC)
                    | when(info.reads.contains(Implicit::M0), Self::SALU_READS_M0)
            }
        };
        own | when(info.format != Format::Sopp, Self::SCALAR_LOADS_ISSUED)
    }

    fn of_vector_memory(instruction: &Instruction, target: Target) -> Self {
        let info = instruction.info();
        let is_wide = instruction.get(Field::Data).is_some_and(|data| data.dwords() > 2)
            && info.format != Format::Image
            && (target.has(Feature::LateForwarding)
                || !instruction.get(Field::ScalarOffset).is_some_and(Operand::is_register));
        let is_float = info.memory.is_some_and(|memory| {
            matches!(memory.action, Action::Atomic { kind: AtomicKind::Fadd | AtomicKind::Fmin | AtomicKind::Fmax, .. })
        });
        when(info.format != Format::Flat, Self::SEGMENT_VMEM)
            | when(is_wide, Self::WIDE_STORE)
            | when(is_float, Self::FLOAT_ATOMIC)
    }
}

/// A packed instruction counts if the high half of its result comes from that of its first source.
fn writes_part(instruction: &Instruction) -> bool {
    let (info, modifiers) = (instruction.info(), instruction.modifiers);
    match instruction.encoding {
        Encoding::Sdwa(sdwa) => sdwa.result != Selector::Dword,
        _ if info.position(Field::Old).is_some() && info.format != Format::Dpp => true,
        _ if info.format == Format::Vop3p => modifiers.select_low & 1 == 0,
        _ => modifiers.select_high & Modifiers::RESULT_BIT != 0,
    }
}

/// It matters only in wave64.
#[inline]
fn merges_vgprs(instruction: &Instruction, target: Target) -> bool {
    let is_vgpr = |operand: &&Operand| matches!(operand, Operand::Physical { first, .. } if first.bank().is_per_lane());
    target.has(Feature::TwoPassWave64) && instruction.read_and_written().0.iter().filter(is_vgpr).nth(1).is_some()
}

/// The numbers of consecutive registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    start: u16,
    end: u16,
}

impl Span {
    pub const ALL: Self = Self { start: 0, end: Physical::COUNT as u16 };
    const VCC: Self = Self::new(Physical::VCC, 2);
    const EXEC: Self = Self::new(Physical::EXEC, 2);
    const M0: Self = Self::new(Physical::M0, 1);
    const SCALAR: Self = Self { start: 0, end: Physical::vgpr(0).0 };
    const VECTOR: Self = Self { start: Physical::vgpr(0).0, ..Self::ALL };

    const fn new(first: Physical, dwords: u8) -> Self {
        Self { start: first.0, end: first.0 + dwords as u16 }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

pub type Spans = SmallVec<[Span; 8]>;

impl Registers {
    pub fn of(self, instruction: &Instruction, target: Target) -> Spans {
        let info = instruction.info();
        let (sources, results) = instruction.read_and_written();
        let read = |within| spans(sources, info.reads_on(target), within);
        let written = |within| spans(results, info.writes, within);
        let field = |field| spans(instruction.get(field).as_slice(), Implicit::empty(), Span::ALL);
        match self {
            Self::Any => Spans::from_slice(&[Span::ALL]),
            // Its clobbers are not among its operands.
            Self::VectorWritten | Self::Vectors
                if instruction.opcode == Opcode::INLINEASM && target.has(Feature::Accumulators) =>
            {
                Spans::from_slice(&[Span::VECTOR])
            }
            Self::ScalarRead => read(Span::SCALAR),
            Self::ScalarWritten => written(Span::SCALAR),
            Self::VectorRead => read(Span::VECTOR),
            Self::VectorWritten => written(Span::VECTOR),
            Self::Vectors => read(Span::VECTOR).into_iter().chain(written(Span::VECTOR)).collect(),
            Self::Addend => field(Field::Src2),
            Self::BesideAddend => {
                let others = [Field::Src0, Field::Src1, Field::Src3, Field::Src4];
                others.into_iter().flat_map(field).collect()
            }
            Self::ExecRead => read(Span::EXEC),
            Self::ExecWritten => written(Span::EXEC),
            Self::M0Written => written(Span::M0),
            Self::Vcc => Spans::from_slice(&[Span::VCC]),
            Self::Lane => field(Field::Src1),
            Self::Factors => spans(&instruction.uses()[..2], Implicit::empty(), Span::ALL),
            Self::Data => field(Field::Data),
            Self::Hardware => {
                Spans::from_slice(&[Span::new(Physical(instruction.immediate(Field::Value) as u16 % 64), 1)])
            }
        }
    }
}

fn spans(operands: &[Operand], implicit: Implicit, within: Span) -> Spans {
    const IMPLIED: [(Implicit, Span); 4] = [
        (Implicit::VCC, Span::VCC),
        (Implicit::EXEC, Span::EXEC),
        (Implicit::M0, Span::M0),
        (Implicit::FLAT_SCRATCH, Span::new(Physical::FLAT_SCRATCH, 2)),
    ];
    let mut spans = Spans::new();
    for operand in operands {
        if let Operand::Physical { first, dwords } = *operand
            && Span::new(first, dwords).overlaps(within)
        {
            spans.push(Span::new(first, dwords));
        }
    }
    for (register, span) in IMPLIED {
        if implicit.contains(register) && span.overlaps(within) {
            spans.push(span);
        }
    }
    spans
}
