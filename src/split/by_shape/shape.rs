//! Shapes: a colour's rows, or its columns, with their place on the board forgotten.
//!
//! A colour's count does not know where the board ends. It stays the same when its rows slide by two, or are reflected
//! so that each keeps its parity; and likewise for its columns. So one *shape* stands for all those places.
//!
//! The lines are two sets: those of one parity are *sliced* into leaves, and the others are *streamed*. One of the two
//! *leads*. To find their shape, reflect both if that makes the leader the lesser of its two ways round. Then slide both
//! towards line 0 until one *touches* the edge. What comes of a set is an *image*.
//!
//! ```text
//!   line        0 1 2 3 4 5 6 7 8 9 10
//!   given       . . . a b . . a . a .      the lines a lead
//!   reflected   . a . a . . b a . . .      now they touch, so this is the shape
//! ```
//!
//! The shapes fill two rectangles, which is what lets the joins count them in bulk:
//!
//! ```text
//!                           sliced images
//!                        touching     others
//!   streamed  touching  [ rectangle 0       ]
//!   images    others    [ 1        ]
//! ```

use std::ops::Range;

use crate::{
    base::bits::{first, mirrored},
    board::MAX_SIZE,
    plan::task::{Axis, Colour},
    split::quarter::Quarter,
};

/// The board on which one colour's shapes are counted, seen along its rows or along its columns.
///
/// An even board has no reflection that keeps parity. So it gets one line more, on the side that leaves the leading
/// lines in the middle. Only the largest has no room for that, and goes without reflections.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: usize,
    /// How far the real board lies from line 0.
    shift: usize,
    sliced_parity: usize,
    leader: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Sliced,
    Streamed,
}

impl Frame {
    /// The `leader` gets about half as many images as it has sets, and the other role as many or more.
    pub fn new(n: usize, sliced_parity: usize, leader: Role) -> Frame {
        let size = (n | 1).min(MAX_SIZE);
        let leader_parity = sliced_parity ^ usize::from(leader == Role::Streamed);
        let shift = usize::from(size > n && leader_parity == 0);
        Frame { size, shift, sliced_parity: sliced_parity ^ shift, leader }
    }

    fn reflects(self) -> bool {
        self.size % 2 == 1
    }

    /// About how many images a set has that takes this share of its lines, and how many of them touch.
    pub fn images_per_set(self, n: usize, role: Role, share: f64) -> [f64; 2] {
        match self.reflects() {
            // A palindrome is its own lesser way round, which makes it a little over half.
            true if role == self.leader => [0.55, 0.55 * share],
            true if self.size > n => [1.0 + share, share],
            _ => [1.0, share],
        }
    }

    /// The squares on `rows` and on the columns of this frame that have `role`.
    pub fn quarter(self, rows: u32, role: Role) -> Quarter {
        let empty_board = [first(self.size) as u32; MAX_SIZE];
        Quarter::new(&empty_board[..self.size], rows, self.sliced_parity ^ usize::from(role == Role::Streamed))
    }

    /// The ways round that a set of the real board may be needed, each after whether it is reflected.
    fn ways(self, set: u32, role: Role) -> Vec<(bool, u32)> {
        let set = set << self.shift;
        let reflection = mirrored(set, self.size);
        let at_edge = |set: u32| set.unbounded_shr(set.trailing_zeros());
        match role {
            _ if !self.reflects() => vec![(false, set)],
            _ if role != self.leader => vec![(false, set), (true, reflection)],
            _ if at_edge(reflection) < at_edge(set) => vec![(true, reflection)],
            _ => vec![(false, set)],
        }
    }
}

/// The set, slid by two lines again and again until it touches. The empty set touches at once.
fn slides(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), |&set| (!touches(set)).then_some(set >> 2))
}

fn touches(set: u32) -> bool {
    set == 0 || set & 0b11 != 0
}

/// They sort by these fields in turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    is_off_edge: bool,
    /// Its position on the axis.
    pub class: usize,
    pub lines: u32,
}

struct Way {
    is_reflected: bool,
    /// The position of its image after each number of slides.
    slid: Vec<usize>,
}

/// The images of one colour's sets on an axis.
pub struct Images {
    pub all: Vec<Image>,
    /// How many touch. They come first.
    pub touching: usize,
    /// For each set of the axis.
    ways: Vec<Vec<Way>>,
}

impl Images {
    pub fn new(frame: Frame, role: Role, axis: Axis<'_>, colour: Colour) -> Images {
        let images =
            |class: usize, set: u32| slides(set).map(move |lines| Image { is_off_edge: !touches(lines), class, lines });
        let mut all: Vec<Image> = Vec::new();
        for (class, set) in axis.numbered_sets() {
            all.extend(frame.ways(set[colour], role).into_iter().flat_map(|(_, set)| images(class, set)));
        }
        all.sort_unstable();
        all.dedup();
        let way = |class: usize, (is_reflected, set): (bool, u32)| {
            let position = |image: Image| all.binary_search(&image).expect("every image was listed");
            Way { is_reflected, slid: images(class, set).map(position).collect() }
        };
        let ways_of =
            |class: usize, set: u32| frame.ways(set, role).into_iter().map(|turned| way(class, turned)).collect();
        let ways = axis.numbered_sets().map(|(class, set)| ways_of(class, set[colour])).collect();
        Images { touching: all.partition_point(|image| !image.is_off_edge), all, ways }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }
}

/// A sliced and a streamed image, by their positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub streamed: usize,
    pub sliced: usize,
}

#[derive(Clone)]
pub struct Rectangle {
    /// 0 or 1.
    pub index: usize,
    pub streamed: Range<usize>,
    /// It has this many sliced images, from the first.
    pub sliced: usize,
    /// How many shapes come before it.
    start: usize,
}

impl Rectangle {
    /// How many shapes come before those of this streamed image.
    pub fn start_of(&self, streamed: usize) -> usize {
        self.start + (streamed - self.streamed.start) * self.sliced
    }
}

/// All shapes of one colour's rows, or of its columns.
#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub sliced: &'a Images,
    pub streamed: &'a Images,
}

impl Shapes<'_> {
    /// The shape of two sets, given by their positions among those of their axes.
    pub fn of(self, sliced: usize, streamed: usize) -> Shape {
        let (sliced, streamed) = match (&self.sliced.ways[sliced][..], &self.streamed.ways[streamed][..]) {
            ([leader], ways) => (leader, &ways[usize::from(leader.is_reflected)]),
            (ways, leader) => (&ways[usize::from(leader[0].is_reflected)], &leader[0]),
        };
        let slides = sliced.slid.len().min(streamed.slid.len()) - 1;
        Shape { sliced: sliced.slid[slides], streamed: streamed.slid[slides] }
    }

    pub fn rectangles(self) -> [Rectangle; 2] {
        let Shapes { sliced, streamed } = self;
        let (others, start) = (streamed.touching..streamed.len(), streamed.touching * sliced.len());
        [
            Rectangle { index: 0, streamed: 0..streamed.touching, sliced: sliced.len(), start: 0 },
            Rectangle { index: 1, streamed: others, sliced: sliced.touching, start },
        ]
    }

    pub fn rectangle_of(self, streamed: usize) -> Rectangle {
        let [first, second] = self.rectangles();
        if streamed < first.streamed.end { first } else { second }
    }

    pub fn len(self) -> usize {
        let [_, last] = self.rectangles();
        last.start_of(last.streamed.end)
    }

    /// Shapes are numbered by streamed image, and then by sliced image.
    pub fn number(self, shape: Shape) -> usize {
        self.rectangle_of(shape.streamed).start_of(shape.streamed) + shape.sliced
    }
}
