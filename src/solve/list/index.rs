//! Goes from positions in a list to its boards, and back, for many at once.
//!
//! Both descend the tree a row at a time. The counts of a branch's children tell where each of them starts, and all
//! the questions that fall in one branch share them. A branch that is small, or has many questions, is simply listed.

use super::{
    counts::{Counts, LARGE_EFFORT, effort},
    jobs,
};
use crate::{
    backtrack::{Branch, Branches, Place},
    base::Error,
    board::Board,
    plan::Grid,
    run::Options,
    solve::total,
};

/// What [`Branch::effort`] it costs to take one question further down by counts.
const EFFORT_A_QUESTION: f64 = 1e5;
/// This many questions need the counts of nearly all children of a branch, and most of the children themselves.
const MANY_QUESTIONS: usize = 8;
/// So many branches are taken down together. It bounds the memory.
const MOST_VISITS: usize = 1024;
/// Of the work below some branches, about this much is the counting of their children.
const SHARE_OF_A_ROW: f64 = 0.6;

/// The sorted list of a puzzle. It keeps its counts, so that later questions are answered sooner.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    n: usize,
    root: Option<Branch>,
    counts: Counts,
}

impl Index {
    pub fn new(board: &Board, unique: bool) -> Result<Index, Error> {
        let grid = Grid::of(board)?;
        total::refuse_unique_puzzle(&grid, unique)?;
        let root = Branch::root(grid, unique);
        Ok(Index { n: board.size(), counts: Counts::new(root.as_ref()), root })
    }

    /// The boards at these positions, a byte a queen and in the same order. Positions may repeat.
    pub fn boards_at(&mut self, positions: &[u128], options: &Options) -> Result<Vec<u8>, Error> {
        let n = self.n;
        let mut boards = vec![0; positions.len() * n];
        self.answer(positions, options, &mut |asked, _, board| boards[asked * n..][..n].copy_from_slice(board))?;
        Ok(boards)
    }

    /// The positions of the boards at these places, all of which must be in the list.
    pub(super) fn positions_of(&mut self, places: &[Place], options: &Options) -> Result<Vec<u128>, Error> {
        let mut positions = vec![0; places.len()];
        self.answer(places, options, &mut |asked, position, _| positions[asked] = position)?;
        Ok(positions)
    }

    fn answer<Q: Question>(&mut self, questions: &[Q], options: &Options, take: &mut Take<'_>) -> Result<(), Error> {
        let mut sorted: Vec<(Q, usize)> = questions.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let root = self.root.clone().filter(|_| !sorted.is_empty());
        let visits = root.map(|branch| Visit { branch, start: 0, questions: &sorted }).into_iter().collect();
        let (options, mut answered) = (options.part(0.0, 1.0), 0);
        self.descend(visits, &options, &mut |asked, position, board| {
            answered += 1;
            take(asked, position, board);
        })?;
        if answered != questions.len() {
            return Err(Error::Mismatch("a board that was looked for is not where the counts put it".into()));
        }
        if answered > 0 {
            options.reach(1.0);
        }
        Ok(())
    }

    fn descend<Q: Question>(
        &mut self,
        visits: Vec<Visit<'_, Q>>,
        options: &Options,
        take: &mut Take<'_>,
    ) -> Result<(), Error> {
        let all_effort = effort(visits.iter().map(|visit| &visit.branch));
        let (to_list, to_split): (Vec<_>, Vec<_>) = visits.into_iter().partition(Visit::is_worth_listing);
        let mut done = effort(to_list.iter().map(|visit| &visit.branch)) / all_effort;
        list(self.n, to_list, &options.part(0.0, done), take)?;
        for visits in to_split.chunks(MOST_VISITS) {
            let before = done;
            done += effort(visits.iter().map(|visit| &visit.branch)) / all_effort;
            let options = options.part(before, done);
            let children = self.split(visits, &options.part(0.0, SHARE_OF_A_ROW))?;
            self.descend(children, &options.part(SHARE_OF_A_ROW, 1.0), take)?;
        }
        Ok(())
    }

    /// Hands the questions of each visit on to its children.
    fn split<'a, Q: Question>(
        &mut self,
        visits: &[Visit<'a, Q>],
        options: &Options,
    ) -> Result<Vec<Visit<'a, Q>>, Error> {
        let to_count = visits.iter().flat_map(|visit| visit.branch.children().filter(|child| visit.needs_count(child)));
        let mut counts = self.counts.of(&to_count.collect::<Vec<_>>(), options)?.into_iter();
        let mut children = Vec::new();
        for visit in visits {
            let (mut start, mut left) = (visit.start, visit.questions);
            for branch in visit.branch.children() {
                let count = if visit.needs_count(&branch) { counts.next().expect("it was counted") } else { 0 };
                let end = (branch.span().end, start + count);
                let questions;
                (questions, left) = left.split_at(left.partition_point(|(question, _)| question.is_before(end)));
                children.extend((!questions.is_empty()).then_some(Visit { branch, start, questions }));
                start += count;
            }
        }
        Ok(children)
    }
}

/// Takes an answer: the number of its question, a position, and the board there.
type Take<'a> = dyn FnMut(usize, u128, &[u8]) + 'a;

/// A board that is looked for, by its position or by its place.
trait Question: Copy + Ord {
    /// Whether it comes before a point of the list, which is given in both ways.
    fn is_before(self, point: (Place, u128)) -> bool;

    /// Which of these `boards` of size `n` it is. The first of them is at position `start`.
    fn find(self, n: usize, boards: &[u8], start: u128) -> Option<usize>;
}

impl Question for u128 {
    fn is_before(self, (_, position): (Place, u128)) -> bool {
        self < position
    }

    fn find(self, n: usize, boards: &[u8], start: u128) -> Option<usize> {
        usize::try_from(self - start).ok().filter(|&index| index < boards.len() / n)
    }
}

impl Question for Place {
    fn is_before(self, (place, _): (Place, u128)) -> bool {
        self < place
    }

    fn find(self, n: usize, boards: &[u8], _: u128) -> Option<usize> {
        let mut range = 0..boards.len() / n;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match boards[middle * n..][..n].cmp(&self.0[..n]) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }
}

/// A branch with the questions that fall in it.
struct Visit<'a, Q> {
    branch: Branch,
    /// The position of its first board.
    start: u128,
    /// Sorted, each with its number. There is at least one.
    questions: &'a [(Q, usize)],
}

impl<Q: Question> Visit<'_, Q> {
    fn is_worth_listing(&self) -> bool {
        let (effort, questions) = (self.branch.effort(), self.questions.len());
        effort <= if questions < MANY_QUESTIONS { EFFORT_A_QUESTION * questions as f64 } else { LARGE_EFFORT }
    }

    /// Only if a question may lie past the child.
    fn needs_count(&self, child: &Branch) -> bool {
        self.questions.last().is_some_and(|(last, _)| !last.is_before((child.span().end, 0)))
    }
}

/// Answers the questions by listing their branches.
fn list<Q: Question>(
    n: usize,
    mut visits: Vec<Visit<'_, Q>>,
    options: &Options,
    take: &mut Take<'_>,
) -> Result<(), Error> {
    let isa = options.kernel.isa()?;
    let all: usize = visits.iter().map(|visit| visit.questions.len()).sum();
    if all == 0 {
        return Ok(());
    }
    let stretches = visits.iter().map(|visit| Branches::of(visit.branch.clone())).collect();
    let mut results = jobs::start(stretches, options, move |parts, scratch, cancel| scratch.list(isa, parts, cancel))?;
    let mut answered = 0;
    while answered < all
        && let Some(parts) = results.next()?
    {
        for (number, boards) in parts {
            let visit = &mut visits[number];
            while let Some((&(question, asked), later)) = visit.questions.split_first()
                && let Some(index) = question.find(n, &boards, visit.start)
            {
                take(asked, visit.start + index as u128, &boards[index * n..][..n]);
                (visit.questions, answered) = (later, answered + 1);
            }
            visit.start += (boards.len() / n) as u128;
        }
        options.reach(answered as f64 / all as f64);
    }
    Ok(())
}
