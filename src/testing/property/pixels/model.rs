//! What a shader means: all lanes of the covered quads run in step, and only the live ones have effects.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Condition, Shader, Statement, Variable, effects_of, launch};
use crate::emulator::Program;

/// By the names that the emulator gives the places. `None` where any value is right.
pub type Effects = BTreeMap<String, Option<u32>>;

/// The emulator defines what a sample gives.
const SAMPLER: &str = "sample:
  s_mov_b64 exec, -1
  image_sample v0, v[2:3], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
  exp mrt0 v0, off, off, off
  s_endpgm";

/// Coordinates are scaled by this, so that their derivatives stay small enough to matter.
pub const SCALE: f32 = 1.0 / 64.0;

/// A variable begins as the fraction of the lane's number times this.
pub fn slope(variable: Variable) -> f32 {
    (3 + 14 * variable) as f32 / 256.0
}

fn lanes_of(mask: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |lane| mask >> lane & 1 != 0)
}

pub struct Model {
    seed: u64,
    /// By variable and lane. A derivative across a lane that is off has no value.
    values: Vec<[Option<f32>; 64]>,
    /// Those that have not been killed, and those of them that are no helpers.
    running: u64,
    live: u64,
    effects: Effects,
}

impl Model {
    /// `None` if the control flow depends on what has no value.
    pub fn run(shader: &Shader, seed: u64, lanes: usize, coverage: u64) -> Option<Effects> {
        let live = coverage & u64::MAX >> (64 - lanes);
        let running = lanes_of(live).fold(0, |quads, lane| quads | 15 << (lane & !3));
        let first = |variable| std::array::from_fn(|lane| Some((lane as f32 * slope(variable)).fract()));
        let mut model =
            Self { seed, values: (0..shader.variables).map(first).collect(), running, live, effects: Effects::new() };
        model.block(&shader.body, running)?;
        for (index, lane) in
            (0..shader.variables.next_multiple_of(4)).flat_map(|it| lanes_of(model.live).map(move |lane| (it, lane)))
        {
            let place = format!("mrt{}.{}, lane {lane}", index / 4, ["x", "y", "z", "w"][index % 4]);
            model.effects.insert(place, model.values[index % shader.variables][lane].map(f32::to_bits));
        }
        Some(model.effects)
    }

    fn block(&mut self, body: &[Statement], entered: u64) -> Option<()> {
        body.iter().try_for_each(|statement| self.statement(statement, entered & self.running))
    }

    fn holds(&self, condition: Condition, active: u64) -> Option<u64> {
        let in_lane = |lane: usize| match condition {
            Condition::LaneBit(bit) => Some(lane >> bit & 1 != 0),
            Condition::Uniform(bit) => Some(self.seed >> bit & 1 != 0),
            Condition::Below(variable, limit) => Some(self.values[variable][lane]? < limit),
        };
        lanes_of(active).map(|lane| Some(u64::from(in_lane(lane)?) << lane)).sum()
    }

    fn assign(&mut self, result: Variable, active: u64, value: impl Fn(&Self, usize) -> Option<f32>) {
        let values: Vec<_> = lanes_of(active).map(|lane| (lane, value(self, lane))).collect();
        for (lane, value) in values {
            self.values[result][lane] = value;
        }
    }

    /// What another lane has, if it is on.
    fn across(&self, variable: Variable, lane: usize, active: u64) -> Option<f32> {
        self.values[variable][lane].filter(|_| active >> lane & 1 != 0)
    }

    fn samples(&self, coordinates: [Variable; 2]) -> Effects {
        let [u, v] = coordinates
            .map(|it| json!({"type": "f32", "lanes": self.values[it].map(|value| value.unwrap_or_default() * SCALE).to_vec()}));
        let program = Program::read(SAMPLER, Some("gfx1030"), "+wavefrontsize64").unwrap();
        effects_of(&program, &launch("sample", self.seed, 64, json!({"v2": u, "v3": v}))).unwrap()
    }

    /// Returns what the lane's dword held.
    fn store(&mut self, row: usize, lane: usize, value: Option<f32>) -> Option<f32> {
        let place = format!("argument 0 + {:#x}, lane {lane}", 256 * row + 4 * lane);
        self.effects.insert(place, value.map(f32::to_bits)).unwrap_or(Some(0)).map(f32::from_bits)
    }

    fn statement(&mut self, statement: &Statement, active: u64) -> Option<()> {
        let is_in = |mask: u64, lane: usize| mask >> lane & 1 != 0;
        match *statement {
            Statement::Mix(result, first, second) => self.assign(result, active, |model, lane| {
                Some((model.values[first][lane]? * 3.0 + model.values[second][lane]?).fract())
            }),
            Statement::Sample(result, u, v) => {
                let samples = self.samples([u, v]);
                self.assign(result, active, |model, lane| {
                    let is_known = |other| model.across(u, other, active).and(model.across(v, other, active)).is_some();
                    let is_defined = (lane & !3..=lane | 3).all(is_known);
                    samples[&format!("mrt0.x, lane {lane}")].filter(|_| is_defined).map(f32::from_bits)
                });
            }
            Statement::Slope(result, variable, other) => self.assign(result, active, |model, lane| {
                Some(
                    (model.across(variable, (lane & !3) + other, active)?
                        - model.across(variable, lane & !3, active)?)
                    .abs(),
                )
            }),
            Statement::IfLive(result, first, second) => self.assign(result, active, |model, lane| {
                model.values[if is_in(model.live, lane) { first } else { second }][lane]
            }),
            Statement::Select(result, first, second, condition) => self.assign(result, active, |model, lane| {
                model.values[if model.holds(condition, 1 << lane)? != 0 { first } else { second }][lane]
            }),
            Statement::Neighbour(result, variable, bit) => self.assign(result, active, |model, lane| {
                let other = lane ^ 1 << bit;
                if is_in(active & model.live, other) { model.values[variable][other] } else { Some(0.0) }
            }),
            Statement::Exchange(result, variable, row) => {
                for lane in lanes_of(active) {
                    let value = self.values[variable][lane];
                    self.values[result][lane] = is_in(self.live, lane).then(|| self.store(row, lane, value)).flatten();
                }
            }
            Statement::Store { value, row, .. } => {
                for lane in lanes_of(active & self.live) {
                    self.store(row, lane, self.values[value][lane]);
                }
            }
            Statement::Kill(condition) => {
                self.running &= !self.holds(condition, active)?;
                self.live &= self.running;
            }
            Statement::Demote(condition) => self.live &= !self.holds(condition, active)?,
            Statement::If(condition, ref then, ref other) => {
                let taken = self.holds(condition, active)?;
                self.block(then, taken)?;
                self.block(other, active & !taken)?;
            }
            Statement::Repeat(bit, ref body) => {
                self.block(body, active)?;
                self.block(body, self.holds(Condition::LaneBit(bit), active)?)?;
            }
        }
        Some(())
    }
}
