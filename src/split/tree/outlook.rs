//! What is known, when a tree is grown, of the partners that it will meet. It steers speed, never a result.

use super::TAG_KEYS;
use crate::{
    base::{Cancel, Stopped, bits::first},
    plan::task::Colour,
    split::{
        context::{Context, Side, mean_chance_free},
        quarter::{KEYS, Quarter},
    },
};

/// Quarters that stand for all.
const MOST_QUARTERS: usize = 64;

/// With a larger sample, a tree gets no better.
const MOST_DRAWN: usize = 1 << 15;

pub struct Outlook {
    quarters: Vec<Quarter>,
    columns: Vec<u32>,
    pub chance_free: [f32; KEYS],
    /// How many partners there will be, in all walks together.
    pub partners: f64,
}

impl Outlook {
    /// For the groups of `colour` on each of `rows`, of which there must be one, and each of `columns`.
    pub fn new<T>(
        context: Context<'_>,
        colour: Colour,
        rows: &[T],
        quarter: impl Fn(&T) -> Quarter,
        columns: Vec<u32>,
    ) -> Outlook {
        let groups = (rows.len() * columns.len()) as f64 * context.tuning.served;
        Outlook {
            quarters: rows.iter().step_by(rows.len().div_ceil(MOST_QUARTERS)).map(&quarter).collect(),
            columns,
            chance_free: mean_chance_free(rows, quarter),
            partners: groups * context.group_size(context.band.inner, colour),
        }
    }

    /// For the groups of `colour` on the band's inner sets, where they lie.
    pub fn by_cell(context: Context<'_>, colour: Colour) -> Outlook {
        let band = context.band;
        let (side, columns) = if colour == Colour::Heavy { (Side::Right, band.right) } else { (Side::Left, band.left) };
        let columns = columns.sets().iter().map(|set| set[colour]).collect();
        Outlook::new(context, colour, band.inner.sets(), |rows| context.quarter(rows[colour], side), columns)
    }

    /// The keys that the partners have room for, and so the only ones that a pattern may have.
    pub(super) fn keys(&self) -> u32 {
        if self.quarters[0].has_backs() { u32::MAX } else { first(TAG_KEYS) as u32 }
    }

    /// The keys of the partners that so many random `tries` find.
    pub(super) fn sample(&self, tries: usize, cancel: &Cancel) -> Result<Vec<u32>, Stopped> {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut sample = Vec::new();
        // Each group is tried several times, which is quicker and does no harm.
        for turn in 0..tries / 16 {
            if turn % 1024 == 0 {
                cancel.check()?;
            }
            match (rng.choice(&self.quarters), rng.choice(&self.columns)) {
                (Some(quarter), Some(&columns)) if sample.len() < MOST_DRAWN => {
                    sample.extend(quarter.shuffle(columns, &mut rng).take(16).flatten());
                }
                _ => break,
            }
        }
        Ok(sample)
    }
}
