//! A partial solution: queens are placed and squares struck out, with all that follows, and taken back again.

use super::residue::Residue;

/// A row or column that has no square left.
pub struct DeadLine(pub usize);

/// A state to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    struck: usize,
    queens: usize,
}

pub struct Partial<'a> {
    residue: &'a Residue,
    is_free: Vec<bool>,
    /// For each row and column, how many free squares it has: at most its 1,000.
    free_on: Vec<u16>,
    /// A stack of `struck_count` squares, with room for one more than there are.
    struck: Vec<u32>,
    struck_count: usize,
    queens: Vec<u32>,
    /// The rows and columns of the residue. The last two for each queen are closed, and the rest open.
    lines: Vec<usize>,
    /// Where each line is in `lines`.
    places: Vec<usize>,
    /// A stack of `pending_count` lines that came down to one square, with room for one more than there are.
    /// A line's count only falls until `undo`, so none is here twice.
    pending: Vec<usize>,
    pending_count: usize,
}

impl<'a> Partial<'a> {
    /// With every forced queen placed.
    pub fn new(residue: &'a Residue) -> Result<Partial<'a>, DeadLine> {
        let free_on: Vec<u16> = (0..2 * residue.size).map(|line| residue.on(line).len() as u16).collect();
        let lines = residue.open_lines.clone();
        let mut places = vec![0; free_on.len()];
        lines.iter().enumerate().for_each(|(place, &line)| places[line] = place);
        let mut pending: Vec<usize> = lines.iter().copied().filter(|&line| free_on[line] <= 1).collect();
        let pending_count = pending.len();
        pending.resize(lines.len() + 1, 0);
        let mut partial = Partial {
            residue,
            is_free: vec![true; residue.squares.len()],
            struck: vec![0; residue.squares.len() + 1],
            struck_count: 0,
            queens: Vec::new(),
            pending,
            pending_count,
            free_on,
            lines,
            places,
        };
        partial.propagate()?;
        Ok(partial)
    }

    pub fn queens(&self) -> &[u32] {
        &self.queens
    }

    /// The rows and columns without a queen. Each has two free squares or more.
    pub fn open_lines(&self) -> &[usize] {
        &self.lines[..self.lines.len() - 2 * self.queens.len()]
    }

    pub fn free_count(&self) -> usize {
        self.is_free.len() - self.struck_count
    }

    pub fn free_count_on(&self, line: usize) -> u16 {
        self.free_on[line]
    }

    pub fn free_squares_on(&self, line: usize) -> impl Iterator<Item = u32> {
        self.residue.on(line).iter().copied().filter(|&square| self.is_free[square as usize])
    }

    pub fn free_squares(&self) -> Vec<u32> {
        let rows = self.open_lines().iter().filter(|&&line| line < self.residue.size);
        rows.flat_map(|&row| self.free_squares_on(row)).collect()
    }

    /// Puts a queen on a free square. After an error, only [`undo`](Partial::undo) may follow.
    pub fn place(&mut self, square: u32) -> Result<(), DeadLine> {
        self.add_queen(square)?;
        self.propagate()
    }

    /// Rules out a free square. After an error, only [`undo`](Partial::undo) may follow.
    pub fn strike(&mut self, square: u32) -> Result<(), DeadLine> {
        self.strike_all([&[square]])?;
        self.propagate()
    }

    pub fn mark(&self) -> Mark {
        Mark { struck: self.struck_count, queens: self.queens.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        for &square in &self.struck[mark.struck..self.struck_count] {
            let [row, column, ..] = self.residue.lines_of(square);
            self.is_free[square as usize] = true;
            self.free_on[row] += 1;
            self.free_on[column] += 1;
        }
        self.struck_count = mark.struck;
        self.queens.truncate(mark.queens);
        self.pending_count = 0;
    }

    /// Gives a queen to each line that has one square left.
    fn propagate(&mut self) -> Result<(), DeadLine> {
        while self.pending_count > 0 {
            self.pending_count -= 1;
            let line = self.pending[self.pending_count];
            if self.is_open(line) {
                let square = self.free_squares_on(line).next().ok_or(DeadLine(line))?;
                self.add_queen(square)?;
            }
        }
        Ok(())
    }

    fn add_queen(&mut self, square: u32) -> Result<(), DeadLine> {
        let lines = self.residue.lines_of(square);
        let open = self.open_lines().len();
        self.move_line(lines[0], open - 1);
        self.move_line(lines[1], open - 2);
        self.queens.push(square);
        self.strike_all(lines.map(|line| self.residue.on(line)))
    }

    fn move_line(&mut self, line: usize, place: usize) {
        let displaced = self.lines[place];
        self.lines.swap(self.places[line], place);
        self.places.swap(line, displaced);
    }

    /// Whether a square is still free, or a line's last, cannot be predicted. So these loops do not branch on that:
    /// they write past the end of a stack, and then move the end or not.
    fn strike_all<const N: usize>(&mut self, groups: [&[u32]; N]) -> Result<(), DeadLine> {
        let (is_free, struck) = (&mut self.is_free[..], &mut self.struck[..]);
        let first = self.struck_count;
        let mut end = first;
        for squares in groups {
            for &square in squares {
                struck[end] = square;
                end += usize::from(std::mem::take(&mut is_free[square as usize]));
            }
        }
        self.struck_count = end;

        let (free_on, pending) = (&mut self.free_on[..], &mut self.pending[..]);
        let mut pending_end = self.pending_count;
        for &square in &struck[first..end] {
            let [row, column, ..] = self.residue.lines_of(square);
            for line in [row, column] {
                free_on[line] -= 1;
                pending[pending_end] = line;
                pending_end += usize::from(free_on[line] == 1);
            }
        }
        self.pending_count = pending_end;
        let is_dead = |&&line: &&usize| self.free_on[line] == 0 && self.is_open(line);
        self.pending[..pending_end].iter().find(is_dead).map_or(Ok(()), |&line| Err(DeadLine(line)))
    }

    fn is_open(&self, line: usize) -> bool {
        self.places[line] < self.open_lines().len()
    }
}
