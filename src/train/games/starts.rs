//! Where training games begin.

use crate::arena::opening;
use crate::eval::Family;
use crate::game::{MAX_HEALTH, Position, Random, SEATS};
use crate::io::files_in;
use crate::review::Replay;
use crate::train::TrainingPlan;
use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use std::path::Path;

/// The shares of games from a saved position, from unequal lengths, and from a varied opening.
const SAVED_SHARE: f64 = 0.25;
const HANDICAP_SHARE: f64 = 0.3;
const OPENING_SHARE: f64 = 0.4;
/// The share of large boards with little food. It teaches hunger for wider boards and for crowds.
const FAMINE_SHARE: f64 = 0.8;
const MOST_FAMINE_FOOD_CHANCE: u32 = 4;
const LEAST_FAMINE_HEALTH: u8 = 15;
const MOST_HANDICAP: usize = 8;
const MOST_OPENING_TURNS: u32 = 6;

/// The positions of two to four snakes that begin the requests or logs at `path`.
pub fn read_starts(path: &Path) -> Result<Vec<Position>> {
    let first =
        |file: std::path::PathBuf| Ok(Replay::read(&file, "")?.turns.swap_remove(0).position);
    let mut starts: Vec<Position> =
        files_in(path)?.into_iter().map(first).collect::<Result<_>>()?;
    starts.retain(|start| (2..=SEATS).contains(&start.snakes.len()));
    ensure!(!starts.is_empty(), "there is no position of two to four snakes to start from");
    Ok(starts)
}

pub(super) fn draw(family: Family, saved: &[Position], random: &mut Random) -> Position {
    let saved = saved.iter().filter(|start| Family::of(start) == family);
    if let Some(start) = saved.choose(random).filter(|_| random.random_bool(SAVED_SHARE)) {
        return start.clone();
    }
    let &(mode, side, snakes) =
        TrainingPlan::of(family).games.choose(random).expect("every plan has games");
    let turns = if random.random_bool(OPENING_SHARE) {
        random.random_range(1..=MOST_OPENING_TURNS)
    } else {
        0
    };
    let mut position =
        opening(mode, side, side, snakes, turns, random).expect("plans use legal boards");
    if family == Family::Large && random.random_bool(FAMINE_SHARE) {
        position.rules.food_chance = random.random_range(0..=MOST_FAMINE_FOOD_CHANCE);
        position.food.clear();
        for snake in &mut position.snakes {
            snake.health = random.random_range(LEAST_FAMINE_HEALTH..=MAX_HEALTH);
        }
    }
    if !position.rules.constrictor && random.random_bool(HANDICAP_SHARE) {
        for snake in &mut position.snakes {
            let extra = random.random_range(0..=MOST_HANDICAP);
            snake.body.resize(snake.body.len() + extra, snake.tail());
        }
    }
    position
}
