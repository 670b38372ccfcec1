//! Pictures of boards. They hold shapes only: no font is needed, and no text of a user's goes in.

use std::fmt;

use super::{flaw::attacks, position::Board, solution::Solution, square::Square};
use crate::base::Error;

const MOST_BOARDS: usize = 400;
const MOST_SQUARES: usize = 40_000;

const INK: &str = "#1b1b1b";
const FIXED: &str = "#1558b0";
const ATTACK: &str = "#d01c1c";

/// One board or several, drawn as SVG by [`Display`](fmt::Display).
///
/// Fixed queens are blue, blocked squares crossed out, and attacks red lines. It holds up to 400 boards and 40,000
/// squares, beyond which nobody could take it in.
///
/// ```
/// use nqueens::{Board, Gallery, List, Options};
///
/// let puzzle = Board::new(8)?.with_queen("b4")?.with_queen("d5")?;
/// let mut gallery = Gallery::new();
/// for solution in List::new(puzzle.clone()).stream(&Options::new())? {
///     gallery.add_solution(&puzzle, &solution?)?;
/// }
/// assert!(gallery.to_string().starts_with("<svg"));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Gallery {
    /// Each board, and which of its queens are fixed.
    boards: Vec<(Board, Vec<Square>)>,
}

impl Gallery {
    /// A gallery with no boards.
    pub fn new() -> Gallery {
        Gallery::default()
    }

    /// Adds a board as it stands, with its attacks.
    pub fn add(&mut self, board: &Board) -> Result<(), Error> {
        self.make_room(board.size())?;
        self.boards.push((board.clone(), Vec::new()));
        Ok(())
    }

    /// Adds a solution, with the fixed queens and blocked squares of its puzzle.
    pub fn add_solution(&mut self, puzzle: &Board, solution: &Solution) -> Result<(), Error> {
        let n = solution.columns().len();
        if n != puzzle.size() {
            return Err(Error::Invalid(format!(
                "a solution of size {n} is none of a puzzle of size {}",
                puzzle.size()
            )));
        }
        self.make_room(n)?;
        let board = Board::from_squares(n, Board::from(solution).queens().to_vec(), puzzle.blocked().to_vec());
        self.boards.push((board, puzzle.queens().to_vec()));
        Ok(())
    }

    fn make_room(&self, n: usize) -> Result<(), Error> {
        let squares: usize = self.boards.iter().map(|(board, _)| board.size().pow(2)).sum();
        let cause = if n > MOST_SQUARES.isqrt() {
            format!("a board of size {n} is too large to look at; the limit is {}", MOST_SQUARES.isqrt())
        } else if self.boards.len() == MOST_BOARDS || squares + n * n > MOST_SQUARES {
            format!("a gallery of more than {} such boards is too large to look at", self.boards.len())
        } else {
            return Ok(());
        };
        Err(Error::Invalid(cause))
    }
}

impl fmt::Display for Gallery {
    /// A square is one unit, and so is the gap around a board.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pitch = self.boards.iter().map(|(board, _)| board.size()).max().unwrap_or(0) + 1;
        let across = ((self.boards.len() as f64 * 1.3).sqrt().ceil() as usize).clamp(1, self.boards.len().max(1));
        let (width, height) = (across * pitch, self.boards.len().div_ceil(across).max(1) * pitch);
        let scale = (960 / width).clamp(8, 40);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="-.5 -.5 {width} {height}">
<defs>
<g id="queen"><path d="M.27 .72 .15 .32 .36 .52 .38 .24 .5 .5 .62 .24 .64 .52 .85 .32 .73 .72ZM.25 .76h.5v.09h-.5Z"/><circle cx=".15" cy=".29" r=".055"/><circle cx=".38" cy=".2" r=".055"/><circle cx=".62" cy=".2" r=".055"/><circle cx=".85" cy=".29" r=".055"/></g>
<g id="blocked"><rect width="1" height="1" fill="#777"/><path d="M.25 .25l.5 .5m0-.5-.5 .5" stroke="#eee" stroke-width=".08"/></g>
</defs>"##,
            width * scale,
            height * scale
        )?;
        for (index, (board, fixed)) in self.boards.iter().enumerate() {
            writeln!(f, r#"<g transform="translate({} {})">"#, index % across * pitch, index / across * pitch)?;
            draw(f, board, fixed)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

fn draw(f: &mut fmt::Formatter<'_>, board: &Board, fixed: &[Square]) -> fmt::Result {
    let n = board.size();
    writeln!(f, r##"<rect width="{n}" height="{n}" fill="#f3e6cd" stroke="#6b5236" stroke-width=".12"/>"##)?;
    write!(f, r##"<path fill="#cfae84" d=""##)?;
    for row in 0..n {
        // As in chess, the bottom left square is dark.
        ((n - 1 - row) % 2..n).step_by(2).try_for_each(|column| write!(f, "M{column} {row}h1v1h-1Z"))?;
    }
    writeln!(f, r#""/>"#)?;
    for Square { row, column } in board.blocked() {
        writeln!(f, r##"<use xlink:href="#blocked" x="{column}" y="{row}"/>"##)?;
    }
    let mut attackers = Vec::new();
    for (from, to) in attacks(n, board.queens()) {
        let path = format!("M{}.5 {}.5L{}.5 {}.5", from.column, from.row, to.column, to.row);
        writeln!(f, r#"<path class="attack" d="{path}" stroke="{ATTACK}" stroke-width=".1" opacity=".7"/>"#)?;
        attackers.extend([from, to]);
    }
    attackers.sort_unstable();
    for queen @ Square { row, column } in board.queens() {
        let is_attacked = attackers.binary_search(queen).is_ok();
        let fill = if is_attacked {
            ATTACK
        } else if fixed.contains(queen) {
            FIXED
        } else {
            INK
        };
        if fill == FIXED {
            writeln!(
                f,
                r##"<circle class="fixed" cx="{column}.5" cy="{row}.5" r=".47" fill="#fff" stroke="{FIXED}" stroke-width=".05"/>"##
            )?;
        }
        writeln!(f, r##"<use xlink:href="#queen" x="{column}" y="{row}" fill="{fill}"/>"##)?;
    }
    Ok(())
}
