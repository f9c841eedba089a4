//! The tables agree with each other on every GPU, so that a new one cannot inherit what it lacks.

use super::{Counter, Events, Feature, FlatScratch, Form, Gpu, Opcode, Os, Target, Waits};
use crate::ops::Scope;

fn targets() -> impl Iterator<Item = Target> {
    Gpu::all().iter().flat_map(|gpu| [Os::Hsa, Os::Pal].map(|os| Target::new(gpu, os)))
}

/// A record that requires `Gfx8Plus` exists on every later GPU, until it says otherwise.
#[test]
fn every_instruction_of_a_gpu_has_an_encoding_there() {
    for target in targets() {
        let set = target.instruction_set();
        for &opcode in Opcode::ALL.iter().filter(|&&opcode| target.has_instruction(opcode)) {
            let is_encoded = Form::ALL.into_iter().any(|form| set.has(opcode, form));
            assert!(is_encoded || !opcode.is_real(), "{} on {}", opcode.name(), target.gpu.name);
        }
    }
}

#[test]
fn capabilities_agree_with_the_records_and_encodings() {
    for target in targets() {
        let (set, gpu) = (target.instruction_set(), target.gpu.name);
        assert_eq!(target.has(Feature::SdwaEncoding), set.has(Opcode::V_MOV_B32, Form::Sdwa), "{gpu}");
        assert_eq!(target.has(Feature::DppEncoding), set.has(Opcode::V_MOV_B32, Form::Dpp), "{gpu}");
        for (feature, opcode) in [
            (Feature::FlatInstructions, Opcode::FLAT_LOAD_DWORD),
            (Feature::GlobalInstructions, Opcode::GLOBAL_LOAD_DWORD),
            (Feature::ThreeDwordAccesses, Opcode::BUFFER_LOAD_DWORDX3_OFFEN),
            (Feature::WideLdsAccesses, Opcode::DS_READ_B128),
            (Feature::HalfArithmetic, Opcode::V_ADD_F16),
            (Feature::PackedArithmetic, Opcode::V_PK_ADD_F16),
            (Feature::ArchitectedScratch, Opcode::SCRATCH_LOAD_DWORD),
        ] {
            assert_eq!(target.has(feature), target.has_instruction(opcode), "{feature:?} on {gpu}");
        }
        assert_eq!(target.has(Feature::FlatInstructions), target.scratch().flat != FlatScratch::Absent, "{gpu}");
        assert_eq!(target.has(Feature::ArchitectedScratch), target.scratch().flat == FlatScratch::Architected, "{gpu}");
        assert_eq!(target.has(Feature::StoreCounter), target.wait_counters().store_wait.is_some(), "{gpu}");
    }
}

#[test]
fn the_memory_model_uses_only_the_instructions_of_the_gpu() {
    for target in targets() {
        assert!(!target.coherence(Scope::Agent).invalidations.is_empty());
        for scope in [Scope::Workgroup, Scope::Agent, Scope::System] {
            for &(opcode, _) in
                [target.coherence(scope).invalidations, target.coherence(scope).write_backs].concat().iter()
            {
                assert!(target.has_instruction(opcode), "{} on {}", opcode.name(), target.gpu.name);
            }
        }
    }
}

/// The immediates are those that llvm-mc gives.
#[test]
fn waits_have_their_fields() {
    for (gpu, for_lds, count, for_loads) in [
        ("gfx803", 0x007f, 14, 0x0f7e),
        ("gfx900", 0xc07f, 62, 0xcf7e),
        ("gfx1030", 0xc07f, 17, 0x7f71),
        ("gfx1100", 0xfc07, 17, 0x47f7),
    ] {
        let target = Target::from_names(gpu, "amdgcn--").unwrap();
        let mut loads = Waits::NONE;
        loads[Counter::Vector] = count;
        for (waits, immediate) in [(Waits::for_events(Events::LDS, target), for_lds), (loads, for_loads)] {
            assert_eq!(waits.encode(target), immediate, "{gpu}");
            assert_eq!(Waits::decode(immediate, target), waits, "{gpu}");
        }
    }
}

#[test]
fn split_counters_share_a_wait_where_one_has_both() {
    let target = Target::from_names("gfx1200", "amdgcn--").unwrap();
    let mut waits = Waits::for_events(Events::SCALAR | Events::LDS, target);
    let instructions = |waits| target.wait_counters().instructions(waits, false).collect::<Vec<_>>();
    assert_eq!(instructions(waits), [(Opcode::S_WAIT_DSCNT, 0), (Opcode::S_WAIT_KMCNT, 0)]);
    waits[Counter::Vector] = 3;
    assert_eq!(instructions(waits), [(Opcode::S_WAIT_LOADCNT_DSCNT, 0x300), (Opcode::S_WAIT_KMCNT, 0)]);
}

#[test]
fn a_triple_may_name_a_gpu_or_a_family() {
    for (triple, named, other) in [
        ("amdgpu11.00-amd-amdhsa", "gfx1100", false),
        ("amdgpu9.0c-amd-amdhsa", "gfx90c", false),
        ("amdgpu11-amd-amdhsa", "gfx11-generic", true),
        ("amdgpu10.3-amd-amdpal", "gfx10-3-generic", false),
    ] {
        assert_eq!(Gpu::named_by(triple).as_deref(), Some(named));
        assert!(Target::from_names(named, triple).is_ok());
        assert_eq!(Target::from_names("gfx1151", triple).is_ok(), other, "{triple}");
    }
    assert_eq!(Gpu::named_by("amdgpu-amd-amdhsa"), None);
    assert!(Os::from_triple("amdgpux-amd-amdhsa").is_err());
}
