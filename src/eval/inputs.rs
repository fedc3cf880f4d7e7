//! The net's inputs for one turn, as rows of a table. The trainer learns from these.

use super::extractor::Extractor;
use super::features::{MOST_MOVE_INPUTS, MoveInputs};
use super::{Family, Feature, Shape};
use crate::game::{
    Direction, Directions, Outcomes, Position, SEATS, Seated, Seating, State, World,
};
use fearless_simd::Level;

/// A short list of rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows<const MOST: usize> {
    rows: [u16; MOST],
    len: u8,
}

/// One snake's inputs.
#[derive(Clone, Debug)]
pub(crate) struct SnakeInputs {
    /// Those of the position after the turn, before anything spawns; none if the snake died.
    pub position: Option<Rows<{ Feature::COUNT }>>,
    /// Its nearest rival there.
    pub nearest: u8,
    /// Those of each open move, and of the one played.
    pub moves: [Option<Rows<MOST_MOVE_INPUTS>>; 4],
    pub played: Direction,
}

impl<const MOST: usize> Rows<MOST> {
    pub fn as_slice(&self) -> &[u16] {
        &self.rows[..self.len.into()]
    }

    fn of(first_rows: &[Option<u16>], buckets: impl Iterator<Item = (Feature, u16)>) -> Self {
        let mut list = Self { rows: [0; MOST], len: 0 };
        for row in
            buckets.filter_map(|(feature, bucket)| Some(first_rows[feature as usize]? + bucket))
        {
            list.rows[usize::from(list.len)] = row;
            list.len += 1;
        }
        list
    }
}

/// Each snake's inputs when two to four snakes play `moves`, unless that ends the game.
pub(crate) fn inputs_of_turn(
    shape: &Shape,
    position: &Position,
    moves: &[Direction],
) -> Option<Vec<SnakeInputs>> {
    Seating((0..moves.len()).collect())
        .run(position, Turn { shape, family: Family::of(position), moves })
}

struct Turn<'a> {
    shape: &'a Shape,
    family: Family,
    moves: &'a [Direction],
}

impl Seated for Turn<'_> {
    type Output = Option<Vec<SnakeInputs>>;
    const OUTCOMES: Outcomes = Outcomes::Each;
    const PLIES: usize = 1;

    fn run<const N: usize, const P: usize>(
        self,
        mut world: World<N, P>,
        parent: State<N, P>,
    ) -> Self::Output {
        let (joint, mut child) =
            (std::array::from_fn(|seat| self.moves.get(seat).copied().unwrap_or_default()), parent);
        let mut choices = parent.open_moves(&world);
        child.step(&mut world, &joint);
        child.spawn_gold(&world);
        if child.is_over() {
            return None;
        }
        choices.iter_mut().zip(joint).for_each(|(moves, played)| moves.0 |= 1 << played as u8);
        let mut extractor = Extractor::new(Level::new(), &world, self.family, &[self.shape]);
        extractor.extract_moves(&world, &parent, &choices);
        extractor.push(&world, &child, 0);
        extractor.extract_children(&world, &parent);
        Some(self.rows(child.alive, &choices, &extractor.buckets[0], &extractor.moves))
    }
}

impl Turn<'_> {
    fn rows(
        &self,
        alive: u16,
        choices: &[Directions],
        buckets: &super::features::Buckets,
        moves: &[[MoveInputs; 4]],
    ) -> Vec<SnakeInputs> {
        let first_rows = self.shape.first_rows();
        let snake = |(seat, &played): (usize, &Direction)| {
            let of_position = self.shape.features.iter().filter(|feature| !feature.is_of_move());
            let of_position = of_position
                .map(|&feature| (feature, buckets.by_feature[feature as usize][seat] as u16));
            let of_move = |direction: Direction| {
                Rows::of(&first_rows, moves[seat][direction as usize].as_slice().iter().copied())
            };
            SnakeInputs {
                position: (alive >> seat & 1 == 1).then(|| Rows::of(&first_rows, of_position)),
                nearest: ((seat + buckets.nearest[seat] as usize) % SEATS) as u8,
                moves: Direction::ALL
                    .map(|direction| choices[seat].contains(direction).then(|| of_move(direction))),
                played,
            }
        };
        self.moves.iter().enumerate().map(snake).collect()
    }
}
