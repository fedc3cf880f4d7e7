//! The bitboard form of a position: a small [`State`] to copy, and the [`World`] it lives in.
//!
//! `N` is the bitboard's width in words and `P` the number of seats.

use super::{Bits, Cell, Direction, Directions, Era, Grid, MAX_HEALTH, Phase, Position, Rules};
use std::sync::Arc;

/// How many turns a line of play may run past the position it was loaded from.
pub(crate) const MAX_PLY: usize = 200;

/// One snake's numbers. Its cells are in the world's trail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SnakeState {
    pub head: Cell,
    pub length: u16,
    /// Extra segments on the tail's cell. The tail stays put until they are used up.
    pub stacked: u16,
    pub health: u8,
    pub coins: u8,
}

impl SnakeState {
    /// Grows by one, and gains up to `meal` of health.
    #[inline(always)]
    pub fn eat(&mut self, meal: u8) {
        self.health = (self.health + meal).min(MAX_HEALTH);
        self.length += 1;
        self.stacked += 1;
    }
}

const _: () = assert!(size_of::<SnakeState>() == 8);

/// Everything that changes from turn to turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State<const N: usize, const P: usize> {
    pub bodies: [Bits<N>; P],
    pub food: Bits<N>,
    pub gold: Bits<N>,
    pub snakes: [SnakeState; P],
    /// One bit a seat.
    pub alive: u16,
    /// Turns played since loading.
    pub ply: u16,
    /// Which of the world's phases has the hazards.
    pub phase: u8,
}

/// What the states of one line of play share. Stepping a state overwrites the history after
/// it, so a depth-first walk needs no undo.
#[derive(Clone, Debug)]
pub(crate) struct World<const N: usize, const P: usize> {
    pub grid: Arc<Grid>,
    pub rules: Rules,
    /// The turn at ply 0.
    pub turn: u32,
    pub board: Bits<N>,
    /// Walls by ply. The last entry holds from then on.
    pub walls: Vec<Bits<N>>,
    /// The hazards, at first those of ply 0.
    pub phases: Vec<Phase>,
    /// Whether any cell has or can get a hazard.
    pub hazardous: bool,
    /// Each seat's head by time; ply 0 is at `origin`, with the loaded bodies before it.
    pub(super) trail: Vec<[Cell; P]>,
    pub(super) origin: usize,
    /// In snail mode, the cell and depth that each seat left behind, by ply.
    pub(super) slime: Vec<[(Cell, u16); P]>,
}

impl<const N: usize, const P: usize> World<N, P> {
    /// Seats the snakes of `position` that `seated` lists, for lines of up to `plies` turns.
    pub fn load(position: &Position, seated: &[usize], plies: usize) -> (Self, State<N, P>) {
        let snakes = || seated.iter().map(|&index| &position.snakes[index]);
        let origin = snakes().map(|snake| snake.body.len()).max().unwrap_or(0);
        let mut trail = vec![[Cell::OFF; P]; origin + plies + 1];
        let mut state = State {
            bodies: [Bits::EMPTY; P],
            food: position.food.iter().copied().collect(),
            gold: position.gold.iter().copied().collect(),
            snakes: [SnakeState::default(); P],
            alive: 0,
            ply: 0,
            phase: 0,
        };
        for (seat, snake) in snakes().enumerate() {
            let mut span = 0;
            for stack in snake.body.chunk_by(PartialEq::eq) {
                trail[origin - span][seat] = stack[0];
                state.bodies[seat].insert(stack[0]);
                span += 1;
            }
            state.alive |= 1 << seat;
            state.snakes[seat] = SnakeState {
                head: snake.head(),
                length: snake.body.len() as u16,
                stacked: (snake.body.len() - span) as u16,
                health: snake.health,
                coins: snake.gold,
            };
        }
        let rules = position.rules;
        let hazardous = rules.snail || !position.hazards.is_empty();
        let area = position.grid.area();
        let world = Self {
            grid: position.grid.clone(),
            rules,
            turn: position.turn,
            board: Bits::first(area),
            walls: vec![position.walls.iter().copied().collect()],
            phases: vec![Phase::lasting(position.hazards.by_cell(if hazardous {
                area
            } else {
                0
            }))],
            hazardous,
            trail,
            origin,
            slime: vec![[(Cell::OFF, 0); P]; if rules.snail { plies + 1 } else { 0 }],
        };
        (world, state)
    }

    #[inline(always)]
    pub fn walls_at(&self, ply: usize) -> &Bits<N> {
        &self.walls[ply.min(self.walls.len() - 1)]
    }

    /// Where the seat's head was `age` turns before `ply`; [`Cell::OFF`] if that is not known.
    #[inline(always)]
    pub fn segment(&self, seat: usize, ply: u16, age: usize) -> Cell {
        let time = (self.origin + usize::from(ply)).wrapping_sub(age);
        self.trail.get(time).map_or(Cell::OFF, |heads| heads[seat])
    }

    /// The seat's cells from the one that is `age` turns old up to its head at `ply`.
    #[inline(always)]
    pub fn segments_from(&self, seat: usize, ply: u16, age: usize) -> impl Iterator<Item = Cell> {
        let now = self.origin + usize::from(ply);
        self.trail[now.saturating_sub(age)..=now].iter().map(move |heads| heads[seat])
    }

    /// How many hazards lie on `cell` at `ply` of the current line, in a `phase`.
    #[inline(always)]
    pub fn hazard_depth(&self, cell: Cell, ply: u16, phase: u8) -> u16 {
        let mut depth =
            self.phases[usize::from(phase)].depths.get(cell.index()).copied().unwrap_or(0);
        for laid in self.slime.iter().skip(1).take(ply.into()) {
            depth = depth.saturating_sub(1);
            for &(place, amount) in laid {
                depth = depth.saturating_add(if place == cell { amount } else { 0 });
            }
        }
        depth
    }
}

impl<const N: usize, const P: usize> State<N, P> {
    #[inline(always)]
    pub fn is_alive(&self, seat: usize) -> bool {
        self.alive >> seat & 1 == 1
    }

    /// Whether fewer than two seats are alive.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.alive & self.alive.wrapping_sub(1) == 0
    }

    /// How many cells the seat's body covers.
    #[inline(always)]
    pub fn span(&self, seat: usize) -> usize {
        usize::from(self.snakes[seat].length - self.snakes[seat].stacked)
    }

    #[inline(always)]
    pub fn tail(&self, world: &World<N, P>, seat: usize) -> Cell {
        world.segment(seat, self.ply, self.span(seat) - 1)
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bits<N> {
        let mut all = Bits::EMPTY;
        for &body in &self.bodies {
            all = all | body;
        }
        all
    }

    /// Each seat's moves that are not certain death next turn.
    #[inline(always)]
    pub fn open_moves(&self, world: &World<N, P>) -> [Directions; P] {
        let floor = self.floor(world);
        let mut free = floor & !self.covered_next_turn(world);
        let mut open = [Directions::default(); P];
        for (seat, open) in open.iter_mut().enumerate().filter(|&(seat, _)| self.is_alive(seat)) {
            *open = self.moves_with_health(world, seat);
            if open.0 != Directions::ALL.0 && self.vanishes(world, seat) {
                free = free | (self.bodies[seat] & floor);
            }
        }
        for (seat, open) in open.iter_mut().enumerate().filter(|&(seat, _)| self.is_alive(seat)) {
            open.0 &= self.moves_onto(world, seat, &free).0;
        }
        open
    }

    /// The cells that bodies still cover once the tails have moved.
    #[inline(always)]
    pub fn covered_next_turn(&self, world: &World<N, P>) -> Bits<N> {
        let mut covered = self.occupied();
        for seat in 0..P {
            if self.is_alive(seat) && self.snakes[seat].stacked == 0 {
                covered.remove(self.tail(world, seat));
            }
        }
        covered
    }

    /// The cells of the board that have no wall next turn.
    #[inline(always)]
    pub fn floor(&self, world: &World<N, P>) -> Bits<N> {
        world.board & !*world.walls_at(usize::from(self.ply) + 1)
    }

    /// Whether hunger, a hazard or a wall removes the seat whatever it plays. That happens before
    /// collisions are counted, so its body is in nobody's way.
    pub fn vanishes(&self, world: &World<N, P>, seat: usize) -> bool {
        let on_floor = self.moves_onto(world, seat, &self.floor(world));
        world.rules.era == Era::Modern && self.moves_with_health(world, seat).0 & on_floor.0 == 0
    }

    #[inline(always)]
    fn moves_onto(&self, world: &World<N, P>, seat: usize, cells: &Bits<N>) -> Directions {
        let mut moves = 0;
        for (direction, cell) in world.grid.steps(self.snakes[seat].head).into_iter().enumerate() {
            moves |= u8::from(cells.contains(cell)) << direction;
        }
        Directions(moves)
    }

    /// The moves after which the seat has health left.
    #[inline(always)]
    fn moves_with_health(&self, world: &World<N, P>, seat: usize) -> Directions {
        let SnakeState { head, health, .. } = self.snakes[seat];
        if health > 1 && !world.hazardous {
            return Directions::ALL;
        }
        let mut moves = self.moves_onto(world, seat, &self.food);
        for (direction, cell) in world.grid.steps(head).into_iter().enumerate() {
            let depth = world.hazard_depth(cell, self.ply, self.phase);
            moves.0 |= u8::from(world.rules.health_after(health, depth) > 0) << direction;
        }
        moves
    }

    /// The cheap fixed policy: the open move with food or the most room beside it.
    pub fn roomiest_move(&self, world: &World<N, P>, seat: usize, open: Directions) -> Direction {
        if open.is_empty() {
            return Direction::default();
        }
        let free = world.board & !self.occupied() & !*world.walls_at(self.ply.into());
        let steps = world.grid.steps(self.snakes[seat].head);
        let appeal = |&direction: &Direction| {
            let cell = steps[direction as usize];
            let room = world.grid.neighbours(cell).filter(|&next| free.contains(next)).count();
            (
                room > 0,
                self.food.contains(cell),
                world.hazard_depth(cell, self.ply, self.phase) == 0,
                room,
            )
        };
        open.iter().max_by_key(appeal).unwrap_or_default()
    }
}
