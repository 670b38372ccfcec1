mod binary;
mod completeness;
mod grading;
mod streams;
mod styles;

use nqueens::{Board, BoardReader, Error, Format, List, Mark, Options, Square};
use proptest::prelude::*;

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Board>, Error> {
    BoardReader::new(text.as_ref())?.collect()
}

fn with_queens(columns: &[u32]) -> Board {
    let add = |board: Board, (row, &column)| board.with_queen(Square { row, column }).unwrap();
    (0..).zip(columns).fold(Board::new(columns.len()).unwrap(), add)
}

#[test]
fn one_board_in_many_hands() {
    for text in [
        ".Q..\n...Q\nQ...\n..Q.",
        ".Q..\r...Q\rQ...\r..Q.\r",
        "\u{feff}Solution 1 of 2:\r\n\r\n4\r\n\t.Q..\r\n\r\n\t...Q\r\n\tQ...\r\n\t..Q.\r\n",
        "N = 4\n_ q _ _\n_ _ _ q\n# a comment\nq _ _ _\n_ _ q _ // the last",
        "4x4\n·♛\u{fe0e}··\n···♕\n♛···\n··♛·",
        "0100\n0001\n1000\n0010",
        "sep=;\n;;;\n0;1;0;0;\n0;0;0;1;\n;;;;\n1;0;0;0;\n0;0;1;0;\n;;;;",
        "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,1.0\n1.000e+00,0.0,0.0,0.0\n0.0,0.0,1E+00,0.0",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[0, 1, 0, 0],\n[0, 0, 0, 1],\n[1, 0, 0, 0],\n[0, 0, 1, 0]",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,",
        "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t",
        "  a   b   c   d\n+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n| Q |   |   |   |\n|   |   | Q |   |",
        "\".\",\"Q\",\".\",\".\"\n\".\",\".\",\".\",\"Q\"\n\"Q\",\".\",\".\",\".\"\n\".\",\".\",\"Q\",\".\"",
        "\".Q..\",\n\"...Q\",\n\"Q...\",\n\"..Q.\"",
        "Input: n = 4\nOutput: [[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]",
        "```json\n[ /* [one] */\n[“.Q…”, // Solution 1\n“…Q”,\n‘Q…’, # why not\n“..Q.”],\n]\n```",
        "[['.','Q','.','.'],['.','.','.','Q'],['Q','.','.','.'],['.','.','Q','.']]",
        "[\"0100\", \"0001\", \"1000\", \"0010\"]",
        "1 3 0 2",
        "2,4,1,3,",
        "|2|4|1|3|",
        "\"1,3,0,2\"",
        "board = (1, 3,\n 0, 2);",
        "Solution 1: 1 3 0 2",
        "Qb4, D3, a2, c1",
        "a2\nb4\nc1\nd3\n",
        "[\"b4\",\"d3\",\"a2\",\"c1\"]",
    ] {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(order).collect::<Vec<u8>>()
        };
        for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(
                read(&bytes).map_err(|error| error.to_string()),
                Ok(vec![with_queens(&[1, 3, 0, 2])]),
                "{text:?}"
            );
        }
    }
    assert_eq!(read(b"L\xf6sung\n1 3 0 2").unwrap(), [with_queens(&[1, 3, 0, 2])]);
    assert!(read(b"\xb7Q\xb7\xb7").unwrap_err().to_string().contains("save the file as UTF-8"));
}

#[test]
fn lone_digits_and_bases() {
    for (text, boards) in [("0", 1), ("1\n", 1), ("[[0]]", 1), ("1\nQ", 1), ("0\n1\n1", 3), ("a1", 1)] {
        assert_eq!(read(text).unwrap(), vec![with_queens(&[0]); boards], "{text:?}");
    }
    assert_eq!(read("10\n0 2 5 7 9 4 8 1 3 6").unwrap(), [with_queens(&[0, 2, 5, 7, 9, 4, 8, 1, 3, 6])]);
    assert_eq!(read("10\n01").unwrap(), [with_queens(&[0, 1])]);
    for repeats in ["1 1 1 1", "2 3 2 1", "0 0 0"] {
        assert!(read(repeats).unwrap()[0].flaw().is_some());
    }
    let first = |reader: BoardReader<&[u8]>| reader.into_iter().next().unwrap();
    assert!(first(BoardReader::new(&b"1 3 0 2"[..]).unwrap().base(1)).is_err());
    assert_eq!(first(BoardReader::new(&b"b4 d5"[..]).unwrap().size(8)).unwrap(), read("8\nb4 d5").unwrap()[0]);
    assert_eq!(
        first(BoardReader::new(&b"*.\n.."[..]).unwrap().mark('*', Mark::Blocked)).unwrap(),
        read("x.\n..").unwrap()[0]
    );
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    let (deep, wide) = ("[".repeat(100_000), ".".repeat(10_003));
    for (text, at, why) in [
        (".Q..\n...Q\nQ..\n..Q.", 3, "3 squares"),
        (".Q..\n...Q\nQ...", 3, "not square"),
        ("0 1 0\n0 0 1\n1 0 0\n0 1 0", 4, "not square"),
        (".Q..\n..?Q", 2, "'?'"),
        ("\n*.\n..", 2, "* may mean"),
        ("0 4 1 2", 1, "neither base"),
        ("1 3 0 9", 1, "column 9"),
        ("1 3 0 2\n1 3 zero 2", 2, "\"zero\""),
        ("1 3 0 -2", 1, "column -2"),
        ("1 3 0 2.5", 1, "\"2.5\""),
        ("|Q| | |note", 1, "\"note\""),
        ("15863725", 1, "separators"),
        ("5\n1 3 0 2", 1, "neither the size"),
        ("b4 d5", 1, "put N on a line"),
        (",,\n,Q,\n,,\n,,", 4, "not square"),
        ("[\"…Q…\",\n\"Q..\",\"..Q\"]", 1, "no square"),
        ("[\".Q..\",\n\"...Q\",\n\"Q..\",\n\"..Q.\"]", 1, "3 squares"),
        ("\n[[\"Q\"]", 2, "never closed"),
        ("[\"Q]", 1, "no closing quote"),
        ("[3, [2]]", 1, "both lists"),
        (&deep, 1, "nested too deep"),
        (&wide, 1, "10000"),
        ("\u{1b}[32m1 3 0 2", 1, "colour codes"),
        ("\u{7f}ELF\u{2}", 1, "not text"),
    ] {
        let result = read(text);
        assert!(
            matches!(&result, Err(Error::Syntax { line, cause, .. }) if *line == at && cause.contains(why)),
            "{text:.40}: {result:?}"
        );
    }
}

#[test]
fn empty_lines_in_a_list_take_linear_time() {
    let text = format!("[1, 3,{}0, 2]", "\n".repeat(300_000));
    assert_eq!(read(text).unwrap(), [with_queens(&[1, 3, 0, 2])]);
}

#[test]
fn a_malformed_puzzle_is_one_error_and_the_rest_go_on() {
    let text = "1 3 0 9\n\n.Q..\n..?Q\nQ...\n..Q.\n\n1 3 0 2";
    let reader = BoardReader::new(text.as_bytes()).unwrap().keep_going(true);
    assert_eq!(reader.map(Result::ok).collect::<Vec<_>>(), [None, None, Some(with_queens(&[1, 3, 0, 2]))]);
}

#[test]
fn every_written_format_reads_back() {
    for n in 0..=11 {
        let list = List::new(Board::new(n).unwrap()).limit(300);
        let boards: Vec<Board> = list.stream(&Options::new()).unwrap().map(|s| Board::from(&s.unwrap())).collect();
        let rows = [Format::Grid, Format::Json, Format::JsonLines];
        let columns =
            [Format::Columns, Format::ColumnsFromOne, Format::Csv, Format::CsvFromOne, Format::Bytes, Format::Npy];
        for format in rows.into_iter().chain(columns) {
            let mut text = vec![];
            list.write(format, &mut text, &Options::new()).unwrap();
            assert_eq!(read(&text).unwrap(), boards, "n={n} {format:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn any_puzzle_in_any_style_reads_back(
        (n, cells) in (2..16usize).prop_flat_map(|n| (Just(n), prop::collection::vec(0..6usize, n * n))),
        queen in prop::sample::select(&["Q", "q", "♛", "1"][..]),
        free in prop::sample::select(&[".", "_", "-", "·", "0", " "][..]),
        blocked in prop::sample::select(&["x", "X", "#"][..]),
        between in prop::sample::select(&["", " ", "\t", ",", ", ", ";", "|", " | "][..]),
        (indent, end, title) in ("( {0,3})", "\n|\r\n|\n\n", "(My puzzle\n)?"),
    ) {
        prop_assume!(free != " " || !between.trim_matches(' ').is_empty());
        // Blank squares between bars need a border.
        let border = if between.contains('|') { "|" } else { "" };
        let (mut text, mut expected) = (title, Board::new(n).unwrap());
        for (row, cells) in cells.chunks(n).enumerate() {
            let marks: Vec<_> = cells.iter().map(|&cell| *[queen, blocked].get(cell).unwrap_or(&free)).collect();
            text += &format!("{indent}{border}{}{border}{end}", marks.join(between));
            for (column, &cell) in cells.iter().enumerate() {
                let square = format!("{row},{column}");
                expected = match cell { 0 => expected.with_queen(square)?, 1 => expected.with_block(square)?, _ => expected };
            }
        }
        prop_assert_eq!(read(&text).map_err(|error| error.to_string()), Ok(vec![expected]), "{:?}", text);
    }

    #[test]
    fn a_flaw_is_found_exactly_when_queens_attack(columns in Just((0..6).collect::<Vec<u32>>()).prop_shuffle()) {
        let attack = (0..6).any(|a| (0..a).any(|b| columns[a].abs_diff(columns[b]) as usize == a - b));
        prop_assert_eq!(with_queens(&columns).flaw().is_some(), attack);
    }
}
