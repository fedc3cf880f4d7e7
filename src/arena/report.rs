//! The standings. They hold sums only, so they stay small and two runs can be merged.

use super::referee::Finish;
use super::statistics::{elo, interval};
use super::{Contest, Sprt, Start};
use crate::game::{Cause, Mode};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// Latencies are counted in microseconds, rounded down to this many binary digits.
const LATENCY_BITS: u32 = 6;

/// A match's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The rules.
    pub mode: Mode,
    /// Width and height.
    pub size: [usize; 2],
    /// Games finished.
    pub games: u64,
    /// Turns played in them.
    pub turns: u64,
    /// Which games those were, numbered as seed times players plus rotation.
    pub played: Vec<Range<u128>>,
    /// The players, in the order given.
    pub players: Vec<PlayerReport>,
    /// The sequential test, if one was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

/// One player's results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerReport {
    /// Its name.
    pub name: String,
    /// Games won, with a draw shared, over games played.
    pub win_share: f64,
    /// The 95% interval of that.
    pub interval: [f64; 2],
    /// Its mean place; snakes that go out together share their places.
    pub mean_place: f64,
    /// Its Elo lead over the others, from how often it outlasted each.
    pub elo: f64,
    /// The mean number of turns that it lived.
    pub mean_turns: f64,
    /// Replies that were late or broken.
    pub timeouts: u64,
    /// How often each cause killed it.
    pub deaths: BTreeMap<Cause, u64>,
    /// The time that its moves took.
    pub latency_ms: Latency,
    /// The sums behind the figures above.
    pub tally: Tally,
}

/// Percentiles, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Latency {
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The slowest.
    pub max: f64,
}

/// One player's sums over all games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    wins: f64,
    places: f64,
    moves: u64,
    latencies_us: BTreeMap<u64, u64>,
}

impl Report {
    pub(super) fn new(contest: &Contest) -> Self {
        let (mode, size) = match &contest.start {
            &Start::Fresh { mode, width, height } => (mode, [width, height]),
            Start::From(position) => {
                (position.mode(), [position.grid.width(), position.grid.height()])
            }
        };
        let players = (0..contest.entrants.len()).map(|entrant| PlayerReport {
            name: contest.name_of(entrant),
            ..PlayerReport::default()
        });
        Self {
            mode,
            size,
            games: 0,
            turns: 0,
            played: Vec::new(),
            players: players.collect(),
            sprt: contest.sprt,
        }
    }

    pub(super) fn add(&mut self, contest: &Contest, number: u64, finishes: &[Finish]) {
        let number = u128::from(contest.seed) * finishes.len() as u128 + u128::from(number);
        self.note_played(number..number + 1);
        self.games += 1;
        self.turns +=
            finishes.iter().map(|finish| finish.latencies.len()).max().unwrap_or(0) as u64;
        for (player, finish) in self.players.iter_mut().zip(finishes) {
            let ahead = finishes.iter().filter(|other| other.lasted > finish.lasted).count() as f64;
            let level =
                finishes.iter().filter(|other| other.lasted == finish.lasted).count() as f64;
            player.tally.wins += if ahead == 0.0 { 1.0 / level } else { 0.0 };
            player.tally.places += ahead + (level + 1.0) / 2.0;
            player.tally.moves += finish.latencies.len() as u64;
            player.timeouts += finish.timeouts;
            finish
                .death
                .into_iter()
                .for_each(|cause| *player.deaths.entry(cause).or_default() += 1);
            for micros in finish.latencies.iter().map(|latency| latency.as_micros() as u64) {
                let dropped = (u64::BITS - micros.leading_zeros()).saturating_sub(LATENCY_BITS);
                *player.tally.latencies_us.entry(micros >> dropped << dropped).or_default() += 1;
            }
        }
        self.derive_figures();
    }

    /// Adds the results of the same match played on other seeds.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let names = |report: &Self| {
            report.players.iter().map(|player| player.name.clone()).collect::<Vec<_>>()
        };
        ensure!(
            names(self) == names(&other),
            "the players differ: {:?} and {:?}",
            names(self),
            names(&other)
        );
        ensure!(
            (self.mode, self.size) == (other.mode, other.size),
            "the mode or the board differs"
        );
        let shared = |ours: &Range<u128>| {
            other.played.iter().any(|theirs| ours.start < theirs.end && theirs.start < ours.end)
        };
        ensure!(
            !self.played.iter().any(shared),
            "the seed ranges overlap, so some games would count twice"
        );
        other.played.into_iter().for_each(|range| self.note_played(range));
        self.games = self.games.saturating_add(other.games);
        self.turns = self.turns.saturating_add(other.turns);
        for (ours, theirs) in self.players.iter_mut().zip(other.players) {
            ours.tally.wins += theirs.tally.wins;
            ours.tally.places += theirs.tally.places;
            ours.tally.moves += theirs.tally.moves;
            ours.timeouts += theirs.timeouts;
            theirs
                .deaths
                .into_iter()
                .for_each(|(cause, count)| *ours.deaths.entry(cause).or_default() += count);
            theirs.tally.latencies_us.into_iter().for_each(|(micros, count)| {
                *ours.tally.latencies_us.entry(micros).or_default() += count
            });
        }
        self.derive_figures();
        Ok(())
    }

    fn note_played(&mut self, range: Range<u128>) {
        match self.played.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.played.push(range),
        }
    }

    fn derive_figures(&mut self) {
        let (games, count) = (self.games.max(1) as f64, self.players.len());
        for player in &mut self.players {
            let tally = &player.tally;
            player.win_share = tally.wins / games;
            player.interval = interval(tally.wins, self.games as f64);
            player.mean_place = tally.places / games;
            player.mean_turns = tally.moves as f64 / games;
            player.elo = elo(
                count as f64 * self.games as f64 - tally.places,
                (count - 1) as f64 * self.games as f64,
            );
            player.latency_ms = Latency {
                p50: tally.percentile(0.5),
                p99: tally.percentile(0.99),
                max: tally.percentile(1.0),
            };
        }
        self.sprt = self
            .sprt
            .zip(self.players.first())
            .map(|(test, first)| test.after(first.tally.wins, self.games as f64, count));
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
