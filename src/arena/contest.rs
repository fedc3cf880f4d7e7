//! Runs a match's games on several threads.

use super::referee::{Finish, Referee};
use super::{Entrant, Player, Report, Sprt, SprtVerdict, Thinking};
use crate::game::{Mode, Position};
use crate::protocol::{Customizations, Request};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Where each game begins.
#[derive(Clone, Debug)]
pub enum Start {
    /// An official start position, drawn from the seed.
    Fresh {
        /// The rules.
        mode: Mode,
        /// Columns.
        width: usize,
        /// Rows.
        height: usize,
    },
    /// A saved position with one snake for each entrant; the seed decides what spawns.
    From(Position),
}

/// What a running contest tells its caller.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A turn of the game that is [`watched`](Contest::watched). That game waits for the caller.
    Turn(&'a Request),
    /// The standings after one more game.
    Standings(&'a Report),
}

/// A match.
///
/// ```
/// use goldtail::arena::Contest;
///
/// let contest = Contest { games: 10, ..Contest::new(vec!["planner".parse()?, "greedy".parse()?]) };
/// let report = contest.run(|_| {})?;
/// assert_eq!(report.players[0].win_share + report.players[1].win_share, 1.0);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone)]
pub struct Contest {
    /// The players; all of them are in every game.
    pub entrants: Vec<Entrant>,
    /// Where each game begins.
    pub start: Start,
    /// Replaces the start's `foodSpawnChance`.
    pub food_chance: Option<u32>,
    /// Replaces the start's `minimumFood`.
    pub minimum_food: Option<u32>,
    /// The most games to play.
    pub games: u64,
    /// The first seed. Each seed is played once for each entrant, with the seats rotated.
    pub seed: u64,
    /// The limits of strategies that set none of their own.
    pub thinking: Thinking,
    /// The time that a URL has to answer.
    pub timeout: Duration,
    /// URLs think one at a time, as strategies always do.
    pub sequential: bool,
    /// Games played at once.
    pub jobs: usize,
    /// Ends each game when the first entrant is out. That saves time, and its figures stay exact.
    pub until_first_out: bool,
    /// Stops once this test has decided how strong the first entrant is.
    pub sprt: Option<Sprt>,
    /// A folder for the logs.
    pub out: Option<PathBuf>,
    /// Reports the turns of one thread's games as [`Event::Turn`].
    pub watched: bool,
    /// Ends the match early; the games that were finished still count.
    pub stop: Arc<AtomicBool>,
}

impl Contest {
    /// 100 standard games on 11x11, at 10 ms a move, on every core.
    pub fn new(entrants: Vec<Entrant>) -> Self {
        Self {
            entrants,
            start: Start::Fresh { mode: Mode::Standard, width: 11, height: 11 },
            food_chance: None,
            minimum_food: None,
            games: 100,
            seed: 1,
            thinking: Thinking { time: Some(Duration::from_millis(10)), ..Thinking::default() },
            timeout: Duration::from_millis(500),
            sequential: false,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            until_first_out: false,
            sprt: None,
            out: None,
            watched: false,
            stop: Arc::default(),
        }
    }

    /// Plays the match, and returns the standings.
    pub fn run(&self, on_event: impl Fn(Event<'_>) + Sync) -> Result<Report> {
        let looks = self.prepare()?;
        let mut report = Report::new(self);
        let (next, halt) = (AtomicU64::new(0), AtomicBool::new(false));
        let (sender, results) = std::sync::mpsc::sync_channel(self.jobs);
        std::thread::scope(|scope| {
            for job in 0..self.jobs.max(1) {
                let watcher =
                    (self.watched && job == 0).then_some(&on_event as &(dyn Fn(Event<'_>) + Sync));
                let (sender, next, halt, looks) = (sender.clone(), &next, &halt, &looks);
                scope.spawn(move || {
                    let stopped = || halt.load(Relaxed) || self.stop.load(Relaxed);
                    for number in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                        .take_while(|&number| number < self.games && !stopped())
                    {
                        let result = Referee::new(self, number, looks)
                            .and_then(|referee| referee.play(&stopped, watcher));
                        if sender.send((number, result)).is_err() {
                            return;
                        }
                    }
                });
            }
            drop(sender);
            let counted = self.count(results, &mut report, &on_event);
            halt.store(true, Relaxed);
            counted
        })?;
        Ok(report)
    }

    /// Counts games in the order of their numbers, so that a test stops at the same one every time.
    fn count(
        &self,
        results: impl IntoIterator<Item = (u64, Result<Option<Vec<Finish>>>)>,
        report: &mut Report,
        on_event: &impl Fn(Event<'_>),
    ) -> Result<()> {
        let mut waiting = BTreeMap::new();
        for (number, result) in results {
            waiting.extend(result?.map(|finishes| (number, finishes)));
            while let Some(finishes) = waiting.remove(&report.games) {
                report.add(self, report.games, &finishes);
                on_event(Event::Standings(report));
                if report.sprt.is_some_and(|test| test.verdict != SprtVerdict::Undecided) {
                    return Ok(());
                }
            }
        }
        waiting.into_iter().for_each(|(number, finishes)| report.add(self, number, &finishes));
        Ok(())
    }

    /// Checks all that can be checked before a game is played, and returns each entrant's looks.
    fn prepare(&self) -> Result<Vec<Customizations>> {
        let count = self.entrants.len();
        ensure!(count > 0, "a match needs a player");
        ensure!(count > 1 || self.sprt.is_none(), "an SPRT needs two players or more");
        ensure!(
            self.thinking.time.is_some() || self.thinking.nodes.is_some(),
            "thinking needs a limit of time or nodes"
        );
        if let Start::From(position) = &self.start {
            ensure!(
                position.snakes.len() == count,
                "the start position has {} snakes, but there are {count} players",
                position.snakes.len()
            );
        }
        let looks = |entrant: &Entrant| match &entrant.player {
            Player::Remote(remote) => remote.greet(),
            Player::Local(_) => Ok(Customizations::default()),
        };
        self.entrants.iter().map(looks).collect()
    }

    /// The entrant's name, numbered if an earlier entrant has it too.
    pub(super) fn name_of(&self, entrant: usize) -> String {
        let name = &self.entrants[entrant].name;
        match self.entrants[..entrant].iter().filter(|earlier| earlier.name == *name).count() {
            0 => name.clone(),
            twins => format!("{name}#{}", twins + 1),
        }
    }
}
