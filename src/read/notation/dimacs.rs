//! A SAT solver's model: `v -1 2 -3 ... 0`. Variable 1 is the top left square, and a true one is a queen.

use crate::{
    base::Setting,
    board::{Board, MAX_BOARD, Square},
    read::fault::{Fault, quoted},
};

#[derive(Default)]
pub struct Model {
    pub variables: u64,
    queens: Vec<u64>,
    /// By a 0, or by a closing bracket.
    pub has_ended: bool,
}

/// No column list has a number below -1, or starts with `v`.
pub fn starts(values: &[&str]) -> bool {
    let is_in_order = values.iter().zip(["1", "2", "3"]).all(|(value, next)| value.trim_start_matches('-') == next);
    let has_false = || values.iter().any(|value| value.starts_with('-') && *value != "-1");
    matches!(values, ["v", literal, ..] if literal.parse::<i64>().is_ok())
        || values.len() > 3 && is_in_order && has_false()
}

/// The line with which a solver announces a model.
pub fn is_status(line: &str) -> bool {
    matches!(line.trim(), "SAT" | "s SATISFIABLE")
}

impl Model {
    /// Adds one line. Solvers print every variable, in order.
    pub fn extend(&mut self, values: &[&str]) -> Result<(), Fault> {
        for value in values.strip_prefix(&["v"]).unwrap_or(values) {
            let next = self.variables + 1;
            match value.parse::<i64>() {
                Ok(0) => self.has_ended = true,
                Ok(literal) if literal.unsigned_abs() == next && !self.has_ended && self.queens.len() < MAX_BOARD => {
                    self.queens.extend((literal > 0).then_some(self.variables));
                    self.variables = next;
                }
                _ => return Err(format!("the model has {} where {next} or -{next} should be", quoted(value)).into()),
            }
        }
        Ok(())
    }

    /// Variables past the last square are the encoding's own. They can be told only if the size is given, and if the
    /// variables are not just as many as the squares of another size.
    pub fn board(&self, size: Option<usize>) -> Result<Board, Fault> {
        let (variables, side) = (self.variables, self.variables.isqrt());
        let n = size.filter(|_| side * side != variables).map_or(side, |size| size as u64);
        if !self.has_ended {
            return Err("the model is cut short: it does not end with 0".into());
        } else if size.is_none() && n * n != variables {
            return Err(Fault::open(format!("{variables} variables are not one for each square"), Setting::Size));
        } else if n > MAX_BOARD as u64 || n * n > variables || n == 0 {
            return Err(format!("{variables} variables are too few for a board of size {n}").into());
        }
        let queens = self.queens.iter().filter(|&&at| at < n * n);
        let queens = queens.map(|at| Square { row: (at / n) as u32, column: (at % n) as u32 });
        Ok(Board::from_squares(n as usize, queens.collect(), Vec::new()))
    }
}
