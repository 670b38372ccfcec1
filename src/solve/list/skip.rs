//! Counts its way past the first boards of a stretch of the list.
//!
//! Counting branches is the cheaper the more are taken together, but a step far past the goal could take years. So the
//! first step is one that can hardly reach the goal, and the next ones grow with the way that has been covered. Once
//! some branches are known to hold the goal, they are cut in two, again and again, near where it should lie.

use std::ops::Range;

use super::{
    counts::{Counts, by_siblings, effort},
    request::Stretch,
};
use crate::{
    backtrack::{Branch, Branches, Place},
    base::Error,
    run::Options,
};

/// In [`Branch::effort`].
const SHORTEST_STEP: f64 = 1e4;
/// Even where boards lie densest, there is seldom more than one for this much effort.
const LEAST_EFFORT_A_BOARD: f64 = 100.0;
/// It serves only for the progress of the first step.
const USUAL_EFFORT_A_BOARD: f64 = 1000.0;
/// A step is at most this many times the way so far.
const GROWTH: f64 = 4.0;
/// Roughly how much of the work is done when the branches that hold the goal are found.
const SHARE_OF_STEPS: f64 = 0.8;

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
    let mut counts = Counts::new(root);
    by_siblings(&branches, &options.part(0.0, 1.0)).map(|(siblings, part)| counts.sum(siblings, &part)).sum()
}

/// Moves the start of `span` past `boards` boards, or to its end, and returns how many it passed.
fn pass(root: Option<&Branch>, span: &mut Range<Place>, boards: u128, options: &Options) -> Result<u128, Error> {
    let (mut counts, whole) = (Counts::new(root), options.part(0.0, 1.0));
    let mut branches = Branches::new(root.cloned(), span.clone());
    let (mut passed, mut passed_effort) = (0, 0.0);
    while passed < boards {
        let left = (boards - passed) as f64;
        let effort_a_board = if passed > 0 { passed_effort / passed as f64 } else { USUAL_EFFORT_A_BOARD };
        let bold_step = (GROWTH * passed_effort).min(if passed > 0 { left * effort_a_board } else { f64::INFINITY });
        let mut length = bold_step.max(LEAST_EFFORT_A_BOARD * left).max(SHORTEST_STEP);
        if let Some(root) = root.filter(|root| *span == root.span() && counts.is_as_quick_whole(root, length)) {
            length = root.effort();
        }
        let step = branches.next(length, &options.cancel)?;
        if step.is_empty() {
            span.start = span.end;
            break;
        }
        let share = |boards_so_far: f64| SHARE_OF_STEPS * (boards_so_far / boards as f64).min(1.0);
        let part = whole.part(share(passed as f64), share(passed as f64 + effort(&step) / effort_a_board));
        for (siblings, part) in by_siblings(&step, &part) {
            let count = counts.sum(siblings, &part)?;
            if count > boards - passed {
                let goal = Goal { siblings: siblings.to_vec(), count };
                span.start = goal.place_of(boards - passed, &mut counts, whole.part(SHARE_OF_STEPS, 1.0))?;
                return Ok(boards);
            }
            (passed, passed_effort) = (passed + count, passed_effort + effort(siblings));
            span.start = siblings[siblings.len() - 1].span().end;
        }
    }
    Ok(passed)
}

/// Siblings that follow each other and hold the goal, and how many boards they have.
struct Goal {
    siblings: Vec<Branch>,
    count: u128,
}

impl Goal {
    /// Where the board at this `position` among them begins. It must be one of theirs.
    fn place_of(mut self, mut position: u128, counts: &mut Counts, mut options: Options) -> Result<Place, Error> {
        while position > 0 {
            if let [only] = &self.siblings[..] {
                self.siblings = only.children().collect();
                continue;
            }
            let (cut, before) = self.cut_near(position, counts, &options.part(0.0, 0.5))?;
            options = options.part(0.5, 1.0);
            if position < before {
                self.siblings.truncate(cut);
                self.count = before;
            } else {
                self.siblings.drain(..cut);
                (self.count, position) = (self.count - before, position - before);
            }
        }
        Ok(self.siblings[0].span().start)
    }

    /// A number of siblings, neither none nor all, and their boards. Only the smaller side of the cut is counted.
    fn cut_near(&self, position: u128, counts: &mut Counts, options: &Options) -> Result<(usize, u128), Error> {
        let (siblings, len) = (&self.siblings[..], self.siblings.len());
        let contradiction = || Error::Mismatch("the counts of a list's parts do not add up".into());
        let is_symmetric = counts.is_symmetric(siblings);
        let mut count_all_but =
            |others: &[Branch]| self.count.checked_sub(counts.sum(others, options)?).ok_or_else(contradiction);
        if len == 0 {
            return Err(contradiction());
        }
        if is_symmetric {
            return Ok((len / 2, count_all_but(&siblings[len / 2..len - len / 2])? / 2));
        }
        let mut to_goal = effort(siblings) * position as f64 / self.count as f64;
        let is_before_goal = |sibling: &&Branch| {
            to_goal -= sibling.effort();
            to_goal + sibling.effort() / 2.0 > 0.0
        };
        let (before, after) = siblings.split_at(siblings.iter().take_while(is_before_goal).count().clamp(1, len - 1));
        let count =
            if effort(before) < effort(after) { self.count - count_all_but(before)? } else { count_all_but(after)? };
        Ok((before.len(), count))
    }
}
