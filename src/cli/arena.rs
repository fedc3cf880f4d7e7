//! `goldtail arena`

use super::games::{Checkpoint, GameArgs};
use super::terminal::{note, one_of, percent, print_json, progress};
use super::{standings, view};
use anyhow::{Context, Result, ensure};
use goldtail::arena::tournament::{Format, Tournament, TournamentReport};
use goldtail::arena::{Contest, Event, Metric, PlayerReport, Report, Sprt, SprtVerdict};
use goldtail::io::shown;
use goldtail::protocol::read_json;
use goldtail::viewer::{Live, Viewer};
use parking_lot::Mutex;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const USUAL_GAMES: u64 = 100;
const MOST_SPRT_GAMES: u64 = 20_000;

const EXAMPLES: &str = "\
A player is a strategy (search, planner, greedy, hunter, evolve, cautious, trickster), a URL or
a command, then options:
  search,nodes=2000,weights=FILE   http://localhost:8000,name=mine   \"cmd:python main.py,name=new\"
A command is started with PORT set and {port} filled in.

With --sprt or --require, the exit code is 0 for a pass and 1 for a fail or no decision.
An error, such as a player that keeps failing, is 2.

Examples:
  goldtail arena search hunter greedy planner --games 200 --out games
  goldtail arena \"cmd:python new/main.py\" \"cmd:python old/main.py\" --openings --sprt
  goldtail arena http://localhost:8000 search hunter greedy --gauntlet --ladders --resume run.json
  goldtail arena search evolve --mode royale --watch --forever
  goldtail arena --merge first.json second.json";

/// Play a match or a tournament between strategies, URLs and commands
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("format").conflicts_with_all(["sprt", "until_first_out", "watch"]))]
pub struct Args {
    /// The players; in a match, all of them are in every game
    #[arg(value_name = "PLAYER", required_unless_present = "merge")]
    players: Vec<String>,
    /// Games to play; in a tournament, for each pair [default: 100, or with --sprt up to 20000]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Play until Ctrl-C
    #[arg(long, conflicts_with = "games")]
    forever: bool,
    /// A tournament of the first player against each of the others
    #[arg(long, group = "format")]
    gauntlet: bool,
    /// A tournament of everyone against everyone
    #[arg(long, group = "format")]
    round_robin: bool,
    /// End each game when the first player is out; the others then share its result
    #[arg(long)]
    until_first_out: bool,
    /// Stop once it is decided whether the first player leads by ELO1 rather than ELO0 [default: 0,20 if given]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,20", value_parser = parse_sprt)]
    sprt: Option<Sprt>,
    /// What --sprt tests
    #[arg(long, default_value_t, requires = "sprt", value_parser = one_of::<Metric>())]
    metric: Metric,
    /// Fail unless the first player wins this share of its games, as 55% or 0.55
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    require: Option<f64>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Keep the results in this file as the run goes, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Play nothing; add up the --json or --resume results of runs on different seeds
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["players", "resume"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    setup: GameArgs,
    /// Show the running game and the standings in a browser; --jobs is then 1 unless given
    #[arg(long, help_heading = "Watching")]
    watch: bool,
    /// The least milliseconds that a watched turn stays on show
    #[arg(
        long,
        value_name = "MS",
        default_value_t = 80,
        requires = "watch",
        help_heading = "Watching"
    )]
    pace_ms: u16,
    #[command(flatten, next_help_heading = "Watching")]
    page: view::Page,
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let bounds = text.split_once(',').and_then(|(low, high)| {
        low.trim().parse::<f64>().ok().zip(high.trim().parse::<f64>().ok())
    });
    let (low, high) = bounds
        .filter(|&(low, high)| -1000.0 <= low && low < high && high <= 1000.0)
        .context("expected two rising Elo values, such as 0,20")?;
    Ok(Sprt::new(low, high))
}

fn parse_share(text: &str) -> Result<f64> {
    let number = text.trim_end_matches('%').trim().parse::<f64>().ok();
    let share = number.map(|n| if text.ends_with('%') || n > 1.0 { n / 100.0 } else { n });
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .context("expected a share such as 55% or 0.55")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let began = Instant::now();
    let time = || args.merge.is_empty().then(|| began.elapsed());
    let passed = if args.is_tournament()? {
        let (report, finished) = match args.merge.is_empty() {
            true => play_tournament(args)?,
            false => (merge(args, TournamentReport::merge, TournamentReport::refresh)?, true),
        };
        let tables: Vec<_> = report.standings.iter().map(|table| &table.players[..]).collect();
        args.require_sound(&tables)?;
        if args.json {
            print_json(&report)?
        } else {
            standings::print_tournament(&report, time())?
        }
        args.has_required_share(&tables, finished)
    } else {
        let (report, finished) = match args.merge.is_empty() {
            true => play_match(args)?,
            false => (merge(args, Report::merge, |report| report.refresh(args.sprt()))?, true),
        };
        args.require_sound(&[&report.players])?;
        if args.json {
            print_json(&report)?
        } else {
            standings::print_match(&report, time())?
        }
        let better = report.sprt.is_some_and(|test| test.verdict == SprtVerdict::Better);
        args.has_required_share(&[&report.players], finished) && (better || args.sprt.is_none())
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Args {
    fn is_tournament(&self) -> Result<bool> {
        #[derive(serde::Deserialize)]
        struct Kind {
            format: Option<IgnoredAny>,
        }
        let Some(first) = self.merge.first() else { return Ok(self.gauntlet || self.round_robin) };
        let is_tournament = read_json::<Kind>(first)?.format.is_some();
        ensure!(!is_tournament || self.sprt.is_none(), "--sprt tests a match, not a tournament");
        Ok(is_tournament)
    }

    fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|test| Sprt { metric: self.metric, ..test })
    }

    fn contest(&self) -> Result<Contest> {
        let usual = if self.sprt.is_some() { MOST_SPRT_GAMES } else { USUAL_GAMES };
        let games = if self.forever { u64::MAX } else { self.games.unwrap_or(usual) };
        self.setup.contest(&self.players, games)
    }

    /// A run that was too short to be stopped by a player's failures still gets no verdict.
    fn require_sound(&self, tables: &[&[PlayerReport]]) -> Result<()> {
        let has_verdict = self.sprt.is_some() || self.require.is_some();
        tables
            .iter()
            .copied()
            .flatten()
            .filter(|_| has_verdict)
            .try_for_each(PlayerReport::require_sound)
    }

    /// Whether `--require` is met at every table, or was not given. It says why not.
    fn has_required_share(&self, tables: &[&[PlayerReport]], finished: bool) -> bool {
        let Some(required) = self.require else { return true };
        let least = tables.iter().map(|players| players[0].win_share).fold(1.0, f64::min);
        // A sum of thirds may fall a hair short.
        let enough = least >= required - 1e-9;
        let verdict = match (finished, enough) {
            (false, _) => "no decision, since the run was stopped",
            (true, false) => "fail",
            (true, true) => "pass",
        };
        note!(
            "{verdict}: the first player won {}, and {} is required",
            percent(least),
            percent(required)
        );
        finished && enough
    }
}

fn merge<T: DeserializeOwned>(
    args: &Args,
    add: fn(&mut T, T) -> Result<()>,
    refresh: impl Fn(&mut T) -> Result<()>,
) -> Result<T> {
    let mut report = read_json(&args.merge[0])?;
    for path in &args.merge[1..] {
        add(&mut report, read_json(path)?)
            .with_context(|| format!("cannot merge {}", shown(path)))?;
    }
    refresh(&mut report).with_context(|| format!("cannot open {}", shown(&args.merge[0])))?;
    Ok(report)
}

/// The results, and whether the match ran to its end.
fn play_match(args: &Args) -> Result<(Report, bool)> {
    let usual = args.contest()?;
    let contest = Contest {
        start: args.setup.start(usual.entrants.len())?,
        jobs: if args.watch && args.setup.jobs.is_none() { 1 } else { usual.jobs },
        until_first_out: args.until_first_out,
        sprt: args.sprt(),
        watched: args.watch,
        ..usual
    };
    let checkpoint = Checkpoint::new(args.resume.as_deref());
    let mut report = Report::new(&contest);
    if let Some(saved) = checkpoint.read()? {
        report.merge(saved).with_context(|| checkpoint.cannot_resume())?;
    }
    checkpoint.save(&report)?;
    let live = args.watch.then(Arc::<Live>::default);
    if live.is_some() {
        let viewer = Viewer::bind(args.setup.out.as_deref(), live.clone(), args.page.port)?;
        args.page.announce(&viewer);
        std::thread::spawn(|| viewer.run());
    }
    let bar = progress((!args.forever).then_some(contest.games), "games");
    let checkpoint = Mutex::new(checkpoint);
    let played = contest.resume(&mut report, |event| {
        live.iter().for_each(|live| live.show(event));
        match event {
            Event::Turn(_) => std::thread::sleep(Duration::from_millis(args.pace_ms.into())),
            Event::Standings(report) => {
                let test = report.sprt.map(|test| format!(", LLR {:.2}", test.llr));
                let share = percent(report.players[0].win_share);
                bar.set_message(format!(
                    "the first player has won {share}{}",
                    test.unwrap_or_default()
                ));
                bar.set_position(report.games);
                checkpoint.lock().save_if_due(|| Ok(report));
            }
        }
    });
    played.and(checkpoint.lock().save(&report))?;
    Ok((report, args.forever || !contest.stop.load(Relaxed)))
}

/// The results, and whether the tournament ran to its end.
fn play_tournament(args: &Args) -> Result<(TournamentReport, bool)> {
    let format = if args.gauntlet { Format::Gauntlet } else { Format::RoundRobin };
    let tournament =
        Tournament { field: args.contest()?, format, game_types: args.setup.game_types()? };
    let bar = progress((!args.forever).then_some(tournament.games()?), "games");
    let mut checkpoint = Checkpoint::new(args.resume.as_deref());
    let mut report = TournamentReport::new(&tournament);
    if let Some(saved) = checkpoint.read()? {
        report.merge(saved).with_context(|| checkpoint.cannot_resume())?;
    }
    checkpoint.save(&report)?;
    let played = tournament.resume(&mut report, |report| {
        bar.set_position(report.games);
        checkpoint.save_if_due(|| report.refresh().map(|()| &*report));
    });
    played.and(report.refresh()).and(checkpoint.save(&report))?;
    Ok((report, args.forever || !tournament.field.stop.load(Relaxed)))
}
