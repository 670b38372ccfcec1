//! Boards as bytes, and as NumPy saves them.

use nqueens::{Board, BoardReader, Format, Options, find};

use super::{read, with_queens};

/// A file of version 1.0.
pub fn npy(kind: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn arrays_of_any_integers_are_read() {
    let solution = with_queens(&[1, 3, 0, 2]);
    for file in [
        npy("|u1", "False", "(4,)", &[1, 3, 0, 2]),
        npy("|i1", "True", "(1, 4)", &[2, 4, 1, 3]),
        npy(">u2", "False", "(1, 4)", &[0, 1, 0, 3, 0, 0, 0, 2]),
        npy("<i8", "False", "(1, 4)", [1i64, 3, 0, 2].map(i64::to_le_bytes).as_flattened()),
    ] {
        assert_eq!(read(&file).unwrap(), std::slice::from_ref(&solution));
        assert_eq!(read(file.repeat(2)).unwrap(), [solution.clone(), solution.clone()]);
    }
    assert_eq!(read(npy("|i1", "False", "(3,)", &[255, 1, 255])).unwrap(), read("-1 1 -1").unwrap());
}

#[test]
fn matrices_and_fortran_order_are_read() {
    let boards = [[0, 2, 4, 1, 3], [1, 3, 0, 2, 4]];
    let square = |board: usize, at: usize| u8::from(boards[board][at / 5] as usize == at % 5);
    let squares: Vec<u8> = (0..50).map(|at| square(at / 25, at % 25)).collect();
    let floats: Vec<u8> = squares.iter().flat_map(|&square| f32::from(square).to_le_bytes()).collect();
    let turned: Vec<u8> = (0..50).map(|at| square(at % 2, at / 2 % 5 * 5 + at / 10)).collect();
    for file in [
        npy("|u1", "True", "(2, 5)", &[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]),
        npy("|b1", "False", "(2, 25)", &squares),
        npy("<f4", "False", "(2, 5, 5)", &floats),
        npy("|b1", "True", "(2, 5, 5)", &turned),
        [npy("|i1", "False", "(5, 5)", &squares[..25]), npy("|i1", "False", "(5, 5)", &squares[25..])].concat(),
    ] {
        assert_eq!(read(file).unwrap(), boards.map(|board| with_queens(&board)));
    }
}

#[test]
fn other_arrays_are_refused_with_the_cause() {
    for (file, cause) in [
        (npy("<c8", "False", "(1, 1)", &[0; 8]), "does not hold integers"),
        (npy("|u1", "False", "(1, 2, 3)", &[0; 6]), "must have the shape"),
        (npy("|u1", "False", "(1, 2, 2)", &[0, 1, 2, 0]), "neither 0 nor 1"),
        (npy("<f4", "False", "(1,)", &0.5f32.to_le_bytes()), "off a board"),
        (npy("|u1", "True", "(2, 4)", &[0, 1, 1, 0]), "cut short"),
        (npy("|u1", "False", "(3, 4)", &[1, 3, 0, 2, 2]), "cut short"),
        (npy("|u1", "False", "(1, 4)", &[1, 3, 0, 2, 2]), "no NumPy array starts here"),
        (npy("|u1", "False", "(1, 4)", &[1, 3, 0, 9]), "column 9"),
        (npy("|u1", "False", "(1, 10000001)", &[]), "limit"),
        (npy("|u1", "False", "(1, 4)", &[])[..30].into(), "cut short"),
    ] {
        let result = read(file).map_err(|error| error.to_string());
        assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{cause}: {result:?}");
    }
}

/// From size 11 the bytes hold a line end, and from 33 letters.
#[test]
fn large_boards_read_back() {
    for (n, format) in [(14, Format::Bytes), (100, Format::Bytes), (256, Format::Bytes), (300, Format::Npy)] {
        let solution = find(&Board::new(n).unwrap(), &Options::new()).unwrap().unwrap();
        let mut bytes = Vec::new();
        solution.write(format, &mut bytes).unwrap();
        let (twice, expected) = (bytes.repeat(2), vec![Board::from(&solution); 2]);
        assert_eq!(read(&twice).unwrap(), expected, "{n}");
        assert_eq!(BoardReader::new(&twice[..]).unwrap().size(n).flatten().collect::<Vec<_>>(), expected, "{n}");
    }
}
