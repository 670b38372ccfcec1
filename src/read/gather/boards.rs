//! From entries to boards: a size, then one board in any notation or the named parts of one.

use std::io::Read;

use super::{
    context::Context,
    lists, remains,
    rows::{self, Rows},
    size,
};
use crate::{
    base::Error,
    board::Board,
    read::{
        entries::{Entries, Entry},
        fault::{quoted, syntax},
        item::Item,
        notation::data::{self, Parts},
        settings::InputFormat,
        syntax::{
            label::{self, Language, Role},
            prose::{LEAST_BOARD, starts_like},
        },
    },
};

pub struct Boards<R> {
    pub entries: Entries<R>,
    context: Context,
    /// On which the latest board starts.
    pub line: u64,
}

/// A size that the input gives for its next board.
#[derive(Clone, Copy)]
struct Stated {
    size: usize,
    line: u64,
    is_a_puzzle: bool,
}

impl<R: Read> Boards<R> {
    pub fn new(entries: Entries<R>) -> Boards<R> {
        Boards { entries, context: Context::default(), line: 0 }
    }

    pub fn next(&mut self) -> Option<Result<Board, Error>> {
        self.context.is_sized = false;
        let listed = self.context.last_size.filter(|&n| n >= LEAST_BOARD).and_then(|n| self.entries.listed(n));
        let board = match listed {
            Some((board, line)) => {
                self.line = line;
                Ok(board)
            }
            None => {
                let board = self.read().transpose()?;
                if self.entries.settings.keep_going { self.with_remains(board) } else { board }
            }
        };
        let context = &mut self.context;
        context.boards += 1;
        context.was_sized = context.is_sized;
        context.last_size = board.as_ref().ok().map(Board::size).or(context.last_size);
        context.last = std::mem::take(&mut context.this);
        Some(board)
    }

    fn with_remains(&mut self, mut board: Result<Board, Error>) -> Result<Board, Error> {
        while self.context.this.is_in_pieces
            && let Some(error) = remains::bracket_fault(&mut self.entries)
        {
            board = board.and(Err(error));
        }
        board.inspect_err(|_| remains::skip(&mut self.entries, self.context.this.below_grid.is_some()))
    }

    fn read(&mut self) -> Result<Option<Board>, Error> {
        let mut stated: Option<Stated> = None;
        while let Some(mut entry) = self.entries.next() {
            if let Some(item) = size::resolve(&mut self.entries, &entry, &self.context) {
                entry.item = item;
            }
            match (&entry.item, stated) {
                (Item::Open | Item::Close | Item::Boundary, _) => {}
                (Item::Text, _) => self.pass_over(&entry).inspect_err(|_| self.line = entry.line)?,
                (&Item::Size { size, .. }, Some(earlier)) if earlier.size != size || earlier.is_a_puzzle => {
                    self.entries.put_back(entry);
                    break;
                }
                (&Item::Size { size, is_data }, _) => {
                    stated =
                        Some(Stated { size, line: entry.line, is_a_puzzle: is_data && self.entries.settings.puzzles });
                }
                _ => {
                    self.line = entry.line;
                    self.context.this.label.clone_from(&entry.label);
                    self.context.this.is_in_pieces = entry.depth <= 1
                        && (entry.item.row().is_some() || entry.item.is_squares() || entry.name.is_some());
                    self.context.size = stated.map(|stated| stated.size).or(self.entries.settings.size);
                    self.context.is_sized = stated.is_some();
                    if let Some(board) = self.board(entry)? {
                        return self.sized(board, stated.map(|stated| stated.size)).map(Some);
                    }
                }
            }
        }
        stated.map_or(Ok(None), |stated| self.size_alone(stated))
    }

    /// A line that starts as the boards around it do is a board, however damaged.
    fn pass_over(&mut self, text: &Entry) -> Result<(), Error> {
        let is_like = |label: &str| starts_like(&text.text, label) && label::is_only_of_boards(label);
        if is_like(&self.context.last.label)
            || self.entries.peek(0).is_some_and(|next| is_like(&next.label) && next.item.size().is_some())
        {
            let cause = "starts as the boards around it do, but is none; if it is only text, start it with //";
            self.context.this.label = self.context.last.label.clone();
            return Err(syntax(text.line, format!("{} {cause}", quoted(text.text.trim()))));
        }
        self.entries.pass_over(text)
    }

    /// What a size means that no board follows.
    fn size_alone(&mut self, Stated { size, line, is_a_puzzle }: Stated) -> Result<Option<Board>, Error> {
        // A data file may give its size last.
        if self.context.last_size == Some(size) && !self.context.was_sized && self.entries.peek(0).is_none() {
            return Ok(None);
        }
        (self.line, self.context.is_sized) = (line, true);
        if !is_a_puzzle {
            let cause =
                format!("{size} alone is the size of a board, but none follows; a column list needs separators");
            return Err(syntax(line, cause));
        }
        self.sized(Board::new(size).map_err(|error| syntax(line, error.to_string()))?, None).map(Some)
    }

    pub fn sized(&self, board: Board, stated: Option<usize>) -> Result<Board, Error> {
        match stated.into_iter().chain(self.entries.settings.size).find(|&size| size != board.size()) {
            Some(size) => Err(syntax(self.line, format!("this board has size {}, but {size} was given", board.size()))),
            None => Ok(board),
        }
    }

    /// The board that starts with `first`. It is `None` if that turns out to be a heading or a rule.
    fn board(&mut self, first: Entry) -> Result<Option<Board>, Error> {
        if part(&first, self.context.size).is_some() { self.parts(first) } else { self.in_one_notation(first) }
    }

    fn in_one_notation(&mut self, mut first: Entry) -> Result<Option<Board>, Error> {
        let (entries, context, line) = (&mut self.entries, &mut self.context, first.line);
        lists::refuse_blank_rows(&first, &entries.settings, context)?;
        if lists::starts_pairs(entries, &first, context) {
            return lists::pairs(entries, first, context).map(Some);
        } else if lists::labels_a_grid(entries, &first, context) {
            return entries.pass_over(&first).map(|()| None);
        } else if matches!(first.item, Item::Row(_)) {
            first = match rows::read(entries, first, context)? {
                Rows::Board(board) => return Ok(Some(board)),
                Rows::Nothing => return Ok(None),
                Rows::Alone(columns) => columns,
            };
        }
        let board = match std::mem::replace(&mut first.item, Item::Gap) {
            Item::Board(board) => Ok(board),
            Item::Columns(columns) => lists::columns(columns, &first, &entries.settings, context),
            Item::Squares(names) => lists::squares(entries, names, context.size),
            Item::Facts(facts) => return lists::facts(entries, facts, line, context.size).map(Some),
            Item::Model(model) => return lists::model(entries, model, line, context.size).map(Some),
            Item::Damaged(fault) => Err(fault),
            _ => return Ok(None),
        };
        board.map(Some).map_err(|fault| fault.at(line))
    }

    /// Reads named parts until one comes again, or something else does.
    fn parts(&mut self, first: Entry) -> Result<Option<Board>, Error> {
        let (line, mut seen, mut fault) = (first.line, Vec::new(), None);
        let mut parts = Parts { is_essence: self.entries.settings.format == InputFormat::Param, ..Parts::default() };
        let (mut next, mut has_pairs) = (Some(first), false);
        while let Some(entry) = next {
            parts.is_essence |= entry.name.is_some_and(|name| name.language == Language::Essence);
            if let Some((role, is_pairs)) = part(&entry, self.context.size) {
                seen.push(role);
                has_pairs |= is_pairs;
                fault = fault.or(self.add_part(entry, role, is_pairs, &mut parts).err());
            } else if let Item::Size { size, .. } = entry.item {
                (self.context.size, self.context.is_sized) = (Some(size), true);
            }
            let lacks_size = has_pairs && !self.context.is_sized && parts.size(None).is_err();
            let size = self.context.size;
            // A whole board is a puzzle by itself, so an empty line parts it from the others.
            let spans_gap = has_pairs && parts.boards.is_empty();
            next = self.entries.next_if(spans_gap, |next| match (&next.item, part(next, size)) {
                (Item::Open | Item::Close, None) => has_pairs || !next.is_nested(),
                (Item::Size { .. }, _) => lacks_size,
                (_, Some((role, true))) => !seen.contains(&role),
                (item, Some((role, false))) => {
                    let fits =
                        matches!(item, Item::Squares(_)) || size.zip(item.size()).is_none_or(|(n, own)| n == own);
                    let is_known = next.name.is_some_and(|name| name.role != Role::Unknown);
                    !seen.contains(&role) && !next.after_gap && fits && is_known
                }
                (_, None) => false,
            });
        }
        match fault {
            Some(fault) => Err(fault),
            None if !has_pairs && parts.boards.len() < 2 => Ok(parts.boards.pop()),
            None => {
                parts.board(self.context.size, self.entries.settings.base).map(Some).map_err(|fault| fault.at(line))
            }
        }
    }

    fn add_part(&mut self, entry: Entry, role: Role, is_pairs: bool, parts: &mut Parts) -> Result<(), Error> {
        let (line, is_flat) =
            (entry.line, !entry.is_nested() && !matches!(entry.item, Item::Pairs(_) | Item::Damaged(_)));
        match (role, &entry.item) {
            (Role::DiagonalCount, &Item::Number(count)) => parts.diagonal_count = Some(count),
            (Role::Blocks, Item::Squares(names)) if is_pairs => parts.blocks_by_name.clone_from(names),
            (Role::Queens, _) if is_pairs => parts.queens = lists::gather_pairs(&mut self.entries, entry, None)?,
            (Role::Blocks, _) if is_pairs => parts.blocks = lists::gather_pairs(&mut self.entries, entry, None)?,
            (Role::Diagonals, _) if is_pairs && !is_flat => {
                parts.diagonals = lists::gather_pairs(&mut self.entries, entry, None)?
            }
            (Role::Diagonals, Item::Row(_) | Item::Columns(_)) | (_, Item::Number(_)) => {
                return Err(data::malformed(role).at(line));
            }
            _ => {
                let board = self.in_one_notation(entry)?;
                // Under `blocks`, only a grid's own marks say that squares are blocked.
                if role != Role::Queens && board.as_ref().is_none_or(|board| !board.queens().is_empty()) {
                    return Err(data::malformed(role).at(line));
                }
                parts.boards.extend(board);
            }
        }
        Ok(())
    }
}

/// The part of a puzzle that starts here, and whether it is given square by square. A board under any other name is
/// the queens.
fn part(entry: &Entry, size: Option<usize>) -> Option<(Role, bool)> {
    let name = entry.name?;
    // Two small numbers may be a row, or the columns, of a board of size 2.
    let is_small = size.is_none_or(|n| n == 2)
        && !entry.is_nested()
        && entry.item.columns().is_some_and(|two| two.values.iter().all(|&number| number <= Some(2)));
    let is_pairs = match (&entry.item, name.role) {
        (Item::Text | Item::Open | Item::Close | Item::Boundary | Item::Size { .. }, _) => return None,
        (_, Role::Unknown) => false,
        (Item::Number(_), role) => role == Role::DiagonalCount || entry.is_nested(),
        (Item::Damaged(_), role) => name.is_assigned && (role != Role::Queens || name.language == Language::Essence),
        (Item::Pairs(_), _) => true,
        // Below a title, nothing shows where the names end.
        (Item::Squares(_), Role::Blocks) => name.is_assigned && name.line == entry.line,
        (item, role) => item.pair().is_some() && !(role == Role::Queens && is_small),
    };
    // A name for every row is a whole board, which must not wait for further parts.
    let names_squares = matches!(&entry.item, Item::Squares(names)
        if name.names_blocks() || name.role == Role::Queens && size.is_some_and(|n| names.len() < n));
    // Above a grid, `Blocked queens:` is only a title.
    let is_its_name = name.is_assigned || names_squares || name.names_blocks() && name.line == entry.line;
    (is_pairs || is_its_name).then_some((if name.role == Role::Unknown { Role::Queens } else { name.role }, is_pairs))
}
