//! A SAT solver's model: `v -1 2 -3 ... 0`. Variable 1 is the top left square, and a true one is a queen.

use crate::read::{Refusal, quoted};
use crate::{Board, Setting, Square};

/// No column list starts with `v`, or has a number below -1.
pub fn starts(line: &str) -> bool {
    let is_in_order = || line.split(' ').map(|literal| literal.trim_start_matches('-')).take(3).eq(["1", "2", "3"]);
    line.starts_with("v -1") || line.starts_with("v 1") || is_in_order() && line.matches('-').count() > 2
}

/// Solvers print every variable, in order. Those past the last square are the encoding's own. They can be told only
/// if the size is given, and if the variables are not just as many as the squares of another size.
pub fn parse(text: &str, size: Option<usize>) -> Result<Board, Refusal> {
    let text = text.strip_suffix(" 0").ok_or("the model is cut short: it does not end with 0")?;
    let (mut variables, mut queens) = (0usize, Vec::new());
    for (literal, next) in text.split_whitespace().filter(|&word| word != "v").zip(1..) {
        if literal.trim_start_matches('-').parse() != Ok(next) {
            return Err(format!("the model has {} where {next} or -{next} should be", quoted(literal)).into());
        }
        queens.extend((!literal.starts_with('-')).then_some(variables));
        variables = next;
    }
    let side = variables.isqrt();
    let n = if side * side == variables { Some(side) } else { size.filter(|&n| n <= side) };
    let n = n.ok_or_else(|| Refusal::open(format!("{variables} variables fill no board"), Setting::Size))?;
    let square = |at: usize| (at < n * n).then(|| Square { row: (at / n) as u32, column: (at % n) as u32 });
    Ok(Board::from_squares(n, queens.into_iter().filter_map(square).collect(), Vec::new()))
}
