//! Checks that a function is well formed: the types of each instruction fit, each phi names the predecessors of its
//! block, and every definition dominates its uses. The arguments of intrinsics are checked where they are lowered.

mod structure;

use smallvec::{SmallVec, smallvec};

use super::{Access, AtomicOp, Body, CastOp, Function, Module, Op, Ordering, Scalar, Type, ValueId, limits};
use crate::diagnostic::{Error, Location, Result};

/// Verifies `body` as the code of `function`.
pub fn verify(module: &Module, function: &Function, body: &Body) -> Result<()> {
    if function.convention == super::CallingConvention::Kernel && function.result.ty != Type::Void {
        return Err(Error::new(function.symbol.location, "a kernel must return `void`"));
    }
    let checker = TypeChecker { module, body, result: function.result.ty };
    for parameter in &function.parameters {
        checker.check_size(parameter.ty).map_err(|error| error.or_at(function.symbol.location))?;
    }
    structure::check(body, |id| checker.check(id), |constant| checker.check_operand(constant))
}

/// Verifies a constant that stands outside any function.
pub(super) fn constant(module: &Module, body: &Body, id: ValueId) -> Result<()> {
    TypeChecker { module, body, result: Type::Void }.check_constant(id)
}

struct TypeChecker<'a> {
    module: &'a Module,
    body: &'a Body,
    result: Type,
}

/// What is wrong, if anything.
type Verdict = std::result::Result<(), &'static str>;

fn require(condition: bool, complaint: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint) }
}

fn is_pointer(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Pointer(_)))
}

fn is_integer(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Int(_)))
}

fn same_shape(first: Type, second: Type) -> bool {
    first.with_element(Scalar::Half) == second.with_element(Scalar::Half)
}

impl TypeChecker<'_> {
    #[inline(always)]
    fn check(&self, id: ValueId) -> Result<()> {
        if self.is_plain_integer_operation(id) {
            return Ok(());
        }
        self.check_size(self.body[id].ty)?;
        self.check_types(id)
    }

    /// Passes the commonest instructions, for a fraction of what [`Self::judge`] takes.
    #[inline(always)]
    fn is_plain_integer_operation(&self, id: ValueId) -> bool {
        let width = |id: ValueId| if let Type::Scalar(Scalar::Int(bits)) = self.body[id].ty { bits } else { 0 };
        let bits = width(id);
        bits > 0
            && match (self.body[id].op, self.body.operands(id)) {
                (Op::Binary(op), &[left, right]) => !op.is_float() && width(left) == bits && width(right) == bits,
                (Op::Cast(CastOp::ZExt), &[value]) => (1..bits).contains(&width(value)),
                (Op::Cast(CastOp::Trunc), &[value]) => width(value) > bits,
                (op, _) => matches!(op, Op::Intrinsic(_)),
            }
    }

    #[inline(always)]
    fn check_operand(&self, constant: ValueId) -> Result<()> {
        if matches!(self.body[constant].op, Op::Constant(_)) {
            return Ok(());
        }
        self.check_size(self.body[constant].ty)?;
        self.check_constant(constant)
    }

    #[inline]
    fn check_size(&self, ty: Type) -> Result<()> {
        if !matches!(ty, Type::Scalar(_) | Type::Void) {
            let size = self.module.types.store_size(ty);
            limits::check(size, limits::VALUE_BYTES, "the size of a value in bytes", Location::NONE)?;
        }
        Ok(())
    }

    fn check_constant(&self, id: ValueId) -> Result<()> {
        let is_leaf = |id: ValueId| matches!(self.body[id].op, Op::Constant(_) | Op::Undef | Op::Zero | Op::Global(_));
        if is_leaf(id) {
            return Ok(());
        }
        let mut pending: SmallVec<[ValueId; 16]> = smallvec![id];
        while let Some(id) = pending.pop() {
            self.check_types(id)?;
            self.body.operands(id).iter().filter(|&&id| !is_leaf(id)).for_each(|&id| pending.push(id));
        }
        Ok(())
    }

    fn check_types(&self, id: ValueId) -> Result<()> {
        let operands = self.body.operands(id);
        let mut types = [Type::Void; 4];
        types.iter_mut().zip(operands).for_each(|(ty, &operand)| *ty = self.body[operand].ty);
        let types = &types[..operands.len().min(4)];
        self.judge(id, types).map_err(|complaint| self.explain(complaint, types))
    }

    #[cold]
    fn explain(&self, complaint: &str, types: &[Type]) -> Error {
        let names: Vec<String> = types.iter().map(|&ty| format!("`{}`", self.module.types.display(ty))).collect();
        let error = Error::new(Location::NONE, complaint);
        if names.is_empty() { error } else { error.with_help(format!("the operands are {}", names.join(", "))) }
    }

    /// `types` are those of the first four operands.
    fn judge(&self, id: ValueId, types: &[Type]) -> Verdict {
        let (op, ty) = (self.body[id].op, self.body[id].ty);
        match (op, types) {
            (Op::Binary(op), &[left, right]) if left == ty && right == ty => match op.is_float() {
                true => require(ty.is_float(), "this operation takes floating-point operands"),
                false => require(ty.is_int(), "this operation takes integer operands"),
            },
            (Op::FNeg, &[value]) if value == ty => require(ty.is_float(), "`fneg` takes a floating-point operand"),
            (Op::Freeze | Op::LeaveLoop, &[value]) if value == ty => Ok(()),
            (Op::Cast(cast), &[from]) => judge_cast(cast, from, ty),
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) if left == right && ty == left.with_element(Scalar::Int(1)) => {
                match op {
                    Op::FCmp(_) => require(left.is_float(), "`fcmp` compares floating-point numbers"),
                    _ => {
                        require(left.is_int() || left.address_space().is_some(), "`icmp` compares integers or pointers")
                    }
                }
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                require(if_true == ty && if_false == ty, "the two choices of a `select` must have one type")?;
                let fits = condition == Type::I1 || condition == ty.with_element(Scalar::Int(1));
                require(fits, "the condition of a `select` is an `i1`, or one for each lane")
            }
            (Op::GetElementPtr { .. }, &[base, index]) => {
                require(base.address_space().is_some(), "`getelementptr` starts from a pointer")?;
                let fits = |operand: Type| !operand.is_vector() || same_shape(operand, ty);
                let valid = index.is_int() && fits(index) && fits(base) && base.element() == ty.element();
                require(valid, "an index is an integer, or one for each lane")
            }
            (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => self.judge_vector(id, types),
            (Op::ExtractValue(index), &[aggregate]) => self.judge_field(aggregate, index, ty),
            (Op::InsertValue(index), &[aggregate, field]) if aggregate == ty => self.judge_field(ty, index, field),
            (Op::Phi, _) => {
                let operands = self.body.operands(id);
                require(operands.len() == self.body.targets(id).len(), "a phi needs one value for each block")?;
                require(operands.iter().all(|&value| self.body[value].ty == ty), "a phi's values must have its type")
            }
            (Op::Return, _) => {
                let returned = types.first().copied().unwrap_or(Type::Void);
                require(returned == self.result, "`ret` does not match the result type of the function")
            }
            (Op::Else | Op::Loop | Op::EndCf, &[mask]) | (Op::IfBreak, &[Type::I1, mask]) if is_integer(mask) => Ok(()),
            (Op::MergeLanes, &[Type::I1, Type::I1]) => Ok(()),
            (Op::Branch | Op::If, &[condition]) => {
                require(condition == Type::I1, "the condition of a branch is an `i1`")
            }
            (Op::Switch, &[ty, ..]) => self.judge_switch(id, ty),
            (Op::Parameter(_) | Op::Jump | Op::Unreachable, _)
            | (Op::Constant(_) | Op::WideConstant | Op::Zero | Op::Undef | Op::Composite, _)
            | (Op::Global(_) | Op::Function(_) | Op::MetadataString(_), _)
            | (Op::Call(_) | Op::IndirectCall(_) | Op::Intrinsic(_) | Op::InlineAsm(_), _) => Ok(()),
            _ => judge_memory(op, ty, types),
        }
    }

    fn judge_field(&self, aggregate: Type, index: u32, ty: Type) -> Verdict {
        let field = self.module.types.field(aggregate, index.into());
        require(field.is_some_and(|(field, _)| field == ty), "the value does not have the type of the field")
    }

    fn judge_vector(&self, id: ValueId, types: &[Type]) -> Verdict {
        let ty = self.body[id].ty;
        let holds =
            |vector: Type, element: Type| vector.is_vector() && vector.element().map(Type::Scalar) == Some(element);
        match (self.body[id].op, types) {
            (Op::ExtractElement, &[vector, index]) => {
                require(holds(vector, ty) && is_integer(index), "`extractelement` takes a vector and an integer index")
            }
            (Op::InsertElement, &[vector, element, index]) => require(
                vector == ty && holds(vector, element) && is_integer(index),
                "`insertelement` takes a vector, an element of it and an integer index",
            ),
            (Op::ShuffleVector, &[first, second, mask_type @ Type::Vector(Scalar::Int(32), _)]) => {
                let fits = first == second && first.is_vector() && first.element() == ty.element();
                require(fits && same_shape(mask_type, ty), "`shufflevector` takes two vectors of one type")?;
                let mask = self.body.operands(id)[2];
                let in_range = |&lane: &ValueId| match self.body[lane].op {
                    Op::Constant(index) => index < 2 * u64::from(first.lanes()),
                    op => op == Op::Undef,
                };
                let is_literal = matches!(self.body[mask].op, Op::Composite | Op::Zero | Op::Undef);
                require(
                    is_literal && self.body.operands(mask).iter().all(in_range),
                    "a mask holds constant lane numbers",
                )
            }
            _ => Err("the mask of a `shufflevector` is a vector of `i32`"),
        }
    }

    fn judge_switch(&self, id: ValueId, ty: Type) -> Verdict {
        require(is_integer(ty), "`switch` takes an integer")?;
        let mut seen = SmallVec::<[u64; 16]>::new();
        for &case in &self.body.operands(id)[1..] {
            let is_literal = matches!(self.body[case].op, Op::Constant(_) | Op::WideConstant);
            require(is_literal && self.body[case].ty == ty, "a case is an integer constant of the switch's type")?;
            seen.extend(self.body.as_unsigned(case));
        }
        seen.sort_unstable();
        require(seen.windows(2).all(|pair| pair[0] != pair[1]), "the switch has a case twice")
    }
}

fn judge_cast(cast: CastOp, from: Type, to: Type) -> Verdict {
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let (from_space, to_space) = (from.address_space(), to.address_space());
    let (narrows, widens) = (from.element_bits() > to.element_bits(), from.element_bits() < to.element_bits());
    let (valid, complaint) = match cast {
        CastOp::BitCast => {
            let valid = from.bits() == to.bits() && from.bits() > 0 && from_space == to_space;
            return require(valid, "`bitcast` keeps the size, and the address space of a pointer");
        }
        CastOp::Trunc => (ints && narrows, "`trunc` makes an integer narrower"),
        CastOp::ZExt | CastOp::SExt => (ints && widens, "`zext` and `sext` make an integer wider"),
        CastOp::FpTrunc => (floats && narrows, "`fptrunc` makes a floating-point number narrower"),
        CastOp::FpExt => (floats && widens, "`fpext` makes a floating-point number wider"),
        CastOp::FpToUi | CastOp::FpToSi => (from.is_float() && to.is_int(), "this cast makes an integer of a float"),
        CastOp::UiToFp | CastOp::SiToFp => (from.is_int() && to.is_float(), "this cast makes a float of an integer"),
        CastOp::PtrToInt => (from_space.is_some() && to.is_int(), "`ptrtoint` makes an integer of a pointer"),
        CastOp::IntToPtr => (from.is_int() && to_space.is_some(), "`inttoptr` makes a pointer of an integer"),
        CastOp::AddrSpaceCast => (from_space.and(to_space).is_some(), "`addrspacecast` makes a pointer of a pointer"),
    };
    require(valid, complaint)?;
    require(same_shape(from, to), "a cast keeps the number of lanes")
}

fn judge_memory(op: Op, ty: Type, types: &[Type]) -> Verdict {
    let access_to = |pointer: Type, value: Type, access: Access, forbidden: &[Ordering]| {
        require(is_pointer(pointer), "memory is accessed through a pointer")?;
        require(!forbidden.contains(&access.ordering), "this access cannot have that ordering")?;
        let fits = !access.is_atomic() || value.bits() >= 8 && value.bits().is_power_of_two();
        require(fits, "an atomic access is to a scalar or vector of 1, 2, 4, 8... bytes")
    };
    match (op, types) {
        (Op::Alloca { .. }, count) => require(count.iter().copied().all(is_integer), "an alloca's count is an integer"),
        (Op::Load(access), &[pointer]) => {
            access_to(pointer, ty, access, &[Ordering::Release, Ordering::AcquireRelease])
        }
        (Op::Store(access), &[value, pointer]) => {
            access_to(pointer, value, access, &[Ordering::Acquire, Ordering::AcquireRelease])
        }
        (Op::AtomicRmw(op, access), &[pointer, value]) if value == ty => {
            access_to(pointer, value, access, &[Ordering::Unordered])?;
            let fits = op == AtomicOp::Xchg || if op.is_float() { ty.is_float() } else { is_integer(ty) };
            require(fits, "this atomic operation does not work on that type")
        }
        (Op::CmpXchg(access), &[pointer, expected, new]) => {
            access_to(pointer, new, access, &[Ordering::Unordered])?;
            require(expected == new && (is_integer(new) || is_pointer(new)), "`cmpxchg` takes two integers or pointers")
        }
        (Op::Fence(ordering, _), _) => require(ordering >= Ordering::Acquire, "a fence acquires or releases"),
        (Op::MemCopy { .. }, &[destination, source, length]) => require(
            is_pointer(destination) && is_pointer(source) && is_integer(length) && ty == Type::Void,
            "`llvm.memcpy` and `llvm.memmove` take two pointers and a length",
        ),
        (Op::MemSet { .. }, &[destination, byte, length]) => require(
            is_pointer(destination) && byte == Type::I8 && is_integer(length) && ty == Type::Void,
            "`llvm.memset` takes a pointer, a byte and a length",
        ),
        (Op::Lifetime { .. }, &[pointer]) => {
            require(is_pointer(pointer) && ty == Type::Void, "a lifetime is a pointer's")
        }
        _ => Err("the types of the operands and of the result do not fit this operation"),
    }
}
