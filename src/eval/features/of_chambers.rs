//! How much of a territory a snake could really fill, and whether it is sealed off from the rest.

use super::of_territory::squash;
use super::rivals::RivalSummary;
use super::{Feature, Writer};
use crate::eval::fill::lanes::{count, everywhere};
use crate::eval::fill::{Fill, Territory};
use crate::game::Bits;
use fearless_simd::prelude::*;

/// Dead ends are cut back by this many cells.
const PRUNINGS: usize = 2;

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    #[inline(always)]
    pub(super) fn write_chambers(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        rivals: &RivalSummary<S>,
    ) {
        let (simd, edges, anywhere) = (self.simd, self.edges, everywhere(self.simd, !Bits::EMPTY));
        let mut all_land = everywhere(simd, Bits::<N>::EMPTY);
        let (mut through, mut frontier, mut upward, mut leftward, mut corridors) =
            (territory.land, territory.land, territory.land, territory.land, territory.land);
        for seat in 0..P {
            for _ in 0..PRUNINGS {
                let before = through[seat];
                for word in 0..N {
                    let [up, down, left, right] = edges.moved::<S>(&before, word);
                    let two_ways = (up & down) | (left & right) | ((up | down) & (left | right));
                    through[seat][word] &= two_ways | territory.heads[seat][word];
                }
            }
            for word in 0..N {
                let land = territory.land[seat][word];
                let [up, down, left, right] = edges.moved::<S>(&territory.land[seat], word);
                all_land[word] |= land & territory.empty[word];
                frontier[seat][word] = (up | down | left | right) & !land;
                upward[seat][word] &= up;
                leftward[seat][word] &= left;
                corridors[seat][word] &=
                    (up & down & !(left | right)) | (left & right & !(up | down));
            }
        }
        // A path alternates colours, starting on the one that the head is not on.
        let cells = count(simd, &through, &anywhere) - 1;
        let even = count(simd, &through, &everywhere(simd, self.terrain.even));
        let like_head =
            ((self.snakes.x + self.snakes.y) & 1).simd_eq(0).select(even - 1, cells + 1 - even - 1);
        let fillable = (like_head * 2 + 1).min((cells - like_head) * 2);
        let contact = count(simd, &frontier, &territory.empty);
        let touching = contact.min((contact >> 2) + 1);
        // Edges beyond a tree's are cycles, each a choice of ways.
        let cycles = count(simd, &upward, &anywhere) + count(simd, &leftward, &anywhere)
            - count(simd, &territory.land, &anywhere)
            + 1;
        let (by_room, by_cycles) = (
            self.standing_among(fillable, self.snakes.health),
            self.standing_among(cycles, self.snakes.health),
        );
        let (over_least, over_most, crowd) =
            (fillable - by_room.least, fillable - by_room.most, rivals.count - 1);
        out.put(Feature::Fillable, [squash::<S>(fillable), touching]);
        out.put(
            Feature::FillableOverLeast,
            [squash::<S>(over_least.abs()) * over_least.clamp(-1, 1) + 24, touching, crowd],
        );
        out.put(
            Feature::FillableOverMost,
            [squash::<S>(over_most.abs()) * over_most.clamp(-1, 1) + 24, touching, crowd],
        );
        out.put(Feature::Cycles, [squash::<S>(cycles), by_cycles.ahead]);
        out.put(Feature::Corridors, [count(simd, &corridors, &anywhere), squash::<S>(cycles) >> 2]);
        out.put(
            Feature::RoomForBody,
            [((fillable - self.snakes.length) >> 1) + 16, count(simd, &frontier, &all_land)],
        );
    }
}
