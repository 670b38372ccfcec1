//! Cuts a stretch of a list into branches of a chosen size, in order.

use std::ops::Range;

use super::branch::{Branch, Place};
use crate::base::{Cancel, Stopped};

/// A puzzle may have long stretches of dead ends. The branches in hand do not wait for more than this many.
const MOST_TURNS: usize = 4096;

pub struct Branches {
    /// What is still to come, the next one last.
    stack: Vec<Branch>,
    span: Range<Place>,
}

impl Branches {
    pub fn new(root: Option<Branch>, span: Range<Place>) -> Branches {
        Branches { stack: root.into_iter().collect(), span }
    }

    pub fn of(branch: Branch) -> Branches {
        Branches::new(Some(branch), Place::START..Place::END)
    }

    /// The next branches, as large as they can be while their efforts add up to at most `effort`. None means the end.
    pub fn next(&mut self, effort: f64, cancel: &Cancel) -> Result<Vec<Branch>, Stopped> {
        let mut taken = Vec::new();
        while taken.is_empty() && !self.has_ended() {
            cancel.check()?;
            taken = self.take(effort.max(1.0));
        }
        Ok(taken)
    }

    pub fn has_ended(&self) -> bool {
        self.stack.is_empty()
    }

    fn take(&mut self, most_effort: f64) -> Vec<Branch> {
        let mut taken = Vec::new();
        let mut room = most_effort;
        for _ in 0..MOST_TURNS {
            let Some(branch) = self.stack.pop() else { break };
            let (span, effort) = (branch.span(), branch.effort());
            if span.end <= self.span.start || self.span.end <= span.start {
                continue;
            }
            // A full board is never cut by the span, and has an effort of 1.
            if span.start < self.span.start || self.span.end < span.end || effort > most_effort {
                let below = self.stack.len();
                self.stack.extend(branch.children());
                self.stack[below..].reverse();
            } else if effort > room {
                self.stack.push(branch);
                break;
            } else {
                room -= effort;
                taken.push(branch);
            }
        }
        taken
    }
}
