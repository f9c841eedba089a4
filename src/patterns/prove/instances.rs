//! Chooses the types at which a rule with open types is checked.

use tablegen_lite::Records;
use tablegen_lite::rules::{PartKind, Rule, RuleKind, Step, TypeSet, TypeSource, widths_agree};

use crate::ops::Type;
use crate::patterns::outline::Outline;

const fn vector(lanes: u32) -> Type {
    Type::I32.with_lanes(lanes)
}

/// What legalization leaves.
const LEGAL: [Type; 11] = [
    Type::I32,
    Type::F32,
    Type::I64,
    Type::F64,
    Type::I16,
    Type::F16,
    Type::I1,
    Type::V2I16,
    Type::V2F16,
    vector(3),
    vector(4),
];
/// What only earlier stages have: a width that is no power of two, one below a byte, and one past 64 bits.
const ILLEGAL: [Type; 4] = [Type::I8, Type::int(24), Type::int(5), Type::int(128)];
const INSTANCE_LIMIT: usize = 200;

/// For each instance, a type for each of the rule's.
pub fn instances(records: &Records, rule: &Rule) -> Vec<Vec<Type>> {
    let mut tried = LEGAL.to_vec();
    if !matches!(rule.kind, RuleKind::Pat | RuleKind::Expand) {
        for ty in ILLEGAL.into_iter().chain(named_widths(rule)) {
            if !tried.contains(&ty) {
                tried.push(ty);
            }
        }
    }
    let mut instances = vec![Vec::new()];
    for &set in &rule.types {
        let choices: Vec<_> = match set {
            TypeSet::Exactly(ty) => vec![ty.into()],
            TypeSet::Any(shape) => tried.iter().copied().filter(|&ty| shape.contains(ty.into())).collect(),
        };
        let longer = instances.iter().flat_map(|types| choices.iter().map(move |ty| [types, &[*ty][..]].concat()));
        instances = longer.filter(|types| can_occur(records, rule, types)).collect();
        let stride = instances.len().div_ceil(INSTANCE_LIMIT).max(1);
        instances = instances.into_iter().step_by(stride).collect();
    }
    instances
}

/// The integers around the widths at which a condition may change its answer.
fn named_widths(rule: &Rule) -> impl Iterator<Item = Type> {
    let on_width = rule.conditions.iter().filter(|it| it.steps.iter().any(|step| matches!(step, Step::Width(..))));
    let numbers = on_width.flat_map(|condition| &condition.steps).filter_map(|step| match *step {
        Step::Integer(number @ 1..=128, _) => Some(number as u32),
        _ => None,
    });
    numbers.flat_map(|number| number - 1..=number + 1).filter(|bits| (1..=128).contains(bits)).map(Type::int)
}

/// Whether a well-formed graph can have the first few types.
fn can_occur(records: &Records, rule: &Rule, types: &[Type]) -> bool {
    rule.parts.iter().all(|part| {
        let (PartKind::Operation(operation), Some(&operand)) = (part.kind, part.operands.first()) else { return true };
        let (Some(&result), Some(&operand)) = (types.get(part.ty), types.get(rule.parts[operand].ty)) else {
            return true;
        };
        let operation = records.record(operation);
        widths_agree(operation, result.into(), operand.into())
            && match operation.name() {
                "bswap" => result.bits() % 16 == 0,
                "extract" => operand.is_vector() && result == operand.element(),
                "insert" => {
                    result.is_vector()
                        && types.get(rule.parts[part.operands[1]].ty).is_none_or(|&ty| ty == result.element())
                }
                _ => true,
            }
    })
}

pub fn resolve(rule: &Rule, types: &[Type], source: TypeSource) -> Type {
    match source {
        TypeSource::Fixed(ty) => ty.into(),
        TypeSource::Root => types[rule.parts[0].ty],
        TypeSource::Binding(binding) => types[rule.parts[rule.bindings[usize::from(binding)]].ty],
    }
}

/// The open types of an instance, such as `i32` or `i64/i16`. A hook decides the type of its address.
pub fn describe(rule: &Rule, types: &[Type], outline: &Outline) -> String {
    let is_address = |ty| outline.parts.iter().any(|part| part.ty == ty && part.hook().is_some());
    let open = rule.types.iter().zip(types).enumerate();
    let open = open.filter(|&(index, (set, _))| matches!(set, TypeSet::Any(_)) && !is_address(index));
    open.map(|(_, (_, ty))| ty.to_string()).collect::<Vec<_>>().join("/")
}
