//! The parts of an image instruction, and where each lies in its registers.

use smallvec::SmallVec;

use super::{Feature, Opcode, Target};

// `Opcode::image`, and `IMAGES`: each opcode with the part of its intrinsic's name that tells it, which may be empty.
include!(concat!(env!("OUT_DIR"), "/images.rs"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    Load,
    Store,
    Atomic,
    /// Gives the width, the height, the depth and the number of levels.
    Size,
    Sample,
    /// One channel of four neighbouring texels.
    Gather,
    /// Gives the level that a sample would take.
    Lod,
    /// One channel of four samples of a texel.
    Samples,
    /// The same, where `dmask` picks the samples.
    ChosenSamples,
}

/// How the level of detail is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// From the coordinates of the quad.
    Implicit,
    Biased,
    Explicit,
    Zero,
    Gradients,
    CoarseGradients,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    pub kind: ImageKind,
    pub level: Level,
    pub has_compare: bool,
    pub has_clamp: bool,
    pub has_offset: bool,
    pub has_half_gradients: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Dimension {
    /// The value of the field `dim`.
    pub number: u8,
    /// As an intrinsic's name has it, and as assembly has it after `SQ_RSRC_IMG_`.
    pub name: &'static str,
    pub assembly: &'static str,
    /// With the slice or face, and the sample.
    pub coordinates: u8,
    /// How many of them have derivatives.
    pub axes: u8,
    pub is_layered: bool,
}

const fn dimension(number: u8, names: [&'static str; 2], coordinates: u8, axes: u8, is_layered: bool) -> Dimension {
    Dimension { number, name: names[0], assembly: names[1], coordinates, axes, is_layered }
}

impl Dimension {
    /// The most usual come first.
    pub const ALL: &[Self] = &[
        dimension(1, ["2d", "2D"], 2, 2, false),
        dimension(5, ["2darray", "2D_ARRAY"], 3, 2, true),
        dimension(3, ["cube", "CUBE"], 3, 2, true),
        dimension(2, ["3d", "3D"], 3, 3, false),
        dimension(0, ["1d", "1D"], 1, 1, false),
        dimension(4, ["1darray", "1D_ARRAY"], 2, 1, true),
        dimension(6, ["2dmsaa", "2D_MSAA"], 3, 2, false),
        dimension(7, ["2darraymsaa", "2D_MSAA_ARRAY"], 4, 2, true),
    ];

    /// The `dimension` operand. Where the descriptor has to tell the rest, it is only the bit `da`.
    pub fn operand(&self, target: Target) -> u8 {
        if target.images().has_dimension { self.number } else { self.is_layered.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressPart {
    Offset,
    Bias,
    Compare,
    Gradient { is_vertical: bool, axis: u8 },
    Coordinate(u8),
    Level,
    Clamp,
}

/// A part, and where it lies in the dwords of an address.
#[derive(Clone, Copy, Debug)]
pub struct AddressSlot {
    pub part: AddressPart,
    pub first_bit: u32,
    pub bits: u32,
}

/// The parts of an address, in the order of an intrinsic's arguments.
#[derive(Clone, Debug, Default)]
pub struct ImageAddress(pub SmallVec<[AddressSlot; 8]>);

impl ImageAddress {
    pub fn dwords(&self) -> u8 {
        self.0.last().map_or(0, |last| (last.first_bit / 32 + 1) as u8)
    }

    /// A group starts in a dword of its own.
    fn add_group(&mut self, parts: impl IntoIterator<Item = AddressPart>, is_halved: bool) {
        let (start, bits) = (32 * u32::from(self.dwords()), if is_halved { 16 } else { 32 });
        self.0.extend((0..).zip(parts).map(|(index, part)| AddressSlot {
            part,
            first_bit: start + index * bits,
            bits,
        }));
    }
}

impl ImageShape {
    pub fn has_sampler(self) -> bool {
        matches!(self.kind, ImageKind::Sample | ImageKind::Gather | ImageKind::Lod)
    }

    /// Whether the sampling unit does it, so that it may finish out of turn with other loads.
    pub fn is_sampled(self) -> bool {
        self.has_sampler() || self.kind == ImageKind::Samples
    }

    /// Whether it reads only the descriptor, and no texel.
    pub fn is_query(self) -> bool {
        matches!(self.kind, ImageKind::Size | ImageKind::Lod)
    }

    /// Whether it reads the coordinates of the other lanes of its quad.
    pub fn takes_derivatives(self) -> bool {
        matches!(self.level, Level::Implicit | Level::Biased)
    }

    pub fn has_gradients(self) -> bool {
        matches!(self.level, Level::Gradients | Level::CoarseGradients)
    }

    /// Whether each bit of `dmask` asks for one value of the result.
    pub fn has_chosen_channels(self) -> bool {
        matches!(self.kind, ImageKind::Load | ImageKind::Size | ImageKind::Sample | ImageKind::Lod)
    }

    /// On a GPU without `has_g16`, `a16` halves the gradients too.
    pub fn address(self, dimension: &Dimension, a16: bool, has_g16: bool) -> ImageAddress {
        let mut address = ImageAddress::default();
        address.add_group(self.has_offset.then_some(AddressPart::Offset), false);
        address.add_group((self.level == Level::Biased).then_some(AddressPart::Bias), a16);
        address.add_group(self.has_compare.then_some(AddressPart::Compare), false);
        let has_half_gradients = self.has_half_gradients || a16 && !has_g16;
        for is_vertical in [false, true].into_iter().filter(|_| self.has_gradients()) {
            let axes = (0..dimension.axes).map(|axis| AddressPart::Gradient { is_vertical, axis });
            address.add_group(axes, has_half_gradients);
        }
        let coordinates = 0..if self.kind == ImageKind::Size { 0 } else { dimension.coordinates };
        let last = (self.level == Level::Explicit).then_some(AddressPart::Level);
        let last = last.or(self.has_clamp.then_some(AddressPart::Clamp));
        address.add_group(coordinates.map(AddressPart::Coordinate).chain(last), a16);
        address
    }

    /// How many values it moves.
    pub fn values(self, dmask: u8) -> u8 {
        if matches!(self.kind, ImageKind::Gather | ImageKind::Samples) { 4 } else { dmask.count_ones().max(1) as u8 }
    }

    /// Without the status.
    pub fn data_dwords(self, dmask: u8, d16: bool, target: Target) -> u8 {
        self.values(dmask).div_ceil(if d16 && !target.has(Feature::UnpackedD16) { 2 } else { 1 })
    }

    /// The same for the registers that the wave has to have, since some GPUs count halves as whole values there.
    pub fn claimed_dwords(self, dmask: u8, d16: bool, target: Target) -> u8 {
        self.data_dwords(dmask, d16 && !target.images().miscounts.contains(&self.kind), target)
    }

    /// The load or store of this shape.
    pub fn opcode(self, target: Target) -> Option<Opcode> {
        let mut opcodes = IMAGES.iter().map(|row| row.0);
        opcodes.find(|opcode| opcode.image() == Some(self) && opcode.is_real() && target.has_instruction(*opcode))
    }
}

impl Opcode {
    /// How many arguments of an image intrinsic are data.
    pub fn image_data_arguments(self) -> usize {
        usize::from(self.info().position(super::Field::Data).is_some())
            + usize::from(matches!(self, Self::IMAGE_ATOMIC_CMPSWAP | Self::IMAGE_ATOMIC_CMPSWAP_NORTN))
    }

    /// `name` is what follows `llvm.amdgcn.image.`, without the suffixes of types.
    pub fn of_image_intrinsic(name: &str) -> Option<(Self, &'static Dimension)> {
        let (operation, dimension) = name.rsplit_once('.').filter(|(operation, _)| !operation.is_empty())?;
        let dimension = Dimension::ALL.iter().find(|it| it.name == dimension)?;
        Some((IMAGES.iter().find(|row| row.1 == operation)?.0, dimension))
    }
}

/// How an address that is not one tuple is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scattering {
    Never,
    /// Up to so many dwords, whose numbers follow the instruction.
    Appended(u8),
    /// The same, and the last may be a tuple with all the rest.
    AppendedWithRest(u8),
    /// The same, in fields of the instruction, of which a sampler takes one. There is no other form.
    Always(u8),
}

/// What a GPU's image instructions have.
#[derive(Clone, Copy, Debug)]
pub struct ImageSupport {
    pub has_dimension: bool,
    pub has_a16: bool,
    pub has_d16: bool,
    pub has_g16: bool,
    pub scattering: Scattering,
    /// Scattered addresses have hazards here, so the compiler does without.
    pub avoids_scattering: bool,
    /// The kinds whose packed halves need a register each to exist.
    miscounts: &'static [ImageKind],
    /// What ends LLVM's names of the opcodes, and of those of atomics.
    pub mir_suffixes: [&'static str; 2],
}

impl ImageSupport {
    const GFX6: Self = Self {
        has_dimension: false,
        has_a16: false,
        has_d16: false,
        has_g16: false,
        scattering: Scattering::Never,
        avoids_scattering: false,
        miscounts: &[],
        mir_suffixes: ["", "_si"],
    };
    const GFX8: Self = Self { has_d16: true, mir_suffixes: ["", "_vi"], ..Self::GFX6 };
    const GFX810: Self = Self { miscounts: &[ImageKind::Store, ImageKind::Gather], ..Self::GFX8 };
    const GFX9: Self = Self { has_a16: true, miscounts: &[ImageKind::Gather], ..Self::GFX8 };
    const GFX90A: Self = Self { mir_suffixes: ["_gfx90a"; 2], ..Self::GFX9 };
    const GFX1030: Self = Self {
        has_dimension: true,
        has_g16: true,
        scattering: Scattering::Appended(13),
        miscounts: &[],
        mir_suffixes: ["_gfx10"; 2],
        ..Self::GFX9
    };
    const GFX1010: Self = Self { avoids_scattering: true, ..Self::GFX1030 };
    const GFX11: Self =
        Self { scattering: Scattering::AppendedWithRest(5), mir_suffixes: ["_gfx11"; 2], ..Self::GFX1030 };
    const GFX12: Self = Self { scattering: Scattering::Always(5), mir_suffixes: ["_gfx12"; 2], ..Self::GFX1030 };

    /// How many operands a scattered address of so many dwords has. All but the last are one dword.
    pub fn pieces(&self, dwords: u8, shape: ImageShape) -> u8 {
        match self.scattering {
            Scattering::Appended(most) if dwords <= most => dwords,
            Scattering::Never | Scattering::Appended(_) => 1,
            Scattering::AppendedWithRest(most) => dwords.min(most),
            Scattering::Always(most) => dwords.min(most - u8::from(shape.is_sampled())),
        }
    }
}

impl Target {
    pub fn images(self) -> &'static ImageSupport {
        const ROWS: [(Feature, &ImageSupport); 8] = [
            (Feature::Gfx12Plus, &ImageSupport::GFX12),
            (Feature::Gfx11, &ImageSupport::GFX11),
            (Feature::Gfx103, &ImageSupport::GFX1030),
            (Feature::Gfx10, &ImageSupport::GFX1010),
            (Feature::Cdna2Plus, &ImageSupport::GFX90A),
            (Feature::Gfx9, &ImageSupport::GFX9),
            (Feature::UnpackedD16, &ImageSupport::GFX8),
            (Feature::Gfx8, &ImageSupport::GFX810),
        ];
        ROWS.iter().find(|row| self.has(row.0)).map_or(&ImageSupport::GFX6, |row| row.1)
    }
}
