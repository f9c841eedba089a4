//! What each memory operation moves, and where it may lie.

use super::hooks::Contract;
use super::outline::Outline;
use crate::ops::{AddressSpace, Op, Type};
use crate::target::{Action, AtomicKind, Opcode, Target};

/// How an operation names its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Pointer,
    ScalarPointer,
    ScalarBuffer,
    Buffer,
    FormatBuffer,
    TypedBuffer,
}

#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub route: Route,
    /// An atomic operation always returns the old value.
    pub action: Action,
    /// The type in memory, if that is less than a dword.
    pub narrow: Option<Type>,
    pub signed: bool,
    /// Its components have 16 bits in registers.
    pub halves: bool,
}

/// The operands of a memory operation, by their roles in src/ops/memory.td.
#[derive(Clone, Debug)]
pub struct Roles<T> {
    /// For a compare-and-swap, the new value and then the expected one.
    pub data: Vec<T>,
    pub descriptor: Option<T>,
    pub index: Option<T>,
    /// A pointer, or the byte offset into a buffer.
    pub address: T,
    pub scalar_offset: Option<T>,
    pub policy: Option<T>,
    pub swizzled: Option<T>,
    pub format: Option<T>,
    pub components: Option<T>,
}

const ROUTES: [(&str, Route); 5] = [
    ("scalar_", Route::ScalarPointer),
    ("sbuffer_", Route::ScalarBuffer),
    ("tbuffer_", Route::TypedBuffer),
    ("buffer_", Route::Buffer),
    ("", Route::Pointer),
];

/// Each kind, with its names in an operation and in `atomicrmw`.
pub const ATOMICS: [(AtomicKind, &str, &str); 19] = [
    (AtomicKind::Swap, "swap", "xchg"),
    (AtomicKind::CompareSwap, "cmpswap", ""),
    (AtomicKind::Add, "add", "add"),
    (AtomicKind::Sub, "sub", "sub"),
    (AtomicKind::And, "and", "and"),
    (AtomicKind::Or, "or", "or"),
    (AtomicKind::Xor, "xor", "xor"),
    (AtomicKind::Smin, "smin", "min"),
    (AtomicKind::Smax, "smax", "max"),
    (AtomicKind::Umin, "umin", "umin"),
    (AtomicKind::Umax, "umax", "umax"),
    (AtomicKind::Inc, "inc", "uinc_wrap"),
    (AtomicKind::Dec, "dec", "udec_wrap"),
    (AtomicKind::Fadd, "fadd", "fadd"),
    (AtomicKind::Fmin, "fmin", "fmin"),
    (AtomicKind::Fmax, "fmax", "fmax"),
    (AtomicKind::PackedFadd, "pk_add_f16", "fadd"),
    (AtomicKind::PackedBfloatAdd, "pk_add_bf16", "fadd"),
    (AtomicKind::SubIfAbove, "cond_sub", "usub_cond"),
];

/// The predicates that limit an access to some address spaces.
const SPACE_PREDICATES: [(&str, AddressSpace); 6] = [
    ("flat_space", AddressSpace::Flat),
    ("global_space", AddressSpace::Global),
    ("constant_space", AddressSpace::Global),
    ("local_space", AddressSpace::Local),
    ("private_space", AddressSpace::Private),
    ("buffer_space", AddressSpace::Buffer),
];

impl Transfer {
    /// `None` for an operation that is no load, store or atomic update.
    pub fn of(op: Op) -> Option<Self> {
        let name = Some(op.name()).filter(|_| op.info().accesses_memory)?;
        let (route, rest) = ROUTES.iter().find_map(|&(prefix, route)| Some((route, name.strip_prefix(prefix)?)))?;
        let (verb, detail) = rest.split_once('_').unwrap_or((rest, ""));
        let action = match verb {
            "load" => Action::Load,
            "store" => Action::Store,
            "atomic" => Action::Atomic { kind: ATOMICS.iter().find(|row| row.1 == detail)?.0, returns: true },
            _ => return None,
        };
        let plain = Self { route, action, narrow: None, signed: false, halves: false };
        let converting = if route == Route::TypedBuffer { route } else { Route::FormatBuffer };
        Some(match detail {
            "u8" | "i8" | "b8" => Self { narrow: Some(Type::I8), signed: detail == "i8", ..plain },
            "u16" | "i16" | "b16" => Self { narrow: Some(Type::I16), signed: detail == "i16", ..plain },
            "format" => Self { route: converting, ..plain },
            "d16" if route != Route::Pointer => Self { route: converting, halves: true, ..plain },
            _ if detail.is_empty() || verb == "atomic" => plain,
            _ => return None,
        })
    }

    pub fn converts(self) -> bool {
        matches!(self.route, Route::FormatBuffer | Route::TypedBuffer)
    }

    pub fn roles<T: Copy>(self, operands: &[T]) -> Roles<T> {
        let data_count = match self.action {
            Action::Load => 0,
            Action::Atomic { kind: AtomicKind::CompareSwap, .. } => 2,
            _ => 1,
        };
        let has_descriptor = !matches!(self.route, Route::Pointer | Route::ScalarPointer);
        let is_vector_buffer = has_descriptor && self.route != Route::ScalarBuffer;
        let mut rest = operands[data_count..].iter().copied();
        let mut next_if = |present: bool| if present { rest.next() } else { None };
        Roles {
            data: operands[..data_count].to_vec(),
            descriptor: next_if(has_descriptor),
            index: next_if(is_vector_buffer),
            address: next_if(true).expect("every access has an address"),
            scalar_offset: next_if(is_vector_buffer),
            policy: next_if(has_descriptor),
            swizzled: next_if(is_vector_buffer),
            format: next_if(self.route == Route::TypedBuffer),
            components: next_if(self.halves),
        }
    }
}

/// The address spaces in which the left's access may lie, at these types and on this GPU. Without an access, one `None`.
pub fn spaces(outline: &Outline, types: &[Type], target: Target) -> Vec<Option<AddressSpace>> {
    let Some((index, transfer)) = outline.accesses().next() else { return vec![None] };
    let (part, roles) = (&outline.parts[index], transfer.roles(&outline.parts[index].operands));
    let address = &outline.parts[roles.address];
    let moved = types[outline.parts[roles.data.first().copied().unwrap_or(index)].ty];
    let is_legal = moved == Type::tuple(moved.dwords()) || matches!(transfer.action, Action::Atomic { .. });
    let spaces: &[AddressSpace] = match (transfer.route, types[address.ty]) {
        _ if !is_legal || moved.total_bits() < 32 => &[],
        (Route::Pointer, Type::I32) => &[AddressSpace::Local, AddressSpace::Private],
        (Route::Pointer, Type::I64) if Opcode::FLAT_LOAD_DWORD.info().exists_on(target) => {
            &[AddressSpace::Global, AddressSpace::Flat]
        }
        (Route::Pointer | Route::ScalarPointer, Type::I64) => &[AddressSpace::Global],
        (Route::Pointer | Route::ScalarPointer, _) => &[],
        _ => &[AddressSpace::Buffer],
    };
    let contract = address.hook().and_then(Contract::named);
    let is_possible = |&space: &AddressSpace| {
        let is_private_atomic = space == AddressSpace::Private && matches!(transfer.action, Action::Atomic { .. });
        !is_private_atomic
            && contract.is_none_or(|contract| contract.accepts(transfer.route, space, target))
            && SPACE_PREDICATES.iter().all(|&(predicate, only)| !part.has(predicate) || space == only)
    };
    spaces.iter().copied().filter(is_possible).map(Some).collect()
}
