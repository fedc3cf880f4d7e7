//! Names the turn at which a game was lost, and why.

use super::{Assessment, Participant, Replay, Reviewer};
use crate::game::{Cause, Direction};
use serde::Serialize;

/// A move that gives away this share of what the best move keeps, and at least the small amount
/// below, decided the game by itself.
const DECISIVE_SHARE: f32 = 0.3;
const DECISIVE_LEAST: f32 = 0.05;
/// Suspect turns are searched this many times longer, up to this many of them.
const DEEPER: u64 = 10;
const MOST_SECOND_LOOKS: usize = 12;

/// How a game ended for one snake.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "result", rename_all = "snake_case")]
pub enum Ending {
    /// It was the last one alive.
    Won,
    /// It was alive, with others, when the log ends.
    Unfinished,
    /// It died.
    Lost(Loss),
}

/// What kind of thing lost the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum LossKind {
    /// A clearly better move was there.
    Blunder,
    /// The reply was late or broken, so the last move was repeated.
    #[strum(to_string = "time-out")]
    Timeout,
    /// Every move could be punished, and the rival guessed right.
    #[strum(to_string = "lost coin flip")]
    CoinFlip,
    /// No single move lost it.
    Outplayed,
}

/// The turn after which a snake's chance fell the most and never came back.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    /// What went wrong.
    pub kind: LossKind,
    /// The turn's number.
    pub turn: u32,
    /// The move that was made.
    pub played: Option<Direction>,
    /// The move to make instead, if one was clearly better.
    pub better: Option<Direction>,
    /// Every move that was about as good as the best.
    pub allowed: Vec<Direction>,
    /// Each participant's chance of winning before the move and after it.
    pub chances: Vec<[f32; 2]>,
    /// The turn of its last move.
    pub died: u32,
    /// What killed it, if the log shows that.
    pub cause: Option<Cause>,
}

impl Reviewer {
    /// Judges the snake's game. The turns that matter are searched again, deeper, in `assessments`.
    pub fn ending(
        &self,
        replay: &Replay,
        assessments: &mut [Assessment],
        snake: &Participant,
    ) -> Ending {
        let alive =
            replay.turns.iter().take_while(|turn| turn.position.find(&snake.id).is_some()).count();
        if alive == replay.turns.len() {
            let last = &replay.turns[alive - 1].position;
            return if last.snakes.len() == 1 && !last.rules.solo {
                Ending::Won
            } else {
                Ending::Unfinished
            };
        }
        // A fall may only be the moment when a short search saw what was already lost.
        let mut deeper = self.clone();
        deeper.nodes = self.nodes.saturating_mul(DEEPER);
        let mut looked = Vec::new();
        let index = loop {
            let index = steepest_fall(&replay.chances(assessments, snake)[..=alive]);
            let Some(suspect) = [index, index + 1]
                .into_iter()
                .find(|turn| !looked.contains(turn) && looked.len() < MOST_SECOND_LOOKS)
            else {
                break index;
            };
            assessments[suspect] = deeper.assess(&replay.turns[suspect].position);
            looked.push(suspect);
        };
        Ending::Lost(loss_at(replay, assessments, snake, index, alive - 1))
    }
}

/// The index whose chance lies furthest above all that come after it.
fn steepest_fall(chances: &[f32]) -> usize {
    let (mut best_later, mut steepest) = (0.0, (f32::MIN, 0));
    for (index, &chance) in chances.iter().enumerate().rev().skip(1) {
        if chance - best_later > steepest.0 {
            steepest = (chance - best_later, index);
        }
        best_later = chance.max(best_later);
    }
    steepest.1
}

fn loss_at(
    replay: &Replay,
    assessments: &[Assessment],
    snake: &Participant,
    index: usize,
    last: usize,
) -> Loss {
    let (turn, assessment) = (&replay.turns[index], &assessments[index]);
    let seat = |index: usize| replay.turns[index].position.find(&snake.id).unwrap_or_default();
    let (options, played) = (&assessment.moves[seat(index)], turn.moves[seat(index)]);
    let best = assessment.best(seat(index));
    let safest = options.iter().copied().max_by(|a, b| a.worst.total_cmp(&b.worst));
    let hope = best.map_or(0.0, |best| best.value);
    let ruinous = |value: f32| hope - value >= (hope * DECISIVE_SHARE).max(DECISIVE_LEAST);
    // A move that the search does not list is certain death.
    let (value, worst) = options
        .iter()
        .find(|option| Some(option.direction) == played)
        .map_or((0.0, 0.0), |option| (option.value, option.worst));
    let chances = replay.chances(assessments, snake);
    let sudden = chances[index] - chances[index + 1]
        >= (chances[index] * DECISIVE_SHARE).max(DECISIVE_LEAST);
    let open = turn.position.open_moves(seat(index));
    let suicide = !open.is_empty() && played.is_some_and(|played| !open.contains(played));
    let better = match (played, safest) {
        (None, _) => None,
        _ if suicide || ruinous(value) => best.map(|best| best.direction).or(open.iter().next()),
        (_, Some(safest)) if sudden && ruinous(worst) && !ruinous(safest.worst) => {
            Some(safest.direction)
        }
        _ => None,
    };
    let kind = match better {
        _ if turn.late[seat(index)] => LossKind::Timeout,
        Some(_) => LossKind::Blunder,
        None if sudden && ruinous(worst) => LossKind::CoinFlip,
        None => LossKind::Outplayed,
    };
    let mut allowed = assessment.allowed(&turn.position, seat(index));
    allowed.retain(|&direction| {
        better.is_none() || (Some(direction) != played && Some(direction) != better)
    });
    allowed.extend(better);
    let around = |snake| {
        let chances = replay.chances(assessments, snake);
        [chances[index], chances[index + 1]]
    };
    Loss {
        kind,
        turn: turn.position.turn,
        played,
        better,
        allowed,
        chances: replay.snakes.iter().map(around).collect(),
        died: replay.turns[last].position.turn,
        cause: replay.turns[last].cause_of_death(seat(last)),
    }
}
