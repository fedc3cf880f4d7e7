//! The features of the position that only one kind of game has.

use super::of_territory::squash;
use super::rivals::RivalSummary;
use super::{Feature, Writer};
use crate::eval::fill::lanes::{Numbers, count, everywhere};
use crate::eval::fill::{CHECKPOINTS, FAR, Fill, Territory};
use crate::game::GOLD_EVERY;
use fearless_simd::prelude::*;

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    #[inline(always)]
    pub(super) fn write_hazards(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, land) = (self.simd, &territory.land);
        let harmful = self.terrain.harmful_at(self.ply() + 1);
        let (hazards, safe) = (everywhere(simd, harmful), everywhere(simd, !harmful));
        let mut safe_food = territory.food;
        for word in 0..N {
            safe_food[word] &= safe[word];
        }
        let safe_meals = count(simd, land, &safe_food);
        let risky_meals = count(simd, land, &territory.food) - safe_meals;
        // About how many moves through a usual hazard the snake can take.
        let stamina = ((self.snakes.health - 1) * 17) >> 8;
        let zero = S::i16s::splat(simd, 0);
        let to_shrink = zero + (self.turns_until(self.world.rules.shrink_every) / 3) as i16;
        let share = zero + (harmful.len() * 6 / self.world.grid.area()) as i16;
        let on_rim = count(simd, &territory.heads, &everywhere(simd, self.terrain.rim));
        let (safe_area, [four, eight]) =
            (squash::<S>(count(simd, land, &safe)), self.reach(territory, !harmful));
        let all_safe = zero + (self.world.grid.area() - harmful.len()) as i16;
        out.put(Feature::SafeArea, [safe_area, standing]);
        out.put(Feature::SafeReachFour, [squash::<S>(four) >> 1, stamina]);
        out.put(Feature::SafeReachEight, [squash::<S>(eight) >> 1, safe_area >> 2]);
        out.put(Feature::SafeRoom, [all_safe >> 3, squash::<S>(self.snakes.length) >> 1]);
        out.put(
            Feature::WayOut,
            [count(simd, &territory.heads, &hazards), stamina, territory.beacon_steps],
        );
        out.put(Feature::ShrinkTimer, [to_shrink, on_rim, share]);
        out.put(
            Feature::MealsInHazard,
            [safe_meals, risky_meals, stamina, territory.food_steps >> 1],
        );
        out.put(Feature::NearSafeArea, [count(simd, &territory.near, &safe), stamina]);
    }

    #[inline(always)]
    pub(super) fn write_gold(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, snakes, grid) = (self.simd, &self.snakes, &self.world.grid);
        let zero = S::i16s::splat(simd, 0);
        let to_centre = ((snakes.x * 2 - (grid.width() as i16 - 1)).abs() >> 1)
            + ((snakes.y * 2 - (grid.height() as i16 - 1)).abs() >> 1);
        let rival_coins = self.standing_among(snakes.coins, snakes.health).most;
        let rival_to_centre = self.standing_among(to_centre, snakes.health).least;
        let walled = (self.terrain.centres & !*self.world.walls_at(0)).is_empty();
        let to_spawn = zero + self.turns_until(GOLD_EVERY) as i16;
        out.put(Feature::Coins, [snakes.coins, rival_coins, snakes.gold + i16::from(walled) * 2]);
        out.put(Feature::CoinSteps, [territory.beacon_steps, snakes.gold, snakes.coins]);
        out.put(Feature::CoinTimer, [to_spawn, to_centre]);
        out.put(
            Feature::CentreDistance,
            [to_centre.min((to_centre >> 1) + 3), snakes.gold, rival_coins],
        );
        out.put(Feature::CentreLead, [to_centre - rival_to_centre + 8, snakes.gold, standing]);
    }

    /// A dead constrictor's whole body opens, so the order of deaths decides who has room.
    #[inline(always)]
    pub(super) fn write_estates(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        rivals: &RivalSummary<S>,
    ) {
        let (area, estate) = (territory.area[CHECKPOINTS.len() - 1], territory.estate);
        let (now, later) =
            (self.standing_among(area, self.snakes.health), self.standing_among(estate, estate));
        let (margin, crowd) = (area - now.least, rivals.count - 1);
        out.put(Feature::RoomMargin, [margin + 10, now.ahead, crowd]);
        out.put(Feature::Estate, [squash::<S>(estate), crowd]);
        out.put(Feature::EstateLead, [((estate - later.most) >> 1) + 24, crowd]);
        out.put(Feature::Inheritance, [squash::<S>(estate - area) >> 1, margin >> 1, crowd]);
        out.put(Feature::EstateMargin, [((estate - later.least) >> 1) + 12, later.ahead, crowd]);
    }

    /// Turns from the children's to the next multiple of `period`, less one; large if there is none.
    #[inline(always)]
    fn turns_until(&self, period: u32) -> u32 {
        let turn = self.world.turn + self.ply() as u32;
        turn.checked_rem(period).map_or(FAR as u32, |since| (period - 1 - since).min(FAR as u32))
    }
}
