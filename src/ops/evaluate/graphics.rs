//! Cube maps: which face a direction points at, and where on it.

use super::format::Format;
use crate::ops::Op;

pub fn cube(op: Op, format: Format, operands: [u64; 3]) -> u64 {
    let [x, y, z] = operands.map(|bits| format.read(bits));
    let mirrored = |value: f64, axis: f64| if axis < 0.0 { -value } else { value };
    let (face, major, s, t) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (4.0, z, mirrored(x, z), -y)
    } else if y.abs() >= x.abs() {
        (2.0, y, x, mirrored(z, y))
    } else {
        (0.0, x, mirrored(-z, x), -y)
    };
    let value = match op {
        Op::Cubeid => face + f64::from(major < 0.0),
        Op::Cubema => 2.0 * major,
        Op::Cubesc => s,
        _ => t,
    };
    format.write(value, &operands)
}
