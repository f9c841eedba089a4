//! What the operations that interpolate give, so that their patterns can be judged by running them.

use serde_json::Value;

use crate::ops::{Op, Type, float_from_f64, float_to_f64};

/// The examples name attributes and channels below this.
const NAMED: u32 = 3;

/// P0, P10 and P20 of a channel. Each is an f32, and both its halves are different f16s.
fn plane(attribute: u32, channel: u32) -> [u32; 3] {
    [0, 1, 2].map(|part| 0x3f80_3400 + 0x0002_0030 * (9 * attribute + 3 * channel + part))
}

/// For the launch of an example.
pub fn attributes() -> Value {
    let named = |(attribute, channel): (u32, u32)| {
        (
            format!("attr{attribute}.{}", ["x", "y", "z"][channel as usize]),
            plane(attribute, channel).map(f32::from_bits).to_vec(),
        )
    };
    (0..NAMED).flat_map(|attribute| (0..NAMED).map(move |channel| (attribute, channel))).map(named).collect()
}

/// Its constants are an attribute and a channel.
pub fn reads_attribute(op: Op) -> bool {
    matches!(op, Op::InterpP1 | Op::InterpP2 | Op::InterpMov | Op::InterpP1F16 | Op::InterpP2F16 | Op::LoadParameter)
}

pub fn interpolates(op: Op) -> bool {
    reads_attribute(op) || op.name().starts_with("quad_p")
}

/// `None` for what the modes or the kinds of NaN would decide.
fn ordinary(value: f32) -> Option<f32> {
    (value == 0.0 || value.is_normal()).then_some(value)
}

fn single(bits: u32) -> Option<f32> {
    ordinary(f32::from_bits(bits))
}

fn half(dword: u32, is_high: u32) -> Option<f32> {
    let value = float_to_f64(Type::F16, (dword >> (is_high % 2 * 16) & 0xffff).into()) as f32;
    ordinary(value).filter(|value| *value == 0.0 || value.abs() >= 1.0 / 16384.0)
}

fn step(slope: Option<f32>, place: u32, from: Option<f32>) -> Option<u32> {
    ordinary(slope?.mul_add(single(place)?, from?)).map(f32::to_bits)
}

fn as_half(bits: u32, towards_zero: bool) -> Option<u32> {
    let exact = f64::from(f32::from_bits(bits));
    let nearest = float_from_f64(Type::F16, exact) as u32;
    half(nearest, 0).map(|value| nearest - u32::from(towards_zero && f64::from(value).abs() > exact.abs()))
}

/// `at` gives an operand in a lane, if that is on.
pub fn result(op: Op, lane: usize, at: impl Fn(usize, usize) -> Option<u32>) -> Option<u32> {
    let (own, quad) = (|operand| at(operand, lane), lane - lane % 4);
    let plane_at = |channel: usize| Some(plane(own(channel + 1)?, own(channel)?));
    match op {
        Op::InterpMov => Some(plane_at(1)?[(own(0)? as usize + 1) % 3]),
        Op::LoadParameter => plane_at(0)?.get(lane % 4).copied(),
        Op::InterpP1 => step(single(plane_at(1)?[1]), own(0)?, single(plane_at(1)?[0])),
        Op::InterpP2 => step(single(plane_at(2)?[2]), own(1)?, single(own(0)?)),
        Op::InterpP1F16 => step(half(plane_at(1)?[1], own(3)?), own(0)?, half(plane_at(1)?[0], own(3)?)),
        Op::InterpP2F16 => as_half(step(half(plane_at(2)?[2], own(4)?), own(1)?, single(own(0)?))?, true),
        Op::QuadP10 => step(single(at(0, quad + 1)?), own(1)?, single(at(2, quad)?)),
        Op::QuadP2 => step(single(at(0, quad + 2)?), own(1)?, single(own(2)?)),
        Op::QuadP10F16 | Op::QuadP10RtzF16 => {
            step(half(at(0, quad + 1)?, own(3)?), own(1)?, half(at(2, quad)?, own(3)?))
        }
        Op::QuadP2F16 | Op::QuadP2RtzF16 => {
            as_half(step(half(at(0, quad + 2)?, own(3)?), own(1)?, single(own(2)?))?, op == Op::QuadP2RtzF16)
        }
        _ => None,
    }
}
