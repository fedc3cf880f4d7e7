//! What a game is played for: one point for the win, and a little for each rival outlasted,
//! because the ladder rates the whole finishing order.

use super::SEATS;
use super::lanes::exp;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// One number for each seat.
pub(crate) type Values = [f32; SEATS];

/// Points for each rival outlasted.
pub(crate) const PLACE_POINTS: f32 = 0.1;
/// The logit of an empty seat.
pub(super) const NO_CHANCE: f32 = -1e4;

/// The winner's points in a game of `snakes`.
#[inline(always)]
pub(crate) fn full_marks(snakes: usize) -> f32 {
    1.0 + PLACE_POINTS * (snakes - 1) as f32
}

/// What a snake earns in a turn that began with `before` snakes and left `after`. Dying with
/// others earns it `share` of what beating them would.
#[inline(always)]
pub(crate) fn points_for_turn(survived: bool, before: u32, after: u32, share: f32) -> f32 {
    let fell = (before - after) as f32;
    if survived {
        f32::from(after == 1) + PLACE_POINTS * fell
    } else {
        share * (f32::from(after == 0) + PLACE_POINTS * (fell - 1.0))
    }
}

/// Expected points for four positions of four seats, against the snakes still alive. The logits
/// are strengths in a Plackett-Luce model, which gives both the winner and each pair's order.
#[inline(always)]
pub(super) fn points_of<S: Simd>(logits: f32x16<S>) -> f32x16<S> {
    let zero = f32x16::splat(logits.simd, 0.0);
    let most = logits.max(logits.slide_within_blocks::<1>(logits));
    let most = most.max(most.slide_within_blocks::<2>(most));
    let own = logits.simd_gt(NO_CHANCE).select(exp(logits - most), zero);
    let others = [
        own.slide_within_blocks::<1>(own),
        own.slide_within_blocks::<2>(own),
        own.slide_within_blocks::<3>(own),
    ];
    let (mut total, mut outlasted) = (own, zero);
    for other in others {
        total += other;
        outlasted += other.simd_gt(0.0).select(own / (own + other), zero);
    }
    own / total.max(f32::MIN_POSITIVE) + outlasted * PLACE_POINTS
}

/// [`points_of`] for one position; dead seats have no logit.
pub(crate) fn expected_points(logits: [Option<f32>; SEATS]) -> Values {
    let four = [logits.map(|logit| logit.unwrap_or(NO_CHANCE)); 4];
    let points = dispatch!(Level::new(), simd => points_of(f32x16::from_slice(simd, four.as_flattened())).to_array());
    std::array::from_fn(|seat| points[seat])
}

/// The chance of winning that goes with each living seat's share of [`full_marks`].
pub(crate) fn win_chances(shares: &[f32]) -> Vec<f32> {
    const ROUNDS: usize = 8;
    let mut chances = shares.to_vec();
    for _ in 0..ROUNDS {
        let outlasted = |seat: usize| -> f32 {
            let rivals = chances.iter().enumerate().filter(|&(other, _)| other != seat);
            rivals
                .map(|(_, other)| chances[seat] / (chances[seat] + other).max(f32::MIN_POSITIVE))
                .sum()
        };
        let wins = |(seat, share): (usize, &f32)| {
            share * full_marks(shares.len()) - PLACE_POINTS * outlasted(seat)
        };
        chances =
            shares.iter().enumerate().map(wins).map(|chance| chance.clamp(0.0, 1.0)).collect();
    }
    let total = chances.iter().sum::<f32>().max(1.0);
    chances.iter().map(|chance| chance / total).collect()
}
