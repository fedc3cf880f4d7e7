//! One player's results.

use super::controller::SnakeRecord;
use super::failure::is_broken;
use super::statistics::{SeedScores, elo};
use super::{Contest, Metric};
use crate::game::Cause;
use crate::io::printable;
use crate::protocol::Fault;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Latencies are counted in microseconds, rounded down to this many binary digits.
const LATENCY_BITS: u32 = 6;

/// One player's results. Each interval is a 95% one, with a seed's games as one observation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerReport {
    /// Its name.
    pub name: String,
    /// Games won, with a draw shared, over games played.
    pub win_share: f64,
    /// The interval of that.
    pub interval: [f64; 2],
    /// Its mean place; snakes that go out together share their places.
    pub mean_place: f64,
    /// The interval of that.
    #[serde(default)]
    pub place_interval: [f64; 2],
    /// Its Elo lead over the others, from how often it outlasted each.
    pub elo: f64,
    /// The interval of that.
    #[serde(default)]
    pub elo_interval: [f64; 2],
    /// The mean number of turns that it lived.
    pub mean_turns: f64,
    /// Replies that were late or broken.
    pub timeouts: u64,
    /// Those replies by kind.
    #[serde(default)]
    pub faults: BTreeMap<Fault, u64>,
    /// What happened in the first of each kind.
    #[serde(default)]
    pub first_faults: BTreeMap<Fault, String>,
    /// How often its command died and was started again.
    #[serde(default)]
    pub restarts: u64,
    /// How often each cause killed it.
    pub deaths: BTreeMap<Cause, u64>,
    /// The time that its moves took.
    pub latency_ms: Latency,
    tally: Tally,
}

/// Times in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Latency {
    /// The mean, which shows whether a player on a budget took as much CPU as its rivals.
    #[serde(default)]
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The slowest.
    pub max: f64,
}

/// The sums behind a player's figures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    wins: f64,
    places: f64,
    moves: u64,
    latencies_us: BTreeMap<u64, u64>,
    #[serde(default)]
    paired_wins: SeedScores,
    #[serde(default)]
    paired_places: SeedScores,
}

/// Where a snake finished among those of its game.
pub(super) struct Finish {
    /// Snakes that outlasted it.
    pub ahead: usize,
    /// Snakes that went out with it, itself included.
    level: usize,
    seats: usize,
}

impl Finish {
    pub fn of(record: &SnakeRecord, all: &[SnakeRecord]) -> Self {
        let count = |order| {
            all.iter().filter(|other| other.lasted().cmp(&record.lasted()) == order).count()
        };
        let [ahead, level] = [std::cmp::Ordering::Greater, std::cmp::Ordering::Equal].map(count);
        Self { ahead, level, seats: all.len() }
    }

    fn place(&self) -> f64 {
        self.ahead as f64 + (self.level as f64 + 1.0) / 2.0
    }

    /// From 0 to 1: its share of the win, or the share of its rivals that it outlasted.
    pub fn score(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Wins if self.ahead > 0 => 0.0,
            Metric::Wins => 1.0 / self.level as f64,
            Metric::Place => (self.seats as f64 - self.place()) / rivals(self.seats),
        }
    }
}

fn rivals(seats: usize) -> f64 {
    (seats as f64 - 1.0).max(1.0)
}

impl PlayerReport {
    /// Fails, naming the player, if so many of its replies failed that no verdict can stand.
    pub fn require_sound(&self) -> Result<()> {
        ensure!(
            !is_broken(self.timeouts, self.tally.moves),
            "there is no verdict, since {} of the {} replies of \"{}\" failed",
            self.timeouts,
            self.tally.moves,
            printable(&self.name)
        );
        Ok(())
    }

    pub(super) fn for_each_entrant(contest: &Contest) -> Vec<Self> {
        let named = |entrant| Self { name: contest.name_of(entrant), ..Self::default() };
        (0..contest.entrants.len()).map(named).collect()
    }

    pub(super) fn require_same(ours: &[Self], theirs: &[Self]) -> Result<()> {
        let [ours, theirs] = [ours, theirs]
            .map(|players| players.iter().map(|player| &player.name).collect::<Vec<_>>());
        ensure!(ours == theirs, "the players differ: {ours:?} and {theirs:?}");
        Ok(())
    }

    pub(super) fn sample(&self, metric: Metric) -> &SeedScores {
        match metric {
            Metric::Wins => &self.tally.paired_wins,
            Metric::Place => &self.tally.paired_places,
        }
    }

    /// Adds a game, whose records are `all`. `same_seed` pairs it with the one before.
    pub(super) fn add(&mut self, record: &SnakeRecord, all: &[SnakeRecord], same_seed: bool) {
        let (finish, tally) = (Finish::of(record, all), &mut self.tally);
        tally.wins += finish.score(Metric::Wins);
        tally.places += finish.place();
        tally.paired_wins.add(finish.score(Metric::Wins), same_seed);
        tally.paired_places.add(finish.score(Metric::Place), same_seed);
        tally.moves += record.latencies.len() as u64;
        for micros in record.latencies.iter().map(|latency| latency.as_micros() as u64) {
            let dropped = micros.bit_width().saturating_sub(LATENCY_BITS);
            *tally.latencies_us.entry(micros >> dropped << dropped).or_default() += 1;
        }
        self.timeouts += record.failures.len() as u64;
        for (_, failure) in &record.failures {
            *self.faults.entry(failure.fault).or_default() += 1;
            self.first_faults.entry(failure.fault).or_insert_with(|| failure.detail.clone());
        }
        self.restarts += record.restarts;
        add_counts(&mut self.deaths, record.death.map(|cause| (cause, 1)));
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        self.tally.wins += other.tally.wins;
        self.tally.places += other.tally.places;
        self.tally.paired_wins.merge(other.tally.paired_wins);
        self.tally.paired_places.merge(other.tally.paired_places);
        self.tally.moves = self.tally.moves.saturating_add(other.tally.moves);
        self.timeouts = self.timeouts.saturating_add(other.timeouts);
        self.restarts = self.restarts.saturating_add(other.restarts);
        add_counts(&mut self.tally.latencies_us, other.tally.latencies_us);
        add_counts(&mut self.faults, other.faults);
        add_counts(&mut self.deaths, other.deaths);
        other.first_faults.append(&mut self.first_faults);
        self.first_faults = other.first_faults;
    }

    /// Release 0.1.0 kept only totals, so each of its `games` stands alone.
    pub(super) fn fill_in_unpaired(&mut self, games: u64, seats: usize) {
        let (tally, games) = (&mut self.tally, games as f64);
        if tally.paired_wins.games() == 0.0 {
            tally.paired_wins = SeedScores::unpaired(games, tally.wins);
            let outlasted = (seats as f64 * games - tally.places) / rivals(seats);
            tally.paired_places = SeedScores::unpaired(games, outlasted);
        }
    }

    pub(super) fn update_figures(&mut self, seats: usize) {
        let (tally, places) = (&self.tally, &self.tally.paired_places);
        let (games, rivals) = (places.games().max(1.0), seats as f64 - 1.0);
        let lead = |share: f64| elo(share, rivals * places.games());
        self.win_share = tally.wins / games;
        self.interval = tally.paired_wins.interval();
        self.mean_place = tally.places / games;
        let [low, high] = places.interval();
        self.place_interval = [high, low].map(|share| seats as f64 - share * rivals);
        (self.elo, self.elo_interval) = (lead(places.mean()), [low, high].map(lead));
        self.mean_turns = tally.moves as f64 / games;
        let [p50, p99, max] = [0.5, 0.99, 1.0].map(|share| tally.percentile(share));
        let micros =
            tally.latencies_us.iter().map(|(&micros, &count)| micros as f64 * count as f64);
        let mean = micros.sum::<f64>() / 1e3 / tally.moves.max(1) as f64;
        self.latency_ms = Latency { mean, p50, p99, max };
    }
}

fn add_counts<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    for (key, count) in more {
        let total = counts.entry(key).or_default();
        *total = total.saturating_add(count);
    }
}

impl Tally {
    fn percentile(&self, share: f64) -> f64 {
        let mut left = (share * self.moves as f64).ceil() as u64;
        let reached = self.latencies_us.iter().find(|&(_, &count)| {
            left = left.saturating_sub(count);
            left == 0
        });
        reached.map_or(0.0, |(&micros, _)| micros as f64 / 1e3)
    }
}
