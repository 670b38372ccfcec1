//! The borders and row labels on either side of a grid. No single row shows them: its 1 may be a label or a queen.

use std::ops::Range;

use super::row::{Cell, Row};

/// What the rows so far have shown.
pub struct Margins {
    cells: usize,
    /// Every row has a bar at both ends.
    is_bordered: bool,
    /// On the left, and on the right.
    has_labels: [bool; 2],
    /// Every row ends in a bar.
    is_closed: bool,
}

impl Margins {
    pub fn of(first: &Row) -> Margins {
        let mut margins =
            Margins { cells: first.cells.len(), is_bordered: true, has_labels: [false; 2], is_closed: true };
        margins.add(first);
        margins
    }

    pub fn add(&mut self, row: &Row) {
        let inside = if row.is_barred() { &row.cells[1..row.cells.len() - 1] } else { &row.cells };
        self.is_bordered &= row.is_barred();
        self.is_closed &= row.has_bars && row.cells.last() == Some(&Cell::Blank);
        self.has_labels[0] |= inside.first() == Some(&Cell::Label);
        self.has_labels[1] |= inside.len() > 1 && inside.last() == Some(&Cell::Label);
    }

    pub fn is_labelled(&self) -> bool {
        self.has_labels.contains(&true)
    }

    /// The cells of a row that are squares.
    pub fn squares(&self) -> Range<usize> {
        let [left, right] = self.has_labels;
        let has_right_border = self.is_bordered || left && self.is_closed;
        let start = usize::from(self.is_bordered) + usize::from(left);
        start..self.cells.saturating_sub(usize::from(has_right_border) + usize::from(right)).max(start)
    }

    /// Whether the labels count up or down by one, and no number stands among the squares.
    pub fn fit<'a>(&self, rows: impl Iterator<Item = &'a Row> + Clone) -> bool {
        let is_in_order = |side: usize| {
            let mut labels = rows.clone().map(|row| row.ends[side]);
            let Some(first) = labels.next().flatten() else { return false };
            [1, -1].iter().any(|step| labels.clone().zip(1..).all(|(label, at)| label == first.checked_add(step * at)))
        };
        (0..2).all(|side| !self.has_labels[side] || is_in_order(side))
            && rows.clone().all(|row| !row.cells[self.squares()].contains(&Cell::Label))
    }
}
