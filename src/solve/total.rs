//! The last steps to a total: checking it against the published one, and counting symmetry classes.

use crate::{
    backtrack::Turn,
    base::{Error, published},
    plan::Grid,
    run::{Options, engine::searches, sum_of_tasks},
};

/// The counts that Burnside's lemma turns into the number of unique solutions: `(all + half + 2 * quarter) / 8`, for
/// `n` from 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turns {
    /// All solutions.
    pub all: u128,
    /// Those that a half turn of the board leaves unchanged.
    pub half: u128,
    /// Those that a quarter turn does.
    pub quarter: u128,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Total {
    /// Of all solutions, or of the unique ones.
    pub count: u128,
    /// Whether `count` has been published, and agrees.
    pub verified: bool,
    pub turns: Option<Turns>,
}

/// The sum of task counts. Real ones add up to at most 32! < 2^118, but a ledger may hold any number.
pub(crate) fn sum(counts: impl IntoIterator<Item = u128>) -> Result<u128, Error> {
    let sum = counts.into_iter().try_fold(0, u128::checked_add).filter(|&sum| sum < 1 << 118);
    sum.ok_or_else(|| Error::Mismatch("WRONG COUNT: the recorded counts add up to more than any board has".into()))
}

pub(crate) fn refuse_unique_puzzle(grid: &Grid, unique: bool) -> Result<(), Error> {
    if unique && !grid.is_empty() {
        let cause = "unique solutions are defined only for the empty board: a puzzle breaks its symmetries";
        return Err(Error::Invalid(cause.into()));
    }
    Ok(())
}

/// Verifies the number of `all` solutions, and returns it or the number of their symmetry classes.
pub(crate) fn conclude(grid: &Grid, all: u128, unique: bool, options: &Options) -> Result<Total, Error> {
    let n = grid.size();
    let verified = grid.is_empty() && verify(n, "solutions", all, published::all(n), options)?;
    if !unique || n < 2 {
        return Ok(Total { count: all, verified, turns: unique.then_some(Turns { all, half: all, quarter: all }) });
    }
    // There are far fewer of these, so only the half turn takes long enough to show progress.
    let quarter = count_turned(Turn::Quarter, n, &options.without_progress())?;
    let turns = Turns { all, half: count_turned(Turn::Half, n, options)?, quarter };
    let count = turns.classes()?;
    let verified = verify(n, "unique solutions", count, published::unique(n), options)?;
    Ok(Total { count, verified, turns: Some(turns) })
}

impl Turns {
    /// No solution is its own mirror image, and one fixed by a quarter turn is fixed by both.
    fn classes(self) -> Result<u128, Error> {
        let Turns { all, half, quarter } = self;
        let fixed = all + half + 2 * quarter;
        if !fixed.is_multiple_of(8) {
            return Err(Error::Mismatch(format!(
                "WRONG COUNT: {all} solutions, {half} fixed by a half turn and {quarter} by a quarter turn make no \
                 whole number of classes"
            )));
        }
        Ok(fixed / 8)
    }
}

/// Returns whether there is a published count that agrees.
fn verify(n: usize, what: &str, computed: u128, published: Option<u128>, options: &Options) -> Result<bool, Error> {
    let Some(other) = published.filter(|&published| published != computed) else { return Ok(published.is_some()) };
    let difference = format!("computed {computed} {what} for n={n}, but the published count is {other}");
    if n != published::UNCONFIRMED {
        return Err(Error::Mismatch(format!("WRONG COUNT: {difference}")));
    }
    options.note(&format!("{difference}; nobody has confirmed that one"));
    Ok(false)
}

fn count_turned(turn: Turn, n: usize, options: &Options) -> Result<u128, Error> {
    sum_of_tasks(&*searches(|task, worker, _| turn.count(n, task, worker.cancel)), Turn::tasks(n), options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mismatch_is_an_error_except_at_the_unconfirmed_size() {
        let (notes, noted) = crossbeam::channel::unbounded();
        let options = Options::new().on_note(move |note| notes.send(note.to_owned()).unwrap());
        let error = conclude(&Grid::empty(8), 93, false, &options).unwrap_err();
        assert!(matches!(&error, Error::Mismatch(text) if text.contains("93") && text.contains("92")));
        for n in [29, 30] {
            assert!(matches!(
                conclude(&Grid::empty(n), 8, false, &options),
                Ok(Total { count: 8, verified: false, .. })
            ));
        }
        assert!(noted.try_recv().unwrap().contains("28898919943828158328"));
    }

    #[test]
    fn a_total_that_makes_no_whole_number_of_classes_is_an_error() {
        assert_eq!(Turns { all: 14_200, half: 80, quarter: 8 }.classes().unwrap(), 1787);
        assert!(matches!(Turns { all: 14_204, half: 80, quarter: 8 }.classes(), Err(Error::Mismatch(_))));
    }
}
