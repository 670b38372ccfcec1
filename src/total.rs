//! The last steps to a total: checking it against the published one, and counting symmetry classes.

use crate::{
    backtrack::Turn,
    board::Grid,
    error::Error,
    options::Options,
    published,
    run::{Schedule, engine::TurnEngine},
};

/// The sum of task counts. Real ones add up to at most 32! < 2^118, but a ledger may hold any number.
pub(crate) fn sum(counts: impl IntoIterator<Item = u128>) -> Result<u128, Error> {
    let sum = counts.into_iter().try_fold(0, u128::checked_add).filter(|&sum| sum < 1 << 118);
    sum.ok_or_else(|| Error::Mismatch("the recorded counts add up to more than any board has".into()))
}

pub(crate) fn refuse_unique_puzzle(grid: &Grid, unique: bool) -> Result<(), Error> {
    if unique && !grid.is_symmetric() {
        let cause = "unique solutions are defined only for the empty board: a puzzle breaks its symmetries";
        return Err(Error::Invalid(cause.into()));
    }
    Ok(())
}

/// Verifies the number of `all` solutions, and returns it or the number of their symmetry classes.
pub(crate) fn conclude(grid: &Grid, all: u128, unique: bool, options: &Options) -> Result<u128, Error> {
    let n = grid.size();
    if grid.is_symmetric() {
        verify(n, "solutions", all, published::all(n), options)?;
    }
    if !unique || n < 2 {
        return Ok(all);
    }
    // Burnside's lemma. No solution is its own mirror image, and one fixed by a quarter turn is fixed by both.
    let (half, quarter) = (count_turned(Turn::Half, n, options)?, count_turned(Turn::Quarter, n, options)?);
    let fixed = all + half + 2 * quarter;
    if !fixed.is_multiple_of(8) {
        return Err(Error::Mismatch(format!(
            "WRONG COUNT: {all} solutions, {half} fixed by a half turn and {quarter} by a quarter turn make no whole \
             number of classes"
        )));
    }
    verify(n, "unique solutions", fixed / 8, published::unique(n), options)?;
    Ok(fixed / 8)
}

fn verify(n: usize, what: &str, computed: u128, published: Option<u128>, options: &Options) -> Result<(), Error> {
    let Some(published) = published.filter(|&published| published != computed) else { return Ok(()) };
    let difference = format!("computed {computed} {what} for n={n}, but the published count is {published}");
    if n != published::UNCONFIRMED {
        return Err(Error::Mismatch(format!("WRONG COUNT: {difference}")));
    }
    options.note(&format!("{difference}; nobody has confirmed that one"));
    Ok(())
}

fn count_turned(turn: Turn, n: usize, options: &Options) -> Result<u128, Error> {
    let tasks: Vec<usize> = (0..Turn::tasks(n)).collect();
    let mut total = 0;
    Schedule::new(&TurnEngine { turn, n }, &tasks, options)?.run(options, |finished| {
        total += finished.iter().map(|finished| finished.count).sum::<u128>();
        Ok(())
    })?;
    Ok(total)
}

#[cfg(test)]
#[test]
fn a_mismatch_is_an_error_except_at_the_unconfirmed_size() {
    let (notes, noted) = crossbeam::channel::unbounded();
    let options = Options::new().on_note(move |note| notes.send(note.to_owned()).unwrap());
    let error = conclude(&Grid::empty(8), 93, false, &options).unwrap_err();
    assert!(matches!(&error, Error::Mismatch(text) if text.contains("93") && text.contains("92")));
    assert_eq!(conclude(&Grid::empty(29), 8, false, &options).unwrap(), 8);
    assert!(noted.try_recv().unwrap().contains("28898919943828158328"));
}
