//! Each snake's living rivals, seen from that snake.

use crate::eval::fill::lanes::{Numbers, from_seat_after, positive};
use crate::eval::fill::{CHECKPOINTS, FAR, Fill, Territory};
use crate::game::SEATS;
use fearless_simd::prelude::*;

pub(super) struct RivalSummary<S: Simd> {
    pub count: Numbers<S>,
    pub nearest: Rival<S>,
    pub second: Rival<S>,
    pub most_length: Numbers<S>,
    pub total_length: Numbers<S>,
    pub most_area: Numbers<S>,
    /// How many are no shorter, and how far the nearest of those is.
    pub stronger: Numbers<S>,
    pub threat_distance: Numbers<S>,
}

#[derive(Clone, Copy)]
pub(super) struct Rival<S: Simd> {
    /// How many seats on it sits.
    pub places: Numbers<S>,
    /// The offset to its head.
    pub dx: Numbers<S>,
    pub dy: Numbers<S>,
    pub distance: Numbers<S>,
    pub length: Numbers<S>,
    /// Less for the one that matters more: the nearer, or else the stronger.
    order: Numbers<S>,
}

impl<S: Simd> Rival<S> {
    /// The one that matters more, and then the other.
    #[inline(always)]
    fn sorted_with(self, other: Self) -> [Self; 2] {
        let (mut first, mut second, swap) = (self, other, other.order.simd_lt(self.order));
        for (first, second) in first.numbers().into_iter().zip(second.numbers()) {
            (*first, *second) = (swap.select(*second, *first), swap.select(*first, *second));
        }
        [first, second]
    }

    #[inline(always)]
    fn numbers(&mut self) -> [&mut Numbers<S>; 6] {
        let Self { places, dx, dy, distance, length, order } = self;
        [places, dx, dy, distance, length, order]
    }
}

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    #[inline(always)]
    pub(super) fn rivals(&self, territory: &Territory<S, N, P>) -> RivalSummary<S> {
        let (snakes, grid) = (&self.snakes, &self.world.grid);
        let (zero, area) = (S::i16s::splat(self.simd, 0), territory.area[CHECKPOINTS.len() - 1]);
        let (distance, order) = (zero + FAR, zero + 2 * FAR);
        let none = Rival::<S> { places: zero, dx: zero, dy: zero, distance, length: zero, order };
        let mut rivals = RivalSummary::<S> {
            count: zero,
            nearest: none,
            second: none,
            most_length: zero,
            total_length: zero,
            most_area: zero,
            stronger: zero,
            threat_distance: zero + FAR,
        };
        for places in 1..SEATS as u32 {
            let alive = positive::<S>(from_seat_after::<S>(snakes.health, places));
            let length = from_seat_after::<S>(snakes.length, places) * alive;
            let dx = self.shortest(from_seat_after::<S>(snakes.x, places) - snakes.x, grid.width());
            let dy =
                self.shortest(from_seat_after::<S>(snakes.y, places) - snakes.y, grid.height());
            let distance = alive.simd_eq(0).select(zero + FAR, dx.abs() + dy.abs());
            let stronger = positive::<S>(length - snakes.length + 1);
            let order = distance * 2 - stronger;
            let rival = Rival { places: zero + places as i16, dx, dy, distance, length, order };
            let [nearest, other] = rivals.nearest.sorted_with(rival);
            (rivals.nearest, [rivals.second, _]) = (nearest, rivals.second.sorted_with(other));
            rivals.count += alive;
            rivals.most_length = rivals.most_length.max(length);
            rivals.total_length += length;
            rivals.most_area = rivals.most_area.max(from_seat_after::<S>(area, places));
            rivals.stronger += stronger;
            rivals.threat_distance = stronger
                .simd_eq(0)
                .select(rivals.threat_distance, rivals.threat_distance.min(distance));
        }
        rivals
    }

    /// The offset along one axis, across the edge where that is shorter.
    #[inline(always)]
    fn shortest(&self, offset: Numbers<S>, side: usize) -> Numbers<S> {
        if !self.world.grid.is_wrapped() {
            return offset;
        }
        let across = offset - offset.clamp(-1, 1) * side as i16;
        across.abs().simd_lt(offset.abs()).select(across, offset)
    }
}
