//! Turns positions and moves into the net's inputs. Every feature is the same in all eight mirror
//! images of a board.

mod list;
mod of_chambers;
mod of_modes;
mod of_moves;
mod of_pressure;
mod of_territory;
mod rivals;
mod tiles;

pub use list::Feature;
pub(super) use list::Wanted;
pub(super) use of_moves::{MOST_MOVE_INPUTS, MoveInputs, write_moves};

use super::fill::Column;
use super::fill::lanes::Numbers;
use fearless_simd::prelude::*;

/// The bucket that each seat of each child of a chunk falls in.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub(super) struct Buckets {
    pub by_feature: [Column; Feature::COUNT],
    /// How many seats on each seat's nearest rival sits.
    pub nearest: Column,
}

struct Writer<'a, S: Simd> {
    simd: S,
    buckets: &'a mut Buckets,
    /// Where this vector's children begin in a column.
    column: usize,
}

impl<S: Simd> Writer<'_, S> {
    /// Crosses the numbers of a feature, each clamped to its count of buckets.
    #[inline(always)]
    fn put<const K: usize>(&mut self, feature: Feature, numbers: [Numbers<S>; K]) {
        assert_eq!(feature.buckets().len(), K);
        let mut bucket = S::i16s::splat(self.simd, 0);
        for (number, &buckets) in numbers.into_iter().zip(feature.buckets()) {
            bucket = bucket * buckets as i16 + number.clamp(0, buckets as i16 - 1);
        }
        bucket.store_slice(
            &mut self.buckets.by_feature[feature as usize][self.column..][..S::i16s::LEN],
        );
    }
}
