//! The left of a rule and the GPUs that it applies to, in the compiler's own terms. Threads may share an outline.

use tablegen_lite::Records;
use tablegen_lite::rules::{Part, PartKind, Rule};

use super::transfer::Transfer;
use crate::matcher;
use crate::ops::{Flags, FloatMode, Op};
use crate::target::{Feature, Features, Gpu, Os, Target};

/// What a part of the left matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Matches {
    Any,
    Constant,
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    Operation(Op),
    Hook(String),
}

/// One node of the left. The root is first.
#[derive(Clone, Debug)]
pub struct OutlinePart {
    pub matches: Matches,
    pub operands: Vec<usize>,
    pub parent: Option<usize>,
    pub predicates: Vec<String>,
    pub flags: Flags,
    /// An earlier part that is the same node.
    pub repeats: Option<usize>,
    /// Its place among the rule's types.
    pub ty: usize,
    /// An intrinsic that is its operation.
    pub intrinsic: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub parts: Vec<OutlinePart>,
    pub has_conditions: bool,
    /// The features that are present, and absent, wherever the rule applies.
    pub present: Features,
    pub absent: Features,
}

/// The features that a function's attributes choose on any GPU.
const MODES: [Feature; 5] =
    [Feature::F32Denormals, Feature::F16F64Denormals, Feature::Ieee, Feature::DynamicDenormals, Feature::ClampKeepsNan];
/// The switches that are tried, in turn, to meet a rule's requirements.
const SWITCHES: [&str; 5] = ["", "+wavefrontsize64", "+flat-for-global", "+unaligned-access-mode", "+cumode,-xnack"];

impl OutlinePart {
    fn new(records: &Records, part: &Part) -> Self {
        let mut intrinsic = None;
        let matches = match part.kind {
            PartKind::Any => Matches::Any,
            PartKind::Constant => Matches::Constant,
            PartKind::Integer(value) => Matches::Integer(value),
            PartKind::Float(bits) => Matches::Float(bits),
            PartKind::Hook(hook) => Matches::Hook(records.record(hook).name().into()),
            PartKind::Operation(id) => {
                intrinsic = records.record(id).field("Intrinsics").elements().next().map(|name| name.string().into());
                Matches::Operation(matcher::operation(records, id))
            }
        };
        Self {
            matches,
            operands: part.operands.clone(),
            parent: part.parent,
            predicates: part.predicates.iter().map(|&id| records.record(id).name().into()).collect(),
            flags: matcher::flags(records, &part.predicates),
            repeats: part.repeats.first().copied(),
            ty: part.ty,
            intrinsic,
        }
    }

    pub fn op(&self) -> Option<Op> {
        if let Matches::Operation(op) = self.matches { Some(op) } else { None }
    }

    pub fn hook(&self) -> Option<&str> {
        if let Matches::Hook(name) = &self.matches { Some(name) } else { None }
    }

    pub fn has(&self, predicate: &str) -> bool {
        self.predicates.iter().any(|name| name == predicate)
    }
}

impl Outline {
    pub fn new(records: &Records, rule: &Rule) -> Self {
        let guaranteed = |present| {
            let holds = |feature: &Feature| {
                records.get(feature.name()).is_some_and(|record| rule.requirements.guarantees(record.id(), present))
            };
            Features::of(&Feature::ALL.iter().copied().filter(holds).collect::<Vec<_>>())
        };
        Self {
            parts: rule.parts.iter().map(|part| OutlinePart::new(records, part)).collect(),
            has_conditions: !rule.conditions.is_empty(),
            present: guaranteed(true),
            absent: guaranteed(false),
        }
    }

    pub fn root(&self) -> Op {
        self.parts[0].op().expect("the root is an operation")
    }

    pub fn operations(&self) -> impl Iterator<Item = Op> {
        self.parts.iter().filter_map(OutlinePart::op)
    }

    /// The parts that load, store or update memory.
    pub fn accesses(&self) -> impl Iterator<Item = (usize, Transfer)> {
        self.parts.iter().enumerate().filter_map(|(index, part)| Some((index, Transfer::of(part.op()?)?)))
    }

    /// Whether the part, or one above it, has the predicate.
    pub fn is_under(&self, part: usize, predicate: &str) -> bool {
        std::iter::successors(Some(part), |&part| self.parts[part].parent).any(|part| self.parts[part].has(predicate))
    }

    fn allows(&self, feature: Feature, on: bool) -> bool {
        !if on { self.absent } else { self.present }.contains(feature)
    }

    /// The floating-point modes in which the rule applies.
    pub fn modes(&self) -> Vec<FloatMode> {
        let all = (0..8).map(|bits| FloatMode {
            f32_denormals: bits & 1 == 0,
            f16_f64_denormals: bits & 2 == 0,
            ieee: bits & 4 == 0,
        });
        let is_allowed = |mode: &FloatMode| {
            self.allows(Feature::F32Denormals, mode.f32_denormals)
                && self.allows(Feature::F16F64Denormals, mode.f16_f64_denormals)
                && self.allows(Feature::Ieee, mode.ieee)
        };
        all.filter(is_allowed).collect()
    }

    fn applies_to(&self, target: Target) -> bool {
        let with_mode = |target: Target, &mode: &Feature| target.with(mode, self.present.contains(mode));
        MODES.iter().fold(target, with_mode).features.satisfies(self.present, self.absent)
    }

    /// For each instruction set, its oldest GPU that the rule applies to. What works across lanes has it in both sizes
    /// of wave.
    pub fn targets(&self) -> Vec<Target> {
        let mut targets: Vec<Target> = Vec::new();
        for plain in Gpu::all().iter().map(|gpu| Target::new(gpu, Os::None)) {
            if !targets.iter().any(|known| std::ptr::eq(known.instruction_set(), plain.instruction_set())) {
                let mut switched = SWITCHES.iter().filter_map(|list| plain.with_switches(list).ok());
                targets.extend(switched.find(|&target| self.applies_to(target)));
            }
        }
        if self.operations().any(|op| op.info().convergent) {
            let narrow = targets.iter().filter(|target| target.has(Feature::Wave32));
            let wide = narrow.filter_map(|target| target.with_switches("+wavefrontsize64").ok());
            targets.extend(wide.filter(|&target| self.applies_to(target)).collect::<Vec<_>>());
        }
        targets
    }
}
