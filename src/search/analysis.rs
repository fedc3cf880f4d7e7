//! What a search found, read off its root.

use super::choice::{self, Candidate};
use super::run::Root;
use super::solver::ONE;
use super::tree::Node;
use crate::eval::{Seating, win_chances};
use crate::game::{Direction, Random};

/// A result that no reply can change, if no new food appears and no snake picks certain death
/// while it has another move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// We win within this many turns.
    Win(u8),
    /// A rival can force its win within this many turns.
    Loss(u8),
}

/// What the search expects of one snake.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The snake's index in the position.
    pub snake: usize,
    /// The move it should make.
    pub direction: Direction,
    /// Its share, from 0 to 1, of the points for winning and outlasting every searched rival.
    pub value: f32,
    /// Its chance of beating the searched snakes.
    pub win_chance: f32,
    /// Each move that was searched.
    pub moves: Vec<MoveValue>,
}

/// What one move is worth, on the scale of [`Forecast::value`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct MoveValue {
    /// The move.
    pub direction: Direction,
    /// Against the others' policies.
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
    /// Positions played out and judged.
    pub positions: u64,
    /// Turns in the longest line.
    pub depth: u16,
}

impl Analysis {
    /// `risk` gives the chance that a rival meets one of our moves and kills us. Proofs count only
    /// if the tree held the `whole_game`: outliving a few of a crowd proves nothing.
    pub(super) fn of(
        node: Node<'_>,
        root: &Root,
        seating: &Seating,
        whole_game: bool,
        risk: impl Fn(Direction) -> f32,
        random: &mut Random,
    ) -> Self {
        let forecast = |(seat, &snake): (usize, &usize)| {
            let candidate = |direction| {
                let lane = 4 * direction as usize + seat;
                let risk = if seat == 0 { risk(direction) } else { 0.0 };
                Candidate {
                    direction,
                    chance: root.policy[lane],
                    worth: root.worth[lane].min(1.0),
                    risk,
                }
            };
            let mut candidates = Direction::ALL.map(candidate).to_vec();
            candidates.retain(|candidate| candidate.chance > 0.0);
            Forecast::of(node, seat, snake, &candidates, random)
        };
        let mut forecasts: Vec<Forecast> = seating.0.iter().enumerate().map(forecast).collect();
        let proven = choice::by_proof(node, forecasts.len()).filter(|_| whole_game);
        if let Some((ours, _)) = proven {
            forecasts[0].direction = ours;
            for (seat, forecast) in forecasts.iter_mut().enumerate() {
                let win = node.forced_win(seat);
                forecast.value = f32::from(win.is_some());
                forecast.direction = win.map_or(forecast.direction, |(direction, _)| direction);
            }
        }
        let values: Vec<f32> = forecasts.iter().map(|forecast| forecast.value).collect();
        for (forecast, chance) in forecasts.iter_mut().zip(win_chances(&values)) {
            forecast.win_chance = chance;
        }
        Self {
            forecasts,
            proof: proven.map(|(_, proof)| proof),
            positions: root.positions,
            depth: root.depth,
        }
    }
}

impl Forecast {
    fn of(
        node: Node<'_>,
        seat: usize,
        snake: usize,
        candidates: &[Candidate],
        random: &mut Random,
    ) -> Self {
        let move_value = |&Candidate { direction, worth, .. }: &Candidate| {
            let replies = node.children().filter(|(_, link)| link.move_of(seat) == direction);
            let worst = replies.map(|(value, _)| value[seat]).min().unwrap_or(0);
            MoveValue { direction, value: worth, worst: f32::from(worst) / ONE }
        };
        let value: f32 =
            candidates.iter().map(|candidate| candidate.chance * candidate.worth).sum();
        Self {
            snake,
            direction: choice::draw(candidates, random),
            value: value.min(1.0),
            win_chance: 0.0,
            moves: candidates.iter().map(move_value).collect(),
        }
    }
}
