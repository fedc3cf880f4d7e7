//! Turns territories into the net's inputs. Each feature sorts a snake into one bucket, and each
//! bucket is a row of weights. Every feature is the same in all eight mirror images of a board.
//!
//! The numbers here are bucket counts. Changing anything calls for a new [`FEATURE_SET`] and a
//! newly trained net.

use super::fill::{CHECKPOINTS, FAR, HORIZON, Scene, Territory};
use super::lanes::{Numbers, count, everywhere, from_seat_after, positive};
use super::{Family, SEATS};
use crate::game::GOLD_EVERY;
use fearless_simd::prelude::*;

/// Names these features in a weights file.
pub(super) const FEATURE_SET: &str = "territory-1";
/// Rows in a table; a power of two, so that a mask replaces the bounds check.
pub(crate) const ROWS: usize = 4096;
/// Features that every family reads.
pub(super) const COMMON_SLOTS: usize = 32;
/// Features that a family with extras reads.
pub(crate) const SLOTS: usize = COMMON_SLOTS + 5;
/// Seats in the widest vector.
pub(super) const WIDEST: usize = 32;
const STEPS: i16 = HORIZON as i16 + 1;

/// The net's inputs for one position, as the trainer needs them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inputs {
    pub(crate) rows: [[u16; SLOTS]; SEATS],
    /// How many of each seat's rows are in use.
    pub(crate) slots: u8,
    pub(crate) nearest: [u8; SEATS],
    pub(crate) alive: u8,
}

/// The inputs of one litter, by feature and then by lane and seat.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub(super) struct Sheet {
    pub rows: [[i16; WIDEST]; SLOTS],
    /// How many seats on each seat's nearest rival sits.
    pub nearest: [i16; WIDEST],
}

struct Writer<'a> {
    sheet: &'a mut Sheet,
    slot: usize,
    first_row: i16,
}

impl Writer<'_> {
    /// Adds one feature that crosses several numbers, each clamped to its count of buckets.
    #[inline(always)]
    fn put<S: Simd, const K: usize>(&mut self, simd: S, parts: [(Numbers<S>, i16); K]) {
        let (mut bucket, mut rows) = (S::i16s::splat(simd, 0), 1);
        for (number, buckets) in parts {
            bucket = bucket * buckets + number.clamp(0, buckets - 1);
            rows *= buckets;
        }
        (bucket + self.first_row).store_slice(&mut self.sheet.rows[self.slot][..S::i16s::LEN]);
        self.slot += 1;
        self.first_row += rows;
        assert!(self.first_row as usize <= ROWS);
    }
}

/// Each snake's living rivals, seen from that snake.
struct Rivals<S: Simd> {
    count: Numbers<S>,
    /// Seats on to the nearest, the offset to its head, and its length.
    nearest: Numbers<S>,
    dx: Numbers<S>,
    dy: Numbers<S>,
    nearest_length: Numbers<S>,
    most_length: Numbers<S>,
    most_area: Numbers<S>,
    /// How many are no shorter, and how far the nearest of those is.
    stronger: Numbers<S>,
    threat_distance: Numbers<S>,
}

/// Exact up to 16, then ever coarser, up to about 64 at 450.
#[inline(always)]
fn squash<S: Simd>(cells: Numbers<S>) -> Numbers<S> {
    cells.min((cells >> 1) + 8).min((cells >> 2) + 20).min((cells >> 3) + 32).min((cells >> 5) + 50)
}

impl<S: Simd, const N: usize, const P: usize> Scene<'_, S, N, P> {
    #[inline(always)]
    pub fn write_features(&self, territory: &Territory<S, N, P>, sheet: &mut Sheet) {
        let rivals = self.rivals(territory);
        rivals.nearest.store_slice(&mut sheet.nearest[..S::i16s::LEN]);
        // 0, 1 or 2: shorter than, level with or longer than the nearest rival.
        let standing = (self.litter.length - rivals.nearest_length).clamp(-1, 1) + 1;
        let mut out = Writer { sheet, slot: 0, first_row: 0 };
        self.write_body(&mut out, &rivals, standing);
        self.write_place(&mut out, &rivals, standing);
        self.write_room(&mut out, territory, &rivals, standing);
        self.write_shape(&mut out, territory, standing);
        self.write_food(&mut out, territory, &rivals);
        assert_eq!(out.slot, COMMON_SLOTS);
        match self.scenery.family {
            Family::Gold => self.write_gold(&mut out, territory, standing),
            Family::Constrictor => self.write_estates(&mut out, territory, &rivals),
            family if family.has_extras() => self.write_hazards(&mut out, territory, standing),
            _ => {}
        }
    }

    #[inline(always)]
    fn write_body(&self, out: &mut Writer<'_>, rivals: &Rivals<S>, standing: Numbers<S>) {
        let (simd, length, health) = (self.simd, self.litter.length, self.litter.health);
        out.put(simd, [(length - rivals.nearest_length + 10, 21), (rivals.count - 1, 3)]);
        out.put(simd, [(length - rivals.most_length + 6, 13), (squash::<S>(length) >> 2, 8)]);
        out.put(simd, [(squash::<S>(length), 40), (rivals.count - 1, 3)]);
        out.put(simd, [(health.min((health >> 2) + 9), 35), (standing, 3)]);
        out.put(simd, [(rivals.threat_distance >> 1, 8), (rivals.stronger, 4)]);
    }

    #[inline(always)]
    fn write_place(&self, out: &mut Writer<'_>, rivals: &Rivals<S>, standing: Numbers<S>) {
        let (simd, grid) = (self.simd, &self.world.grid);
        let (wall_x, dx) = self.facing_inward(self.litter.x, rivals.dx, grid.width());
        let (wall_y, dy) = self.facing_inward(self.litter.y, rivals.dy, grid.height());
        // Turn the board so that the nearest wall is on the left; on a diagonal the offset decides.
        let upright = (wall_x * 128 + dx).simd_le(wall_y * 128 + dy);
        let (inward, along) = (upright.select(dx, dy), upright.select(dy, dx));
        let (near_wall, far_wall) = (wall_x.min(wall_y), wall_x.max(wall_y));
        out.put(simd, [(far_wall, 6), (near_wall, 6), (standing, 3)]);
        out.put(simd, [(near_wall, 3), (inward + 2, 7), (along + 3, 7), (standing, 3)]);
        out.put(simd, [(dx.abs().max(dy.abs()), 9), (dx.abs().min(dy.abs()), 7), (standing, 3)]);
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
        out: &mut Writer<'_>,
        territory: &Territory<S, N, P>,
        rivals: &Rivals<S>,
        standing: Numbers<S>,
    ) {
        let simd = self.simd;
        let [one, two, three, _, five, _, eight, _, thirteen, _, all] = territory.area;
        let mut exits = territory.heads;
        let mut tails = everywhere(simd, crate::game::Bits::<N>::EMPTY);
        let mut rival_tails = territory.land;
        for word in 0..N {
            for seat in 0..P {
                exits[seat][word] = self.scenery.edges.beside::<S>(&territory.heads[seat], word);
                tails[word] |= territory.tails[seat][word];
                rival_tails[seat][word] &= !territory.tails[seat][word];
            }
        }
        out.put(simd, [(one, 4), (count(simd, &exits, &territory.empty), 4), (standing, 3)]);
        out.put(simd, [(two, 12), (standing, 3)]);
        out.put(simd, [(three, 24), (standing, 3)]);
        out.put(simd, [(squash::<S>(five), 36), (standing, 3)]);
        out.put(simd, [(squash::<S>(eight), 48)]);
        out.put(simd, [(squash::<S>(thirteen), 60)]);
        out.put(simd, [(squash::<S>(all), 64), (standing, 3)]);
        let lead = all - rivals.most_area;
        out.put(simd, [(squash::<S>(lead.abs() >> 1) * lead.clamp(-1, 1) + 36, 73)]);
        out.put(simd, [(territory.slack + 16, 36)]);
        out.put(simd, [(territory.trapped_at, STEPS), (standing, 3)]);
        out.put(simd, [(territory.tail_steps, STEPS), (count(simd, &rival_tails, &tails), 3)]);
        out.put(simd, [(territory.body_steps, STEPS), (self.litter.stacked, 2)]);
    }

    #[inline(always)]
    fn write_shape(
        &self,
        out: &mut Writer<'_>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, scenery, land) = (self.simd, self.scenery, &territory.land);
        let (mut roomy, mut dead_ends, mut even) =
            (territory.empty, territory.empty, territory.empty);
        let mut borders = *land;
        for word in 0..N {
            let [up, down, left, right] = scenery.edges.moved::<S>(&territory.empty, word);
            roomy[word] &= (up & down & (left | right)) | (left & right & (up | down));
            dead_ends[word] &= !((up & down) | (left & right) | ((up | down) & (left | right)));
            even[word] &= scenery.even.0[word];
            for seat in 0..P {
                borders[seat][word] =
                    scenery.edges.beside::<S>(&land[seat], word) & !land[seat][word];
            }
        }
        let fresh = count(simd, land, &territory.empty);
        // A snake's path alternates colours, so a surplus of one colour is partly wasted.
        let even_surplus = count(simd, land, &even) * 2 - fresh;
        let own_surplus =
            ((self.litter.x + self.litter.y) & 1).simd_eq(0).select(even_surplus, -even_surplus);
        let rim = everywhere(simd, scenery.rim);
        out.put(simd, [(squash::<S>(fresh), 64)]);
        out.put(simd, [(squash::<S>(count(simd, land, &roomy)), 64)]);
        out.put(
            simd,
            [(count(simd, land, &dead_ends), 6), (own_surplus + 4, 9), (self.litter.length & 1, 2)],
        );
        out.put(simd, [(count(simd, &borders, &territory.empty), 20), (standing, 3)]);
        out.put(simd, [(squash::<S>(count(simd, land, &rim)), 32)]);
        out.put(
            simd,
            [
                (squash::<S>(count(simd, land, &everywhere(simd, scenery.core))) >> 1, 24),
                (standing, 3),
            ],
        );
        out.put(
            simd,
            [
                (count(simd, &territory.near, &rim), 10),
                (count(simd, &territory.near, &territory.food), 4),
            ],
        );
    }

    #[inline(always)]
    fn write_food(&self, out: &mut Writer<'_>, territory: &Territory<S, N, P>, rivals: &Rivals<S>) {
        let (simd, health) = (self.simd, self.litter.health);
        let lead = self.litter.length - rivals.most_length;
        let owned = count(simd, &territory.land, &territory.food);
        let on_board = count(simd, &[territory.food; P], &territory.food);
        let spare_health = (health - territory.food_steps + 8).clamp(0, 31);
        out.put(simd, [(territory.food_steps, STEPS), (lead + 3, 7)]);
        out.put(simd, [(owned, 6), (on_board - owned, 6)]);
        out.put(simd, [(squash::<S>(territory.food_wealth), 36), (lead + 1, 3)]);
        out.put(simd, [(owned.simd_eq(0).select((health >> 2) + 32, spare_health), 58)]);
        out.put(simd, [(owned, 4), (lead + 4, 9), (rivals.count - 1, 3)]);
    }

    #[inline(always)]
    fn write_hazards(
        &self,
        out: &mut Writer<'_>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, land) = (self.simd, &territory.land);
        let harmful = self.scenery.harmful_at(self.ply() + 1);
        let (hazards, safe) = (everywhere(simd, harmful), everywhere(simd, !harmful));
        let mut safe_food = territory.food;
        for word in 0..N {
            safe_food[word] &= safe[word];
        }
        let safe_meals = count(simd, land, &safe_food);
        let risky_meals = count(simd, land, &territory.food) - safe_meals;
        // About how many moves through a usual hazard the snake can take.
        let stamina = ((self.litter.health - 1) * 17) >> 8;
        let zero = S::i16s::splat(simd, 0);
        let to_shrink = zero + (self.turns_until(self.world.rules.shrink_every) / 3) as i16;
        let share = zero + (harmful.len() * 6 / self.world.grid.area()) as i16;
        let on_rim = count(simd, &territory.heads, &everywhere(simd, self.scenery.rim));
        out.put(simd, [(squash::<S>(count(simd, land, &safe)), 48), (standing, 3)]);
        out.put(
            simd,
            [
                (count(simd, &territory.heads, &hazards), 2),
                (stamina, 7),
                (territory.beacon_steps, 9),
            ],
        );
        out.put(simd, [(to_shrink, 9), (on_rim, 2), (share, 6)]);
        out.put(
            simd,
            [(safe_meals, 3), (risky_meals, 4), (stamina, 7), (territory.food_steps >> 1, 4)],
        );
        out.put(simd, [(count(simd, &territory.near, &safe), 16), (stamina, 7)]);
    }

    #[inline(always)]
    fn write_gold(
        &self,
        out: &mut Writer<'_>,
        territory: &Territory<S, N, P>,
        standing: Numbers<S>,
    ) {
        let (simd, litter, grid) = (self.simd, &self.litter, &self.world.grid);
        let zero = S::i16s::splat(simd, 0);
        let to_centre = ((litter.x * 2 - (grid.width() as i16 - 1)).abs() >> 1)
            + ((litter.y * 2 - (grid.height() as i16 - 1)).abs() >> 1);
        let rival_coins = self.standing_among(litter.coins, litter.health).most;
        let rival_to_centre = self.standing_among(to_centre, litter.health).least;
        let walled = (self.scenery.centres & !*self.world.walls_at(0)).is_empty();
        let to_spawn = zero + self.turns_until(GOLD_EVERY) as i16;
        out.put(
            simd,
            [(litter.coins, 5), (rival_coins, 5), (litter.gold + i16::from(walled) * 2, 3)],
        );
        out.put(simd, [(territory.beacon_steps, STEPS), (litter.gold, 2), (litter.coins, 5)]);
        out.put(simd, [(to_spawn, GOLD_EVERY as i16), (to_centre, 10)]);
        out.put(
            simd,
            [(to_centre.min((to_centre >> 1) + 3), 14), (litter.gold, 2), (rival_coins, 5)],
        );
        out.put(simd, [(to_centre - rival_to_centre + 8, 17), (litter.gold, 2), (standing, 3)]);
    }

    /// A dead constrictor's whole body opens, so the order of deaths decides who has room.
    #[inline(always)]
    fn write_estates(
        &self,
        out: &mut Writer<'_>,
        territory: &Territory<S, N, P>,
        rivals: &Rivals<S>,
    ) {
        let (simd, area, estate) =
            (self.simd, territory.area[CHECKPOINTS.len() - 1], territory.estate);
        let (now, later) =
            (self.standing_among(area, self.litter.health), self.standing_among(estate, estate));
        let (margin, crowd) = (area - now.least, rivals.count - 1);
        out.put(simd, [(margin + 10, 25), (now.ahead, 3), (crowd, 3)]);
        out.put(simd, [(squash::<S>(estate), 48), (crowd, 3)]);
        out.put(simd, [(((estate - later.most) >> 1) + 24, 49), (crowd, 3)]);
        out.put(simd, [(squash::<S>(estate - area) >> 1, 20), (margin >> 1, 6), (crowd, 2)]);
        out.put(simd, [(((estate - later.least) >> 1) + 12, 25), (later.ahead, 3), (crowd, 3)]);
    }

    /// Turns from the children's to the next multiple of `period`, less one; large if there is none.
    #[inline(always)]
    fn turns_until(&self, period: u32) -> u32 {
        let turn = self.world.turn + self.ply() as u32;
        turn.checked_rem(period).map_or(FAR as u32, |since| (period - 1 - since).min(FAR as u32))
    }

    #[inline(always)]
    fn rivals(&self, territory: &Territory<S, N, P>) -> Rivals<S> {
        let (litter, grid) = (&self.litter, &self.world.grid);
        let zero = S::i16s::splat(self.simd, 0);
        let mut rivals = Rivals::<S> {
            count: zero,
            nearest: zero,
            dx: zero,
            dy: zero,
            nearest_length: zero,
            most_length: zero,
            most_area: zero,
            stronger: zero,
            threat_distance: zero + FAR,
        };
        let mut least = zero + i16::MAX;
        for places in 1..SEATS as u32 {
            let alive = positive::<S>(from_seat_after::<S>(litter.health, places));
            let length = from_seat_after::<S>(litter.length, places) * alive;
            let dx = self.shortest(from_seat_after::<S>(litter.x, places) - litter.x, grid.width());
            let dy =
                self.shortest(from_seat_after::<S>(litter.y, places) - litter.y, grid.height());
            let distance = alive.simd_eq(0).select(zero + FAR, dx.abs() + dy.abs());
            let stronger = positive::<S>(length - litter.length + 1);
            // Of two rivals equally near, the stronger matters more.
            let order = distance * 2 - stronger;
            let nearer = order.simd_lt(least);
            least = least.min(order);
            rivals.count += alive;
            rivals.nearest = nearer.select(zero + places as i16, rivals.nearest);
            rivals.dx = nearer.select(dx, rivals.dx);
            rivals.dy = nearer.select(dy, rivals.dy);
            rivals.nearest_length = nearer.select(length, rivals.nearest_length);
            rivals.most_length = rivals.most_length.max(length);
            rivals.most_area = rivals
                .most_area
                .max(from_seat_after::<S>(territory.area[CHECKPOINTS.len() - 1], places));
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
