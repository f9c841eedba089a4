//! The property test of pixel shaders: helper lanes feed derivatives, and leave no trace.
//!
//! A shader is a tree of statements. `text` writes it as IR, and `model` runs it for all lanes of the covered quads.

mod model;
mod text;

use fastrand::Rng;
use serde_json::{Value, json};

use super::setting;
use crate::emulator::invention::Invention;
use crate::emulator::{Launch, Program};
use crate::{Compiler, Options};
use model::{Effects, Model};

const DEFAULT_CASES: u64 = 60;
/// The GPU, its features, the triple and the wave's size.
const MACHINES: [(&str, &str, &str, usize); 7] = [
    ("gfx900", "", "amdgcn--", 64),
    ("gfx1030", "", "amdgcn--", 32),
    ("gfx1100", "+wavefrontsize64", "amdgcn--", 64),
    ("gfx1100", "", "amdgcn-amd-amdpal", 32),
    ("gfx1201", "", "amdgcn--", 32),
    ("gfx1010", "+wavefrontsize64", "amdgcn--", 64),
    ("gfx700", "", "amdgcn--", 64),
];
/// The rows of the output buffer. Each has a dword for each of 64 lanes.
const ROWS: usize = 4;
/// The variables are floats from 0 to 1.
type Variable = usize;

#[derive(Clone, Copy, Debug)]
enum Condition {
    /// A bit of the lane's number. The bits from the third on are the same in a quad.
    LaneBit(u32),
    /// A bit of a scalar argument.
    Uniform(u32),
    Below(Variable, f32),
}

#[derive(Clone, Debug)]
enum Statement {
    /// The first variable of each is its result.
    Mix(Variable, Variable, Variable),
    Sample(Variable, Variable, Variable),
    /// The distance from the quad's first lane to the lane with this number.
    Slope(Variable, Variable, usize),
    IfLive(Variable, Variable, Variable),
    Select(Variable, Variable, Variable, Condition),
    /// In whole-wave mode: the value of the live and active lane whose number differs in this bit, or else zero.
    Neighbour(Variable, Variable, u32),
    /// Swaps with the lane's dword of a row.
    Exchange(Variable, Variable, usize),
    Store {
        value: Variable,
        row: usize,
        is_global: bool,
    },
    /// Where the condition holds.
    Kill(Condition),
    Demote(Condition),
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// Once or twice, as a bit of the lane's number says.
    Repeat(u32, Vec<Statement>),
}

#[derive(Clone, Debug)]
struct Shader {
    variables: usize,
    vgpr_limit: Option<u32>,
    body: Vec<Statement>,
}

struct Generator {
    random: Rng,
    variables: usize,
    /// Out of 16, how many statements that could end a pixel do.
    endings: u32,
    has_waves: bool,
}

impl Generator {
    fn condition(&mut self, limit: f32) -> Condition {
        match self.random.u32(..3) {
            0 => Condition::LaneBit(self.random.u32(..5)),
            1 => Condition::Uniform(self.random.u32(..2)),
            _ => Condition::Below(self.random.usize(..self.variables), limit),
        }
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let [result, first, second] = [(); 3].map(|()| self.random.usize(..self.variables));
        let row = self.random.usize(..ROWS);
        match self.random.u32(..22) {
            0..4 => Statement::Sample(result, first, second),
            4..6 => Statement::Slope(result, first, self.random.usize(1..3)),
            6 => Statement::IfLive(result, first, second),
            7 if self.has_waves => Statement::Neighbour(result, first, self.random.u32(..5)),
            8 if self.random.u32(..3) == 0 => Statement::Exchange(result, first, row),
            9..12 => Statement::Store { value: first, row, is_global: self.random.bool() },
            12 if self.random.u32(..32) < self.endings => Statement::Kill(self.condition(0.2)),
            13 if self.random.u32(..16) < self.endings => Statement::Demote(self.condition(0.3)),
            14 | 15 if depth > 0 => {
                let (condition, others) = (self.condition(0.5), self.random.usize(..3));
                Statement::If(condition, self.block(4, depth - 1), self.block(others * 2, depth - 1))
            }
            16 if depth > 0 => Statement::Repeat(self.random.u32(..5), self.block(4, depth - 1)),
            17 | 18 => Statement::Select(result, first, second, self.condition(0.5)),
            _ => Statement::Mix(result, first, second),
        }
    }

    fn block(&mut self, length: usize, depth: u32) -> Vec<Statement> {
        (0..length).map(|_| self.statement(depth)).collect()
    }
}

fn generate(seed: u64) -> Shader {
    let mut random = Rng::with_seed(seed);
    let vgpr_limit = random.bool().then(|| random.u32(12..20));
    let (variables, length) = (random.usize(4..if vgpr_limit.is_some() { 24 } else { 10 }), random.usize(3..24));
    let (endings, has_waves) = ([0, 8, 16][random.usize(..3)], random.u32(..3) == 0);
    Shader { variables, vgpr_limit, body: Generator { random, variables, endings, has_waves }.block(length, 3) }
}

/// The descriptors and the lanes' numbers, with what else is given.
fn launch(function: &str, seed: u64, lanes: usize, more: Value) -> Launch {
    let mut inputs = json!({
        "s0": {"type": "u32", "value": Vec::from_iter(100..112)},
        "s12": {"descriptor": 0},
        "s16": {"address": 0},
        "s18": {"type": "u32", "value": seed % 4},
        "v0": {"type": "u32", "lanes": Vec::from_iter(0..lanes)},
    });
    inputs.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    let output = json!({"type": "u32", "buffer": vec![0; ROWS * 64]});
    let launch = json!([{"function": function, "invent": seed, "inputs": inputs, "args": [output]}]);
    Launch::read_all(&launch.to_string()).unwrap().remove(0)
}

fn effects_of(program: &Program, launch: &Launch) -> Result<Effects, String> {
    let outcome: Value =
        serde_json::from_str(&program.run(launch).map_err(|error| error.to_string())?.to_json()).unwrap();
    let bits = |value: &Value| u32::from_str_radix(value.as_str()?.strip_prefix("0x")?, 16).ok();
    Ok(outcome["effects"].as_object().unwrap().iter().map(|(place, value)| (place.clone(), bits(value))).collect())
}

/// How many effects had a defined value.
fn check(shader: &Shader, seed: u64, machine: usize) -> Result<usize, String> {
    let (gpu, features, triple, lanes) = MACHINES[machine];
    let Some(expected) = Model::run(shader, seed, lanes, Invention(seed).coverage()) else { return Ok(0) };
    let (name, triple, features) = (Some(gpu.to_owned()), Some(triple.to_owned()), features.to_owned());
    let options =
        Options { gpu: name, triple, features: features.clone(), verify: true, jobs: 1, ..Options::default() };
    let output = Compiler::new(options).unwrap().compile("pixels.ll", text::of(shader));
    if let Some(error) = output.errors.first() {
        return Err(error.message.to_string());
    }
    let program = Program::read(&output.text, Some(gpu), &features).map_err(|error| error.to_string())?;
    let found = effects_of(&program, &launch("main", seed, lanes, Value::Null))?;
    let is_wrong = |place: &&String| match (expected.get(*place), found.get(*place)) {
        (Some(None), Some(_)) => false,
        (expected, found) => expected != found,
    };
    match expected.keys().chain(found.keys()).find(is_wrong) {
        Some(place) => Err(format!("{place} is {:x?}, not {:x?}", found.get(place), expected.get(place))),
        None => Ok(expected.values().flatten().count()),
    }
}

/// Each way to do without one statement, or to put a body in the place of what holds it.
fn smaller(body: &[Statement]) -> Vec<Vec<Statement>> {
    let in_place_of = |statement: &Statement| match statement {
        Statement::If(condition, then, other) => {
            let thens = smaller(then).into_iter().map(|then| vec![Statement::If(*condition, then, other.clone())]);
            let others = smaller(other).into_iter().map(|other| vec![Statement::If(*condition, then.clone(), other)]);
            [vec![], then.clone(), other.clone()].into_iter().chain(thens).chain(others).collect()
        }
        Statement::Repeat(bit, inner) => {
            let inners = smaller(inner).into_iter().map(|inner| vec![Statement::Repeat(*bit, inner)]);
            [vec![], inner.clone()].into_iter().chain(inners).collect()
        }
        _ => vec![vec![]],
    };
    let at = |index: usize| {
        in_place_of(&body[index]).into_iter().map(move |new| [&body[..index], &new, &body[index + 1..]].concat())
    };
    (0..body.len()).flat_map(at).collect()
}

#[test]
fn compiled_pixel_shaders_do_what_their_model_does() {
    let (first, cases, mut compared) = (setting("WAVESEL_SEED", 0), setting("WAVESEL_CASES", DEFAULT_CASES), 0);
    for (seed, machine) in (first..first + cases).flat_map(|seed| (0..MACHINES.len()).map(move |it| (seed, it))) {
        let mut shader = generate(seed);
        if let Ok(count) = check(&shader, seed, machine) {
            compared += u64::from(count > 0);
            continue;
        }
        let fails = |shader: &Shader| check(shader, seed, machine).is_err();
        while let Some(less) = smaller(&shader.body).into_iter().map(|body| Shader { body, ..shader }).find(fails) {
            shader = less;
        }
        let error = check(&shader, seed, machine).unwrap_err();
        panic!("seed {seed}, {:?}: {error}\n{shader:?}\n{}", MACHINES[machine], text::of(&shader));
    }
    assert!(2 * compared >= cases * MACHINES.len() as u64, "only {compared} runs had a defined effect");
}
