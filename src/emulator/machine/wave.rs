//! The state of one wave: its registers, its scratch, and where it stands.

use super::memory::{PRIVATE_APERTURE, SCRATCH_ADDRESS, SHARED_APERTURE, WAVE_SCRATCH_SPAN, garbage};
use super::waits::Counters;
use crate::emulator::reader::{Descriptor, Mode};
use crate::forms::machine_code::{Clock, Operand, Registers};
use crate::target::{Bank, Physical};

pub const MOST_LANES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Running,
    AtBarrier,
    Ended,
}

/// What `s_set_gpr_idx_on` has set.
#[derive(Clone, Copy, Debug)]
pub struct Indexing {
    pub index: u32,
    /// A bit for each of the three sources, then one for the result.
    pub operands: u8,
}

pub struct Wave {
    /// Its place in the workgroup.
    pub index: usize,
    pub size: usize,
    /// The line that it runs next.
    pub next: usize,
    pub state: State,
    /// It has ended with `s_endpgm`, and so without results.
    pub has_stopped: bool,
    /// How often it has come to the workgroup's barrier, and whether it has yet to wait for the others.
    pub arrivals: u64,
    pub has_signalled: bool,
    pub mode: Mode,
    pub indexing: Option<Indexing>,
    pub counters: Counters,
    pub clock: Clock,
    /// It grows as it is used.
    pub scratch: Vec<u8>,
    /// By the numbers of [`Physical`].
    scalars: [u32; 256],
    /// The VGPRs and the AGPRs.
    vectors: [Vec<[u32; MOST_LANES]>; 2],
}

impl Wave {
    /// With garbage in all registers, and the first `lanes` lanes active.
    pub fn new(descriptor: &Descriptor, index: usize, lanes: usize, entry: usize) -> Self {
        let vector = |register| std::array::from_fn(|lane| garbage(256 + register * MOST_LANES + lane));
        let mut wave = Self {
            index,
            size: descriptor.target.wave_size() as usize,
            next: entry,
            state: State::Running,
            has_stopped: false,
            arrivals: 0,
            has_signalled: false,
            mode: descriptor.mode,
            indexing: None,
            counters: Counters::new(descriptor.target.wait_counters()),
            clock: Clock::new(descriptor.target),
            scratch: Vec::new(),
            scalars: std::array::from_fn(garbage),
            vectors: [0..descriptor.vgprs as usize, 256..256 + descriptor.agprs as usize]
                .map(|all| all.map(vector).collect()),
        };
        wave.fill(Physical::EXEC, 0, &words(u64::MAX.unbounded_shr((MOST_LANES - lanes) as u32)));
        wave.fill(Physical::SHARED_BASE, 0, &[0, SHARED_APERTURE]);
        wave.fill(Physical::PRIVATE_BASE, 0, &[0, PRIVATE_APERTURE]);
        // As a bound on LDS addresses, this garbage allows no access.
        wave.fill(Physical::M0, 0, &[0]);
        wave.set_scc(true);
        wave
    }

    /// A lane's number in the workgroup.
    pub fn work_item(&self, lane: usize) -> usize {
        self.index * self.size + lane
    }

    /// The distance of this wave's scratch from that of the dispatch.
    pub fn scratch_offset(&self) -> u32 {
        (self.index as u32 + 1) * WAVE_SCRATCH_SPAN
    }

    pub fn scratch_address(&self) -> u64 {
        SCRATCH_ADDRESS + u64::from(self.scratch_offset())
    }

    /// Sets consecutive registers, as far as the wave has them. Scalar ones have no lanes.
    pub fn fill(&mut self, first: Physical, lane: usize, values: &[u32]) {
        let registers = Registers::new(first, 0);
        if registers.is_vector() {
            self.vectors[usize::from(registers.is_accumulator())]
                .iter_mut()
                .skip(registers.numbers().start)
                .zip(values)
                .for_each(|(lanes, &value)| lanes[lane] = value);
        } else {
            self.scalars[first.index()..].iter_mut().zip(values).for_each(|(register, &value)| *register = value);
        }
    }

    /// One dword of an operand.
    #[inline]
    pub fn dword(&self, operand: Operand, index: usize, lane: usize) -> u32 {
        match operand {
            Operand::Registers(registers) if registers.is_vector() => {
                self.vectors[usize::from(registers.is_accumulator())][registers.numbers().start + index][lane]
            }
            Operand::Registers(registers) => self.scalars[registers.first.index() + index],
            Operand::Constant(bits) | Operand::Literal(bits) => bits.unbounded_shr(32 * index as u32) as u32,
            Operand::Absent => 0,
        }
    }

    /// An operand of up to four dwords.
    #[inline]
    pub fn read(&self, operand: Operand, lane: usize) -> u128 {
        match operand {
            Operand::Registers(Registers { dwords, .. }) => {
                (0..dwords.into()).rfold(0, |value, index| value << 32 | u128::from(self.dword(operand, index, lane)))
            }
            Operand::Constant(bits) | Operand::Literal(bits) => bits.into(),
            Operand::Absent => 0,
        }
    }

    #[inline]
    pub fn write(&mut self, operand: Operand, lane: usize, value: u128) {
        if let Operand::Registers(Registers { first, dwords }) = operand {
            let values = [0, 32, 64, 96].map(|shift| (value >> shift) as u32);
            self.fill(first, lane, &values[..dwords.min(4).into()]);
        }
    }

    /// All lanes of a VGPR or an AGPR.
    pub fn vector_mut(&mut self, register: Physical) -> &mut [u32; MOST_LANES] {
        &mut self.vectors[usize::from(register.bank() == Bank::Accumulator)][usize::from(register.number())]
    }

    pub fn scalar(&self, register: Physical) -> u32 {
        self.scalars[register.index()]
    }

    pub fn pair(&self, first: Physical) -> u64 {
        u64::from(self.scalar(first)) | u64::from(self.scalar(first.plus(1))) << 32
    }

    /// The registers of a lane mask.
    pub fn mask_at(&self, first: Physical) -> Registers {
        Registers::new(first, (self.size / 32) as u8)
    }

    pub fn mask(&self, first: Physical) -> u64 {
        self.pair(first) & u64::MAX >> (MOST_LANES - self.size)
    }

    pub fn exec(&self) -> u64 {
        self.mask(Physical::EXEC)
    }

    pub fn scc(&self) -> bool {
        self.scalar(Physical::SCC) != 0
    }

    pub fn set_scc(&mut self, value: bool) {
        self.scalars[Physical::SCC.index()] = value.into();
    }
}

/// The low word, then the high one.
pub fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

/// The lanes of a mask, lowest first.
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}
