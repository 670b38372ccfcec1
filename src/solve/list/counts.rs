//! How many boards a branch has. Each is counted by the method that suits its size, and only once.

use std::collections::{HashMap, HashSet};

use super::jobs::{self, Scratch};
use crate::{
    backtrack::{Backtracker, Branch, Branches, Place},
    base::{Cancel, Error, LoopCoverage, Stopped},
    board::{Board, Square},
    plan::{Choice, Method, Plan, task::Subtree},
    run::{Options, engine},
    simd::Isa,
    solve::count::Count,
};

/// From this [`Branch::effort`], a branch is worth a [`Count`] of its own, which may choose the colour split.
pub(super) const LARGE_EFFORT: f64 = 1e8;
/// That of the empty board of size 21. A larger branch is counted in parts.
const MOST_EFFORT: f64 = 1e14;
/// So is one whose count would take more than this on two threads. With the counts that are kept, that stays under 512 MiB.
const MOST_BYTES: u64 = 384 << 20;
/// A smaller branch takes far less, and is not worth planning twice to make sure.
const EFFORT_TO_WEIGH: f64 = 1e10;
/// An empty board is counted about as soon as one of so many parts of it, with the symmetry broken by a queen in the top row.
const SAVING_OF_SYMMETRY: f64 = 16.0;
/// Less than this is done sooner than threads are started.
const TINY_EFFORT: f64 = 3e5;
/// Past this many counts, which take about 64 MiB, those of the deepest branches are forgotten.
const MOST_KEPT: usize = 400_000;

/// The counts of the branches of one list.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    /// By the first queens: how many they are, and their columns.
    known: HashMap<(u8, Place), u128>,
    /// A branch has as many boards as its mirror image.
    is_mirrored: bool,
}

impl Counts {
    pub fn new(root: Option<&Branch>) -> Counts {
        let is_symmetric = |root: &Branch| root.rows().iter().all(|row| row.count_ones() as usize == root.rows().len());
        Counts { known: HashMap::new(), is_mirrored: root.is_some_and(|root| is_symmetric(root) && !root.is_unique()) }
    }

    fn key(&self, branch: &Branch) -> (u8, Place) {
        let queens = branch.queens();
        let mirrored: Vec<u8> = queens.iter().map(|column| branch.rows().len() as u8 - 1 - column).collect();
        (queens.len() as u8, Place::before(if self.is_mirrored { queens.min(&mirrored) } else { queens }))
    }

    /// The count of each. Their sum is at most 32! < 2^118.
    pub fn of(&mut self, branches: &[Branch], options: &Options) -> Result<Vec<u128>, Error> {
        options.cancel.check()?;
        self.make_room();
        let mut seen = HashSet::new();
        let is_new = |branch: &&Branch| !self.known.contains_key(&self.key(branch)) && seen.insert(self.key(branch));
        // The first boards of the symmetry classes cannot be counted in bulk, except all of them at once.
        let (large, small): (Vec<&Branch>, Vec<&Branch>) = branches.iter().filter(is_new).partition(|branch| {
            branch.effort() >= LARGE_EFFORT
                && (!branch.is_unique() || branch.queens().is_empty() && branch.effort() <= MOST_EFFORT)
        });
        let all_effort = effort(large.iter().chain(&small).copied());
        let mut done = 0.0;
        for branch in large {
            let before = done;
            done += branch.effort() / all_effort;
            let count = self.count_large(branch, &options.part(before, done))?;
            self.known.insert(self.key(branch), count);
        }
        for (branch, count) in small.iter().zip(count_small(&small, &options.part(done, 1.0))?) {
            self.known.insert(self.key(branch), count);
        }
        Ok(branches.iter().map(|branch| self.known[&self.key(branch)]).collect())
    }

    /// The boards of siblings that follow each other. The colour split counts them together much sooner than one by one.
    pub fn sum(&mut self, siblings: &[Branch], options: &Options) -> Result<u128, Error> {
        if siblings.len() > 1 && !siblings[0].is_unique() && effort(siblings) >= LARGE_EFFORT {
            return self.count_large(&Branch::union(siblings), options);
        }
        Ok(self.of(siblings, options)?.iter().sum())
    }

    /// Whether the whole list is counted as soon as some branches of this `effort` are.
    pub fn is_as_quick_whole(&self, root: &Branch, effort: f64) -> bool {
        let is_empty_board = self.is_mirrored || root.is_unique();
        is_empty_board && root.effort() <= MOST_EFFORT.min(SAVING_OF_SYMMETRY * effort)
    }

    /// Whether the last of these siblings are the mirror images of the first.
    pub fn is_symmetric(&self, siblings: &[Branch]) -> bool {
        siblings.iter().zip(siblings.iter().rev()).all(|(first, last)| self.key(first) == self.key(last))
    }

    fn make_room(&mut self) {
        while self.known.len() > MOST_KEPT {
            let deepest = self.known.keys().map(|&(depth, _)| depth).max();
            self.known.retain(|&(depth, _), _| Some(depth) != deepest);
        }
    }

    fn count_large(&self, branch: &Branch, options: &Options) -> Result<u128, Error> {
        if !is_counted_whole(branch, options)? {
            let children: Vec<Branch> = branch.children().collect();
            let mut parts = Counts { known: HashMap::new(), ..*self };
            return Ok(parts.of(&children, options)?.iter().sum());
        }
        let n = branch.rows().len() as u32;
        let squares = (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column }));
        let blocked = squares.filter(|square| branch.rows()[square.row as usize] >> square.column & 1 == 0);
        let count = Count::new(Board::from_squares(n as usize, Vec::new(), blocked.collect()));
        count.unique(branch.is_unique()).total(options)
    }
}

fn is_counted_whole(branch: &Branch, options: &Options) -> Result<bool, Error> {
    if !(EFFORT_TO_WEIGH..=MOST_EFFORT).contains(&branch.effort()) {
        return Ok(branch.effort() < EFFORT_TO_WEIGH);
    }
    let plan = Plan::new(branch.rows(), Choice::new(Method::Auto, None)?);
    let tasks: Vec<usize> = plan.tasks_of(None).collect();
    let (_, needs) = engine::bundles(&*engine::fast(plan.tasks(), options.kernel.isa()?), &tasks);
    Ok(needs.total(2) <= MOST_BYTES)
}

pub(super) fn effort<'a>(branches: impl IntoIterator<Item = &'a Branch>) -> f64 {
    branches.into_iter().map(Branch::effort).sum()
}

/// Each run of siblings among `branches`, with its part of the progress.
pub(super) fn by_siblings<'a>(
    branches: &'a [Branch],
    options: &Options,
) -> impl Iterator<Item = (&'a [Branch], Options)> {
    let (all, mut done) = (effort(branches), 0.0);
    branches.chunk_by(Branch::is_sibling_of).map(move |siblings| {
        let before = done;
        done += effort(siblings) / all;
        (siblings, options.part(before, done))
    })
}

/// Searches the branches side by side.
fn count_small(branches: &[&Branch], options: &Options) -> Result<Vec<u128>, Error> {
    let isa = options.kernel.isa()?;
    let all_effort = effort(branches.iter().copied());
    if all_effort < TINY_EFFORT {
        let mut scratch = Scratch::default();
        return branches.iter().map(|branch| Ok(search(isa, branch, &mut scratch, &options.cancel)?)).collect();
    }
    let stretches = branches.iter().map(|&branch| Branches::of(branch.clone())).collect();
    let mut results = jobs::start(stretches, options, move |parts, scratch, cancel| {
        let count: Result<u128, Stopped> = parts.iter().map(|part| search(isa, part, scratch, cancel)).sum();
        Ok((count?, parts[0].span().start))
    })?;
    let mut counts = vec![0; branches.len()];
    let (mut passed, mut passed_effort) = (0, 0.0);
    while let Some(parts) = results.next()? {
        parts.iter().for_each(|&(number, (count, _))| counts[number] += count);
        let (number, (_, place)) = parts[0];
        passed_effort += effort(branches[passed..number].iter().copied());
        passed = number;
        let begun = branches[number].effort() * branches[number].share_before(place);
        options.reach((passed_effort + begun) / all_effort);
    }
    Ok(counts)
}

fn search(isa: Isa, branch: &Branch, scratch: &mut Scratch, cancel: &Cancel) -> Result<u128, Stopped> {
    if branch.is_unique() {
        return Ok((scratch.list(isa, std::slice::from_ref(branch), cancel)?.len() / branch.rows().len()) as u128);
    }
    let subtree = Subtree { rows: branch.rows(), queens: &[], weight: 1 };
    Backtracker { isa, search: &mut scratch.search, cancel }.count(subtree, &mut LoopCoverage::Whole)
}

#[cfg(test)]
#[test]
fn a_branch_whose_count_would_take_gigabytes_is_counted_in_parts() {
    let root = |n| Branch::root(crate::plan::Grid::empty(n), false).unwrap();
    let deep = [8, 8, 3].iter().fold(root(24), |branch, &child| branch.children().nth(child).unwrap());
    assert!(deep.effort() < MOST_EFFORT && !is_counted_whole(&deep, &Options::new()).unwrap());
    assert!(is_counted_whole(&root(18), &Options::new()).unwrap());
}

#[cfg(test)]
#[test]
fn siblings_have_the_same_count_together_and_in_parts() {
    let (root, options) = (Branch::root(crate::plan::Grid::empty(10), false).unwrap(), Options::new());
    let siblings: Vec<Branch> = root.children().nth(3).unwrap().children().skip(1).take(4).collect();
    let (union, mut counts) = (Branch::union(&siblings), Counts::new(Some(&root)));
    let apart = counts.sum(&siblings, &options).unwrap();
    assert_eq!(counts.count_large(&union, &options).unwrap(), apart);
    let parts: Vec<Branch> = union.children().collect();
    assert_eq!(Counts::new(None).of(&parts, &options).unwrap().iter().sum::<u128>(), apart);
}
