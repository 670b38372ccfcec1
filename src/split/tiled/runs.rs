//! Where each group's *run* of partners ends, among those of a leaf.

use crate::{
    simd::Simd512,
    split::tree::{MOST_GROUPS, TAG_KEYS, Visit},
};

/// Of one walk. The end of a run must fit below its group.
pub const MOST_PARTNERS: usize = (1 << TAG_KEYS) - 1;

/// Its group in the top byte, as in a tag, and its end below.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct RunEnd(u32);

impl RunEnd {
    #[inline(always)]
    pub fn group(self) -> usize {
        (self.0 >> TAG_KEYS) as usize
    }

    #[inline(always)]
    pub fn end(self) -> usize {
        self.0 as usize % (1 << TAG_KEYS)
    }
}

/// A worker's memory.
#[derive(Default)]
pub struct Runs(Vec<u32>);

impl Runs {
    #[inline(always)]
    pub fn find<S: Simd512>(&mut self, simd: S, visit: Visit<'_>) -> &[RunEnd] {
        assert!(visit.len <= MOST_PARTNERS, "the end of a run must fit in a tag");
        self.0.resize(MOST_GROUPS + 32, 0);
        let mut ends = simd.load(&std::array::from_fn(|word| word as u32 + 1));
        let group_bits = simd.splat(u32::MAX << TAG_KEYS);
        let mut list = [&mut self.0[..]];
        let mut len = 0;
        for (tags, next) in visit.tags.as_chunks::<16>().0.iter().zip(visit.tags[1..].as_chunks::<16>().0) {
            let groups = simd.load(tags) & group_bits;
            len += simd.pack::<false, 1>(groups ^ simd.load(next) & group_bits, [groups | ends], &mut list, len);
            ends += simd.splat(16);
        }
        bytemuck::cast_slice(&self.0[..len])
    }
}
