use super::*;

const I32: Type = Type::I32;

fn on(op: Op, ty: Type, operands: &[u128]) -> Option<u128> {
    evaluate(op, ty, &vec![ty; operands.len()], operands, FloatMode::IEEE)
}

fn on_f32(op: Op, operands: &[f32]) -> f32 {
    let bits: Vec<u128> = operands.iter().map(|value| value.to_bits().into()).collect();
    f32::from_bits(on(op, Type::F32, &bits).unwrap() as u32)
}

#[test]
fn integers_wrap_at_their_own_width() {
    assert_eq!(on(Op::Add, Type::int(3), &[7, 2]), Some(1));
    assert_eq!(on(Op::Smax, Type::I1, &[1, 0]), Some(0));
    assert_eq!(on(Op::Saddsat, Type::I8, &[0x70, 0x70]), Some(0x7f));
    assert_eq!(on(Op::Mulhu, Type::int(128), &[u128::MAX, u128::MAX]), Some(u128::MAX - 1));
    assert_eq!(on(Op::Mulhs, Type::I8, &[0x80, 0x7f]), Some(0xc0));
    assert_eq!(on(Op::Fshl, Type::int(24), &[0x123456, 0xabcdef, 32]), Some(0x3456ab));
    assert_eq!(on(Op::Add, Type::V2I16, &[0x0001_ffff, 0x0001_0001]), Some(0x0002_0000));
}

#[test]
fn poison_has_no_value() {
    assert_eq!(on(Op::Shl, I32, &[1, 32]), None);
    assert_eq!(on(Op::Sdiv, Type::I8, &[0x80, 0xff]), None);
    assert_eq!(on(Op::CtlzNonzero, I32, &[0]), None);
    assert_eq!(on(Op::Load, I32, &[0]), None);
    assert_eq!(evaluate(Op::Fptosi, Type::I8, &[Type::F32], &[128_f32.to_bits().into()], FloatMode::IEEE), None);
}

#[test]
fn hardware_operations_follow_their_meanings() {
    assert_eq!(on(Op::Perm, I32, &[0x8877_6655, 0x4433_2211, 0x0c0b_0700]), Some(0x00ff_8811));
    assert_eq!(on(Op::Sbfe, I32, &[0xf0, 4, 4]), Some(0xffff_ffff));
    assert_eq!(on(Op::Sbfe, I32, &[0xf0, 4, 32]), Some(0));
    assert_eq!(on(Op::Lerp, I32, &[0xff01_0203, 0xff02_0304, 0x0001_0001]), Some(0xff02_0204));
    assert_eq!(on(Op::AshrHalves, Type::V2I16, &[0x8000_0100, 0x0011_0004]), Some(0xc000_0010));
}

#[test]
fn narrowing_rounds_once() {
    let above_tie = 1.0 + libm::scalbn(1.0, -11) + libm::scalbn(1.0, -50);
    assert_eq!(float_from_f64(Type::F16, above_tie), 0x3c01);
    let operands = [1e9_f32, -1.0009].map(|value| value.to_bits().into());
    assert_eq!(evaluate(Op::CvtPkrtz, Type::V2F16, &[Type::F32; 2], &operands, FloatMode::IEEE), Some(0xbc00_7bff));
}

#[test]
fn modes_decide_denormals_and_signalling_nans() {
    let shader = FloatMode { f32_denormals: false, ieee: false, ..FloatMode::IEEE };
    let both = |op, operands: [u128; 2]| {
        [FloatMode::IEEE, shader].map(|mode| evaluate(op, Type::F32, &[Type::F32; 2], &operands, mode).unwrap())
    };
    assert_eq!(both(Op::Fadd, [1, 1]), [2, 0]);
    assert_eq!(both(Op::NativeMin, [0x7f80_0001, 0x3f80_0000]), [0x7fc0_0001, 0x3f80_0000]);
    assert_eq!(both(Op::NativeMin, [0, 0x8000_0000]), [0x8000_0000; 2]);
}

#[test]
fn the_division_sequence_rounds_correctly() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20_000 {
        let [above, below] = [(); 2].map(|()| f32::from_bits(random.u32(..)));
        let (d, n) = (on_f32(Op::DivScale, &[below, below, above]), on_f32(Op::DivScale, &[above, below, above]));
        let bits = |value: f32| u128::from(value.to_bits());
        let flag =
            evaluate(Op::DivScaleFlag, Type::I1, &[Type::F32; 3], &[above, below, above].map(bits), FloatMode::IEEE);
        let rough = on_f32(Op::Rcp, &[d]);
        let reciprocal = (-d).mul_add(rough, 1.0).mul_add(rough, rough);
        let quotient = (-d).mul_add(n * reciprocal, n).mul_add(reciprocal, n * reciprocal);
        let operands = [bits((-d).mul_add(quotient, n)), bits(reciprocal), bits(quotient), flag.unwrap()];
        let scaled = f32::from_bits(on(Op::DivFmas, Type::F32, &operands).unwrap() as u32);
        let (got, want) = (on_f32(Op::DivFixup, &[scaled, below, above]), above / below);
        assert!(got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan(), "{above:e} / {below:e} gave {got:e}");
    }
}
