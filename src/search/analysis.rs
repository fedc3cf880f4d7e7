//! What a search found, read off its root.

use super::chance::FIRST_NEW_MEAL;
use super::node::Node;
use super::solver::Solution;
use super::{Belief, choice};
use crate::game::{Direction, Random, Rules};

/// A result that no reply can change, so long as no snake picks certain death while it has another
/// move. It never reaches past a new hazard or wall that the search did not play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// We win within this many turns.
    Win(u8),
    /// A rival can force its win within this many turns.
    Loss(u8),
}

impl Proof {
    /// Whether it takes so long that a snake could grow on food which has yet to spawn.
    pub fn assumes_no_new_food(self, rules: &Rules) -> bool {
        let (Self::Win(turns) | Self::Loss(turns)) = self;
        rules.food_spawns() && u16::from(turns) > FIRST_NEW_MEAL
    }
}

/// What the search expects of one snake.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The snake's index in the position.
    pub snake: usize,
    /// The move it should make.
    pub direction: Direction,
    /// Its expected share of the prize, from 0 to 1. When playing for the rating, that is the share
    /// of the searched rivals that it outlasts.
    pub value: f32,
    /// Its chance of beating the searched snakes, if all are as strong as one another.
    pub win_chance: f32,
    /// The chance of each move, in the order of [`Direction::ALL`].
    pub policy: [f32; 4],
    /// Each move that was searched.
    pub moves: Vec<MoveValue>,
    /// How it was taken to play.
    pub belief: Belief,
}

/// What one move is worth, on the scale of [`Forecast::value`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct MoveValue {
    /// The move.
    pub direction: Direction,
    /// Against the others' policies; among three or more, less a little for any extra risk.
    pub value: f32,
    /// Against the replies that hurt it most.
    pub worst: f32,
}

/// The result of one search.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Our snake first, then up to three of its nearest rivals.
    pub forecasts: Vec<Forecast>,
    /// Our proven result, if there is one.
    pub proof: Option<Proof>,
    /// Positions played out and evaluated.
    pub positions: u64,
    /// Turns in the longest line.
    pub depth: u16,
}

impl Forecast {
    /// All but the chance of winning, which depends on the other snakes' forecasts.
    pub(super) fn of(
        solution: &Solution,
        seat: usize,
        snake: usize,
        belief: Belief,
        random: &mut Random,
    ) -> Self {
        let by_move = |numbers: &[f32; 16]| {
            Direction::ALL.map(|direction| numbers[4 * direction as usize + seat])
        };
        let policy = by_move(&solution.policy);
        let mean = |numbers| {
            by_move(numbers).iter().zip(policy).map(|(number, chance)| number * chance).sum::<f32>()
        };
        let value = mean(&solution.expected).min(1.0);
        let premium = value - mean(&solution.utility);
        let move_value = |direction: Direction| {
            let worst = by_move(&solution.worst)[direction as usize];
            let value = (by_move(&solution.utility)[direction as usize] + premium)
                .clamp(worst.min(1.0), 1.0);
            MoveValue { direction, value, worst }
        };
        let searched =
            Direction::ALL.into_iter().filter(|&direction| policy[direction as usize] > 0.0);
        let moves = searched.map(move_value).collect();
        Self {
            snake,
            direction: choice::draw(policy, random),
            value,
            win_chance: 0.0,
            policy,
            moves,
            belief,
        }
    }
}

impl Analysis {
    /// Lets a forced win at the `root` overrule the policies, which stopped when it was found.
    pub(super) fn apply_proof(&mut self, root: Node<'_>) {
        let won = |seat| Some((seat, root.forced_win(seat)?));
        let Some((winner, (winning, turns))) = (0..self.forecasts.len()).find_map(won) else {
            return;
        };
        self.proof = Some(if winner == 0 { Proof::Win(turns) } else { Proof::Loss(turns) });
        let duel = self.forecasts.len() == 2;
        for (seat, forecast) in self.forecasts.iter_mut().enumerate() {
            forecast.win_chance = f32::from(seat == winner);
            if seat == winner || duel {
                forecast.value = forecast.win_chance;
                forecast.direction =
                    if seat == winner { winning } else { choice::most_resistant(root, seat) };
                forecast.policy =
                    Direction::ALL.map(|direction| f32::from(direction == forecast.direction));
            }
            if seat != winner && duel {
                forecast.moves.iter_mut().for_each(|option| option.value = option.worst);
            }
        }
    }
}
