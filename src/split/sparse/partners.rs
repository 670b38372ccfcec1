//! The placements that are streamed down a tree.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::SLACK;
use crate::{split::quarter::Placement, vector::Selection};

/// A stack of lists, one for each depth of the tree: the streamed placements that have come that far.
/// They are copied whole, because following an index would miss the cache.
#[derive(Default)]
pub struct Partners {
    /// Of the list at the root.
    pub len: usize,
    keys: Vec<u32>,
    /// The columns of the first eight queens.
    pub fronts: Vec<u32>,
    /// The columns of the last four, and above them the strip of values that the placement's group has.
    pub backs: Vec<u32>,
}

impl Partners {
    pub fn start<'a>(&mut self, groups: impl Iterator<Item = (usize, &'a [Placement])>) {
        self.len = 0;
        for (strip, group) in groups {
            let strip = u16::try_from(strip).expect("an axis has at most C(16, 8) sets");
            self.reserve(self.len + group.len());
            for (at, placement) in (self.len..).zip(group) {
                self.keys[at] = placement.keys();
                self.fronts[at] = placement.columns as u32;
                self.backs[at] = (placement.columns >> 32) as u32 | u32::from(strip) << 16;
            }
            self.len += group.len();
        }
    }

    fn reserve(&mut self, len: usize) {
        if self.keys.len() < len + SLACK {
            for list in [&mut self.keys, &mut self.fronts, &mut self.backs] {
                list.resize(len + SLACK, 0);
            }
        }
    }

    /// Pushes those of `list`, the top of the stack, that leave `key` free.
    #[inline(always)]
    pub fn push_avoiding<S: Simd>(&mut self, simd: S, list: Range<usize>, key: u32) -> Range<usize> {
        let width = S::u32s::LEN;
        let start = list.end.next_multiple_of(SLACK);
        self.reserve(start + list.len());
        // The padding takes every key, so it is never kept.
        self.keys[list.end..start].fill(u32::MAX);
        let len = self.keys.len();
        let mut lists = [&mut self.keys[..len], &mut self.fronts[..len], &mut self.backs[..len]];
        let mut end = start;
        for from in list.step_by(width) {
            let free =
                Selection::new(simd, (S::u32s::from_slice(simd, &lists[0][from..from + width]) & key).simd_eq(0));
            for list in &mut lists {
                free.pack(S::u32s::from_slice(simd, &list[from..from + width]), list, end);
            }
            end += free.len();
        }
        start..end
    }
}
