//! The images of a solution under rotation and reflection. A solution here is a byte a row, for sizes 1 to 32.

use super::grid::MAX_SIZE;

/// The columns of a solution, and then zeros.
pub(crate) type Padded = [u8; MAX_SIZE];

/// The solution itself comes first. One that a turn leaves unchanged has each image twice or four times.
fn images(board: &[u8]) -> [Padded; 8] {
    let last = board.len() - 1;
    let mut images = [[0; MAX_SIZE]; 8];
    for (row, &column) in board.iter().enumerate() {
        let column = usize::from(column);
        for (images, (row, column)) in images.chunks_exact_mut(4).zip([(row, column), (column, row)]) {
            images[0][row] = column as u8;
            images[1][row] = (last - column) as u8;
            images[2][last - row] = column as u8;
            images[3][last - row] = (last - column) as u8;
        }
    }
    images
}

/// The image that is listed first.
pub(crate) fn first_of_class(board: &[u8]) -> Padded {
    images(board).into_iter().min().expect("there are eight")
}

pub(crate) fn is_first_of_its_class(board: &[u8]) -> bool {
    first_of_class(board)[..board.len()] == *board
}

/// Appends each image once, starting with the solution itself.
pub(crate) fn append_class(board: &[u8], boards: &mut Vec<u8>) {
    let images = images(board);
    for (index, image) in images.iter().enumerate() {
        if !images[..index].contains(image) {
            boards.extend_from_slice(&image[..board.len()]);
        }
    }
}
