//! From the root's numbers to one move.

use super::Proof;
use super::tree::Node;
use crate::game::{Direction, Random};
use rand::RngExt;

/// Moves are drawn by their chance squared this many times: near greedy, but a true coin flip
/// stays one.
const GREED: u32 = 3;
/// Keeps the best safe move in the draw when the policy had all but dropped it.
const SAFE_BONUS: f32 = 0.05;

/// One of a seat's moves at the root.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub direction: Direction,
    pub chance: f32,
    pub worth: f32,
    /// The chance that a rival meets us there and we die.
    pub risk: f32,
}

/// Draws a move by the policy, passing over risky ones unless they are worth the risk.
pub(super) fn draw(candidates: &[Candidate], random: &mut Random) -> Direction {
    let expected = |candidate: &Candidate| candidate.worth * (1.0 - candidate.risk);
    let safest = candidates.iter().max_by(|a, b| expected(a).total_cmp(&expected(b)));
    let Some(safest) = safest else { return Direction::default() };
    let too_risky = |candidate: &Candidate| candidate.risk > safest.risk;
    let guarded = candidates.iter().any(too_risky);
    let weight = |candidate: &Candidate| match candidate {
        _ if too_risky(candidate) => 0.0,
        _ => {
            let bonus =
                if guarded && candidate.direction == safest.direction { SAFE_BONUS } else { 0.0 };
            (0..GREED).fold(candidate.chance + bonus, |weight, _| weight * weight)
        }
    };
    let mut left = random.random::<f32>() * candidates.iter().map(weight).sum::<f32>();
    let drawn = candidates.iter().find(|candidate| {
        left -= weight(candidate);
        left < 0.0
    });
    drawn.unwrap_or(safest).direction
}

/// The move that a proof dictates for seat 0: the fastest win, or in a lost game the move that
/// the fewest replies refute, and of those the one that lasts longest.
pub(super) fn by_proof(root: Node<'_>, seats: usize) -> Option<(Direction, Proof)> {
    if let Some((direction, turns)) = root.forced_win(0) {
        return Some((direction, Proof::Win(turns)));
    }
    let (_, turns) = (1..seats).find_map(|rival| root.forced_win(rival))?;
    let resistance = |&direction: &Direction| {
        let replies = root.children().filter(|(_, link)| link.move_of(0) == direction);
        let losses = replies
            .clone()
            .filter_map(|(_, link)| link.fate.winner())
            .filter(|&(winner, _)| winner != 0);
        let hope: u32 = replies.map(|(value, _)| u32::from(value[0])).sum();
        (std::cmp::Reverse(losses.clone().count()), losses.map(|(_, turns)| turns).min(), hope)
    };
    let direction = root.children().map(|(_, link)| link.move_of(0)).max_by_key(resistance)?;
    Some((direction, Proof::Loss(turns)))
}
