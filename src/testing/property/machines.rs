//! What the kernels and shaders are compiled for.

use super::generator::{Case, Crossings};
use super::interpreter::WaveShape;

const HSA: &str = "amdgcn-amd-amdhsa";
const PAL: &str = "amdgcn-amd-amdpal";
const NO_OS: &str = "amdgcn--";

const WAVE32: WaveShape = WaveShape { size: 32, permute_reach: 32 };
const WAVE64: WaveShape = WaveShape { size: 64, permute_reach: 64 };
const HALVED_WAVE64: WaveShape = WaveShape { size: 64, permute_reach: 32 };

#[derive(Debug)]
pub struct Machine {
    pub gpu: &'static str,
    pub features: &'static str,
    kernel_triple: &'static str,
    shader_triple: &'static str,
    shape: WaveShape,
    has_permutes: bool,
}

const GFX900: Machine = Machine {
    gpu: "gfx900",
    features: "",
    kernel_triple: HSA,
    shader_triple: NO_OS,
    shape: WAVE64,
    has_permutes: true,
};

pub const MACHINES: &[Machine] = &[
    GFX900,
    Machine { gpu: "gfx1030", shape: WAVE32, ..GFX900 },
    Machine { gpu: "gfx803", ..GFX900 },
    Machine { gpu: "gfx700", has_permutes: false, ..GFX900 },
    Machine { gpu: "gfx1010", shape: WAVE32, shader_triple: PAL, ..GFX900 },
    Machine { gpu: "gfx1030", features: "+wavefrontsize64", shape: HALVED_WAVE64, ..GFX900 },
    Machine { gpu: "gfx906", kernel_triple: NO_OS, ..GFX900 },
    Machine { gpu: "gfx600", kernel_triple: NO_OS, has_permutes: false, ..GFX900 },
    Machine { gpu: "gfx1100", shape: WAVE32, ..GFX900 },
    Machine { gpu: "gfx1201", shape: WAVE32, shader_triple: PAL, ..GFX900 },
    Machine { gpu: "gfx1151", features: "+wavefrontsize64", shape: HALVED_WAVE64, ..GFX900 },
    Machine { gpu: "gfx1200", features: "+wavefrontsize64", ..GFX900 },
    Machine { gpu: "gfx942", ..GFX900 },
    Machine { gpu: "gfx90a", ..GFX900 },
    Machine { gpu: "gfx908", ..GFX900 },
    Machine { gpu: "gfx950", ..GFX900 },
];

impl Machine {
    pub fn triple_for(&self, case: &Case) -> &'static str {
        if case.is_shader { self.shader_triple } else { self.kernel_triple }
    }

    pub fn can_run(&self, case: &Case) -> bool {
        (!case.needs_flat || self.kernel_triple == HSA)
            && (!case.needs_permutes || self.has_permutes)
            && (!case.is_shader || case.items as usize <= self.shape.size)
    }

    /// One shape stands for all those that the case cannot tell apart, so that it is interpreted less often.
    pub fn shape_for(&self, case: &Case) -> WaveShape {
        match case.crossings {
            Crossings::Nowhere => WAVE64,
            _ if self.shape == HALVED_WAVE64 && !case.needs_permutes => WAVE64,
            _ => self.shape,
        }
    }
}
