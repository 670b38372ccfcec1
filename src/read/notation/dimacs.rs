//! A SAT solver's model: `v -1 2 -3 ... 0`. Variable 1 is the top left square, and a true one is a queen.

use crate::{
    base::Setting,
    board::{Board, MAX_BOARD, Square},
    read::{
        fault::{Fault, quoted},
        syntax::value::Value,
    },
};

#[derive(Default)]
pub struct Model {
    variables: u64,
    queens: Vec<u64>,
    /// By a 0, or by a closing bracket.
    pub has_ended: bool,
}

/// No column list has a number below -1, or starts with `v`.
pub fn starts(items: &[Value]) -> bool {
    let tokens = || items.iter().map(|item| item.token().unwrap_or(""));
    let is_in_order = tokens().zip(["1", "2", "3"]).all(|(token, next)| token.trim_start_matches('-') == next);
    let has_false = || tokens().any(|token| token.starts_with('-') && token != "-1");
    matches!(items, [Value::Word("v"), Value::Word(literal), ..] if literal.parse::<i64>().is_ok())
        || items.len() > 3 && is_in_order && has_false()
}

impl Model {
    /// Adds one line. Solvers print every variable, in order.
    pub fn extend(&mut self, items: &[Value]) -> Result<(), Fault> {
        for item in items.strip_prefix(&[Value::Word("v")]).unwrap_or(items) {
            let (value, next) = (item.token().unwrap_or(""), self.variables + 1);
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
