//! The tail-aware territory fill: all snakes spread at once, a body cell opens at the step when
//! its tail leaves it, and a tie goes to the longer snake.
//!
//! A head changes colour with every move, as on a chessboard. Where all heads share a colour, each
//! step can win cells of only one, which halves the work.

mod batch;
pub(super) mod lanes;
mod reach;
mod schedule;
mod terrain;
#[cfg(test)]
mod tests;

pub(super) use batch::{Batch, CHUNK, Child, Column};
pub(super) use schedule::Schedule;
pub(super) use terrain::Terrain;

use super::Family;
use crate::game::{Bits, SEATS, State, World};
use batch::Snakes;
use fearless_simd::prelude::*;
use lanes::{
    Boards, Edges, Numbers, Words, count, count_in, everywhere, from_seat_after, miss, of_seat,
    positive, where_positive,
};

/// The steps after which territories are measured. Measuring costs more than spreading.
pub(super) const CHECKPOINTS: [usize; 11] = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, HORIZON];
/// The last measured step; also the distance to whatever is out of reach.
pub(super) const HORIZON: usize = 20;
/// In constrictor nothing opens by itself, so the fill runs on, by up to this many steps.
const RUN_ON: usize = 28;
/// More than any distance or area that matters.
pub(super) const FAR: i16 = 999;
/// The checkpoint that bounds a snake's near surroundings.
const NEAR: usize = 2;

/// What the fill found for each seat of each lane.
pub(super) struct Territory<S: Simd, const N: usize, const P: usize> {
    pub heads: [Boards<S, N>; P],
    /// The cells that each seat reached first, with its head.
    pub land: [Boards<S, N>; P],
    pub near: [Boards<S, N>; P],
    /// Cells that are free right now.
    pub empty: Boards<S, N>,
    pub covered: Boards<S, N>,
    pub food: Boards<S, N>,
    /// Land won, by checkpoint.
    pub area: [Numbers<S>; CHECKPOINTS.len()],
    /// The least land to spare over the steps taken.
    pub slack: Numbers<S>,
    /// The step at which land ran out, or 0.
    pub trapped_at: Numbers<S>,
    pub food_steps: Numbers<S>,
    /// Food held, summed over the checkpoints: much and near food counts most.
    pub food_wealth: Numbers<S>,
    pub tail_steps: Numbers<S>,
    /// Steps to the first cell that a body has to leave.
    pub body_steps: Numbers<S>,
    /// Steps to gold, or to a cell without hazards.
    pub beacon_steps: Numbers<S>,
    pub tails: [Boards<S, N>; P],
    /// In constrictor: land after the next death; 0 for the snake that dies.
    pub estate: Numbers<S>,
}

/// The children of one parent, with all that the fill and the features read.
pub(super) struct Fill<'a, S: Simd, const N: usize, const P: usize> {
    pub simd: S,
    pub world: &'a World<N, P>,
    pub parent: &'a State<N, P>,
    pub terrain: &'a Terrain<N>,
    pub schedule: &'a Schedule<N>,
    pub snakes: Snakes<S>,
    /// The terrain's, or a copy that the compiler can see into.
    pub edges: &'a Edges<N>,
}

/// The rivals' least and most of some number, and how many of them have more than we do.
pub(super) struct Standing<S: Simd> {
    pub least: Numbers<S>,
    pub most: Numbers<S>,
    pub ahead: Numbers<S>,
}

/// The part of the fill that changes with every step.
struct Frontier<S: Simd, const N: usize, const P: usize> {
    unclaimed: Boards<S, N>,
    /// Bodies of snakes that have just eaten, and so open a step late.
    late: Boards<S, N>,
    /// Bodies of snakes that have just died.
    gone: Boards<S, N>,
    /// All ones while the seat still has room to move.
    running: [S::u64s; P],
    /// All ones where the first seat loses a tie to the second.
    yields: [[S::u64s; P]; P],
    /// Cells and food won, in the even words and in the odd.
    area: [Numbers<S>; 2],
    food: [Numbers<S>; 2],
    /// All ones until the seat reaches a cell that a body leaves, its own tail, and the beacon.
    no_body: Numbers<S>,
    no_tail: Numbers<S>,
    no_beacon: Numbers<S>,
}

impl<S: Simd, const N: usize, const P: usize> Territory<S, N, P> {
    #[inline(always)]
    fn own_tails(&self) -> [&Boards<S, N>; P] {
        self.tails.each_ref()
    }
}

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    #[inline(always)]
    pub fn run(&self) -> Territory<S, N, P> {
        let (mut frontier, mut territory) = self.line_up();
        let mut step = 0;
        for (checkpoint, &until) in CHECKPOINTS.iter().enumerate() {
            let gap = (until - step) as i16;
            while step < until {
                step += 1;
                self.spread(&mut frontier, &mut territory.land, step);
            }
            if until == HORIZON && self.terrain.family == Family::Constrictor {
                self.run_on(&mut frontier, &mut territory.land);
            }
            let changed = if gap == 1 { self.words_at(step) } else { Words::ALL };
            if changed.has(0) {
                self.tally(&mut frontier, &territory, 0);
            }
            if changed.has(1) {
                self.tally(&mut frontier, &territory, 1);
            }
            self.measure(&mut frontier, &mut territory, checkpoint, gap);
        }
        if self.terrain.family == Family::Constrictor {
            territory.estate = self.inherit(&mut frontier, &territory);
        }
        territory
    }

    /// The words in which a step can win cells.
    #[inline(always)]
    fn words_at(&self, step: usize) -> Words {
        match self.schedule.colour {
            Some(colour) => Words::like(colour + step),
            None => Words::ALL,
        }
    }

    /// Spreads until no lane grows. Nothing opens past the horizon, so stopping changes no result.
    #[inline(always)]
    fn run_on(&self, frontier: &mut Frontier<S, N, P>, land: &mut [Boards<S, N>; P]) {
        let mut before = frontier.unclaimed;
        for step in HORIZON + 1..=HORIZON + RUN_ON {
            self.spread(frontier, land, step);
            if step.is_multiple_of(2) {
                let mut grown = S::u64s::splat(self.simd, 0);
                for (&before, after) in before.iter().zip(frontier.unclaimed) {
                    grown |= before ^ after;
                }
                if grown.simd_eq(0).all_true() {
                    break;
                }
                before = frontier.unclaimed;
            }
        }
    }

    /// Each seat's land once the one with the least has died and its cells are shared out.
    #[inline(always)]
    fn inherit(
        &self,
        frontier: &mut Frontier<S, N, P>,
        territory: &Territory<S, N, P>,
    ) -> Numbers<S> {
        let (simd, area) = (self.simd, territory.area[CHECKPOINTS.len() - 1]);
        let heirs = positive::<S>(self.snakes.health)
            * positive::<S>(area - self.standing_among(area, self.snakes.health).least);
        let mut land = territory.land;
        for (seat, land) in land.iter_mut().enumerate() {
            frontier.running[seat] = where_positive(simd, heirs, seat);
            for (word, land) in land.iter_mut().enumerate() {
                let freed = !frontier.running[seat] & (*land | self.parent.bodies[seat].0[word]);
                *land &= frontier.running[seat];
                frontier.unclaimed[word] |= freed;
                frontier.gone[word] |= freed;
            }
        }
        self.run_on(frontier, &mut land);
        count(simd, &land, &everywhere(simd, !Bits::EMPTY))
    }

    /// How each seat's number compares with those of the rivals for which `counted` is positive.
    #[inline(always)]
    pub fn standing_among(&self, numbers: Numbers<S>, counted: Numbers<S>) -> Standing<S> {
        let zero = S::i16s::splat(self.simd, 0);
        let mut standing = Standing::<S> { least: zero + FAR, most: zero, ahead: zero };
        for places in 1..SEATS as u32 {
            let (theirs, counts) = (
                from_seat_after::<S>(numbers, places),
                from_seat_after::<S>(counted, places).simd_gt(0),
            );
            standing.least = counts.select(standing.least.min(theirs), standing.least);
            standing.most = counts.select(standing.most.max(theirs), standing.most);
            standing.ahead += counts.select(positive::<S>(theirs - numbers), zero);
        }
        standing
    }

    /// The ply that the children are at.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        usize::from(self.parent.ply) + 1
    }

    #[inline(always)]
    fn beacon(&self) -> Bits<N> {
        match self.terrain.family {
            Family::Gold if self.parent.gold.is_empty() => self.terrain.centres,
            Family::Gold => self.parent.gold,
            _ => !self.terrain.harmful_at(self.ply() + 1),
        }
    }

    #[inline(always)]
    fn line_up(&self) -> (Frontier<S, N, P>, Territory<S, N, P>) {
        let (simd, snakes) = (self.simd, &self.snakes);
        let (none, zero) = (S::u64s::splat(simd, 0), S::i16s::splat(simd, 0));
        let mut frontier = Frontier::<S, N, P> {
            unclaimed: [!none; N],
            late: [none; N],
            gone: [none; N],
            running: [none; P],
            yields: [[none; P]; P],
            area: [zero; 2],
            food: [zero; 2],
            no_body: !zero,
            no_tail: !zero,
            no_beacon: !zero,
        };
        let (mut heads, mut tails) = ([[none; N]; P], [[none; N]; P]);
        for seat in 0..P {
            let alive = where_positive(simd, snakes.health, seat);
            let ate =
                where_positive(simd, snakes.length - self.parent.snakes[seat].length as i16, seat);
            let place = of_seat::<S>(snakes.place, seat);
            let bit = (alive & 1) << (place & 63);
            let mut tail = Bits::<N>::EMPTY;
            if self.parent.is_alive(seat) {
                let moved = usize::from(self.parent.snakes[seat].stacked == 0);
                tail.insert(self.world.segment(
                    seat,
                    self.parent.ply,
                    self.parent.span(seat).saturating_sub(1 + moved),
                ));
            }
            for word in 0..N {
                heads[seat][word] = (place >> 6).simd_eq(word as u64).select(bit, none);
                tails[seat][word] = alive & tail.0[word];
                frontier.unclaimed[word] &= !heads[seat][word];
                frontier.late[word] |= ate & self.parent.bodies[seat].0[word];
                frontier.gone[word] |= !alive & self.parent.bodies[seat].0[word];
            }
            frontier.running[seat] = alive;
            for (other, yields) in frontier.yields[seat].iter_mut().enumerate() {
                let shorter =
                    of_seat::<S>(snakes.length, other).simd_lt(of_seat::<S>(snakes.length, seat));
                *yields = shorter.select(none, !none);
            }
        }
        let (mut empty, mut covered, mut food) = ([none; N], [none; N], [none; N]);
        let open = &self.schedule.open[0];
        for word in 0..N {
            covered[word] =
                frontier.unclaimed[word] & !frontier.gone[word] & self.schedule.bodies[0].0[word];
            empty[word] = frontier.unclaimed[word] & !covered[word] & open.0[word];
            food[word] = frontier.unclaimed[word] & self.parent.food.0[word];
        }
        let territory = Territory {
            heads,
            land: heads,
            near: heads,
            empty,
            covered,
            food,
            tails,
            area: [zero; CHECKPOINTS.len()],
            slack: zero + i16::MAX,
            trapped_at: zero,
            food_steps: zero,
            food_wealth: zero,
            tail_steps: zero,
            body_steps: zero,
            beacon_steps: zero,
            estate: zero,
        };
        // Where the fill goes by colour, the first step tallies only the other.
        if self.schedule.colour.is_some() {
            let heads = positive::<S>(snakes.health);
            frontier.area = [heads, heads];
            frontier.no_tail = miss(simd, &territory.land, territory.own_tails(), Words::ALL);
            if self.terrain.family.has_extras() {
                let beacon = everywhere(simd, self.beacon());
                frontier.no_beacon = miss(simd, &territory.land, [&beacon; P], Words::ALL);
            }
        }
        (frontier, territory)
    }

    #[inline(always)]
    fn spread(&self, frontier: &mut Frontier<S, N, P>, land: &mut [Boards<S, N>; P], step: usize) {
        let open = &self.schedule.open[step.min(HORIZON)];
        let (bodies, before) = (
            &self.schedule.bodies[step.min(HORIZON)],
            &self.schedule.bodies[(step - 1).min(HORIZON)],
        );
        let (start, words) = (*land, self.words_at(step));
        for word in 0..N {
            if !words.has(word) {
                continue;
            }
            let blocked =
                ((frontier.late[word] & before.0[word]) | bodies.0[word]) & !frontier.gone[word];
            let available = frontier.unclaimed[word] & !blocked & open.0[word];
            let mut reached = [available; P];
            for seat in 0..P {
                reached[seat] &=
                    self.edges.beside::<S>(&start[seat], word) & frontier.running[seat];
                frontier.unclaimed[word] &= !reached[seat];
            }
            for seat in 0..P {
                let mut won = reached[seat];
                for (other, &contested) in reached.iter().enumerate() {
                    if other != seat {
                        won &= !(contested & frontier.yields[seat][other]);
                    }
                }
                land[seat][word] |= won;
            }
        }
    }

    /// Counts what has been won in the even words, or in the odd.
    #[inline(always)]
    fn tally(&self, frontier: &mut Frontier<S, N, P>, territory: &Territory<S, N, P>, half: usize) {
        let (simd, land, words) = (self.simd, &territory.land, Words::like(half));
        frontier.area[half] = count_in(simd, land, &everywhere(simd, !Bits::EMPTY), words);
        frontier.food[half] = count_in(simd, land, &territory.food, words);
        frontier.no_body &= miss(simd, land, [&territory.covered; P], words);
        frontier.no_tail &= miss(simd, land, territory.own_tails(), words);
        if self.terrain.family.has_extras() {
            frontier.no_beacon &= miss(simd, land, [&everywhere(simd, self.beacon()); P], words);
        }
    }

    #[inline(always)]
    fn measure(
        &self,
        frontier: &mut Frontier<S, N, P>,
        territory: &mut Territory<S, N, P>,
        checkpoint: usize,
        gap: i16,
    ) {
        let (simd, step) = (self.simd, CHECKPOINTS[checkpoint] as i16);
        let area = frontier.area[0] + frontier.area[1] - 1;
        territory.area[checkpoint] = area;
        if checkpoint == NEAR {
            territory.near = territory.land;
        } else if checkpoint > NEAR {
            territory.slack = territory.slack.min(area - step);
        }
        // A snake with fewer cells than steps would be dead before anything else opens.
        let cramped = positive::<S>(-area + step);
        territory.trapped_at += cramped * self.unless_reached(territory.trapped_at, step);
        let food = frontier.food[0] + frontier.food[1];
        territory.food_wealth += food;
        territory.food_steps += self.unless_reached(food, gap);
        territory.body_steps += frontier.no_body & gap;
        territory.tail_steps += frontier.no_tail & gap;
        territory.beacon_steps += frontier.no_beacon & gap;
        let cramped: S::u64s = cramped.bitcast();
        for (seat, running) in frontier.running.iter_mut().enumerate() {
            let none = S::u64s::splat(simd, 0);
            *running = (cramped & 1 << (16 * seat)).simd_eq(0).select(*running, none);
        }
    }

    /// `steps` for the seats that have `found` nothing, else 0.
    #[inline(always)]
    fn unless_reached(&self, found: Numbers<S>, steps: i16) -> Numbers<S> {
        found.simd_eq(0).select(S::i16s::splat(self.simd, steps), S::i16s::splat(self.simd, 0))
    }
}
