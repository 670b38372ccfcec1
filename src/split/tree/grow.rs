//! Sorts a pool into leaves, the best first.
//!
//! A pattern's *pass rate* is the share of partners that avoid it, and so must be tested. A *round* searches for patterns
//! whose rate is under some *bar*, and which a whole leaf of placements have in common. Those leave the pool. Each round
//! has a higher bar than the last, so a placement ends in about the best leaf that it could help to fill.
//!
//! The lowest bars take the longest, so the first is set by the work that the tree will serve. If that is little, it is
//! above 1, and the only round is a greedy pass.

use std::ops::Range;

use super::{
    Outlook,
    pool::{Pool, shares},
};
use crate::{
    base::{Stopped, bits::members},
    simd::{Simd512, with_simd512},
    split::{context::Context, leaf::LANES, quarter::KEYS},
};

/// Few leaves come nearer than this factor to the best pass rate that seems possible.
const ABOVE_THE_BEST: f32 = 3.0;

/// Under this pass rate, to turn partners away takes much longer than to test those that pass.
const LOWEST_BAR: f32 = 5e-4;

/// From one bar to the next.
const RAISE: f32 = 1.7;

/// A branch is given up where its best keys seem to leave less than this much of a leaf.
const LEAST_LEAVES: f32 = 0.9;

/// Vectors of placements from which the shares of the keys are judged.
const JUDGED_VECTORS: usize = 32;

/// So many partners of the sample count as much as what was believed without them.
const TRUSTED_SAMPLE: f32 = 64.0;

/// A pattern under search.
#[derive(Clone)]
struct Branch {
    /// The keys of its pattern, and those with which it has been searched. So no round meets a pattern twice.
    tried: u32,
    pass_rate: f32,
    /// For a partner that passes.
    chance_free: [f32; KEYS],
    /// Where those of the sample that pass are on the stack.
    sample: Range<usize>,
}

/// A key that could lengthen a pattern.
struct Candidate {
    key: usize,
    /// Of the placements, that take it.
    share: f32,
}

struct Round<'a> {
    context: Context<'a>,
    pool: &'a mut Pool,
    /// A stack of lists, one for each depth.
    samples: Vec<u32>,
    bar: f32,
    /// A leaf with a lower pass rate is not worth any more trouble.
    good_enough: f32,
    keys: u32,
}

/// Afterwards, each 512 placements of the pool are a leaf.
pub fn sort_into_leaves(context: Context<'_>, pool: &mut Pool, outlook: &Outlook) -> Result<(), Stopped> {
    let mut left = 0..pool.keys().len();
    if left.len() <= LANES {
        return Ok(());
    }
    let good_enough = (context.tuning.tests_worth_a_search / outlook.partners.max(1.0)) as f32;
    let samples = outlook.sample(if good_enough < 1.0 { left.len() / 8 } else { 0 }, context.cancel)?;
    let mut root =
        Branch { tried: !outlook.keys(), pass_rate: 1.0, chance_free: outlook.chance_free, sample: 0..samples.len() };
    let mut round = Round { context, pool, samples, bar: 0.0, good_enough, keys: outlook.keys() };
    round.learn(&mut root);
    let best = root.best_pass_rate(&round.candidates(&root, left.clone()), left.len());
    round.bar = good_enough.max(ABOVE_THE_BEST * best + LOWEST_BAR);
    // A bar of 1 takes any leaf.
    while left.len() >= LANES {
        left.start += round.search(root.clone(), left.clone())?;
        round.bar *= RAISE;
    }
    Ok(())
}

impl Branch {
    /// A guess at the lowest pass rate of a leaf below it, with the keys taken as independent.
    fn best_pass_rate(&self, candidates: &[Candidate], placements: usize) -> f32 {
        let (mut leaves, mut pass_rate) = (placements as f32 / LANES as f32, self.pass_rate);
        for candidate in candidates {
            if leaves * candidate.share >= LEAST_LEAVES {
                leaves *= candidate.share;
                pass_rate *= self.chance_free[candidate.key];
            }
        }
        pass_rate
    }
}

impl Round<'_> {
    /// `placements` all take the branch's pattern. Moves those that it puts in leaves first, and returns their number.
    /// The others go back to the parent, which tries them under its later keys.
    fn search(&mut self, mut branch: Branch, placements: Range<usize>) -> Result<usize, Stopped> {
        let mut left = placements.clone();
        while let taken @ 1.. = self.search_a_child(&mut branch, left.clone())? {
            left.start += taken;
        }
        if branch.pass_rate <= self.bar {
            let taken = left.len() / LANES * LANES;
            if branch.pass_rate > self.good_enough / 4.0 {
                self.pool.move_richest_last(left.clone(), left.len() - taken, self.keys);
            }
            left.start += taken;
        }
        Ok(left.start - placements.start)
    }

    /// Searches the children until one takes some of `placements`, and returns how many.
    fn search_a_child(&mut self, branch: &mut Branch, placements: Range<usize>) -> Result<usize, Stopped> {
        if placements.len() < LANES {
            return Ok(0);
        }
        let candidates = self.candidates(branch, placements.clone());
        for (index, &Candidate { key, .. }) in candidates.iter().enumerate() {
            if branch.best_pass_rate(&candidates[index..], placements.len()) > self.bar {
                break;
            }
            if placements.len() > 16 * LANES {
                self.context.cancel.check()?;
            }
            branch.tried |= 1 << key;
            let users = self.pool.move_users_first(self.context.isa, placements.clone(), 1 << key);
            if users >= LANES {
                let child = self.child(branch, key);
                if let taken @ 1.. = self.search(child, placements.start..placements.start + users)? {
                    return Ok(taken);
                }
            }
        }
        Ok(0)
    }

    /// The keys that may fill a leaf. The best are common here, and turn many partners away; they come first.
    fn candidates(&self, branch: &Branch, placements: Range<usize>) -> Vec<Candidate> {
        // A little less than a leaf, since the shares come from a sample.
        let least_share = 0.95 * LANES as f32 / placements.len() as f32;
        let shares = shares(self.context.isa, &self.pool.keys()[placements], JUDGED_VECTORS);
        // Positive floats sort as their bits do.
        let rank = |key: usize| (!(shares[key] / branch.chance_free[key].powi(3)).to_bits(), key as u8);
        let mut ranks: Vec<(u32, u8)> = Vec::with_capacity(KEYS);
        ranks.extend(members(!branch.tried).filter(|&key| shares[key] >= least_share).map(rank));
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, key)| Candidate { key: key.into(), share: shares[usize::from(key)] }).collect()
    }

    fn child(&mut self, parent: &Branch, key: usize) -> Branch {
        let start = parent.sample.end;
        self.samples.resize(self.samples.len().max(start + parent.sample.len()), 0);
        let (sample, room) = self.samples.split_at_mut(start);
        let mut len = 0;
        with_simd512!(self.context.isa, simd => for sets in sample[parent.sample.start..].as_chunks::<16>().0 {
            let sets = simd.load(sets);
            len += simd.pack::<true, 1>(sets & simd.splat(1 << key), [sets], &mut [room], len);
        });
        let pass_rate = parent.pass_rate * parent.chance_free[key];
        let mut child = Branch { pass_rate, sample: start..start + len, ..parent.clone() };
        self.learn(&mut child);
        child
    }

    /// Corrects the branch's chances by its sample, as far as that is large enough to be trusted.
    fn learn(&self, branch: &mut Branch) {
        if branch.sample.len() >= 16 {
            let shares = shares(self.context.isa, &self.samples[branch.sample.clone()], usize::MAX);
            let trust = branch.sample.len() as f32 / (branch.sample.len() as f32 + TRUSTED_SAMPLE);
            for (chance, share) in branch.chance_free.iter_mut().zip(shares) {
                *chance += trust * (1.0 - share - *chance);
            }
        }
    }
}
