//! One turn of the rules, as named stages. Sets of seats are bit masks.

use super::{Bits, COINS_TO_WIN, Cell, Direction, Era, MAX_HEALTH, State, World};

/// What a meal was worth in 2016.
const MEAL_2016: u8 = 30;

/// The seats that each rule removed. A seat may be in several; the first names the cause.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deaths {
    pub hazard: u16,
    pub hunger: u16,
    pub wall: u16,
    pub own_body: u16,
    pub other_body: u16,
    pub head: u16,
    pub outbid: u16,
}

impl<const N: usize, const P: usize> State<N, P> {
    /// Plays one turn, short of what spawns. Dead seats' moves are ignored.
    #[inline(always)]
    pub fn step(&mut self, world: &mut World<N, P>, moves: &[Direction; P]) -> Deaths {
        let mut deaths = Deaths::default();
        self.move_snakes(world, moves);
        match world.rules.era {
            Era::Modern => {
                deaths.hazard = self.reduce_health(world);
                self.feed(MAX_HEALTH);
                deaths.hazard &= self.starved();
                deaths.hunger = self.starved();
                deaths.wall = self.crashed(world);
                self.eliminate(deaths.hunger | deaths.wall);
                self.collide(&mut deaths);
                self.eliminate(deaths.own_body | deaths.other_body | deaths.head);
                deaths.outbid = self.collect_gold();
            }
            Era::Of2016 => {
                deaths.wall = self.crashed(world);
                self.collide(&mut deaths);
                self.eliminate(deaths.wall | deaths.own_body | deaths.other_body | deaths.head);
                self.feed(MEAL_2016);
                deaths.outbid = self.collect_gold();
                self.reduce_health(world);
                deaths.hunger = self.starved();
                self.eliminate(deaths.hunger);
            }
        }
        self.eliminate(deaths.outbid);
        self.place_heads();
        if world.rules.constrictor {
            self.constrict();
        }
        if world.rules.snail {
            self.keep_slime_off_heads(world);
        }
        if world.hazardous {
            let due = self.due_phases(world);
            self.phase = if due.len() == 1 { due.start } else { self.phase };
        }
        deaths
    }

    /// Moves heads and tails. Until `place_heads`, `bodies` holds only what a head can hit.
    #[inline(always)]
    fn move_snakes(&mut self, world: &mut World<N, P>, moves: &[Direction; P]) {
        let mut heads = [Cell::OFF; P];
        let mut slime = [(Cell::OFF, 0); P];
        for seat in 0..P {
            if !self.is_alive(seat) {
                continue;
            }
            if self.snakes[seat].stacked > 0 {
                self.snakes[seat].stacked -= 1;
            } else {
                let tail = self.tail(world, seat);
                self.bodies[seat].remove(tail);
                slime[seat] = (tail, self.snakes[seat].length);
            }
            heads[seat] = world.grid.steps(self.snakes[seat].head)[moves[seat] as usize];
            self.snakes[seat].head = heads[seat];
        }
        self.ply += 1;
        world.trail[world.origin + usize::from(self.ply)] = heads;
        if world.rules.snail {
            world.slime[usize::from(self.ply)] = slime;
        }
    }

    /// Takes hunger and hazard damage, and returns the seats that stood on a hazard.
    #[inline(always)]
    fn reduce_health(&mut self, world: &World<N, P>) -> u16 {
        let mut burnt = 0;
        for (index, seat) in self.snakes.iter_mut().enumerate() {
            if !world.hazardous {
                seat.health = seat.health.saturating_sub(1);
            } else {
                let depth = world.hazard_depth(seat.head, self.ply - 1, self.phase);
                seat.health = world.rules.health_after(seat.health, depth);
                burnt |= u16::from(depth > 0) << index;
            }
        }
        burnt
    }

    /// Feeds every head on food. A meal also undoes this turn's hunger and hazard damage.
    #[inline(always)]
    fn feed(&mut self, meal: u8) {
        let fed = self.heads_on(&self.food);
        if fed == 0 {
            return;
        }
        for (index, seat) in self.snakes.iter_mut().enumerate() {
            if fed >> index & 1 == 1 {
                seat.eat(meal);
                self.food.remove(seat.head);
            }
        }
    }

    #[inline(always)]
    fn starved(&self) -> u16 {
        self.living_where(|seat| self.snakes[seat].health == 0)
    }

    #[inline(always)]
    fn crashed(&self, world: &World<N, P>) -> u16 {
        self.alive & !self.heads_on(&(world.board & !*world.walls_at(self.ply.into())))
    }

    /// Finds all collisions at once, so a snake that dies here still blocks the others.
    #[inline(always)]
    fn collide(&self, deaths: &mut Deaths) {
        let on_a_body = self.heads_on(&self.occupied());
        if on_a_body != 0 {
            deaths.own_body =
                self.living_where(|seat| self.bodies[seat].contains(self.snakes[seat].head));
            deaths.other_body = on_a_body & !deaths.own_body;
        }
        for one in 0..P {
            for other in 0..one {
                let (a, b) = (self.snakes[one], self.snakes[other]);
                if a.head == b.head && self.is_alive(one) && self.is_alive(other) {
                    deaths.head |= u16::from(a.length <= b.length) << one;
                    deaths.head |= u16::from(b.length <= a.length) << other;
                }
            }
        }
    }

    /// Hands out coins, and returns the seats that a fifth coin has beaten.
    #[inline(always)]
    fn collect_gold(&mut self) -> u16 {
        if self.gold.is_empty() {
            return 0;
        }
        for seat in 0..P {
            if self.is_alive(seat) && self.gold.contains(self.snakes[seat].head) {
                self.snakes[seat].coins = self.snakes[seat].coins.saturating_add(1);
                self.gold.remove(self.snakes[seat].head);
            }
        }
        let rich = self.living_where(|seat| self.snakes[seat].coins >= COINS_TO_WIN);
        if rich == 0 { 0 } else { self.alive & !rich }
    }

    #[inline(always)]
    fn eliminate(&mut self, dead: u16) {
        if dead == 0 {
            return;
        }
        self.alive &= !dead;
        for (seat, body) in self.bodies.iter_mut().enumerate() {
            if dead >> seat & 1 == 1 {
                *body = Bits::EMPTY;
            }
        }
    }

    #[inline(always)]
    fn place_heads(&mut self) {
        for seat in 0..P {
            if self.is_alive(seat) {
                self.bodies[seat].insert(self.snakes[seat].head);
            }
        }
    }

    #[inline(always)]
    fn constrict(&mut self) {
        self.food = Bits::EMPTY;
        for seat in &mut self.snakes {
            seat.health = MAX_HEALTH;
            if seat.stacked == 0 {
                seat.stacked = 1;
                seat.length += 1;
            }
        }
    }

    #[inline(always)]
    fn keep_slime_off_heads(&self, world: &mut World<N, P>) {
        for (cell, depth) in &mut world.slime[usize::from(self.ply)] {
            if self.living_where(|seat| self.snakes[seat].head == *cell) != 0 {
                *depth = 0;
            }
        }
    }

    #[inline(always)]
    fn heads_on(&self, cells: &Bits<N>) -> u16 {
        self.living_where(|seat| cells.contains(self.snakes[seat].head))
    }

    #[inline(always)]
    fn living_where(&self, test: impl Fn(usize) -> bool) -> u16 {
        let mut seats = 0;
        for seat in 0..P {
            seats |= u16::from(test(seat)) << seat;
        }
        seats & self.alive
    }
}
