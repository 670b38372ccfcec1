//! Where a board ends depends on the bytes alone, and damage to one board leaves the others as they are.

use std::io::{self, Read};

use fastrand::Rng;
use nqueens::{Board, BoardReader, Format, List, Mark, Options};

use super::{
    styles::{STYLES, Style},
    with_queens,
};

/// A pipe that pauses after every few bytes.
struct Chunks<'a> {
    bytes: &'a [u8],
    longest: usize,
    rng: Rng,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.rng.usize(1..=self.longest).min(buffer.len());
        self.bytes.read(&mut buffer[..length])
    }
}

/// Each result with its line, and how many lines were passed over.
type Everything = (Vec<(Result<Board, String>, u64)>, u64);

fn everything(input: impl Read, keep_going: bool) -> Everything {
    everything_of(BoardReader::new(input).unwrap(), keep_going)
}

fn everything_of(reader: BoardReader<impl Read>, keep_going: bool) -> Everything {
    let mut reader = reader.puzzles(keep_going).keep_going(keep_going);
    let mut results = Vec::new();
    while let Some(result) = reader.next() {
        results.push((result.map_err(|error| error.to_string()), reader.line()));
    }
    (results, reader.text_lines())
}

/// Five boards of one size, each with a queen in every row and column.
fn five_boards(rng: &mut Rng) -> Vec<Vec<u32>> {
    let mut columns: Vec<u32> = (0..rng.u32(5..=12)).collect();
    let mut shuffled = || {
        rng.shuffle(&mut columns);
        columns.clone()
    };
    (0..5).map(|_| shuffled()).collect()
}

/// One slip of a hand or a program: a line or a character is lost or doubled, or a character is wrong.
fn damaged(board: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = board.lines().map(String::from).collect();
    let filled: Vec<usize> = (0..lines.len()).filter(|&line| !lines[line].is_empty()).collect();
    let line = rng.choice(&filled).copied().unwrap();
    let at = rng.usize(..lines[line].len());
    let character = lines[line][at..=at].to_string();
    match rng.u32(..5) {
        0 if filled.len() > 2 => drop(lines.remove(line)),
        // Twice the first or last line of a list is that list and a piece of another.
        1 if line > 0 && line + 1 < lines.len() && filled.len() > 2 => lines.insert(line, lines[line].clone()),
        2 => lines[line].replace_range(at..=at, ""),
        // A second bracket at the start opens a list of boards.
        3 if !lines[line][..=at].ends_with(['[', '{', '(']) || lines[line][..at].contains([']', ')']) => {
            lines[line].insert_str(at, &character)
        }
        _ => lines[line].replace_range(at..=at, rng.choice(["?", "O", "7"]).unwrap()),
    }
    lines.join("\n")
}

/// The text, the boards that it was written from, and the index of the one that was then damaged.
fn damaged_stream(style: &Style, rng: &mut Rng) -> (String, Vec<Board>, usize) {
    let boards = five_boards(rng);
    let mut texts: Vec<String> = boards.iter().map(|board| (style.board)(board)).collect();
    let victim = rng.usize(..texts.len());
    texts[victim] = damaged(&texts[victim], rng);
    (style.stream(boards[0].len(), &texts), boards.iter().map(|board| with_queens(board)).collect(), victim)
}

#[test]
fn a_sound_stream_reads_back_in_every_style() {
    let mut rng = Rng::with_seed(1);
    for style in STYLES.iter().cycle().take(20 * STYLES.len()) {
        let boards = five_boards(&mut rng);
        let texts: Vec<String> = boards.iter().map(|board| (style.board)(board)).collect();
        let text = style.stream(boards[0].len(), &texts);
        let read = everything(text.as_bytes(), rng.bool()).0.into_iter().map(|(result, _)| result);
        let expected = boards.iter().map(|board| Ok(with_queens(board)));
        assert_eq!(read.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{}:\n{text}", style.name);
    }
}

#[test]
fn the_boards_around_a_damaged_one_are_kept() {
    let mut rng = Rng::with_seed(2);
    for style in STYLES.iter().cycle().take(100 * STYLES.len()) {
        let (text, boards, victim) = damaged_stream(style, &mut rng);
        let read: Vec<_> = everything(text.as_bytes(), true).0.into_iter().flat_map(|(result, _)| result).collect();
        let is_kept = |at: usize| at == victim || read.contains(&boards[at]);
        assert!((0..boards.len()).all(is_kept), "{}:\n{text}", style.name);
    }
}

#[test]
fn pauses_in_the_input_change_nothing() {
    let mut rng = Rng::with_seed(3);
    for style in STYLES.iter().cycle().take(60 * STYLES.len()) {
        let text = damaged_stream(style, &mut rng).0;
        let bytes: Vec<u8> = match rng.u32(..5) {
            0 => text.replace('\n', "\r\n").into(),
            1 => text.replace('Q', "♛").into(),
            2 => [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
            _ => text.clone().into(),
        };
        let (keep_going, longest) = (rng.bool(), rng.choice([1, 7, 90]).unwrap());
        let in_chunks = everything(Chunks { bytes: &bytes, longest, rng: rng.fork() }, keep_going);
        assert_eq!(in_chunks, everything(&bytes[..], keep_going), "{}:\n{text}", style.name);
    }
}

/// Boards that are spelled as a list is written take a short cut, which a mark of the user's turns off.
#[test]
fn the_short_cut_for_lists_changes_nothing() {
    let mut rng = Rng::with_seed(4);
    for format in [Format::Grid, Format::Json, Format::JsonLines, Format::Columns, Format::ColumnsFromOne, Format::Csv]
    {
        for n in [4, 5, 11] {
            let mut list = Vec::new();
            for format in if format == Format::Csv { [format, Format::Columns] } else { [Format::Columns, format] } {
                List::new(Board::new(n).unwrap()).limit(3).write(format, &mut list, &Options::new()).unwrap();
            }
            for _ in 0..100 {
                let (text, keep_going, base) =
                    (damaged(str::from_utf8(&list).unwrap(), &mut rng), rng.bool(), rng.u32(..4));
                // Other programs write columns with commas, or in brackets.
                let spell = |line: &str| match keep_going {
                    true if line.contains(' ') => format!("[{}]\n", line.replace(' ', ", ")),
                    _ => line.replace(' ', if base == 3 { "," } else { " " }) + "\n",
                };
                let text: String = text.lines().map(spell).collect();
                let reader = || {
                    (base < 2)
                        .then_some(base)
                        .into_iter()
                        .fold(BoardReader::new(text.as_bytes()).unwrap(), BoardReader::base)
                };
                // A mark may change the wording of a cause.
                let [fast, plain] = [reader(), reader().mark('♞', Mark::Free)].map(|reader| {
                    let (results, text_lines) = everything_of(reader, keep_going);
                    (Vec::from_iter(results.into_iter().map(|(board, line)| (board.ok(), line))), text_lines)
                });
                assert_eq!(fast, plain, "{text}");
            }
        }
    }
}

#[test]
fn a_row_too_many_is_seen_after_a_pause() {
    let input = b".Q..\n....\n....\n....\n".chain(&b"....\n"[..]);
    let results = everything(input, true).0;
    assert!(matches!(&results[..], [(Err(cause), 1)] if cause.contains("5 row(s) of 4")), "{results:?}");
}

#[test]
fn endless_binary_input_is_refused() {
    for (byte, keep_going) in [(0, false), (0, true), (1, true)] {
        let results = everything(io::repeat(byte), keep_going).0;
        assert!(matches!(&results[..], [(Err(_), _)]), "{byte}: {results:?}");
    }
}
