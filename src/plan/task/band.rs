//! A band: the part of the colour split's table that some tasks have in common.
//!
//! The *heavy* colour is the one with more queens, and the *light* colour has the rest. Rows of one parity are *outer*
//! and the others *inner*; columns are *left* or *right*. So each colour's squares form two quarters:
//!
//! ```text
//!                 left columns   right columns
//!   outer rows       heavy           light
//!   inner rows       light           heavy
//! ```
//!
//! Each of the four has an *axis*: a list of ways to share its lines between the colours. A *cell* picks one way from
//! each axis, and its value is the product of the two colours' counts.

use std::ops::{Index, Range};

use super::position::{Corner, Left, Right};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Heavy,
    Light,
}

/// A value for each colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByColour<T> {
    pub heavy: T,
    pub light: T,
}

impl<T> ByColour<T> {
    pub fn new(mut value: impl FnMut(Colour) -> T) -> ByColour<T> {
        ByColour { heavy: value(Colour::Heavy), light: value(Colour::Light) }
    }
}

impl<T> Index<Colour> for ByColour<T> {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        match colour {
            Colour::Heavy => &self.heavy,
            Colour::Light => &self.light,
        }
    }
}

/// The rows, or the columns, of one parity that each colour takes. Bit 0 is line 0.
pub(crate) type Lines = ByColour<u32>;

/// The sets of an axis, in *classes*: runs of sets that are weighted alike and never parted between tasks.
#[derive(Clone, Debug)]
pub(crate) struct Classes {
    sets: Vec<Lines>,
    /// Where each class starts in `sets`, and then their number.
    starts: Vec<usize>,
}

impl<Class: IntoIterator<Item = Lines>> FromIterator<Class> for Classes {
    fn from_iter<I: IntoIterator<Item = Class>>(classes: I) -> Classes {
        let mut all = Classes { sets: Vec::new(), starts: vec![0] };
        for class in classes {
            all.sets.extend(class);
            all.starts.push(all.sets.len());
        }
        all
    }
}

impl Classes {
    pub fn axis(&self) -> Axis<'_> {
        Axis { sets: &self.sets, starts: &self.starts }
    }
}

/// Some neighbouring [`Classes`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis<'a> {
    sets: &'a [Lines],
    starts: &'a [usize],
}

impl<'a> Axis<'a> {
    /// The number of classes.
    pub fn len(self) -> usize {
        self.starts.len() - 1
    }

    pub fn part(self, classes: Range<usize>) -> Axis<'a> {
        Axis { starts: &self.starts[classes.start..=classes.end], ..self }
    }

    /// The sets of all its classes.
    pub fn sets(self) -> &'a [Lines] {
        &self.sets[self.starts[0]..self.starts[self.len()]]
    }

    /// Where the sets of a class are among [`sets`](Axis::sets).
    pub fn sets_of(self, class: usize) -> Range<usize> {
        self.starts[class] - self.starts[0]..self.starts[class + 1] - self.starts[0]
    }

    /// Each set, after the position of its class.
    pub fn numbered_sets(self) -> impl Iterator<Item = (usize, Lines)> + Clone + 'a {
        (0..self.len()).flat_map(move |class| self.part(class..class + 1).sets().iter().map(move |&set| (class, set)))
    }

    /// How many queens of `colour` stand on these lines. It is the same for all sets.
    pub fn queens(self, colour: Colour) -> usize {
        self.sets[0][colour].count_ones() as usize
    }
}

/// What stands on the outer rows is the same for all tasks of a band, so an engine can prepare it once.
#[derive(Clone, Debug)]
pub(crate) struct Band<'a> {
    pub tasks: Range<usize>,
    /// For each row of the puzzle, the columns that its queen may take.
    pub rows: &'a [u32],
    pub outer: Axis<'a>,
    pub inner: Axis<'a>,
    pub left: Axis<'a>,
    pub right: Axis<'a>,
    /// 0 where the left columns are the even ones, and 1 where they are the odd.
    pub left_parity: usize,
    /// For each outer class, the columns outside which no cell counts.
    pub live: Vec<Corner>,
    /// For each right class, a factor of all its weights.
    pub right_weights: &'a [u8],
    /// If there are any, the right classes of each block are one of these ranges. Only the empty board has them.
    pub right_parts: Vec<Range<usize>>,
}

impl<'a> Band<'a> {
    pub fn goes_by_shape(&self) -> bool {
        !self.right_parts.is_empty()
    }

    /// The same band with only these right classes.
    pub fn with_right(&self, right: Range<usize>) -> Band<'a> {
        Band {
            right: self.right.part(right.clone()),
            live: self.live.iter().map(|live| live.seen_from(Left(0), Right(right.start))).collect(),
            right_parts: self.goes_by_shape().then_some(0..right.len()).into_iter().collect(),
            right_weights: &self.right_weights[right],
            ..self.clone()
        }
    }
}
