//! The ways in which programs write a stream of boards.

/// How to write one board from its number and its columns, and what stands above and between boards.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub name: &'static str,
    pub header: fn(usize) -> String,
    /// It is never damaged.
    pub title: &'static str,
    pub board: fn(&[u32]) -> String,
    pub between: &'static str,
}

impl Style {
    const fn new(name: &'static str, between: &'static str, board: fn(&[u32]) -> String) -> Style {
        Style { name, header: |_| String::new(), title: "", board, between }
    }

    const fn titled(self, title: &'static str) -> Style {
        Style { title, ..self }
    }

    pub fn stream(&self, n: usize, boards: &[String]) -> String {
        let titled = |(board, number): (&String, usize)| self.title.replace('K', &number.to_string()) + board + "\n";
        (self.header)(n) + &boards.iter().zip(1..).map(titled).collect::<Vec<_>>().join(self.between)
    }
}

fn joined(between: &str, parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(between)
}

fn numbers(columns: &[u32], base: u32, between: &str) -> String {
    joined(between, columns.iter().map(|column| (column + base).to_string()))
}

fn rows(columns: &[u32], [queen, free]: [&str; 2], between_squares: &str, between_rows: &str) -> String {
    let row = |&at: &u32| (0..columns.len() as u32).map(move |column| if column == at { queen } else { free }.into());
    joined(between_rows, columns.iter().map(|at| joined(between_squares, row(at))))
}

/// `R` and `C` in the pattern stand for the row and the column.
fn pairs(columns: &[u32], base: u32, pattern: &str, between: &str) -> String {
    let pair = |(row, column): (u32, &u32)| {
        pattern.replace('R', &(row + base).to_string()).replace('C', &(column + base).to_string())
    };
    joined(between, (0..).zip(columns).map(pair))
}

fn names(columns: &[u32]) -> String {
    let name = |(row, &column): (usize, &u32)| format!("{}{}", char::from(b'a' + column as u8), columns.len() - row);
    joined(" ", columns.iter().enumerate().map(name))
}

fn fen(columns: &[u32]) -> String {
    let run = |free: u32| if free == 0 { String::new() } else { free.to_string() };
    joined("/", columns.iter().map(|&at| format!("{}Q{}", run(at), run(columns.len() as u32 - 1 - at))))
}

fn model(columns: &[u32]) -> String {
    let n = columns.len() as u32;
    let literal = |at: u32| format!("{}{}", if columns[(at / n) as usize] == at % n { "" } else { "-" }, at + 1);
    joined("\n", (0..n).map(|row| format!("v {}", joined(" ", (row * n..(row + 1) * n).map(literal))))) + " 0"
}

const DOTS: [&str; 2] = ["Q", "."];
const DIGITS: [&str; 2] = ["1", "0"];

pub const STYLES: &[Style] = &[
    Style::new("grids", "\n", |board| rows(board, DOTS, "", "\n")),
    Style::new("titled grids", "", |board| rows(board, DOTS, " ", "\n")).titled("Solution K:\n"),
    Style::new("ruled grids", "==========\n", |board| rows(board, DOTS, "", "\n")),
    Style::new("grids between comments", "", |board| rows(board, DOTS, "", "\n")).titled("// number K\n"),
    Style::new("barred grids", "\n", |board| format!("|{}|", rows(board, ["Q", " "], "|", "|\n|"))),
    Style::new("spaced digits", "\n", |board| rows(board, DIGITS, " ", "\n")),
    Style::new("digits with commas", "\n", |board| rows(board, DIGITS, ",", "\n")),
    Style::new("lines of marks", "", |board| rows(board, DOTS, "", "")),
    Style::new("row strings", "", |board| format!("[\"{}\"]", rows(board, DOTS, "", "\",\""))),
    Style::new("matrices", "\n", |board| format!("[[{}]]", rows(board, DIGITS, " ", "]\n ["))),
    Style::new("columns", "", |board| numbers(board, 0, " ")),
    Style::new("columns from 1", "", |board| numbers(board, 1, " ")),
    Style::new("lists", "", |board| format!("[{}]", numbers(board, 1, ", "))),
    Style::new("labelled lists", "", |board| format!("[{}]", numbers(board, 0, ", "))).titled("Solution K: "),
    Style::new("tuples", "", |board| format!("[{}]", pairs(board, 0, "(R, C)", ", "))),
    Style::new("pairs", "\n", |board| pairs(board, 0, "(R, C)", "\n")),
    Style::new("square names", "", names),
    Style::new("FEN", "", fen),
    Style::new("objects", "", |board| format!("{{\"n\": {}, \"queens\": [{}]}}", board.len(), numbers(board, 0, ", "))),
    Style::new("MiniZinc", "----------\n", |board| format!("q = [{}];", numbers(board, 1, ", "))),
    Style::new("CSPLib", "\n", |board| {
        format!("letting n = {}\nletting init = [{}]", board.len(), pairs(board, 0, "[R, C]", ", "))
    }),
    Style::new("clingo", "", |board| pairs(board, 1, "queen(R,C)", " ")).titled("Answer: K\n"),
    Style::new("DIMACS", "", model).titled("s SATISFIABLE\n"),
    Style {
        header: |n| joined(",", (0..n).map(|row| format!("row{row}"))) + "\n",
        ..Style::new("CSV", "", |board| numbers(board, 0, ","))
    },
    Style { header: |_| "id,board\n".into(), ..Style::new("CSV cells", "", |board| rows(board, DIGITS, "", "")) }
        .titled("K,"),
];
