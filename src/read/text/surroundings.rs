//! What the lines around the boards say, and where lines that would each pass as text do not pass together.

use crate::read::syntax::{DIGIT_LISTS, is_digits, label, name, title::Contents};
use crate::read::{Context, Refusal, quoted};
use crate::{Board, Error};

/// This many lines that could each place a queen are a board in sentences.
const SENTENCES_OF_BOARD: u32 = 4;

#[derive(Default)]
pub struct Surroundings {
    /// With those that cannot be read.
    pub boards: u64,
    pub latest_size: usize,
    /// From `n = 8`, for the next board.
    pub stated_size: Option<usize>,
    /// The line and value of a number alone since the latest board: a size, a total or a heading.
    number: Option<(u64, usize)>,
    /// The line of a number that can only be the total of the boards below, and how many there must be in the end.
    total: Option<(u64, u64)>,
    sentences: u32,
    /// The line of a title, since the latest board, that speaks of blocked squares.
    block_title: Option<u64>,
    /// The label of the boards without its number. And the same of a title, with its line and text.
    board_label: Option<String>,
    title_label: Option<(String, u64, String)>,
    /// The size of the boards that are written as digits, and for each length a title that has so many digits.
    pub digits_size: Option<usize>,
    digit_titles: [Option<u64>; *DIGIT_LISTS.end() + 1],
    /// Lines that have turned out to be text, or are refused.
    pub findings: Vec<(u64, Result<String, Refusal>)>,
}

impl Surroundings {
    pub fn context<'a>(&self, context: Context<'a>) -> Context<'a> {
        let likely_size = self.number.map(|number| number.1).or(context.likely_size);
        Context { size: context.size.or(self.stated_size), likely_size, ..context }
    }

    fn refuse(&mut self, line: u64, cause: &str) {
        self.findings.push((line, Err(format!("{cause}; if it is only text, start it with //").into())));
    }

    pub fn add_number(&mut self, line: u64, value: usize) {
        self.number.replace((line, value)).into_iter().for_each(|earlier| self.add_total(earlier));
    }

    fn add_total(&mut self, (line, value): (u64, usize)) {
        self.settle_total();
        self.total = Some((line, self.boards.saturating_add(value.max(1) as u64)));
        self.findings.push((line, Ok(value.to_string())));
    }

    fn settle_total(&mut self) {
        if let Some((line, _)) = self.total.take().filter(|total| total.1 != self.boards) {
            self.refuse(line, "this number is neither the size of the boards below nor their total");
        }
    }

    pub fn add_title(&mut self, line: u64, text: &str, contents: &Contents, is_puzzle: bool) {
        self.sentences = self.sentences.saturating_add(contents.may_place_queen().into());
        if contents.may_place_queen() && self.sentences == SENTENCES_OF_BOARD {
            self.refuse(line, "with the lines above it, this may give a board in sentences");
        }
        for digits in
            text.replace(". ", " ").trim_end_matches('.').split(|sign: char| !sign.is_numeric() && sign != '.')
        {
            let length = if is_digits(digits) && DIGIT_LISTS.contains(&digits.len()) { digits.len() } else { 0 };
            self.digit_titles[length] = Some(line);
        }
        let label = label::cuts(text).next().filter(|cut| is_of_boards(cut.0));
        self.title_label = label.map(|cut| (label::stem(cut.0), line, quoted(text.trim()))).or(self.title_label.take());
        self.block_title = (is_puzzle && name::speaks_of_blocks(text)).then_some(line).or(self.block_title);

        self.compare_titles_with_boards();
        self.findings.extend(self.findings.is_empty().then(|| (line, Ok(text.into()))));
    }

    pub fn add_label(&mut self, line: u64, label: &str, is_puzzle: bool) {
        self.block_title = (is_puzzle && name::speaks_of_blocks(label)).then_some(line).or(self.block_title);
        self.board_label = is_of_boards(label).then(|| label::stem(label));
    }

    fn compare_titles_with_boards(&mut self) {
        if let Some((_, line, text)) = self.title_label.take_if(|title| Some(&title.0) == self.board_label.as_ref()) {
            self.refuse(line, &format!("{text} starts as the boards around it do, but is none"));
        } else if let Some(line) = self.digits_size.and_then(|n| self.digit_titles.get_mut(n)?.take()) {
            self.refuse(line, "these digits may be a board, as those around them are");
        }
    }

    /// Holds the next board to what stood above it.
    pub fn admit(&mut self, line: u64, board: Result<Board, Error>, context: Context) -> Result<Board, Error> {
        self.compare_titles_with_boards();
        match self.number.take() {
            Some((_, value)) if board.as_ref().map_or(true, |it| it.size() == value) => {}
            Some((line, value)) if value as u64 == self.boards + 1 => self.findings.push((line, Ok(value.to_string()))),
            number => number.into_iter().for_each(|number| self.add_total(number)),
        }
        let has_blocks = board.as_ref().is_ok_and(|board| !board.blocked().is_empty());
        self.block_title.take_if(|_| has_blocks);
        self.settle_block_title();
        (self.boards, self.sentences, self.stated_size) = (self.boards + 1, 0, None);
        let board = context.fit(board?).map_err(|refusal| refusal.at(line))?;
        self.latest_size = board.size();
        Ok(board)
    }

    fn settle_block_title(&mut self) {
        let cause = "this speaks of blocked squares, which must be x in a grid, or named as in blocks = ...";
        self.block_title.take().into_iter().for_each(|line| self.refuse(line, cause));
    }

    /// At the end of the text, where one more number may be the total of the boards above.
    pub fn finish(&mut self, line: u64) {
        let is_other_size = self.stated_size.take().is_some_and(|n| self.boards > 0 && n != self.latest_size);
        match self.number.take() {
            Some((line, value)) if self.boards > 0 => self.findings.push((line, Ok(value.to_string()))),
            Some((line, _)) => self.refuse(line, "as a column list, this number needs separators"),
            None if is_other_size => self.refuse(line, "the size at the end is not that of the boards above"),
            None => {}
        }
        self.settle_total();
        self.settle_block_title();
    }
}

/// A label with a number, or with the name of a board. One such as `INFO:` starts other lines too.
fn is_of_boards(label: &str) -> bool {
    label::names_board(label) || label.trim_end_matches(':').split_once(' ').is_some_and(|(_, rest)| is_digits(rest))
}
