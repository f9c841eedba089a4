//! Writes a function with the left of a rule in it. Its unknown values are loaded, and its result is stored.

use std::fmt;

use fastrand::Rng;
use tablegen_lite::Records;
use tablegen_lite::rules::{PartKind, Rule};

use crate::matcher;
use crate::ops::Type;

/// An operand. It displays with its type.
#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: Type,
}

/// A type as LLVM spells it.
pub fn spell(ty: Type) -> String {
    match ty {
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spell(ty.element())),
        Type::F16 => "half".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        _ => ty.to_string(),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", spell(self.ty), self.name)
    }
}

pub struct Example<'a> {
    pub records: &'a Records,
    pub rule: &'a Rule,
    pub types: &'a [Type],
    pub random: &'a mut Rng,
    pub lines: Vec<String>,
    values: Vec<Option<Value>>,
    /// Choices that most of the unknown values share.
    per_lane: bool,
    shape: u32,
    last_constant: i64,
}

/// `None` if LLVM IR has no way to say one of the operations.
pub fn module(records: &Records, rule: &Rule, types: &[Type], attributes: &str, random: &mut Rng) -> Option<String> {
    let (per_lane, shape, values) = (random.bool(), random.u32(..SHAPES), vec![None; rule.parts.len()]);
    let mut example =
        Example { records, rule, types, random, lines: Vec::new(), values, per_lane, shape, last_constant: 8 };
    let result = example.part(0)?;
    if result.ty != Type::VOID && !example.has(0, "unused") {
        example.keep(&result);
    }
    let parameters = "ptr addrspace(4) inreg %uniform, ptr addrspace(1) %lane";
    Some(format!(
        "define amdgpu_ps void @example({parameters}) {attributes} {{\n{}\nret void\n}}\n",
        example.lines.join("\n")
    ))
}

const SHAPES: u32 = 10;

impl Example<'_> {
    pub fn emit(&mut self, ty: Type, text: String) -> Value {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(if ty == Type::VOID { text } else { format!("{name} = {text}") });
        Value { name, ty }
    }

    pub fn cast(&mut self, how: &str, value: &Value, ty: Type) -> Value {
        if value.ty == ty { value.clone() } else { self.emit(ty, format!("{how} {value} to {}", spell(ty))) }
    }

    pub fn binary(&mut self, name: &str, a: &Value, b: impl fmt::Display) -> Value {
        self.emit(a.ty, format!("{name} {a}, {b}"))
    }

    /// A condition is combined with another first, since a `select` would absorb its negation.
    fn keep(&mut self, value: &Value) {
        let mut value = value.clone();
        if value.ty == Type::I1 {
            let word = self.load(Type::I32, true);
            let other = self.emit(Type::I1, format!("icmp ult {word}, 55"));
            let either = self.binary("xor", &other, &value.name);
            value = self.emit(Type::I32, format!("select {either}, i32 3, i32 9"));
        }
        self.lines.push(format!("store volatile {value}, ptr addrspace(1) %lane"));
    }

    pub fn has(&self, part: usize, predicate: &str) -> bool {
        self.rule.parts[part].predicates.iter().any(|&id| self.records.record(id).name() == predicate)
    }

    pub fn type_of(&self, part: usize) -> Type {
        self.types[self.rule.parts[part].ty]
    }

    pub fn part(&mut self, index: usize) -> Option<Value> {
        let (part, ty) = (&self.rule.parts[index], self.type_of(index));
        let value = match part.kind {
            _ if !part.repeats.is_empty() => self.values[part.repeats[0]].clone()?,
            PartKind::Any if self.random.u8(..16) > 0 => self.variable(index),
            PartKind::Any | PartKind::Constant => self.any_constant(ty),
            PartKind::Integer(value) => self.constant(ty, ty.element().integer_literal(value)),
            PartKind::Float(bits) => self.constant(ty, ty.element().float_literal(bits)),
            PartKind::Operation(id) => self.operation(index, matcher::operation(self.records, id))?,
            PartKind::Hook(_) => self.offset(),
        };
        self.values[index] = Some(value.clone());
        Some(value)
    }

    /// `bits` are those of each lane.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let lane = match ty.element() {
            Type::F16 => format!("0xH{bits:04X}"),
            lane if lane.is_float() => format!("0x{:016X}", crate::ops::float_to_f64(lane, bits).to_bits()),
            Type::I1 => (bits != 0).to_string(),
            _ => bits.to_string(),
        };
        Value { name: if ty.is_vector() { format!("splat ({} {lane})", spell(ty.element())) } else { lane }, ty }
    }

    fn any_constant(&mut self, ty: Type) -> Value {
        const NUMBERS: [i64; 18] = [0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 24, 33, 255, 0xff00, 0x1234_5678, -1, -20, -256];
        if ty.is_float() {
            let value: f64 = [0.25, 2.0, 3.0, -4.0][self.random.usize(..4)];
            return self.constant(ty, ty.element().float_literal(value.to_bits()));
        }
        // The fields of an interpolation have two bits, and one has only three values.
        if self.records.record(self.rule.root()).name().starts_with("interp_") {
            let number = self.random.u64(..3);
            return self.constant(ty, number);
        }
        self.last_constant = match self.random.u8(..8) {
            0 => i64::from(ty.bits()) - self.last_constant,
            1 => !self.last_constant,
            _ => NUMBERS[self.random.usize(..NUMBERS.len())],
        };
        self.constant(ty, ty.element().integer_literal(self.last_constant))
    }

    pub fn load(&mut self, ty: Type, per_lane: bool) -> Value {
        let (space, base, offset) = if per_lane { (1, "%lane", 0) } else { (4, "%uniform", 64 * self.lines.len()) };
        let address =
            self.emit(Type::I64, format!("getelementptr i8, ptr addrspace({space}) {base}, i64 {offset}")).name;
        self.emit(
            ty,
            format!(
                "load {}{}, ptr addrspace({space}) {address}, align 16",
                if per_lane { "volatile " } else { "" },
                spell(ty)
            ),
        )
    }

    fn variable(&mut self, index: usize) -> Value {
        let under = |name| {
            std::iter::successors(Some(index), |&part| self.rule.parts[part].parent).any(|part| self.has(part, name))
        };
        let (uniform, divergent, ty) = (under("uniform"), under("divergent"), self.type_of(index));
        let per_lane = !uniform && (divergent || self.per_lane) != (self.random.u8(..8) == 0);
        if ty == Type::I1 && self.random.u8(..4) == 0 {
            let operands = [Type::F32, Type::I32].map(|ty| self.load(ty, per_lane));
            return self.call(ty, "", "llvm.amdgcn.class", &[Type::F32], &operands);
        }
        if ty == Type::I1 {
            let [a, b] = [(); 2].map(|()| self.load(Type::I32, per_lane));
            let [a, b] = [a, b].map(|word| self.emit(ty, format!("icmp ult {word}, 77")));
            return if self.random.bool() { a } else { self.binary("and", &a, b.name) };
        }
        let value = self.load(ty, per_lane);
        let shape = if self.random.bool() { self.shape } else { self.random.u32(..SHAPES) };
        match ty {
            _ if ty.is_float() && self.has(index, "canonical") => self.binary("fadd", &value, &value.name),
            _ if ty.is_float() || ty.is_vector() || (self.rule.conditions.is_empty() && self.random.u8(..4) > 0) => {
                value
            }
            _ => self.with_known_bits(&value, shape),
        }
    }

    fn with_known_bits(&mut self, value: &Value, shape: u32) -> Value {
        let bits = value.ty.bits();
        match shape {
            0 => self.binary("lshr", value, bits - 4.min(bits - 1)),
            1 => self.binary("lshr", value, bits / 2),
            2 => self.binary("lshr", value, 1),
            3 => self.binary("ashr", value, bits / 2),
            4 => self.binary("ashr", value, bits - 1),
            5 => self.binary("shl", value, bits / 2),
            6 if bits > 8 => self.binary("or", value, 32),
            7 if bits > 8 => self.binary("ashr", value, bits - 7),
            8 => self.binary("lshr", value, bits - 1),
            _ => value.clone(),
        }
    }
}
