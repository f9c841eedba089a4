//! Tries a pattern as it is emitted: compiles examples that fire it, encodes them, and runs them.

use std::collections::HashMap;

use fastrand::Rng;
use tablegen_lite::rules::RuleKind;

use super::expect::Comparison;
use super::launch::{Addresses, PROBE};
use super::{Example, Recipe};
use crate::emulator::Program;
use crate::matcher::Rules;
use crate::ops::{Flags, Op};
use crate::patterns::outline::Matches;
use crate::patterns::prove::{self, Claim, Sampler, Situation, Statement};
use crate::target::{RuleId, Target};
use crate::{Compiler, FileType, Options, Stage};

/// A rewrite may take the left away first. So if so many examples do not fire the pattern, these rules are turned off.
const FALLBACKS: [(u64, &[RuleKind]); 2] =
    [(120, &[RuleKind::Rewrite, RuleKind::Combine]), (160, &[RuleKind::Rewrite, RuleKind::Combine, RuleKind::Expand])];
const ATTEMPTS: u64 = 200;
/// How long the search goes on for the other GPUs once an example has run on one.
const PATIENCE: u64 = 24;
/// So many times more examples run where they are all that checks a rule.
const WITHOUT_CLAIM: usize = 4;
/// The runs of one example, and the lanes of each. An access has one lane, so that it has one address.
const RUNS: usize = 4;
const LANES: usize = 16;

pub struct Candidate<'a> {
    pub name: &'a str,
    pub statement: &'a Statement,
    pub rules: &'a Rules,
    /// The rules that are no patterns, by name.
    pub rewrites: &'a HashMap<String, RuleKind>,
    /// How many examples to run on each instruction set.
    pub examples: usize,
}

pub enum Trial {
    /// With the GPUs on which examples ran.
    Passed(String),
    /// With a counterexample.
    Failed(String),
    /// With the reason.
    NotRun(String),
}

/// A compiler with the rule, and one without it. Neither has any other loaded rule, which might be wrong.
struct Compilers {
    with: Compiler,
    without: Compiler,
    ids: Vec<RuleId>,
}

impl Compilers {
    fn new(candidate: &Candidate, off: &[RuleKind]) -> Self {
        let rules = candidate.rules;
        let ids: Vec<_> = rules.ids().filter(|&id| rules.name(id) == candidate.name).collect();
        let is_other = |id| {
            rules.is_loaded(id)
                || !off.is_empty() && candidate.rewrites.get(rules.name(id)).is_some_and(|kind| off.contains(kind))
        };
        let [mut with, without] = [false, true].map(|is_off| {
            let options = Options { jobs: 1, verify: true, file_type: FileType::Object, ..Options::default() };
            let mut compiler = Compiler::new(options).expect("the default options are valid");
            compiler.rules = rules.without(|id| if ids.contains(&id) { is_off } else { is_other(id) });
            compiler
        });
        with.rules.watch(None);
        Self { with, without, ids }
    }

    fn fires(&mut self, example: &Example) -> bool {
        let count = |this: &Self| this.ids.iter().map(|&id| this.with.rules.count(id)).sum::<u64>();
        let before = count(self);
        (self.with.options.stop_after, self.with.options.verify) = (Stage::Select, false);
        self.with.compile("example.ll", &example.text);
        (self.with.options.stop_after, self.with.options.verify) = (Stage::Print, true);
        count(self) > before
    }
}

/// An example's code, ready to run.
struct Loaded {
    program: Program<'static>,
    addresses: Addresses,
}

fn load(compiler: &Compiler, example: &Example, target: Target) -> Result<Loaded, String> {
    let (gpu, switches) = (target.gpu.name, target.switches());
    let attributes = format!(r#""target-cpu"="{gpu}" "target-features"="{switches}" {{"#);
    let output = compiler.compile("example.ll", example.text.clone() + &PROBE.replace('{', &attributes));
    if let Some(error) = output.errors.first() {
        return Err(format!("it does not compile: {}", error.message));
    }
    let program = Program::load(&output.object, None, &switches).map_err(|error| error.to_string())?;
    Ok(Loaded { addresses: Addresses::of(&program)?, program })
}

/// An example that has fired the rule.
struct Attempt<'a> {
    recipe: &'a Recipe<'a>,
    example: &'a Example,
    claim: Option<&'a Claim>,
    seed: u64,
}

/// Why an attempt says nothing good of the rule.
enum Setback {
    Counterexample(String),
    /// The rule may not be to blame.
    Doubt(String),
}

impl Attempt<'_> {
    /// Runs the code against the claim's left, or without a claim against the `other` code.
    fn run(&self, code: &Loaded, other: Option<&Loaded>) -> Comparison {
        let (example, mode, target) = (self.example, self.recipe.mode, self.recipe.situation.target);
        let mut sampler = Sampler::new(&example.formula, self.seed);
        sampler.moderate = example.access.as_ref().is_some_and(|access| access.moved.is_float());
        let lanes = match (&example.access, self.claim) {
            (Some(_), _) => 1,
            (_, Some(_)) => LANES,
            _ => target.wave_size() as usize,
        };
        let mut compared = false;
        for _ in 0..RUNS {
            let Some(run) = example.prepare(lanes, &mut sampler, target, code.addresses) else { continue };
            let execute = |code: &Loaded| {
                let executed = run.execute(&code.program, code.addresses);
                executed.map_err(|error| format!("{}the code fails: {error}", example.describe(&run.inputs[0])))
            };
            compared |= match (self.claim, other) {
                (Some(claim), _) => example.compare(claim, mode, &run, &execute(code)?)?,
                _ if example.crossing.is_some() => example.compare_across(target, &run, &execute(code)?)?,
                (_, Some(other)) => example.compare_codes(mode, &run, &execute(other)?, &execute(code)?)?,
                _ => false,
            };
        }
        Ok(compared)
    }

    /// Whether anything was compared.
    fn judge(&self, compilers: &Compilers) -> Result<bool, Setback> {
        let target = self.recipe.situation.target;
        let without = || load(&compilers.without, self.example, target);
        let other = match self.claim {
            Some(_) => None,
            None if self.example.crossing.is_some() => None,
            None if self.recipe.situation.outline.operations().any(|op| op == Op::Undef) => return Ok(false),
            None => match without() {
                Ok(other) => Some(other),
                Err(_) => return Ok(false),
            },
        };
        let code = match load(&compilers.with, self.example, target) {
            Ok(code) => code,
            Err(problem) if without().is_ok() => return Err(Setback::Counterexample(problem)),
            Err(problem) => return Err(Setback::Doubt(problem)),
        };
        self.run(&code, other.as_ref()).map_err(|problem| {
            let is_doubtful = match self.claim {
                Some(_) => without().is_ok_and(|other| self.run(&other, None).is_err()),
                None => self.may_have_several_values(),
            };
            if is_doubtful { Setback::Doubt(problem) } else { Setback::Counterexample(problem) }
        })
    }

    /// Whether two right codes may differ, through poison or a liberty.
    fn may_have_several_values(&self) -> bool {
        use Op::*;
        let outline = &self.recipe.situation.outline;
        let is_partial = |op| {
            matches!(op, Shl | Lshr | Ashr | Udiv | Sdiv | Urem | Srem | Fptoui | Fptosi)
                || matches!(op, CtlzNonzero | CttzNonzero | Anyext | Fmuladd)
        };
        outline.operations().any(is_partial) || outline.parts.iter().any(|part| part.flags != Flags::empty())
    }
}

/// The search for examples on each GPU.
struct Search<'a> {
    candidate: &'a Candidate<'a>,
    compilers: Compilers,
    /// For each claim, inputs that meet its conditions.
    witnesses: HashMap<usize, Vec<Vec<u128>>>,
    is_sayable: bool,
    has_fired: bool,
}

impl Search<'_> {
    /// Constants that meet the conditions, by part.
    fn constants(&mut self, situation: &Situation, place: usize, claim: &Claim, random: &mut Rng) -> Vec<Option<u128>> {
        let parts = &situation.outline.parts;
        let has_constants = parts.iter().any(|part| part.matches == Matches::Constant);
        if !has_constants || (situation.space.is_none() && random.u8(..4) == 0) {
            return Vec::new();
        }
        let witnesses = self.witnesses.entry(place).or_insert_with(|| prove::witnesses(claim));
        let Some(inputs) = random.choice(witnesses.iter()) else { return Vec::new() };
        let constant = |(index, value): (usize, &Option<_>)| {
            let input = claim.formula.input_under((*value)?)?;
            (parts[index].matches == Matches::Constant).then_some(inputs[input])
        };
        claim.parts.iter().enumerate().map(constant).collect()
    }

    /// Whether the example of this seed has fired the rule, run, and been right.
    fn attempt(&mut self, situations: &[&(Situation, usize)], seed: u64) -> Result<bool, Setback> {
        let (mut random, candidate) = (Rng::with_seed(seed), self.candidate);
        let (situation, place) = situations[random.usize(..situations.len())];
        let claim = candidate.statement.claims.as_ref().ok().map(|claims| &claims[*place]);
        let constants = claim.map_or(Vec::new(), |claim| self.constants(situation, *place, claim, &mut random));
        let modes = situation.outline.modes();
        let recipe = Recipe { situation, mode: modes[random.usize(..modes.len())], constants: &constants };
        let Some(example) = recipe.example(&mut random) else { return Ok(false) };
        self.is_sayable = true;
        if !self.compilers.fires(&example) {
            return Ok(false);
        }
        self.has_fired = true;
        let judged = Attempt { recipe: &recipe, example: &example, claim, seed }.judge(&self.compilers);
        judged.map_err(|setback| match setback {
            Setback::Counterexample(problem) => {
                let gpu = situation.target.gpu.name;
                Setback::Counterexample(format!("a counterexample on {gpu}, as emitted:\n{}{problem}", example.text))
            }
            doubt => doubt,
        })
    }
}

pub fn run(candidate: &Candidate) -> Trial {
    let all = &candidate.statement.situations;
    let mut gpus: Vec<_> =
        all.iter().map(|(situation, _)| (situation.target.gpu.version(), situation.target.gpu.name)).collect();
    gpus.sort_unstable();
    gpus.dedup();
    let on_gpu = |gpu| all.iter().filter(|(situation, _)| situation.target.gpu.name == gpu).collect::<Vec<_>>();
    let mut progress: Vec<_> = gpus.into_iter().map(|(_, gpu)| (gpu, on_gpu(gpu), 0)).collect();
    let compilers = Compilers::new(candidate, &[]);
    let mut search = Search { candidate, compilers, witnesses: HashMap::new(), is_sayable: false, has_fired: false };
    let (mut seed, mut end) = (0, ATTEMPTS);
    let examples = candidate.examples * if candidate.statement.claims.is_ok() { 1 } else { WITHOUT_CLAIM };
    while seed < end {
        if let Some((_, off)) = FALLBACKS.iter().find(|fallback| fallback.0 == seed && !search.has_fired) {
            search.compilers = Compilers::new(candidate, off);
        }
        for (gpu, situations, passed) in progress.iter_mut().filter(|entry| entry.2 < examples) {
            match search.attempt(situations, seed) {
                Ok(true) => (*passed, end) = (*passed + 1, seed + PATIENCE),
                Ok(false) => {}
                Err(Setback::Counterexample(text)) => return Trial::Failed(text),
                Err(Setback::Doubt(problem)) => {
                    let problem = problem.replace('\n', "; ");
                    return Trial::NotRun(format!("an example on {gpu} fails, perhaps not by its fault: {problem}"));
                }
            }
        }
        seed += 1;
    }
    let passed: Vec<_> = progress.iter().filter(|entry| entry.2 > 0).map(|entry| entry.0).collect();
    match passed.is_empty() {
        false => Trial::Passed(passed.join(", ")),
        true if search.has_fired => Trial::NotRun("no example of it has a value to compare".into()),
        true if search.is_sayable => Trial::NotRun("no example fires it".into()),
        true => Trial::NotRun("LLVM IR cannot say its left, so no example fires it".into()),
    }
}
