//! The images of a solution under rotation and reflection. A solution here is a byte a row, for sizes 1 to 32.

use std::cmp::Ordering;

use super::grid::MAX_SIZE;

/// The columns of a solution. The bytes after them mean nothing.
type Padded = [u8; MAX_SIZE];

/// Which of the [`images`] is upside down and mirrored.
const HALF_TURN: usize = 5;

/// The solution itself comes first. One that a turn leaves unchanged has each image twice or four times.
#[inline(always)]
fn images(board: &[u8]) -> [Padded; 8] {
    let last = board.len() as u8 - 1;
    let mut images = [[0; MAX_SIZE]; 8];
    // The remainders change nothing, and spare the bounds checks.
    let mut put = |image: usize, row: u8, column: u8| images[image][usize::from(row) % MAX_SIZE] = column;
    for (row, &column) in (0..).zip(board) {
        put(0, row, column);
        put(1, last - row, column);
        put(2, column, row);
        put(3, last - column, row);
    }
    for image in 0..4 {
        images[4 + image] = images[image].map(|column| last - column);
    }
    images
}

/// Compares the first column of a solution with the least first column of its other images. That is the distance from a
/// corner to the nearest of the queens on the other three edges. It settles most questions without making any image.
#[inline(always)]
fn compare_first_columns(board: &[u8]) -> Ordering {
    let (top, last) = (board[0], board.len() as u8 - 1);
    let from_corner = |line: u8| line.min(last - line);
    let sides = (0..).zip(board).map(|(row, &column)| if from_corner(column) == 0 { from_corner(row) } else { last });
    top.cmp(&sides.fold(from_corner(board[usize::from(last)]).min(last - top), u8::min))
}

/// The image that is listed first.
pub(crate) fn first_of_class(board: &[u8]) -> Vec<u8> {
    images(board).iter().map(|image| &image[..board.len()]).min().expect("there are eight").to_vec()
}

pub(crate) fn is_first_of_its_class(board: &[u8]) -> bool {
    match compare_first_columns(board) {
        Ordering::Equal => images(board)[1..].iter().all(|image| image[0] != board[0] || board.iter().le(image)),
        order => order.is_lt(),
    }
}

/// Each image of each of the `boards` of size `n`, once. A board comes before its other images.
pub(crate) fn whole_classes(n: usize, boards: &[u8]) -> Vec<u8> {
    let mut classes = vec![0; 8 * boards.len() + MAX_SIZE];
    let mut end = 0;
    for board in boards.chunks_exact(n) {
        let images = images(board);
        // A quarter turn that leaves it unchanged makes a half turn do so too.
        let is_symmetric = board.iter().eq(&images[HALF_TURN][..n]);
        for (index, image) in images.iter().enumerate() {
            if !is_symmetric || images[..index].iter().all(|earlier| earlier[..n] != image[..n]) {
                classes[end..end + MAX_SIZE].copy_from_slice(image);
                end += n;
            }
        }
    }
    classes.truncate(end);
    classes
}

/// The mirror images of `boards` of size `n`, the last one first. That keeps sorted boards sorted.
pub(crate) fn mirrored_backwards(n: usize, boards: &[u8]) -> Vec<u8> {
    let mut mirrored = Vec::with_capacity(boards.len());
    boards.rchunks_exact(n).for_each(|board| mirrored.extend_from_slice(board));
    mirrored.iter_mut().for_each(|column| *column = (n as u8 - 1).wrapping_sub(*column));
    mirrored
}
