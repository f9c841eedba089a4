//! The shape of a dispatch: its work-items, and the workgroups that they form.

use crate::emulator::Fallible;
use crate::emulator::launch::Launch;
use crate::emulator::reader::KernelMetadata;
use crate::target::LARGEST_WORKGROUP;

pub struct Grid {
    /// In work-items.
    pub size: [u32; 3],
    pub block: [u32; 3],
    pub offset: [u64; 3],
}

fn axes<T: Copy>(name: &str, given: &[T], rest: T) -> Fallible<[T; 3]> {
    if given.len() > 3 {
        return Err(format!("\"{name}\" has {} axes, but there are only 3", given.len()));
    }
    Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(rest)))
}

impl Grid {
    /// Of `grid` and `block`, each stands in for the other. With neither, there are `lanes` work-items.
    pub fn new(launch: &Launch, lanes: u32, metadata: Option<&KernelMetadata>) -> Fallible<Self> {
        let usual = vec![lanes];
        let size = axes("grid", launch.grid.as_ref().or(launch.block.as_ref()).unwrap_or(&usual), 1)?;
        let block = axes("block", launch.block.as_deref().unwrap_or(&size), 1)?;
        if size.contains(&0) || block.contains(&0) {
            return Err("the grid and the block need at least one work-item on each axis".into());
        }
        let items: u128 = block.map(u128::from).iter().product();
        let limit = metadata.and_then(|metadata| metadata.workgroup_limit).unwrap_or(u32::MAX).min(LARGEST_WORKGROUP);
        if items > limit.into() {
            return Err(format!("a block of {items} work-items is past the limit of {limit} for `{}`", launch.kernel));
        }
        if let Some(required) =
            metadata.and_then(|metadata| metadata.required_workgroup.as_ref()).filter(|it| **it != block)
        {
            return Err(format!("`{}` requires a block of {required:?}, not {block:?}", launch.kernel));
        }
        Ok(Self { size, block, offset: axes("offset", &launch.offset, 0)? })
    }

    /// For a launch that gives none: the size that the kernel requires, or else up to 64 work-items.
    pub fn one_workgroup(metadata: Option<&KernelMetadata>) -> Self {
        let limit = metadata.and_then(|metadata| metadata.workgroup_limit).unwrap_or(u32::MAX);
        let required = metadata.and_then(|metadata| <[u32; 3]>::try_from(metadata.required_workgroup.as_deref()?).ok());
        let is_possible = |size: &[u32; 3]| {
            (1..=u128::from(LARGEST_WORKGROUP)).contains(&size.map(u128::from).iter().product::<u128>())
        };
        let block = required.filter(is_possible).unwrap_or([limit.clamp(1, 64), 1, 1]);
        Self { size: block, block, offset: [0; 3] }
    }

    /// They end at the last axis that has more than one work-item, or an offset.
    pub fn dimensions(&self) -> u64 {
        (0..3).rfind(|&axis| self.size[axis] > 1 || self.offset[axis] != 0).map_or(1, |axis| axis as u64 + 1)
    }

    pub fn workgroup_counts(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.size[axis].div_ceil(self.block[axis]))
    }

    /// The last workgroup on an axis may be smaller.
    pub fn workgroup_size(&self, workgroup: [u32; 3]) -> [u32; 3] {
        std::array::from_fn(|axis| self.block[axis].min(self.size[axis] - workgroup[axis] * self.block[axis]))
    }
}

/// Each place in a box, with x changing fastest.
pub fn places([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}
