//! Random accesses that do not race. The input is only read, and each work-item has a slot of its own in the output, in
//! LDS and in private memory. Between two barriers it may read another's slot in LDS.

use super::{COUNTER_BYTES, Generator, INPUT_BYTES, SLOT_BYTES, TypedOperand, spell};
use crate::forms::ir::{AddressSpace, Scalar, Type};

/// What every function has at hand, as parameters and as arguments.
pub const CONTEXT: &str = "ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %a, i32 %b, i32 %id, ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(5) %private";

/// The last word of a descriptor of a linear buffer, for every GPU.
const DESCRIPTOR_FORMAT: u32 = 0x3102_7fac;

fn pointer(space: AddressSpace, name: &str) -> TypedOperand {
    TypedOperand { ty: Type::pointer(space), name: name.to_owned() }
}

/// The type in which a value is stored: one whose lanes are whole bytes.
fn stored(ty: Type) -> Type {
    if ty.is_int() { ty.with_element(Scalar::Int(ty.element_bits().next_multiple_of(8) as u16)) } else { ty }
}

impl Generator {
    pub(super) fn set_up_memory(&mut self) {
        self.line(format!("%private = alloca [{SLOT_BYTES} x i8], align 16, addrspace(5)"));
        if self.features.shader.is_none() {
            let call = self.intrinsic("i32", "amdgcn.workitem.id.x", &[], &[]);
            self.line(format!("%id = {call}"));
        }
        self.line(format!("%slots = getelementptr i8, ptr addrspace(1) %out, i32 {COUNTER_BYTES}"));
        self.line(format!("%global = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(1) %slots, i32 %id"));
        self.line(format!("%local = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(3) @lds, i32 %id"));
        for slot in self.slots().iter().skip(1) {
            let (source, align) =
                self.address(&pointer(AddressSpace::GLOBAL, "%in"), INPUT_BYTES as u32, SLOT_BYTES, 4);
            self.transfer("memcpy", [slot, &source], align, &self.number(Type::I32, SLOT_BYTES.into()));
        }
    }

    fn slots(&self) -> Vec<TypedOperand> {
        let all =
            [(AddressSpace::GLOBAL, "%global"), (AddressSpace::LOCAL, "%local"), (AddressSpace::PRIVATE, "%private")];
        all.iter()
            .take(if self.features.all_spaces { 3 } else { 1 })
            .filter(|&&(space, _)| space != AddressSpace::LOCAL || self.features.shader.is_none())
            .map(|&(space, name)| pointer(space, name))
            .collect()
    }

    pub(super) fn slot(&mut self) -> TypedOperand {
        let slots = self.slots();
        let [first, second] = [(); 2].map(|()| self.pick(&slots.iter().collect::<Vec<_>>()));
        if !self.features.flat_pointers || self.one_in(2) {
            return first.clone();
        }
        let [first, second] =
            [first, second].map(|slot| self.cast("addrspacecast", slot, Type::pointer(AddressSpace::FLAT)));
        let choice = self.mixed();
        let choice = self.convert(&choice, Type::I1);
        self.select(&choice, &first, &second)
    }

    /// A place for `bytes` bytes within `size` bytes from `base`, and its alignment, which is at least `least_align`.
    pub(super) fn address(
        &mut self,
        base: &TypedOperand,
        size: u32,
        bytes: u32,
        least_align: u32,
    ) -> (TypedOperand, u32) {
        let align = self.pick(&[1, 2, 4, 4, 4, 4, 8, 16]).max(least_align);
        let places = (size - bytes) / align;
        let fixed = if self.one_in(2) { 0 } else { self.random.u32(..=places) };
        let (index, flags) = (self.index_below(places - fixed + 1), self.pick(&["", "inbounds "]));
        let indexed = self.emit(base.ty, format!("getelementptr {flags}[{align} x i8], {base}, {index}"));
        (self.emit(base.ty, format!("getelementptr {flags}i8, {indexed}, i32 {}", fixed * align)), align)
    }

    fn load(&mut self, base: &TypedOperand, size: u32, ty: Type) -> TypedOperand {
        let (address, align) = self.address(base, size, stored(ty).bits() / 8, 1);
        let volatile = if self.one_in(12) { "volatile " } else { "" };
        let loaded = self.emit(stored(ty), format!("load {volatile}{}, {address}, align {align}", spell(stored(ty))));
        let loaded = self.without_nans(&loaded);
        self.cast("trunc", &loaded, ty)
    }

    pub(super) fn store(&mut self, value: &TypedOperand, address: &TypedOperand, align: u32) {
        let value = self.without_nans(value);
        let value = self.cast("zext", &value, stored(value.ty));
        self.line(format!("store {value}, {address}, align {align}"));
    }

    /// A value from the input.
    pub(super) fn input(&mut self, ty: Type) -> TypedOperand {
        let index = self.mixed();
        let index = self.binary("and", &index, &self.number(Type::I32, 31));
        let base = self.emit(
            Type::pointer(AddressSpace::GLOBAL),
            format!("getelementptr [16 x i8], ptr addrspace(1) %in, {index}"),
        );
        self.load(&base, INPUT_BYTES as u32 / 2, ty)
    }

    pub(super) fn read_memory(&mut self, ty: Type) -> TypedOperand {
        if self.features.buffers && self.one_in(2) {
            let loaded = self.read_buffer();
            return self.convert(&loaded, ty);
        }
        if self.is_uniform || stored(ty).bits() > 8 * SLOT_BYTES {
            return self.input(ty);
        }
        if self.features.poison && self.one_in(2) {
            let (zero, value) = (self.frozen_difference(), self.mixed());
            let zero = self.convert(&zero, Type::I32);
            let sum = self.binary("add", &value, &zero);
            return self.convert(&sum, ty);
        }
        if self.features.atomics && self.one_in(2) {
            let old = if self.features.floats && self.one_in(2) { self.float_update() } else { self.update() };
            return self.convert(&old, ty);
        }
        let slot = self.slot();
        self.load(&slot, SLOT_BYTES, ty)
    }

    pub(super) fn write_memory(&mut self) {
        match self.random.u32(..8) {
            0 | 1 if self.features.buffers => self.write_buffer(),
            2 | 3 if self.features.transfers => self.any_transfer(),
            4 if self.features.atomics => {
                let value = self.mixed();
                self.emit(Type::I32, format!("atomicrmw add ptr addrspace(1) %out, {value} monotonic"));
            }
            _ => {
                let ty = Some(self.any_type()).filter(|&ty| stored(ty).bits() <= 8 * SLOT_BYTES).unwrap_or(Type::I32);
                let (value, slot) = (self.expression(ty, self.features.depth - 1), self.slot());
                let (address, align) = self.address(&slot, SLOT_BYTES, stored(ty).bits() / 8, 1);
                self.store(&value, &address, align);
            }
        }
    }

    fn update(&mut self) -> TypedOperand {
        const OPERATIONS: [&str; 15] = [
            "xchg",
            "add",
            "sub",
            "and",
            "nand",
            "or",
            "xor",
            "max",
            "min",
            "umax",
            "umin",
            "uinc_wrap",
            "udec_wrap",
            "usub_cond",
            "usub_sat",
        ];
        let (ty, slot) = (Type::int(self.pick(&[8, 16, 32, 32, 64])), self.slot());
        let ((address, _), operand) =
            (self.address(&slot, SLOT_BYTES, ty.bits() / 8, ty.bits() / 8), self.expression(ty, 0));
        let (op, ordering) =
            (self.pick(&OPERATIONS), self.pick(&["monotonic", "seq_cst", "syncscope(\"workgroup\") acquire"]));
        if !self.one_in(4) {
            return self.emit(ty, format!("atomicrmw {op} {address}, {operand} {ordering}"));
        }
        let expected =
            if self.one_in(2) { self.emit(ty, format!("load {}, {address}", spell(ty))) } else { self.number(ty, 0) };
        let both = self.emit(ty, format!("cmpxchg {address}, {expected}, {operand} {ordering} monotonic"));
        let (field, result) = self.pick(&[(0, ty), (1, Type::I1)]);
        self.emit(result, format!("extractvalue {{ {}, i1 }} {}, {field}", spell(ty), both.name))
    }

    fn any_transfer(&mut self) {
        let (name, most, least_align) =
            (self.pick(&["memcpy", "memmove", "memset"]), self.random.u32(1..=SLOT_BYTES), self.pick(&[1, 4]));
        let (length, slot) = (self.index_below(most + 1), self.slot());
        let (destination, _) = self.address(&slot, SLOT_BYTES, most, least_align);
        let source = match name {
            "memcpy" => self.address(&pointer(AddressSpace::GLOBAL, "%in"), INPUT_BYTES as u32, most, least_align).0,
            "memmove" => {
                let slot = self.slot();
                self.address(&slot, SLOT_BYTES, most, least_align).0
            }
            _ => self.expression(Type::I8, 0),
        };
        self.transfer(name, [&destination, &source], least_align, &length);
    }

    fn transfer(&mut self, name: &str, sides: [&TypedOperand; 2], align: u32, length: &TypedOperand) {
        let pointers = sides.iter().map(|side| side.ty).filter(|ty| !ty.is_int());
        let overloads: Vec<_> = pointers.chain([Type::I32]).collect();
        let [to, from] = sides.map(|side| TypedOperand {
            name: if side.ty.is_int() { side.name.clone() } else { format!("align {align} {}", side.name) },
            ..*side
        });
        let call = self.intrinsic("void", name, &overloads, &[&to, &from, length, &self.number(Type::I1, 0)]);
        self.line(call);
    }

    fn descriptor(&mut self, base: &TypedOperand, size: u32) -> TypedOperand {
        let (address, words) = (self.cast("ptrtoint", base, Type::I64), Type::Vector(Scalar::Int(32), 4));
        let rest = u64::from(DESCRIPTOR_FORMAT) << 32 | u64::from(size);
        let both = self.emit(
            Type::Vector(Scalar::Int(64), 2),
            format!("insertelement <2 x i64> <i64 0, i64 {rest}>, {address}, i32 0"),
        );
        self.cast("bitcast", &both, words)
    }

    /// A multiple of 4 below `limit`.
    fn buffer_offset(&mut self, limit: u32) -> TypedOperand {
        let (index, fixed) = (self.index_below(limit / 8), 4 * self.random.u32(..limit / 8));
        let (scaled, op) = (self.binary("shl", &index, &self.number(Type::I32, 2)), self.pick(&["add", "add nuw"]));
        self.binary(op, &scaled, &self.number(Type::I32, fixed.into()))
    }

    fn dwords(&mut self, choices: &[u16]) -> Type {
        match self.pick(choices) {
            1 => Type::I32,
            lanes => Type::Vector(Scalar::Int(32), lanes),
        }
    }

    fn read_buffer(&mut self) -> TypedOperand {
        let (base, _) = self.address(&pointer(AddressSpace::GLOBAL, "%in"), INPUT_BYTES as u32, 960, 16);
        let (descriptor, offset, zero) =
            (self.descriptor(&base, 960), self.buffer_offset(512), self.number(Type::I32, 0));
        if self.one_in(2) {
            let ty = self.dwords(&[1, 1, 1, 2, 3, 4, 8, 16]);
            return self.call(ty, "amdgcn.s.buffer.load", &[&descriptor, &offset, &zero]);
        }
        let ty = if self.one_in(4) { self.pick(&[Type::I8, Type::int(16)]) } else { self.dwords(&[1, 1, 2, 3, 4]) };
        let scalar_offset = if self.one_in(2) { zero.clone() } else { self.buffer_offset(256) };
        self.call(ty, "amdgcn.raw.buffer.load", &[&descriptor, &offset, &scalar_offset, &zero])
    }

    /// A run of stores side by side, which may be merged.
    fn write_buffer(&mut self) {
        let (base, start) = if self.one_in(4) {
            (pointer(AddressSpace::GLOBAL, "%global"), self.number(Type::I32, 0))
        } else {
            let slot = self.emit(Type::I32, format!("mul i32 %id, {SLOT_BYTES}"));
            (
                pointer(AddressSpace::GLOBAL, "%out"),
                self.binary("add", &slot, &self.number(Type::I32, COUNTER_BYTES.into())),
            )
        };
        let (descriptor, zero) =
            (self.descriptor(&base, COUNTER_BYTES + self.items * SLOT_BYTES), self.number(Type::I32, 0));
        for _ in 0..self.random.u32(1..6) {
            let ty =
                if self.one_in(8) { self.pick(&[Type::I8, Type::int(16)]) } else { self.dwords(&[1, 1, 1, 2, 3, 4]) };
            let (value, fixed) = (self.expression(ty, 0), 4 * self.random.u128(..8));
            let offset = self.binary("add", &start, &self.number(Type::I32, fixed));
            let call =
                self.intrinsic("void", "amdgcn.raw.buffer.store", &[ty], &[&value, &descriptor, &offset, &zero, &zero]);
            self.line(call);
        }
    }

    /// Passes a value to the next work-item, through LDS.
    pub(super) fn exchange(&mut self) {
        self.is_uniform = false;
        let (value, barrier) = (self.expression(Type::I32, 1), self.intrinsic("void", "amdgcn.s.barrier", &[], &[]));
        let barrier =
            format!("fence syncscope(\"workgroup\") release\n  {barrier}\n  fence syncscope(\"workgroup\") acquire");
        self.store(&value, &pointer(AddressSpace::LOCAL, "%local"), 4);
        self.line(barrier.clone());
        let next = self.emit(Type::I32, "add i32 %id, 1".to_owned());
        let next = self.binary("urem", &next, &self.number(Type::I32, self.items.into()));
        let address = self.emit(
            Type::pointer(AddressSpace::LOCAL),
            format!("getelementptr [{SLOT_BYTES} x i8], ptr addrspace(3) @lds, {next}"),
        );
        let received = self.emit(Type::I32, format!("load i32, {address}"));
        self.line(barrier);
        self.store(&received, &pointer(AddressSpace::GLOBAL, "%global"), 4);
    }

    /// Stores the variables and the slots after the slots of the output, and returns the output's size.
    pub(super) fn store_results(&mut self) -> usize {
        let mut results: Vec<_> = self.variables.iter().map(|variable| variable.value.clone()).collect();
        for slot in self.slots().iter().skip(1) {
            results.push(self.emit(Type::Vector(Scalar::Int(32), 16), format!("load <16 x i32>, {slot}, align 16")));
        }
        let mut end = COUNTER_BYTES + self.items * SLOT_BYTES;
        for value in results {
            let size = (stored(value.ty).bits() / 8).next_multiple_of(4);
            let global = Type::pointer(AddressSpace::GLOBAL);
            let row = self.emit(global, format!("getelementptr i8, ptr addrspace(1) %out, i32 {end}"));
            let address = self.emit(global, format!("getelementptr [{size} x i8], {row}, i32 %id"));
            self.store(&value, &address, 4);
            end += size * self.items;
        }
        end as usize
    }
}
