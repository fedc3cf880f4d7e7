//! Fills the store: with games that the arena's referee runs, and with game logs.

mod labeller;
mod starts;

pub use starts::read_starts;

use super::store::{Record, RecordHead, Store};
use crate::arena::{Entrant, play_game};
use crate::eval::{Family, Net};
use crate::game::{Position, Random};
use crate::review::Replay;
use crate::search::TreePool;
use crate::strategy::{Budget, Decision, Strategy, Thinking};
use anyhow::Result;
use labeller::Labeller;
use parking_lot::Mutex;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// The name under which the store lists a snake that played by the labels.
const SELF: &str = "self";
const MOST_TURNS: u32 = 1000;
/// With guests, this share of games has some, each in a seat with this chance.
const GUEST_GAME_SHARE: f64 = 0.3;
const GUEST_SEAT_SHARE: f64 = 0.7;
/// Games for each thread between writes; they are written in the order of their seeds.
const GAMES_AT_ONCE: usize = 16;

/// Labels games by searching every turn, and adds them to a store.
#[derive(Clone)]
pub struct Generator {
    /// Where the games go.
    pub store: Store,
    /// Their generation; later ones fill a window first.
    pub generation: u32,
    /// The weights that search, and that play.
    pub net: Net,
    /// Positions searched for each turn.
    pub nodes: u64,
    /// Other players, mixed into some games.
    pub guests: Vec<Entrant>,
    /// Positions that some games start from.
    pub starts: Vec<Position>,
}

/// A snake that plays the move that the game's one search found for it.
struct SelfPlayer(Arc<Mutex<Labeller>>);

impl Strategy for SelfPlayer {
    fn decide(&mut self, position: &Position, you: usize, _: &Budget) -> Decision {
        Decision::new(self.0.lock().move_of(position, you), "")
    }
}

impl Generator {
    /// Plays one game of `family` for each seed that its shard does not have yet, and returns the
    /// shard's positions of that family. `progress` gets the count of games done.
    pub fn play(&self, family: Family, seeds: Range<u64>, progress: impl Fn(u64)) -> Result<u64> {
        let mut shard = self.store.writer(self.generation, &format!("{family}-{}", seeds.start))?;
        let pool = TreePool::unlimited();
        let mut next = shard.games.last().map_or(seeds.start, |game| game.seed + 1);
        while next < seeds.end {
            let end = next
                .saturating_add((GAMES_AT_ONCE * rayon::current_num_threads()) as u64)
                .min(seeds.end);
            let games: Vec<_> = (next..end)
                .into_par_iter()
                .map(|seed| self.play_one(family, seed, &pool))
                .collect();
            for records in games {
                records?.iter().try_for_each(|record| shard.append(record))?;
            }
            next = end;
            progress(next - seeds.start);
        }
        Ok(shard.games.iter().map(|game| game.positions_of(family)).sum())
    }

    /// Labels the logs that this generation does not have yet, and returns the positions added.
    /// `report` hears of each log, with the error if it did not open.
    pub fn convert(&self, logs: &[PathBuf], mut report: impl FnMut(Result<()>)) -> Result<u64> {
        let mut shard = self.store.writer(self.generation, "logs")?;
        let mut known: HashSet<u64> = shard.games.iter().map(|game| game.seed).collect();
        let (pool, before) = (TreePool::unlimited(), shard.games.len());
        for logs in logs.chunks(GAMES_AT_ONCE * rayon::current_num_threads()) {
            let label = |log: &PathBuf| Ok(self.label_log(&Replay::read(log, "")?, &known, &pool));
            for records in logs.par_iter().map(label).collect::<Vec<Result<_>>>() {
                let is_new = |records: &&Vec<Record>| {
                    records.first().is_some_and(|first| known.insert(first.head.seed))
                };
                records
                    .as_ref()
                    .ok()
                    .filter(is_new)
                    .into_iter()
                    .flatten()
                    .try_for_each(|record| shard.append(record))?;
                report(records.map(drop));
            }
        }
        let positions = |game: &RecordHead| u64::from(game.positions[0] + game.positions[1]);
        Ok(shard.games[before..].iter().map(positions).sum())
    }

    fn play_one(&self, family: Family, seed: u64, pool: &TreePool) -> Result<Vec<Record>> {
        let mut random = Random::seed_from_u64(seed.rotate_left(8) ^ family as u64);
        let start = starts::draw(family, &self.starts, &mut random);
        let has_guests = random.random_bool(GUEST_GAME_SHARE);
        let own_seat = random.random_range(0..start.snakes.len());
        let guest = |seat| {
            let invited = has_guests && seat != own_seat && random.random_bool(GUEST_SEAT_SHARE);
            self.guests.choose(&mut random).filter(|_| invited)
        };
        let guests: Vec<Option<&Entrant>> = (0..start.snakes.len()).map(guest).collect();
        let names = guests.iter().map(|guest| guest.map_or(SELF, |guest| &guest.name).to_owned());
        let players = start.snakes.iter().map(|snake| snake.id.to_string()).zip(names).collect();
        let labeller =
            Arc::new(Mutex::new(Labeller::new(seed, players, &self.net, self.nodes, pool)));
        let shared = labeller.clone();
        let own = Entrant::new(SELF, move |_| SelfPlayer(shared.clone()));
        let entrants: Vec<&Entrant> =
            guests.into_iter().map(|guest| guest.unwrap_or(&own)).collect();
        let thinking = Thinking { nodes: Some(self.nodes), ..Thinking::default() };
        let last_turn = start.turn.saturating_add(MOST_TURNS);
        // A crowd's last two snakes are the duel table's business.
        let goes_on = |position: &Position| {
            position.turn < last_turn && family.with_snakes(position.snakes.len()) == family
        };
        let last = play_game(start, &entrants, seed, thinking, goes_on, |position, moves| {
            labeller.lock().observe(position, Some(moves));
        })?;
        let mut labeller = labeller.lock();
        labeller.observe(&last, None);
        Ok(labeller.take_records())
    }

    fn label_log(&self, replay: &Replay, known: &HashSet<u64>, pool: &TreePool) -> Vec<Record> {
        let checksum = |text: String| u64::from(crc32fast::hash(text.as_bytes()));
        let last = &replay.turns[replay.turns.len() - 1].position;
        let seed = checksum(replay.log.frames[0].request.game.id.clone()) << 32
            | checksum(format!("{}{last}", last.turn));
        if known.contains(&seed) {
            return Vec::new();
        }
        let players =
            replay.snakes.iter().map(|snake| (snake.id.clone(), snake.name.clone())).collect();
        let mut labeller = Labeller::new(seed, players, &self.net, self.nodes, pool);
        for turn in &replay.turns[..replay.turns.len() - 1] {
            let moves: Option<Vec<_>> = turn.moves.iter().copied().collect();
            labeller.observe(&turn.position, moves.as_deref());
        }
        labeller.observe(last, None);
        labeller.take_records()
    }
}
