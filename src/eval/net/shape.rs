//! What a table reads, and how wide it is.

use crate::eval::{Family, Feature};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use strum::VariantArray;

/// Hidden units come in blocks of this many, and second units in blocks of half as many.
pub(crate) const BLOCK: usize = 32;
/// With more, the integer sums could overflow.
pub(crate) const MOST_UNITS: usize = 128;

/// The sizes of a table's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Widths {
    /// Hidden units that see the snake and its nearest rival.
    pub nearest: usize,
    /// Hidden units that see the snake and all its rivals.
    pub all: usize,
    /// Units in the second layer.
    pub second: usize,
}

impl Widths {
    /// Those of release 0.1.0, and the least that are of use.
    pub const NARROW: Self = Self { nearest: BLOCK, all: 0, second: BLOCK / 2 };

    /// Units in the hidden layer.
    pub fn hidden(self) -> usize {
        self.nearest.saturating_add(self.all)
    }

    /// These widths, if the vector code can run them.
    pub fn checked(self) -> Result<Self> {
        ensure!(
            self.nearest.is_multiple_of(BLOCK)
                && self.all.is_multiple_of(BLOCK)
                && (BLOCK..=MOST_UNITS).contains(&self.hidden()),
            "hidden units come in multiples of {BLOCK}, and {BLOCK} to {MOST_UNITS} in all"
        );
        ensure!(
            self.second.is_multiple_of(BLOCK / 2) && (1..=MOST_UNITS).contains(&self.second),
            "second units come in multiples of {}, up to {MOST_UNITS}",
            BLOCK / 2
        );
        Ok(self)
    }

    /// Weights in a row: a half for the snake itself, and a half for its rivals.
    pub(crate) fn row(self) -> usize {
        2 * self.hidden()
    }

    /// Where each layer lies among the weights that follow the rows.
    pub(crate) fn layers(self) -> Layers {
        let (hidden, mut end) = (self.hidden(), 0);
        let [second, second_bias, from_second, from_hidden, policy_bias, to_policy] =
            [hidden * self.second, self.second, self.second, hidden, hidden, hidden].map(|size| {
                end += size;
                end - size..end
            });
        Layers { second, second_bias, from_second, from_hidden, policy_bias, to_policy, len: end }
    }
}

pub(crate) struct Layers {
    /// By hidden unit, then by second unit.
    pub second: Range<usize>,
    pub second_bias: Range<usize>,
    pub from_second: Range<usize>,
    pub from_hidden: Range<usize>,
    pub policy_bias: Range<usize>,
    pub to_policy: Range<usize>,
    pub len: usize,
}

/// One table's features and widths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// In the order of their rows, with none twice.
    pub features: Vec<Feature>,
    /// The sizes of the layers.
    pub widths: Widths,
    /// Whether the fill lets a snake reach a cell only on turns that suit the cell's colour. That
    /// is truer and quicker; older tables learnt without it.
    pub by_colour: bool,
    /// Whether the search rounds the rows' weights to bytes, which is quicker. Older tables have
    /// weights that are too large for that.
    pub rounded: bool,
}

impl Shape {
    /// Every feature that tells something in games of `family`.
    pub fn complete(family: Family, widths: Widths) -> Self {
        let features = Feature::VARIANTS.iter().copied().filter(|feature| feature.suits(family));
        Self { features: features.collect(), widths, by_colour: true, rounded: true }
    }

    pub(crate) fn rows(&self) -> usize {
        self.features.iter().map(|feature| feature.rows()).sum()
    }

    /// By feature: its first row, if the table reads it.
    pub(crate) fn first_rows(&self) -> [Option<u16>; Feature::COUNT] {
        let (mut first_rows, mut row) = ([None; Feature::COUNT], 0);
        for &feature in &self.features {
            first_rows[feature as usize] = Some(row as u16);
            row += feature.rows();
        }
        first_rows
    }
}
