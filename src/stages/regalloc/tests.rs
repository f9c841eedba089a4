//! Random functions under tight limits, judged by the checker; and faults that the checker has to find.

use crate::diagnostic::Remarks;
use crate::forms::mir::{Function, Operand};
use crate::target::{Feature, Input, Opcode, Physical};
use crate::testing::random_mir::generate;

/// `WAVESEL_CASES` asks for a longer run.
#[test]
fn random_functions_keep_their_values_within_their_limits() {
    let cases = std::env::var("WAVESEL_CASES").map_or(100, |cases| cases.parse().unwrap());
    let mut spills = [0; 2];
    let mut faults = Vec::new();
    for seed in 0..cases {
        let mut function = generate(seed);
        if let Err(error) = super::run(&mut function, &mut Remarks::default(), true) {
            faults.push(format!("seed {seed}, {} blocks: {error}", function.blocks.len()));
            continue;
        }
        let budget = function.target.register_budget(&function.interface);
        let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
        for instruction in instructions.filter(|it| !matches!(it.opcode, Opcode::INLINEASM | Opcode::SI_RETURN)) {
            for register in Operand::physical_dwords(instruction.definitions()).filter(|it| !it.is_special()) {
                let limit = budget[register.bank()];
                let is_named = function.interface.convention.preserves(register)
                    || register == function.interface.register_of(Input::WorkitemX);
                assert!(register.number() < limit || is_named, "seed {seed}: {register:?} is past the limit");
            }
        }
        spills = [spills[0] + function.interface.spilled_sgprs, spills[1] + function.interface.spilled_vgprs];
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(spills.iter().all(|&count| u64::from(count) > cases), "the limits hardly bind: {spills:?}");
}

/// The checker's verdict on a function whose allocated code has been tampered with.
fn verdict(mut function: Function, tamper: impl FnOnce(&mut Function) -> bool) -> Option<bool> {
    super::normalize::run(&mut function).unwrap();
    let original = function.clone();
    let trace = super::allocate(&mut function, &mut Remarks::default(), true).unwrap();
    tamper(&mut function).then(|| super::checker::check(&original, &function, &trace).is_ok())
}

#[test]
fn the_checker_notices_a_reload_into_the_wrong_register() {
    let misdirect_reload = |function: &mut Function| {
        let instructions = function.blocks.iter_mut().flat_map(|block| block.instructions.chunks_exact_mut(2));
        let mut reloads = instructions.filter(|pair| pair[0].opcode == Opcode::BUFFER_LOAD_DWORD_OFFSET);
        let reload =
            reloads.find(|pair| pair[1].opcode == Opcode::V_XOR_B32 && pair[1].uses().contains(&pair[0].dst()));
        reload.map(|pair| *pair[0].dst_mut() = Operand::Physical { first: Physical::vgpr(200), dwords: 1 }).is_some()
    };
    let verdicts: Vec<bool> = (0..40).filter_map(|seed| verdict(generate(seed), misdirect_reload)).collect();
    // A reloaded phi may be undefined, and then any register will do.
    let noticed = verdicts.iter().filter(|&&passes| !passes).count();
    assert!(noticed >= 5 && 10 * noticed >= 9 * verdicts.len(), "{verdicts:?}");
}

/// Allocates as if `hidden` were `stand_in`, which has the same operands and fewer demands.
fn verdict_in_disguise(mut function: Function, hidden: Opcode, stand_in: Opcode) -> bool {
    let rename = |function: &mut Function, from: Opcode, to: Opcode| {
        let instructions = function.blocks.iter_mut().flat_map(|block| &mut block.instructions);
        instructions.filter(|it| it.opcode == from).for_each(|it| it.opcode = to);
    };
    super::normalize::run(&mut function).unwrap();
    let original = function.clone();
    rename(&mut function, hidden, stand_in);
    let trace = super::allocate(&mut function, &mut Remarks::default(), true).unwrap();
    rename(&mut function, stand_in, hidden);
    super::checker::check(&original, &function, &trace).is_ok()
}

#[test]
fn the_checker_notices_a_write_to_a_register_of_inactive_lanes() {
    let passes = |seed| verdict_in_disguise(generate(seed), Opcode::V_WRITELANE_B32, Opcode::V_MAC_F32);
    let noticed = (0..40).filter(|&seed| !passes(seed)).count();
    assert!(noticed >= 5, "{noticed}");
}

#[test]
fn the_checker_notices_a_lane_mask_over_a_scalar_source() {
    let is_noticed = |seed| {
        let mut function = generate(seed);
        let target = function.target;
        super::normalize::run(&mut function).unwrap();
        let original = function.clone();
        function.target = target.with(Feature::TwoPassWave64, false);
        let trace = super::allocate(&mut function, &mut Remarks::default(), true).unwrap();
        super::checker::check(&original, &function, &trace).is_err_and(|error| error.message().contains("lane mask"))
    };
    assert!((0..200).any(is_noticed));
}
