//! What the lines around the boards say, and where lines that would each pass as text do not pass together.

use crate::{
    base::Error,
    board::Board,
    read::{
        fault::{Fault, quoted, syntax},
        settings::Context,
        syntax::{
            label, name,
            title::Contents,
            token::{DIGIT_LISTS, is_digits},
        },
    },
};

/// This many lines that could each place a queen are a board in sentences.
const SENTENCES_OF_BOARD: u32 = 4;

/// A line that holds nothing else.
#[derive(Clone, Copy)]
pub struct Number {
    pub value: usize,
    pub line: u64,
}

#[derive(Default)]
pub struct Surroundings {
    /// With those that cannot be read.
    pub boards: u64,
    pub latest_size: usize,
    /// From `n = 8`, for the next board.
    pub stated_size: Option<Number>,
    /// The size that stood above an earlier board, with no title since.
    kept_size: Option<usize>,
    /// Since the latest board. Each is a size, a total or a heading.
    numbers: Vec<Number>,
    boards_at_number: u64,
    /// A number that can only be the total of the boards below it.
    total: Option<Number>,
    sentences: u32,
    /// The line of a title, since the latest board, that speaks of blocked squares.
    block_title: Option<u64>,
    /// The label of the boards without its number, and the latest title that had such a label and more.
    label: Option<String>,
    labelled_title: Option<(u64, String)>,
    /// The size of the boards that are written as digits, and for each length a title that has so many digits.
    pub digits_size: Option<usize>,
    digit_titles: [Option<u64>; *DIGIT_LISTS.end() + 1],
    /// Faults in lines that are no boards, and lines that have turned out to be text.
    pub errors: Vec<Error>,
    pub passed: Vec<Number>,
}

impl Surroundings {
    pub fn context<'a>(&self, context: Context<'a>) -> Context<'a> {
        let likely_size = self.numbers.last().map(|number| number.value).or(self.kept_size).or(context.likely_size);
        Context { size: context.size.or(self.stated_size.map(|size| size.value)), likely_size, ..context }
    }

    pub fn add_number(&mut self, number: Number) {
        self.numbers.push(number);
        if self.numbers.len() == 3 {
            self.errors
                .push(syntax(number.line, "numbers stand alone here line after line; write a column list on one line"));
        }
        self.numbers.truncate(4);
    }

    pub fn add_title(&mut self, text: &str, line: u64, contents: &Contents, is_puzzle: bool) {
        self.kept_size = None;
        self.sentences = self.sentences.saturating_add(contents.may_place_queen().into());
        if contents.may_place_queen() && self.sentences == SENTENCES_OF_BOARD {
            self.errors.push(syntax(
                line,
                "the lines up to here may give a board in sentences; if they are only text, start them with //",
            ));
        }
        if is_puzzle && name::speaks_of_blocks(text) {
            self.block_title = Some(line);
        }
        for digits in
            text.split(|sign: char| !sign.is_ascii_digit() && sign != '.').map(|word| word.trim_end_matches('.'))
        {
            let title = self.digit_titles.get_mut(digits.len()).filter(|_| is_digits(digits));
            title.into_iter().for_each(|title| *title = Some(line));
        }
        if label::cuts(text).next().is_some_and(|(label, _)| is_of_boards(label)) {
            self.labelled_title = Some((line, text.trim().into()));
        }
        self.compare_titles_with_boards();
    }

    pub fn add_label(&mut self, label: &str, line: u64, is_puzzle: bool) {
        self.block_title = (is_puzzle && name::speaks_of_blocks(label)).then_some(line).or(self.block_title);
        self.label = is_of_boards(label).then(|| label::stem(label));
    }

    fn compare_titles_with_boards(&mut self) {
        let label = self.label.as_deref();
        let starts_alike = |(_, text): &mut (u64, String)| {
            label::cuts(text).next().is_some_and(|cut| Some(&*label::stem(cut.0)) == label)
        };
        if let Some((line, text)) = self.labelled_title.take_if(|title| label.is_some() && starts_alike(title)) {
            let cause = format!(
                "{} starts as the boards around it do, but is none; if it is only text, start it with //",
                quoted(&text)
            );
            self.errors.push(syntax(line, cause));
        } else if let Some(line) = self.digits_size.and_then(|n| self.digit_titles.get_mut(n)?.take()) {
            self.errors.push(syntax(
                line,
                "these digits may be a board, as those around them are; if not, start the line with //",
            ));
        }
    }

    /// Holds the next board to what stood above it.
    pub fn admit(&mut self, board: Result<Board, Error>, line: u64, given_size: Option<usize>) -> Result<Board, Error> {
        let (stated, block_title) = (self.stated_size.take().map(|size| size.value), self.block_title.take());
        let size = board.as_ref().ok().map(Board::size);
        self.compare_titles_with_boards();
        self.settle_numbers(size);
        (self.boards, self.sentences, self.kept_size) = (self.boards + 1, 0, stated.or(self.kept_size));
        let board = board?;
        self.latest_size = board.size();
        match (stated.into_iter().chain(given_size).find(|&n| n != board.size()), block_title) {
            (Some(n), _) => Err(other_size(board.size(), n).at(line)),
            (_, Some(title)) if board.blocked().is_empty() => Err(syntax(title, LOST_BLOCKS)),
            _ => Ok(board),
        }
    }

    /// The numbers above a board of this `size`, if it could be read.
    fn settle_numbers(&mut self, size: Option<usize>) {
        if self.numbers.is_empty() {
            return;
        }
        for number in std::mem::take(&mut self.numbers) {
            let is_heading = number.value as u64 == self.boards + 1;
            let is_total_below =
                self.boards > 0 && number.value as u64 == self.boards - self.boards_at_number && self.total.is_none();
            if size.is_none_or(|n| n == number.value) {
                self.kept_size = size;
                continue;
            } else if !is_heading && !is_total_below {
                self.settle_total();
                self.total = Some(number);
            }
            self.boards_at_number = if self.total.is_some_and(|total| total.line != number.line) {
                self.boards_at_number
            } else {
                self.boards
            };
            self.passed.push(number);
        }
    }

    fn settle_total(&mut self) {
        let boards = self.boards - self.boards_at_number;
        if let Some(Number { value, line }) = self.total.take().filter(|total| total.value as u64 != boards) {
            let cause = format!("{value} was given here, but is neither the size nor the number of the boards below");
            self.errors.push(syntax(line, cause));
        }
    }

    /// At the end of the text, where one more number may be a total.
    pub fn finish(&mut self, is_puzzle: bool) {
        self.settle_total();
        let stated = self.stated_size.take();
        let stray = self.numbers.get(usize::from(self.boards > 0)).filter(|_| self.numbers.len() < 3).copied();
        if let Some(Number { value, line }) =
            stray.or(stated.filter(|size| self.boards > 0 && size.value != self.latest_size))
        {
            self.errors
                .push(syntax(line, format!("no board follows {value}; if it is a column list, it needs separators")));
        }
        self.errors.extend(self.block_title.take().filter(|_| is_puzzle).map(|line| syntax(line, LOST_BLOCKS)));
        self.passed.extend(self.numbers.drain(..).take(1).filter(|_| stray.is_none()));
    }
}

const LOST_BLOCKS: &str = "this speaks of blocked squares, but none are read below it; blocked squares must be x in a \
                           grid, or be named as in blocks = ...; if it is only text, start it with //";

pub fn other_size(size: usize, given: usize) -> Fault {
    format!("this board has size {size}, but {given} was given").into()
}

/// A label with a number, or with the name of a board. One such as `INFO:` starts other lines too.
fn is_of_boards(label: &str) -> bool {
    label::names_board(label)
        || label.contains(char::is_numeric) && label.split_whitespace().count() <= 2 && !label.contains(['-', '['])
}
