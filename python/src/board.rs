//! The library's board, for the Python class of the same name to wrap.

use nqueens::{BoardReader, Error, Gallery, Square};
use pyo3::prelude::*;

use crate::errors::exception;

#[pyclass(frozen, eq, module = "nqueens._native")]
#[derive(PartialEq)]
pub struct Board(pub nqueens::Board);

#[pymethods]
impl Board {
    #[new]
    fn new(size: usize) -> PyResult<Board> {
        nqueens::Board::new(size).map(Board).map_err(exception)
    }

    /// The one board that `text` holds.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        text: &[u8],
        size: Option<usize>,
        base: Option<u32>,
        marks: Vec<(char, String)>,
        notation: &str,
    ) -> PyResult<Board> {
        let read = || {
            let reader = BoardReader::new(text)?.puzzles(true).format(notation.parse()?);
            let mut reader = base.into_iter().fold(size.into_iter().fold(reader, BoardReader::size), BoardReader::base);
            for (character, meaning) in marks {
                reader = reader.mark(character, meaning.parse()?);
            }
            reader.only().map(Board)
        };
        py.detach(read).map_err(exception)
    }

    /// All the boards that `text` holds. An answer has a flaw if it does not solve the puzzle beside it.
    #[staticmethod]
    fn read_all(py: Python<'_>, text: &[u8], are_puzzles: bool) -> PyResult<Vec<Board>> {
        let read = || BoardReader::new(text)?.puzzles(are_puzzles).map(|board| board.map(Board)).collect();
        py.detach::<Result<_, Error>, _>(read).map_err(exception)
    }

    /// A copy with more queens and blocked squares, given by name. It is quickest if they ascend.
    fn with_squares(&self, py: Python<'_>, queens: Vec<String>, blocked: Vec<String>) -> PyResult<Board> {
        let add = || {
            let board = queens.iter().try_fold(self.0.clone(), nqueens::Board::with_queen)?;
            blocked.iter().try_fold(board, nqueens::Board::with_block)
        };
        py.detach(add).map(Board).map_err(exception)
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    fn queens(&self) -> Vec<(u32, u32)> {
        pairs(self.0.queens())
    }

    fn blocked(&self) -> Vec<(u32, u32)> {
        pairs(self.0.blocked())
    }

    fn flaw(&self) -> Option<String> {
        self.0.flaw().map(|flaw| flaw.to_string())
    }

    /// It takes a byte for each square.
    fn grid(&self) -> String {
        self.0.to_string()
    }

    /// `None` if the board is too large to look at.
    fn svg(&self) -> Option<String> {
        let mut gallery = Gallery::new();
        gallery.add(&self.0).ok().map(|()| gallery.to_string())
    }
}

fn pairs(squares: &[Square]) -> Vec<(u32, u32)> {
    squares.iter().map(|square| (square.row, square.column)).collect()
}
