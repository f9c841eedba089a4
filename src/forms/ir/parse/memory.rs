//! Reads memory accesses, and reduces `getelementptr` to steps of one index each.
//!
//! ```text
//!     getelementptr {i32, [8 x i16]}, ptr %p, i64 0, i32 1, i64 %i
//! becomes
//!     %field = getelementptr i8, ptr %p, i64 4
//!     getelementptr [2 x i8], ptr %field, i64 %i
//! ```

use super::{Kind, Parser};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{
    Access, AddressSpace, Align, AtomicOp, Flags, Op, Ordering, Scope, Shape, Type, ValueId, limits,
};

/// A `getelementptr` while its indices are read.
struct Walk {
    base: ValueId,
    /// Constant indices since the last step, in bytes.
    offset: i64,
    flags: Flags,
    steps: u64,
}

const MAX_CONSTANT_STEPS: u64 = 4;

impl Parser<'_> {
    /// The type that a `load` or `getelementptr` works on, and then its pointer.
    fn type_and_pointer(&mut self, flags: Flags) -> Result<(Type, ValueId)> {
        let location = self.here();
        let first = self.sized_type()?;
        let (ty, pointer_type) = if self.eat(b',') {
            (first, self.sized_type()?)
        } else {
            (self.implied_pointee(location, self.last_pointer_suffix)?, first)
        };
        Ok((ty, self.operand(pointer_type, flags)?))
    }

    fn operand(&mut self, ty: Type, flags: Flags) -> Result<ValueId> {
        if flags.contains(Flags::CONSTANT) { self.constant(ty) } else { self.value(ty) }
    }

    pub(super) fn field(&self, ty: Type, index: u64, location: Location) -> Result<(Type, u64)> {
        let missing = || Error::new(location, format!("the type `{}` has no field {index}", self.type_name(ty)));
        self.module.types.field(ty, index).ok_or_else(missing)
    }

    /// What follows `getelementptr`: an instruction, or with the flag `CONSTANT` a constant expression.
    pub(super) fn element_pointer(&mut self, kind: Flags) -> Result<ValueId> {
        let flags = self.flags() | kind;
        if kind == Flags::CONSTANT {
            _ = self.eat_word("inrange") && self.skip_group()?;
            self.expect(b'(')?;
        }
        let (mut ty, base) = self.type_and_pointer(flags)?;
        self.check_layout(ty, self.statement_start)?;
        let mut walk = Walk { base, offset: 0, flags, steps: 0 };
        let mut count = 0;
        while self.more_operands() {
            count = limits::check(count + 1, limits::NESTING, "the number of indices", self.here())?;
            self.eat_word("inrange");
            let location = self.here();
            let index = self.sized_type().and_then(|index_type| self.operand(index_type, flags))?;
            ty = self.index_into(&mut walk, count == 1, ty, index, location)?;
        }
        if kind == Flags::CONSTANT {
            self.expect(b')')?;
        }
        if walk.offset != 0 || walk.base == base {
            self.constant_step(&mut walk);
        }
        Ok(walk.base)
    }

    /// Applies one index, and returns the type that it reaches. The first steps over `ty`, the others into it.
    fn index_into(
        &mut self,
        walk: &mut Walk,
        is_first: bool,
        ty: Type,
        index: ValueId,
        location: Location,
    ) -> Result<Type> {
        let element = match ty {
            _ if is_first => ty,
            Type::Vector(element, _) => Type::Scalar(element),
            Type::Aggregate(id) => match *self.module.types.shape(id) {
                Shape::Array { element, .. } => element,
                Shape::Struct { .. } => return self.index_into_struct(walk, ty, index, location),
            },
            _ => return Err(Error::new(location, format!("the type `{}` cannot be indexed", self.type_name(ty)))),
        };
        let stride = self.module.types.size(element);
        match self.body.as_signed(index).filter(|_| self.body[index].ty.is_int()) {
            Some(constant) => walk.offset = walk.offset.wrapping_add(constant.wrapping_mul(stride as i64)),
            // Each step nests the expression once more, and those who read it recurse.
            None if walk.flags.contains(Flags::CONSTANT) && walk.steps >= MAX_CONSTANT_STEPS => {
                let what = "the number of computed indices in a constant expression";
                return Err(limits::exceeded(MAX_CONSTANT_STEPS, what, location));
            }
            None => {
                if walk.offset != 0 {
                    self.constant_step(walk);
                }
                self.step(walk, index, stride);
            }
        }
        Ok(element)
    }

    fn index_into_struct(&mut self, walk: &mut Walk, ty: Type, index: ValueId, location: Location) -> Result<Type> {
        let Some(number) = self.body.as_unsigned(index).or_else(|| self.body.lane_constant(index, 0)) else {
            return Err(Error::new(location, "the index of a structure's field must be a constant"));
        };
        let (field, offset) = self.field(ty, number, location)?;
        walk.offset = walk.offset.wrapping_add(offset as i64);
        if self.body[index].ty.is_vector() && self.body[walk.base].ty.lanes() != self.body[index].ty.lanes() {
            self.step(walk, index, 0);
        }
        Ok(field)
    }

    fn constant_step(&mut self, walk: &mut Walk) {
        let offset = self.integer(64, std::mem::take(&mut walk.offset) as u64);
        self.step(walk, offset, 1);
    }

    fn step(&mut self, walk: &mut Walk, index: ValueId, stride: u64) {
        let (base_type, index_type) = (self.body[walk.base].ty, self.body[index].ty);
        let ty = match base_type {
            Type::Scalar(pointer) => index_type.with_element(pointer),
            _ => base_type,
        };
        let (op, operands) = (Op::GetElementPtr { stride }, [walk.base, index]);
        let is_constant = walk.flags.contains(Flags::CONSTANT);
        walk.base = if is_constant { self.body.add_constant(op, ty, &operands) } else { self.emit(op, ty, &operands) };
        self.body[walk.base].flags = walk.flags;
        walk.steps += 1;
    }

    pub(super) fn alloca(&mut self) -> Result<ValueId> {
        let ty = self.sized_type()?;
        self.check_layout(ty, self.statement_start)?;
        let (mut size, mut align) = (self.module.types.size(ty), self.module.types.align(ty));
        let (mut space, mut count) = (AddressSpace::FLAT, None);
        while self.more_operands() {
            if self.eat_word("align") {
                align = self.alignment()?;
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                let value = self.typed_value()?;
                match self.body.as_unsigned(value) {
                    Some(constant) => size = size.saturating_mul(constant),
                    None => count = Some(value),
                }
            }
        }
        let size = limits::check(size, limits::ALLOCA_BYTES, "the size of an alloca in bytes", self.statement_start)?;
        let op = Op::Alloca { size: size as u32, align };
        let alloca = self.emit(op, Type::pointer(AddressSpace::PRIVATE), count.as_slice());
        self.alloca_in(space, alloca)
    }

    fn volatility(&mut self) -> Flags {
        if self.eat_word("volatile") { Flags::VOLATILE } else { Flags::empty() }
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword(Ordering::from_keyword).ok_or_else(|| self.expected("an ordering such as `monotonic`"))
    }

    fn scope(&mut self, flags: &mut Flags) -> Result<Scope> {
        if self.eat_word("singlethread") {
            return Ok(Scope::SingleThread);
        }
        if !self.eat_word("syncscope") {
            return Ok(Scope::System);
        }
        self.expect(b'(')?;
        let name = self.expect_kind(Kind::String, "the name of a scope")?;
        self.expect(b')')?;
        let one_space = name.text.strip_suffix("-one-as").or((name.text == "one-as").then_some(""));
        flags.set(Flags::ONE_ADDRESS_SPACE, one_space.is_some());
        // Only gfx1250 has clusters; elsewhere the next larger scope stands for them.
        let word = one_space.unwrap_or(name.text);
        Scope::from_keyword(word).or((word == "cluster").then_some(Scope::Agent)).ok_or_else(|| {
            Error::new(name.location, format!("the synchronization scope `{}` is not known", super::spelling(name)))
                .with_help("the scopes are singlethread, wavefront, workgroup and agent, each also with `-one-as`")
        })
    }

    /// `, align N` if that comes next, or else `default`. Old files write `align 0` for the default.
    fn access_alignment(&mut self, default: Align) -> Result<Align> {
        if !self.more_operands() {
            return Ok(default);
        }
        self.expect_word("align")?;
        if self.scanner.at_word("0") { self.unsigned().map(|_| default) } else { self.alignment() }
    }

    /// The scope, ordering and alignment that end an access to a value of type `ty`.
    fn access(&mut self, ty: Type, is_atomic: bool, flags: &mut Flags) -> Result<Access> {
        self.check_layout(ty, self.statement_start)?;
        if !is_atomic {
            return self.access_alignment(self.module.types.align(ty)).map(Access::plain);
        }
        let (scope, mut ordering) = (self.scope(flags)?, self.ordering()?);
        // The second ordering of a `cmpxchg`, for when it fails.
        ordering = match (ordering, self.keyword(Ordering::from_keyword)) {
            (Ordering::Release, Some(Ordering::Acquire)) => Ordering::AcquireRelease,
            (_, on_failure) => ordering.max(on_failure.unwrap_or(ordering)),
        };
        let align = self.access_alignment(Align::of(self.module.types.store_size(ty).next_power_of_two()))?;
        Ok(Access { align, ordering, scope })
    }

    pub(super) fn load(&mut self) -> Result<ValueId> {
        let (is_atomic, mut flags) = (self.eat_word("atomic"), self.volatility());
        let (ty, pointer) = self.type_and_pointer(flags)?;
        let access = self.access(ty, is_atomic, &mut flags)?;
        Ok(self.emit_with(Op::Load(access), ty, &[pointer], flags))
    }

    pub(super) fn store(&mut self) -> Result<ValueId> {
        let (is_atomic, mut flags) = (self.eat_word("atomic"), self.volatility());
        let operands @ [value, _] = self.typed_values()?;
        let access = self.access(self.body[value].ty, is_atomic, &mut flags)?;
        Ok(self.emit_with(Op::Store(access), Type::Void, &operands, flags))
    }

    pub(super) fn atomic_update(&mut self) -> Result<ValueId> {
        let mut flags = self.volatility();
        let op = self.keyword(AtomicOp::from_keyword).ok_or_else(|| self.expected("an atomic operation"))?;
        let operands @ [_, value] = self.typed_values()?;
        let ty = self.body[value].ty;
        let access = self.access(ty, true, &mut flags)?;
        Ok(self.emit_with(Op::AtomicRmw(op, access), ty, &operands, flags))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<ValueId> {
        self.eat_word("weak");
        let mut flags = self.volatility();
        let operands @ [_, expected, _] = self.typed_values()?;
        let ty = self.body[expected].ty;
        let access = self.access(ty, true, &mut flags)?;
        let result = self.module.types.intern(Shape::Struct { fields: vec![ty, Type::I1], packed: false });
        Ok(self.emit_with(Op::CmpXchg(access), result.unwrap_or(Type::Void), &operands, flags))
    }

    pub(super) fn fence(&mut self) -> Result<ValueId> {
        let mut flags = Flags::empty();
        let (scope, ordering) = (self.scope(&mut flags)?, self.ordering()?);
        Ok(self.emit_with(Op::Fence(ordering, scope), Type::Void, &[], flags))
    }
}
