//! Counts its way past the first boards of a stretch of the list.
//!
//! Counting a branch is the cheaper the larger it is, but a branch that reaches past the goal is counted in vain, and
//! on a large board that could take years. So the steps start small, grow with the way that has been covered, and shrink
//! again as the goal comes near.

use std::ops::Range;

use super::{
    counts::{Counts, Stage, effort},
    request::Stretch,
};
use crate::{
    backtrack::{Branch, Branches, Place},
    base::Error,
    run::Options,
};

/// In [`Branch::effort`].
const SHORTEST_STEP: f64 = 1e4;
/// A step is at most this many times the way so far.
const GROWTH: f64 = 4.0;
/// A step aims at this share of the boards that are left, since their number in it is only a guess.
const AIM: f64 = 0.9;

/// Moves the start of the stretch past the boards that it is to skip.
pub(super) fn apply(stretch: &mut Stretch, options: &Options) -> Result<(), Error> {
    pass(stretch.root.as_ref(), &mut stretch.span, std::mem::take(&mut stretch.skip), options).map(drop)
}

/// The number of boards in a stretch of the sorted list that has none left to skip.
pub(super) fn count(stretch: &Stretch, options: &Options) -> Result<u128, Error> {
    let (root, mut span) = (stretch.root.as_ref(), stretch.span.clone());
    if let Some(limit) = stretch.limit {
        return pass(root, &mut span, limit.into(), options);
    }
    let (mut rest, mut branches) = (Branches::new(root.cloned(), span), Vec::new());
    while !rest.has_ended() {
        branches.extend(rest.next(f64::INFINITY, &options.cancel)?);
    }
    Ok(Counts::new(root).of(&branches, options, Stage::whole())?.iter().sum())
}

/// Moves the start of `span` past `boards` boards, or to its end, and returns how many it passed.
fn pass(root: Option<&Branch>, span: &mut Range<Place>, boards: u128, options: &Options) -> Result<u128, Error> {
    let (mut counts, stage) = (Counts::new(root), Stage::whole());
    let mut branches = Branches::new(root.cloned(), span.clone());
    let mut passed = 0;
    // Of all that has been counted. Their ratio tells how dense the boards lie.
    let (mut seen_boards, mut seen_effort) = (0.0, 0.0);
    while passed < boards {
        let to_goal = (boards - passed) as f64 * seen_effort / seen_boards;
        let step = branches.next((GROWTH * seen_effort).min(AIM * to_goal).max(SHORTEST_STEP), &options.cancel)?;
        if step.is_empty() {
            span.start = span.end;
            break;
        }
        let expected = (effort(&step) * seen_boards / seen_effort).max(0.0);
        let share = |boards_so_far: f64| (boards_so_far / boards as f64).min(1.0);
        let stage = stage.part(share(passed as f64), share(passed as f64 + expected));
        for (branch, count) in step.iter().zip(counts.of(&step, options, stage)?) {
            if count > boards - passed {
                (seen_boards, seen_effort) = (count as f64, branch.effort());
                branches = Branches::within(branch);
                break;
            }
            (seen_boards, seen_effort) = (seen_boards + count as f64, seen_effort + branch.effort());
            (span.start, passed) = (branch.span().end, passed + count);
            if passed == boards {
                break;
            }
        }
    }
    Ok(passed)
}
