//! Fits a position of any size into four seats and a fixed bitboard width.

use super::{
    Bits, Cell, Direction, MAX_PLY, MAX_SNAKES, MOST_WORDS, Outcomes, Position, State, World,
    with_words,
};

/// The most snakes that are searched at once.
pub(crate) const SEATS: usize = 4;
/// How many turns the snakes without a seat are played ahead.
const CROWD_FORESIGHT: usize = 12;

/// Work that is compiled once for each bitboard width `N` and seat count `P`.
pub(crate) trait Seated {
    type Output;
    /// How the work takes a change of the map that has several outcomes.
    const OUTCOMES: Outcomes;
    /// The most turns that it plays ahead.
    const PLIES: usize = MAX_PLY;
    fn run<const N: usize, const P: usize>(
        self,
        world: World<N, P>,
        state: State<N, P>,
    ) -> Self::Output;
}

/// Which snakes have a seat: the first is ours, and the rest are its nearest rivals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seating(pub Vec<usize>);

impl Seating {
    pub fn around(position: &Position, you: usize) -> Self {
        let head = position.snakes[you].head();
        let mut rivals: Vec<usize> = position.rivals(you).map(|(index, _)| index).collect();
        rivals.sort_by_key(|&rival| position.grid.distance(head, position.snakes[rival].head()));
        rivals.truncate(SEATS - 1);
        // Seats stay the same from turn to turn, so that a tree can be kept.
        rivals.sort_unstable();
        rivals.insert(0, you);
        Self(rivals)
    }

    pub fn run<J: Seated>(&self, position: &Position, job: J) -> J::Output {
        // Only the ladders' boards are worth a copy of the work for each count of snakes.
        with_words!(position.grid.area(), N => match self.0.len() {
            ..=2 => self.run_in::<N, { if N == 2 { 2 } else { SEATS } }, J>(position, job),
            3 => self.run_in::<N, { if N == 2 { 3 } else { SEATS } }, J>(position, job),
            _ => self.run_in::<N, SEATS, J>(position, job),
        })
    }

    fn run_in<const N: usize, const P: usize, J: Seated>(
        &self,
        position: &Position,
        job: J,
    ) -> J::Output {
        let (mut world, mut state) = World::<N, P>::load(position, &self.0, J::PLIES);
        world.foresee(position, J::OUTCOMES);
        if position.snakes.len() > P {
            let narrowed = |walls: Bits<MOST_WORDS>| walls.iter().collect();
            world.walls = self.crowd_as_walls(position).into_iter().map(narrowed).collect();
            state.food = position
                .food
                .iter()
                .copied()
                .filter(|&food| self.is_nearest(position, food))
                .collect();
        }
        job.run(world, state)
    }

    /// Whether a seated snake is as near to `cell` as any; if not, the crowd takes what is there.
    fn is_nearest(&self, position: &Position, cell: Cell) -> bool {
        let distance = |snake: usize| position.grid.distance(position.snakes[snake].head(), cell);
        self.0.iter().copied().map(distance).min() == (0..position.snakes.len()).map(distance).min()
    }

    /// Plays the crowd ahead by the cheap policy, and returns the walls plus its bodies by ply.
    fn crowd_as_walls(&self, position: &Position) -> Vec<Bits<MOST_WORDS>> {
        let everyone: Vec<usize> = (0..position.snakes.len()).collect();
        let (mut world, mut state) =
            World::<MOST_WORDS, MAX_SNAKES>::load(position, &everyone, CROWD_FORESIGHT);
        let crowd = || everyone.iter().copied().filter(|snake| !self.0.contains(snake));
        let fixed = world.walls[0];
        let walls_of = |state: &State<MOST_WORDS, MAX_SNAKES>| {
            crowd().fold(fixed, |walls, snake| walls | state.bodies[snake])
        };
        let mut walls = vec![walls_of(&state)];
        // The first ply is exact: it holds no guessed head, and no body is missing by a guessed death.
        let mut certain = walls[0];
        crowd()
            .filter(|&snake| state.snakes[snake].stacked == 0)
            .for_each(|snake| certain.remove(state.tail(&world, snake)));
        for _ in 0..CROWD_FORESIGHT {
            let open = state.open_moves(&world);
            let moves: [Direction; MAX_SNAKES] =
                std::array::from_fn(|snake| state.roomiest_move(&world, snake, open[snake]));
            state.step(&mut world, &moves);
            walls.push(walls_of(&state));
        }
        walls[1] = certain | fixed;
        walls
    }
}
