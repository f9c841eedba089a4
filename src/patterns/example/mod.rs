//! Examples of rules: functions with a rule's left in them.
//!
//! An example loads its unknown values from slots, and stores its result. `operations` and `memory` say the left in
//! LLVM IR, `launch` fills the slots and runs the code, `expect` and `across` judge what it leaves, and `trial` tries examples until
//! the rule fires on each instruction set.

mod across;
mod expect;
mod interpolation;
mod launch;
mod memory;
mod operations;
pub mod trial;
mod variables;

use std::fmt;

use fastrand::Rng;

use super::outline::{Matches, Outline};
use super::prove::formula::{Formula, Role, Symbolic, ones};
use super::prove::{Situation, is_wide};
use crate::ops::{AddressSpace, FloatMode, Op, Type, float_to_f64};
use crate::target::Feature;
use across::Crossing;
pub use across::is_known_across_lanes;
use memory::ExampleAccess;

/// A lane's record begins with its result. A window on LDS or scratch follows, and then the slots.
const WINDOW: usize = 64;
const FIRST_SLOT: usize = 80;
/// Uniform slots lie too far apart for their loads to merge.
const UNIFORM_SLOT_BYTES: usize = 64;
const LANE_SLOT_BYTES: usize = 16;

/// What an example is made from.
pub struct Recipe<'a> {
    pub situation: &'a Situation,
    pub mode: FloatMode,
    /// The constants that stand for some of the left's variables, by part.
    pub constants: &'a [Option<u128>],
}

/// It displays with its type.
#[derive(Clone)]
pub struct IrOperand {
    pub name: String,
    pub ty: Type,
    /// Known for the left's variables, and for the operands of an access.
    value: Symbolic,
}

/// Where the input of the same number is loaded from.
#[derive(Clone, Copy)]
struct InputSlot {
    per_lane: bool,
    offset: usize,
}

/// What an example leaves at the start of a lane's record.
#[derive(Clone, Copy)]
enum Stored {
    Nothing,
    Result(Type),
    /// 1 if the result differs from this condition, and else 0.
    Condition(Symbolic),
    /// 1 if the branch takes its first edge.
    Edge,
}

pub struct Example {
    pub text: String,
    /// How the variables follow from the slots, which are its inputs.
    formula: Formula,
    slots: Vec<InputSlot>,
    /// By part.
    values: Vec<Option<Symbolic>>,
    stored: Stored,
    /// Of a wide result, the lane that is stored.
    lane: Option<Symbolic>,
    access: Option<ExampleAccess>,
    crossing: Option<Crossing>,
    /// Whether a lane is on, if some are off.
    region: Option<Symbolic>,
}

struct Writer<'a> {
    recipe: &'a Recipe<'a>,
    outline: &'a Outline,
    random: &'a mut Rng,
    lines: Vec<String>,
    formula: Formula,
    slots: Vec<InputSlot>,
    values: Vec<Option<IrOperand>>,
    access: Option<ExampleAccess>,
    crossing: Option<Crossing>,
    /// Choices that most of the unknown values share.
    per_lane: bool,
    shape: u32,
    last_constant: i64,
    /// How many products of bytes there have been.
    byte_products: i64,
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

fn spell_constant(ty: Type, bits: u128) -> String {
    if ty.is_vector() {
        let lane = |lane: u32| spell_constant(ty.element(), bits.unbounded_shr(lane * ty.bits()) & ones(ty.bits()));
        let lanes: Vec<_> = (0..ty.lanes()).map(|at| format!("{} {}", spell(ty.element()), lane(at))).collect();
        return format!("<{}>", lanes.join(", "));
    }
    match ty {
        Type::F16 => format!("0xH{bits:04X}"),
        // A conversion would quiet a signalling NaN.
        Type::F32 if f32::from_bits(bits as u32).is_nan() => {
            format!("0x{:016X}", bits >> 31 << 63 | 0x7ff << 52 | (bits & ones(23)) << 29)
        }
        Type::F32 => format!("0x{:016X}", float_to_f64(ty, bits as u64).to_bits()),
        Type::F64 => format!("0x{bits:016X}"),
        Type::I1 => (bits != 0).to_string(),
        _ => bits.to_string(),
    }
}

impl fmt::Display for IrOperand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", spell(self.ty), self.name)
    }
}

impl Recipe<'_> {
    /// `None` if LLVM IR has no way to say one of the operations.
    pub fn example(&self, random: &mut Rng) -> Option<Example> {
        let mut writer = Writer::new(self, random);
        let region = writer.open_region();
        let (mut result, mut lane) = (writer.part(0)?, None);
        if is_wide(result.ty) && writer.access.is_none() {
            let number = writer.load(Type::I32, true);
            let number = writer.binary_with(Op::And, &number, i64::from(result.ty.lanes().next_power_of_two()) - 1);
            result = writer.emit(result.ty.element(), format!("extractelement {result}, {number}"));
            lane = Some(number.value);
        }
        let stored = match result.ty {
            _ if writer.outline.root() == Op::Branch => Stored::Edge,
            ty if ty == Type::VOID || writer.outline.parts[0].has("unused") => Stored::Nothing,
            _ => writer.keep(&result),
        };
        if region.is_some() {
            writer.lines.push("br label %all\nall:".into());
        }
        let is_graphics = |op| matches!(op, Op::Export | Op::ExportCompressed) || interpolation::interpolates(op);
        let convention = if writer.outline.operations().any(is_graphics) { "amdgpu_ps" } else { "amdgpu_cs" };
        let lds = match self.situation.space {
            Some(AddressSpace::Local) => {
                format!("@segment = addrspace(3) global [{} x i8] poison, align 64\n", memory::SEGMENT_BYTES)
            }
            _ => String::new(),
        };
        let parameters = "ptr addrspace(4) inreg %uniform, ptr addrspace(1) %lane";
        let (attributes, body) = (self.attributes(), writer.lines.join("\n  "));
        let text =
            format!("{lds}define {convention} void @example({parameters}) {attributes} {{\n  {body}\n  ret void\n}}\n");
        let values = writer.values.iter().map(|operand| operand.as_ref().map(|operand| operand.value)).collect();
        Some(Example {
            text,
            formula: writer.formula,
            slots: writer.slots,
            values,
            stored,
            lane,
            access: writer.access,
            crossing: writer.crossing,
            region,
        })
    }

    /// The instructions that compute the left, and their result.
    #[cfg(test)]
    pub fn expression(&self, random: &mut Rng) -> Option<(String, IrOperand)> {
        let mut writer = Writer::new(self, random);
        let result = writer.part(0)?;
        Some((writer.lines.join("\n"), result))
    }

    fn attributes(&self) -> String {
        let Situation { outline, target, .. } = self.situation;
        let spell = |keeps| if keeps { "ieee,ieee" } else { "preserve-sign,preserve-sign" };
        let is_dynamic = outline.present.contains(Feature::DynamicDenormals);
        let attributes = [
            ("target-cpu", target.gpu.name),
            ("target-features", &target.switches()),
            ("denormal-fp-math-f32", if is_dynamic { "dynamic,dynamic" } else { spell(self.mode.f32_denormals) }),
            ("denormal-fp-math", spell(self.mode.f16_f64_denormals)),
            ("amdgpu-ieee", if self.mode.ieee { "true" } else { "false" }),
        ];
        attributes.map(|(name, value)| format!(r#""{name}"="{value}""#)).join(" ")
    }
}

impl<'a> Writer<'a> {
    fn new(recipe: &'a Recipe<'a>, random: &'a mut Rng) -> Self {
        let outline = &*recipe.situation.outline;
        Self {
            recipe,
            outline,
            per_lane: random.bool(),
            shape: random.u32(..variables::SHAPES),
            random,
            lines: Vec::new(),
            formula: Formula::default(),
            slots: Vec::new(),
            values: vec![None; outline.parts.len()],
            access: None,
            crossing: None,
            last_constant: 8,
            byte_products: 0,
        }
    }

    fn type_of(&self, part: usize) -> Type {
        self.recipe.situation.types[self.outline.parts[part].ty]
    }

    fn emit(&mut self, ty: Type, text: String) -> IrOperand {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(if ty == Type::VOID { text } else { format!("{name} = {text}") });
        IrOperand { name, ty, value: self.formula.poison(ty) }
    }

    /// `how` is `trunc`, `zext`, `sext` or `bitcast`.
    fn cast(&mut self, how: Op, operand: &IrOperand, ty: Type) -> IrOperand {
        if operand.ty == ty {
            return operand.clone();
        }
        let value = self.formula.resize(operand.value, ty, if how == Op::Sext { how } else { Op::Zext });
        IrOperand { value, ..self.emit(ty, format!("{} {operand} to {}", how.name(), spell(ty))) }
    }

    fn binary(&mut self, op: Op, a: &IrOperand, b: &IrOperand) -> IrOperand {
        let value = self.formula.binary(op, a.value, b.value);
        IrOperand { value, ..self.emit(a.ty, format!("{} {a}, {}", op.name(), b.name)) }
    }

    fn binary_with(&mut self, op: Op, a: &IrOperand, number: i64) -> IrOperand {
        let constant = self.integer(a.ty, number);
        self.binary(op, a, &constant)
    }

    fn constant(&mut self, ty: Type, bits: u128) -> IrOperand {
        let bits = bits & ones(ty.total_bits());
        IrOperand { name: spell_constant(ty, bits), ty, value: self.formula.constant(bits, ty) }
    }

    /// The same bits in each lane.
    fn integer(&mut self, ty: Type, number: i64) -> IrOperand {
        let lane = number as u128 & ones(ty.bits());
        self.constant(ty, (0..ty.lanes()).fold(0, |whole: u128, _| whole.unbounded_shl(ty.bits()) | lane))
    }

    fn float(&mut self, ty: Type, number: f64) -> IrOperand {
        self.integer(ty, ty.element().float_literal(number.to_bits()) as i64)
    }

    /// A pointer into the lane's record, or into the uniform slots.
    fn slot_pointer(&mut self, per_lane: bool, offset: usize) -> String {
        let (space, base) = if per_lane { (1, "%lane") } else { (4, "%uniform") };
        let pointer = self.emit(Type::I64, format!("getelementptr i8, ptr addrspace({space}) {base}, i64 {offset}"));
        format!("ptr addrspace({space}) {}", pointer.name)
    }

    /// The value of a new slot.
    fn load(&mut self, ty: Type, per_lane: bool) -> IrOperand {
        let number = self.slots.len();
        let offset = if per_lane { FIRST_SLOT + LANE_SLOT_BYTES * number } else { UNIFORM_SLOT_BYTES * number };
        self.slots.push(InputSlot { per_lane, offset });
        let (pointer, volatile) = (self.slot_pointer(per_lane, offset), if per_lane { "volatile " } else { "" });
        let loaded = self.emit(ty, format!("load {volatile}{}, {pointer}, align 16", spell(ty)));
        IrOperand { value: self.formula.input(loaded.name.clone(), Role::Variable, ty), ..loaded }
    }

    /// Half of the examples of an operation across lanes run with some lanes off. Gives the condition, if this one does.
    /// What `readlane` or a matrix product finds in such a lane is undefined.
    fn open_region(&mut self) -> Option<Symbolic> {
        let crosses_lanes = self.outline.operations().any(|op| op.info().convergent);
        let needs_all = self.outline.operations().any(|op| {
            op == Op::Readlane
                || op.info().has_effects
                || op.info().convergent && (across::is_matrix_product(op) || across::block_shape(op).is_some())
        });
        let opens = crosses_lanes && !needs_all && self.random.bool();
        let enters = opens.then(|| self.comparison(true))?;
        self.lines.push(format!("br {enters}, label %some, label %all\nsome:"));
        Some(enters.value)
    }

    /// A condition is combined with another first, since a `select` would absorb its negation.
    fn keep(&mut self, result: &IrOperand) -> Stored {
        let (kept, stored) = if result.ty == Type::I1 {
            let other = self.comparison(true);
            let either = self.binary(Op::Xor, &other, result);
            (self.emit(Type::I32, format!("select {either}, i32 1, i32 0")), Stored::Condition(other.value))
        } else {
            (result.clone(), Stored::Result(result.ty))
        };
        self.lines.push(format!("store volatile {kept}, ptr addrspace(1) %lane, align 16"));
        stored
    }

    fn part(&mut self, index: usize) -> Option<IrOperand> {
        let (part, ty) = (&self.outline.parts[index], self.type_of(index));
        let given = self.recipe.constants.get(index).copied().flatten();
        let operand = match (&part.matches, part.repeats, given) {
            (_, Some(first), _) => self.values[first].clone()?,
            (Matches::Any | Matches::Constant, _, Some(bits)) => self.constant(ty, bits),
            (Matches::Any, ..) if self.random.u8(..16) > 0 || ty.total_bits() > 64 => self.variable(index),
            (Matches::Any | Matches::Constant, ..) => self.any_constant(ty),
            (&Matches::Integer(number), ..) => self.integer(ty, number),
            (&Matches::Float(bits), ..) => self.float(ty, f64::from_bits(bits)),
            (&Matches::Operation(op), ..) => self.operation(index, op)?,
            (Matches::Hook(name), ..) => self.byte_product(index, name)?,
        };
        self.values[index] = Some(operand.clone());
        Some(operand)
    }
}
