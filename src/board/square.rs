//! A square, and its two kinds of name.

use derive_more::Display;

/// A square, counted from 0 at the top left. It prints as `ROW,COLUMN`, which [`Board`](crate::Board) takes as a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[display("{row},{column}")]
pub struct Square {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub column: u32,
}

impl Square {
    /// For a message: `row 4, column 1 (b4)`. The alphabet names the files of a board up to size 26.
    pub(crate) fn describe(self, n: usize) -> String {
        let place = format!("row {}, column {}", self.row, self.column);
        if n > 26 {
            place
        } else {
            format!("{place} ({}{})", char::from(b'a' + self.column as u8), n as u32 - self.row)
        }
    }
}

/// A square as chess names it. Ranks count from 1 at the bottom, so its row depends on the size of the board.
#[derive(Clone, Copy, Debug, Display)]
#[display("{}{rank}", char::from(b'a' + *file as u8))]
pub(crate) struct ChessName {
    file: u32,
    rank: u32,
}

impl ChessName {
    /// Takes `b4`, `B4` and `Qb4`.
    pub fn parse(name: &str) -> Option<ChessName> {
        let digits = name.trim_start_matches(char::is_alphabetic);
        let ([file] | [b'Q', file]) = name.as_bytes()[..name.len() - digits.len()] else { return None };
        let rank = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        file.is_ascii_alphabetic().then(|| ChessName { file: u32::from(file.to_ascii_lowercase() - b'a'), rank })
    }

    /// From 0 for `a`.
    pub fn file(self) -> u32 {
        self.file
    }

    pub fn on(self, n: usize) -> Option<Square> {
        (self.rank >= 1 && self.rank.max(self.file + 1) as usize <= n)
            .then(|| Square { row: n as u32 - self.rank, column: self.file })
    }
}
