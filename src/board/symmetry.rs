//! The images of solutions under rotation and reflection. A solution here is a byte a row, for sizes 1 to 32, and many
//! lie end to end.
//!
//! Each step is taken for all of them before the next: a processor stalls if it reads at once a word that it has just
//! written byte by byte.

use super::MAX_SIZE;

/// The columns of a solution. The bytes after them mean nothing.
type Padded = [u8; MAX_SIZE];

/// The image that is listed first.
pub(crate) fn first_of_class(board: &[u8]) -> Vec<u8> {
    whole_classes(board.len(), board).chunks_exact(board.len()).min().expect("a board is in its class").to_vec()
}

pub(crate) fn is_first_of_its_class(board: &[u8]) -> bool {
    first_of_class(board) == board
}

/// Those of the `boards` of size `n` that come before all their other images.
pub(crate) fn firsts_of_classes(n: usize, boards: &[u8]) -> Vec<u8> {
    let transposed = transposed(n, boards);
    let mut firsts = Vec::with_capacity(boards.len() + MAX_SIZE);
    for (at, (board, transposed)) in (0..).step_by(n).zip(boards.chunks_exact(n).zip(transposed.chunks_exact(n))) {
        let is_first = match openings(board, transposed) {
            Some((own, least_other)) if own != least_other => own < least_other,
            _ => is_first_of_its_class(board),
        };
        push(&mut firsts, padded(boards, at), if is_first { n } else { 0 });
    }
    firsts
}

/// The first four columns of a board as a number, and the least such number of its other images.
#[inline(always)]
fn openings(board: &[u8], transposed: &[u8]) -> Option<(u32, u32)> {
    let mirrored = |opening: u32| u32::from_be_bytes([board.len() as u8 - 1; 4]) - opening;
    let own = u32::from_be_bytes(*board.first_chunk()?);
    let others = [
        u32::from_le_bytes(*board.last_chunk()?),
        u32::from_be_bytes(*transposed.first_chunk()?),
        u32::from_le_bytes(*transposed.last_chunk()?),
    ];
    Some((own, others.into_iter().fold(mirrored(own), |least, other| least.min(other).min(mirrored(other)))))
}

/// Each image of each of the `boards` of size `n`, once. A board comes before its other images.
///
/// This is the order of an unordered list. It must never change, because partial files go on in it.
pub(crate) fn whole_classes(n: usize, boards: &[u8]) -> Vec<u8> {
    let transposed = transposed(n, boards);
    // Read backwards, each board is upside down, and the last one comes first.
    let [backwards, transposed_backwards] = [boards, &transposed].map(backwards);
    let mut classes = Vec::with_capacity(8 * boards.len() + MAX_SIZE);
    for at in (0..boards.len()).step_by(n) {
        let (start, from_end) = (classes.len(), boards.len() - n - at);
        let upside_down = &backwards[from_end..][..n];
        for (source, at) in [(boards, at), (&backwards, from_end), (&transposed, at), (&transposed_backwards, from_end)]
        {
            let image = padded(source, at);
            push(&mut classes, image, n);
            push(&mut classes, mirrored(n, image), n);
        }
        // Only a board that a half turn leaves unchanged has any image twice.
        if boards[at..].iter().zip(upside_down).all(|(top, bottom)| usize::from(top + bottom) == n - 1) {
            drop_repeats(n, &mut classes, start);
        }
    }
    classes
}

/// Among the boards from `start` on.
fn drop_repeats(n: usize, boards: &mut Vec<u8>, start: usize) {
    for board in boards.split_off(start).chunks_exact(n) {
        if !boards[start..].chunks_exact(n).any(|earlier| earlier == board) {
            boards.extend_from_slice(board);
        }
    }
}

/// The mirror images of `boards` of size `n`, the last one first. That keeps sorted boards sorted.
pub(crate) fn mirrored_backwards(n: usize, boards: &[u8]) -> Vec<u8> {
    let mut images = Vec::with_capacity(boards.len() + MAX_SIZE);
    (0..boards.len() / n).rev().for_each(|board| push(&mut images, mirrored(n, padded(boards, board * n)), n));
    images
}

/// Each board with its rows and columns exchanged.
fn transposed(n: usize, boards: &[u8]) -> Vec<u8> {
    // There is room for any byte as a column, which spares the bounds checks.
    let mut transposed = vec![0; boards.len() + 256];
    for (at, board) in (0..).step_by(n).zip(boards.chunks_exact(n)) {
        let rows: &mut [u8; 256] = transposed[at..].first_chunk_mut().expect("there is room past the end");
        board.iter().enumerate().for_each(|(row, &column)| rows[usize::from(column)] = row as u8);
    }
    transposed.truncate(boards.len());
    transposed
}

fn backwards(bytes: &[u8]) -> Vec<u8> {
    let (odd, words) = bytes.as_rchunks::<8>();
    let words: Vec<[u8; 8]> = words.iter().rev().map(|&word| u64::from_le_bytes(word).to_be_bytes()).collect();
    let mut backwards = words.into_flattened();
    backwards.extend(odd.iter().rev());
    backwards
}

#[inline(always)]
fn mirrored(n: usize, mut board: Padded) -> Padded {
    board.iter_mut().for_each(|column| *column = (n as u8 - 1).wrapping_sub(*column));
    board
}

/// A copy of a fixed length is two instructions, where one of n bytes is a call.
#[inline(always)]
fn padded(boards: &[u8], at: usize) -> Padded {
    boards[at..].first_chunk().copied().unwrap_or_else(|| {
        let mut last = [0; MAX_SIZE];
        last[..boards.len() - at].copy_from_slice(&boards[at..]);
        last
    })
}

#[inline(always)]
fn push(boards: &mut Vec<u8>, board: Padded, len: usize) {
    let end = boards.len() + len;
    boards.extend_from_slice(&board);
    boards.truncate(end);
}
