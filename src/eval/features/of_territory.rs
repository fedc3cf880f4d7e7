//! The features that every family reads off the fill.

use super::rivals::RivalSummary;
use super::{Buckets, Feature, Wanted, Writer};
use crate::eval::Family;
use crate::eval::fill::lanes::{Numbers, count, everywhere};
use crate::eval::fill::{Fill, Territory};
use crate::game::SEATS;
use fearless_simd::prelude::*;

/// Exact up to 16, then ever coarser, up to about 64 at 450.
#[inline(always)]
pub(super) fn squash<S: Simd>(cells: Numbers<S>) -> Numbers<S> {
    cells.min((cells >> 1) + 8).min((cells >> 2) + 20).min((cells >> 3) + 32).min((cells >> 5) + 50)
}

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    /// Writes the children's features, from the `first` child of a chunk on.
    #[inline(always)]
    pub fn write_features(&self, wanted: Wanted, buckets: &mut Buckets, first: usize) {
        let territory = &self.run();
        let (rivals, column) = (self.rivals(territory), first * SEATS);
        rivals.nearest.places.store_slice(&mut buckets.nearest[column..][..S::i16s::LEN]);
        // 0, 1 or 2: shorter than, level with or longer than the nearest rival.
        let standing = (self.snakes.length - rivals.nearest.length).clamp(-1, 1) + 1;
        let mut out = Writer { simd: self.simd, buckets, column };
        self.write_body(&mut out, &rivals, standing);
        self.write_place(&mut out, &rivals, standing);
        self.write_room(&mut out, territory, &rivals, standing);
        self.write_shape(&mut out, territory, standing);
        self.write_food(&mut out, territory, &rivals);
        if wanted.chambers {
            self.write_chambers(&mut out, territory, &rivals);
        }
        if wanted.pressure {
            self.write_pressure(&mut out, territory, &rivals, standing);
        }
        match self.terrain.family {
            Family::Gold => self.write_gold(&mut out, territory, standing),
            Family::Constrictor => self.write_estates(&mut out, territory, &rivals),
            family if family.has_extras() => self.write_hazards(&mut out, territory, standing),
            _ => {}
        }
    }

    #[inline(always)]
    fn write_body(&self, out: &mut Writer<'_, S>, rivals: &RivalSummary<S>, standing: Numbers<S>) {
        let (length, health) = (self.snakes.length, self.snakes.health);
        out.put(
            Feature::LengthLeadNearest,
            [length - rivals.nearest.length + 10, rivals.count - 1],
        );
        out.put(
            Feature::LengthLeadLongest,
            [length - rivals.most_length + 6, squash::<S>(length) >> 2],
        );
        out.put(Feature::Length, [squash::<S>(length), rivals.count - 1]);
        out.put(Feature::Health, [health.min((health >> 2) + 9), standing]);
        out.put(Feature::Threat, [rivals.threat_distance >> 1, rivals.stronger]);
    }

    #[inline(always)]
    fn write_place(&self, out: &mut Writer<'_, S>, rivals: &RivalSummary<S>, standing: Numbers<S>) {
        let grid = &self.world.grid;
        let (wall_x, dx) = self.facing_inward(self.snakes.x, rivals.nearest.dx, grid.width());
        let (wall_y, dy) = self.facing_inward(self.snakes.y, rivals.nearest.dy, grid.height());
        // Turn the board so that the nearest wall is on the left; on a diagonal the offset decides.
        let upright = (wall_x * 128 + dx).simd_le(wall_y * 128 + dy);
        let (inward, along) = (upright.select(dx, dy), upright.select(dy, dx));
        let (near_wall, far_wall) = (wall_x.min(wall_y), wall_x.max(wall_y));
        out.put(Feature::WallDistances, [far_wall, near_wall, standing]);
        out.put(Feature::RivalByWall, [near_wall, inward + 2, along + 3, standing]);
        out.put(Feature::RivalOffset, [dx.abs().max(dy.abs()), dx.abs().min(dy.abs()), standing]);
    }

    /// The distance to the nearer wall on one axis, and `offset` measured away from that wall.
    #[inline(always)]
    fn facing_inward(
        &self,
        at: Numbers<S>,
        offset: Numbers<S>,
        side: usize,
    ) -> (Numbers<S>, Numbers<S>) {
        if self.world.grid.is_wrapped() {
            return (S::i16s::splat(self.simd, 8), offset.abs());
        }
        let opposite = -at + (side as i16 - 1);
        (
            at.min(opposite),
            at.simd_eq(opposite).select(offset.abs(), at.simd_lt(opposite).select(offset, -offset)),
        )
    }

    #[inline(always)]
    fn write_room(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        rivals: &RivalSummary<S>,
        standing: Numbers<S>,
    ) {
        let simd = self.simd;
        let [one, two, three, _, five, _, eight, _, thirteen, _, all] = territory.area;
        let mut exits = territory.heads;
        let mut tails = everywhere(simd, crate::game::Bits::<N>::EMPTY);
        let mut rival_tails = territory.land;
        for word in 0..N {
            for seat in 0..P {
                exits[seat][word] = self.edges.beside::<S>(&territory.heads[seat], word);
                tails[word] |= territory.tails[seat][word];
                rival_tails[seat][word] &= !territory.tails[seat][word];
            }
        }
        out.put(Feature::Exits, [one, count(simd, &exits, &territory.empty), standing]);
        out.put(Feature::AreaTwo, [two, standing]);
        out.put(Feature::AreaThree, [three, standing]);
        out.put(Feature::AreaFive, [squash::<S>(five), standing]);
        out.put(Feature::AreaEight, [squash::<S>(eight)]);
        out.put(Feature::AreaThirteen, [squash::<S>(thirteen)]);
        out.put(Feature::Area, [squash::<S>(all), standing]);
        let lead = all - rivals.most_area;
        out.put(Feature::AreaLead, [squash::<S>(lead.abs() >> 1) * lead.clamp(-1, 1) + 36]);
        out.put(Feature::Slack, [territory.slack + 16]);
        out.put(Feature::TrappedAt, [territory.trapped_at, standing]);
        out.put(Feature::TailSteps, [territory.tail_steps, count(simd, &rival_tails, &tails)]);
        out.put(Feature::BodySteps, [territory.body_steps, self.snakes.stacked]);
    }

    #[inline(always)]
    fn write_shape(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, terrain, land) = (self.simd, self.terrain, &territory.land);
        let (mut roomy, mut dead_ends, mut even) =
            (territory.empty, territory.empty, territory.empty);
        let mut borders = *land;
        for word in 0..N {
            let [up, down, left, right] = self.edges.moved::<S>(&territory.empty, word);
            roomy[word] &= (up & down & (left | right)) | (left & right & (up | down));
            dead_ends[word] &= !((up & down) | (left & right) | ((up | down) & (left | right)));
            even[word] &= terrain.even.0[word];
            for seat in 0..P {
                borders[seat][word] = self.edges.beside::<S>(&land[seat], word) & !land[seat][word];
            }
        }
        let fresh = count(simd, land, &territory.empty);
        // A snake's path alternates colours, so a surplus of one colour is partly wasted.
        let even_surplus = count(simd, land, &even) * 2 - fresh;
        let own_surplus =
            ((self.snakes.x + self.snakes.y) & 1).simd_eq(0).select(even_surplus, -even_surplus);
        let rim = everywhere(simd, terrain.rim);
        out.put(Feature::EmptyArea, [squash::<S>(fresh)]);
        out.put(Feature::RoomyArea, [squash::<S>(count(simd, land, &roomy))]);
        out.put(
            Feature::DeadEnds,
            [count(simd, land, &dead_ends), own_surplus + 4, self.snakes.length & 1],
        );
        out.put(Feature::Border, [count(simd, &borders, &territory.empty), standing]);
        out.put(Feature::RimArea, [squash::<S>(count(simd, land, &rim))]);
        out.put(
            Feature::CoreArea,
            [squash::<S>(count(simd, land, &everywhere(simd, terrain.core))) >> 1, standing],
        );
        out.put(
            Feature::NearRimAndFood,
            [count(simd, &territory.near, &rim), count(simd, &territory.near, &territory.food)],
        );
    }

    #[inline(always)]
    fn write_food(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        rivals: &RivalSummary<S>,
    ) {
        let (simd, health) = (self.simd, self.snakes.health);
        let lead = self.snakes.length - rivals.most_length;
        let owned = count(simd, &territory.land, &territory.food);
        let on_board = count(simd, &[territory.food; P], &territory.food);
        let spare_health = (health - territory.food_steps + 8).clamp(0, 31);
        out.put(Feature::FoodSteps, [territory.food_steps, lead + 3]);
        out.put(Feature::FoodShare, [owned, on_board - owned]);
        out.put(Feature::FoodWealth, [squash::<S>(territory.food_wealth), lead + 1]);
        out.put(Feature::SpareHealth, [owned.simd_eq(0).select((health >> 2) + 32, spare_health)]);
        out.put(Feature::FoodOwned, [owned, lead + 4, rivals.count - 1]);
    }
}
