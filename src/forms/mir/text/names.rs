//! LLVM's names for registers, inputs and the properties of memory accesses.

use super::numbers::push_decimal;
use crate::forms::mir::{Function, Lanes, Operand};
use crate::ops::{AccessFlags, Ordering, Scope};
use crate::target::{
    Bank, Convention, Feature, Implicit, Input, Physical, RegisterClass, ShaderStage, SpecialRegister, Target,
};

/// LLVM reads `$vcc` and `$exec` back in wave32 too, but not its own `$vcc_lo`.
pub const IMPLICIT_REGISTERS: [(Implicit, &str); 6] = [
    (Implicit::MODE, "mode"),
    (Implicit::VCC, "vcc"),
    (Implicit::M0, "m0"),
    (Implicit::EXEC, "exec"),
    (Implicit::SCC, "scc"),
    (Implicit::FLAT_SCRATCH, "flat_scr"),
];

/// Each input's key in `argumentInfo`, and the attributes that tell LLVM that a function lacks it.
pub const INPUTS: [(Input, &str, &[&str]); 16] = [
    (Input::ScratchDescriptor, "privateSegmentBuffer", &[]),
    (Input::DispatchPointer, "dispatchPtr", &["dispatch-ptr"]),
    (Input::QueuePointer, "queuePtr", &["queue-ptr"]),
    (Input::KernargPointer, "kernargSegmentPtr", &[]),
    (Input::DispatchId, "dispatchID", &["dispatch-id"]),
    (Input::FlatScratchInit, "flatScratchInit", &["flat-scratch-init"]),
    (Input::WorkgroupX, "workGroupIDX", &["workgroup-id-x", "cluster-id-x"]),
    (Input::WorkgroupY, "workGroupIDY", &["workgroup-id-y", "cluster-id-y"]),
    (Input::WorkgroupZ, "workGroupIDZ", &["workgroup-id-z", "cluster-id-z"]),
    (Input::ScratchWaveOffset, "privateSegmentWaveByteOffset", &[]),
    (Input::WorkitemX, "workItemIDX", &["workitem-id-x"]),
    (Input::WorkitemY, "workItemIDY", &["workitem-id-y"]),
    (Input::WorkitemZ, "workItemIDZ", &["workitem-id-z"]),
    (Input::ImplicitArgumentPointer, "implicitArgPtr", &[]),
    (Input::DriverTable, "implicitBufferPtr", &[]),
    (Input::LdsKernelId, "LDSKernelId", &[]),
];

pub const CONVENTIONS: [(&str, Convention); 10] = [
    ("amdgpu_kernel", Convention::Kernel),
    ("spir_kernel", Convention::Kernel),
    ("amdgpu_vs", Convention::Shader(ShaderStage::Vertex)),
    ("amdgpu_ps", Convention::Shader(ShaderStage::Pixel)),
    ("amdgpu_gs", Convention::Shader(ShaderStage::Geometry)),
    ("amdgpu_cs", Convention::Shader(ShaderStage::Compute)),
    ("amdgpu_hs", Convention::Shader(ShaderStage::Hull)),
    ("amdgpu_es", Convention::Shader(ShaderStage::Export)),
    ("amdgpu_ls", Convention::Shader(ShaderStage::Local)),
    ("amdgpu_gfx", Convention::GraphicsCallable),
];

/// The name of the set of registers that a callee preserves.
pub fn preserved_set(convention: Convention, target: Target) -> [&'static str; 2] {
    let stem = if convention == Convention::GraphicsCallable { GRAPHICS_SET } else { "csr_amdgpu" };
    [stem, if target.has(Feature::UnifiedRegisters) { "_gfx90ainsts" } else { "" }]
}

pub const GRAPHICS_SET: &str = "csr_amdgpu_si_gfx";

/// The words of the comment on an instruction that runs in other lanes than the active ones.
pub const LANES: [(Lanes, &str); 3] = [(Lanes::Live, "live"), (Lanes::WholeQuads, "quads"), (Lanes::WholeWave, "wave")];

pub const ACCESS_FLAGS: [(AccessFlags, &str); 4] = [
    (AccessFlags::VOLATILE, "volatile"),
    (AccessFlags::NONTEMPORAL, "non-temporal"),
    (AccessFlags::INVARIANT, "invariant"),
    (AccessFlags::UNCLOBBERED, "\"amdgpu-noclobber\""),
];

/// With the number that a fence holds.
pub const ORDERINGS: [(Ordering, &str, i64); 6] = [
    (Ordering::Unordered, "unordered", 1),
    (Ordering::Monotonic, "monotonic", 2),
    (Ordering::Acquire, "acquire", 4),
    (Ordering::Release, "release", 5),
    (Ordering::AcquireRelease, "acq_rel", 6),
    (Ordering::SequentiallyConsistent, "seq_cst", 7),
];

/// A fence holds the place in this list. LLVM fixes the first two, and numbers the others as it first meets them.
pub const SCOPES: [(Scope, &str); 5] = [
    (Scope::SingleThread, "singlethread"),
    (Scope::System, ""),
    (Scope::Agent, "agent"),
    (Scope::Workgroup, "workgroup"),
    (Scope::Wavefront, "wavefront"),
];

/// The word before each operand of inline assembly: a kind, a count of one, and for a tied input its output.
pub mod asm_flag {
    pub const USE: i64 = 9;
    pub const DEFINITION: i64 = 10;
    pub const EARLY_DEFINITION: i64 = 11;
    pub const CLOBBER: i64 = 12;
    pub const IMMEDIATE: i64 = 13;
    pub const KIND: i64 = 0xffff;
    pub const TIED: i64 = 1 << 31;
    pub const TIED_SHIFT: u32 = 16;
    /// The statement's own word: side effects, loads, stores, convergent.
    pub const STATEMENT: i64 = 1 | 8 | 16 | 32;
}

/// One more than LLVM 22's numbers for the classes of 1 to 12, 16 and 32 dwords: of VGPRs and of AGPRs, and then the same
/// where tuples are aligned.
const CLASS_NUMBERS: [[u16; 14]; 4] = [
    [19, 43, 77, 107, 156, 193, 236, 283, 336, 392, 456, 524, 597, 693],
    [25, 52, 84, 121, 165, 203, 247, 295, 349, 406, 471, 540, 617, 729],
    [19, 47, 81, 112, 160, 196, 240, 286, 340, 395, 460, 527, 600, 696],
    [25, 61, 89, 132, 173, 211, 258, 306, 363, 420, 488, 557, 640, 776],
];

/// The part of an inline assembly operand's word that keeps LLVM from exchanging VGPRs for AGPRs, where there are both.
pub fn asm_class(function: &Function, operand: Operand) -> i64 {
    let bank = operand.virtual_register().and_then(|_| function.bank_of(operand));
    let Some(bank) = bank.filter(|bank| bank.is_per_lane() && function.target.has(Feature::Accumulators)) else {
        return 0;
    };
    let row = usize::from(bank == Bank::Accumulator) + 2 * usize::from(function.target.has(Feature::UnifiedRegisters));
    let size = (1..=12).chain([16, 32]).position(|dwords| dwords == operand.dwords());
    size.map_or(0, |size| i64::from(CLASS_NUMBERS[row][size]) << asm_flag::TIED_SHIFT)
}

/// The registers that stand for [`Physical::SCRATCH_DESCRIPTOR`]. For an entry point LLVM reserves the last four that
/// it may use, and moves them down later.
pub fn scratch_descriptor(function: &Function) -> Physical {
    if !function.interface.convention.is_entry() {
        return Physical::sgpr(0);
    }
    Physical::sgpr((function.target.register_budget(&function.interface)[Bank::Scalar] / 4).saturating_sub(1) * 4)
}

#[inline]
pub fn push_number(out: &mut String, number: impl Into<i64>) {
    push_decimal(out, number.into());
}

#[inline]
pub fn push_class(out: &mut String, class: RegisterClass, target: Target) {
    out.push_str(match (class.bank, class.dwords) {
        (Bank::Scalar, _) => "sgpr_",
        (Bank::Vector, 1) => "vgpr_",
        (Bank::Vector, _) => "vreg_",
        (Bank::Accumulator, 1) => "agpr_",
        (Bank::Accumulator, _) => "areg_",
    });
    push_number(out, 32 * u32::from(class.dwords));
    if class.dwords > 1 && class.bank.is_per_lane() && target.alignment(class) == 2 {
        out.push_str("_align2");
    }
}

/// As in `sub2_sub3`.
#[inline]
pub fn push_series(out: &mut String, word: &str, first: u16, count: u8) {
    for number in first..first + u16::from(count) {
        if number > first {
            out.push('_');
        }
        out.push_str(word);
        push_number(out, number);
    }
}

/// The first number and the count of a series.
pub fn parse_series(text: &str, word: &str) -> Option<(u16, u8)> {
    let mut numbers = text.split('_').map(|part| part.strip_prefix(word)?.parse::<u8>().ok().map(u16::from));
    let first = numbers.next()??;
    let count =
        numbers.try_fold(1, |count, number| (number? == first + u16::from(count) && count < 32).then(|| count + 1));
    Some((first, count?))
}

pub fn push_physical(out: &mut String, first: Physical, dwords: u8) {
    out.push('$');
    if first.is_special() {
        out.push_str(SpecialRegister::find(first, dwords).map_or("noreg", |register| register.mir));
    } else {
        push_series(out, first.bank().prefix(), first.number(), dwords);
    }
}

/// A register's name, without its `$`.
pub fn parse_physical(name: &str) -> Option<(Physical, u8)> {
    for bank in Bank::per_lane() {
        if let Some((first, dwords)) = parse_series(name, bank.prefix()) {
            return (first + u16::from(dwords) <= Bank::SPAN).then_some((Physical::new(bank, first), dwords));
        }
    }
    if let Some((first, dwords)) = parse_series(name, "sgpr") {
        return (first + u16::from(dwords) <= Physical::VCC.0).then_some((Physical::sgpr(first), dwords));
    }
    SpecialRegister::ALL.iter().find(|register| register.mir == name).map(|register| (register.first, register.dwords))
}

/// In quotes, with LLVM's escapes.
pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte.into()),
            _ => out.push_str(&format!("\\{byte:02X}")),
        }
    }
    out.push('"');
}

/// The text between the quotes of what [`push_quoted`] writes.
pub fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, tail @ ..] = rest {
        let digits = tail.get(..2).and_then(|digits| str::from_utf8(digits).ok());
        let (byte, skipped) = match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) if *first == b'\\' => (byte, 2),
            _ => (*first, usize::from(*first == b'\\' && tail.first() == Some(&b'\\'))),
        };
        bytes.push(byte);
        rest = &tail[skipped..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn is_plain_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}
