//! The arena: seeds, seats, scores and logs.

mod commands;
mod launched;
mod tournaments;
mod tuning;

use crate::support::{contest, drawn, path};
use goldtail::arena::{Contest, Entrant, Event, Latency, Metric, Report, Sprt, SprtVerdict, Start};
use goldtail::game::{Cause, Mode, Position};
use goldtail::io::files_in;
use goldtail::protocol::read_json;
use goldtail::review::Replay;
use goldtail::strategy::{Budget, Decision, Strategy};
use std::sync::atomic::Ordering::Relaxed;

fn scores(report: &Report) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    report
        .players
        .iter()
        .map(|player| {
            (player.win_share, player.mean_place, player.mean_turns, player.deaths.clone())
        })
        .collect()
}

#[test]
fn one_seed_gives_one_game_bit_for_bit_on_any_number_of_threads() {
    let logs = |jobs| {
        let folder = tempfile::tempdir().unwrap();
        Contest {
            jobs,
            out: Some(folder.path().into()),
            ..contest(&["search,budget=on", "evolve", "hunter"], 6)
        }
        .run(|_| {})
        .unwrap();
        files_in(folder.path())
            .unwrap()
            .iter()
            .map(|path| std::fs::read(path).unwrap())
            .collect::<Vec<_>>()
    };
    let alone = logs(1);
    assert!(alone.len() == 6 && alone == logs(4));
}

#[test]
fn a_player_on_a_budget_spends_unevenly_and_about_its_income() {
    let folder = tempfile::tempdir().unwrap();
    let players = ["search,budget=on,nodes=1000", "search,nodes=1000,name=capped"];
    Contest { out: Some(folder.path().into()), opening_turns: 12, ..contest(&players, 4) }
        .run(|_| {})
        .unwrap();
    let mut spent = Vec::new();
    for file in files_in(folder.path()).unwrap() {
        let Replay { log, snakes, .. } = Replay::read(&file, "").unwrap();
        let us = snakes.iter().find(|snake| snake.name != "capped").unwrap();
        let decisions = log.frames.iter().filter_map(|frame| frame.notes.decisions.get(&us.id));
        let decisions = decisions.filter_map(|decision| decision.read::<serde_json::Value>());
        spent.extend(decisions.map(|decision| decision["positions"].as_u64().unwrap_or(0)));
    }
    spent.sort_unstable();
    let mean = spent.iter().sum::<u64>() / spent.len() as u64;
    let (median, most) = (spent[spent.len() / 2], spent[spent.len() - 1]);
    assert!((500..1500).contains(&mean) && median < mean && most > 4000, "{mean} {median} {most}");
}

#[test]
fn seats_rotate_over_a_shared_seed_and_logs_hold_moves_deaths_and_decisions() {
    let folder = tempfile::tempdir().unwrap();
    let contest = Contest { out: Some(folder.path().into()), ..contest(&["planner", "greedy"], 2) };
    contest.run(|_| {}).unwrap();
    let [first, second] = ["standard-1-0", "standard-1-1"]
        .map(|name| Replay::read(&folder.path().join(format!("{name}.jsonl")), "").unwrap());
    assert_eq!(first.turns[0].position.to_string(), second.turns[0].position.to_string());
    assert_eq!([&first.snakes[0].name, &second.snakes[0].name], ["planner", "greedy"]);
    let fatal = &first.log.frames[first.turns.len() - 2].notes;
    assert!(fatal.moves.len() == 2 && fatal.decisions.len() == 2 && !fatal.deaths.is_empty());
    contest.run(|_| {}).unwrap();
    assert_eq!(
        files_in(folder.path()).unwrap().len(),
        4,
        "a second run must not overwrite the first"
    );
}

#[test]
fn runs_split_by_seed_merge_into_the_whole() {
    let run = |seed, games| {
        Contest { seed, ..contest(&["planner", "hunter"], games) }.run(|_| {}).unwrap()
    };
    let mut merged: Report =
        serde_json::from_str(&serde_json::to_string(&run(1, 20)).unwrap()).unwrap();
    merged.merge(run(11, 20)).unwrap();
    assert_eq!(scores(&merged), scores(&run(1, 40)));
    assert!(merged.merge(run(20, 2)).unwrap_err().to_string().contains("overlap"));
    assert!(merged.merge(contest(&["greedy", "hunter"], 1).run(|_| {}).unwrap()).is_err());
}

#[test]
fn a_draw_is_shared() {
    let report =
        Contest { start: Start::From(drawn("> A * B <")), ..contest(&["greedy", "greedy"], 2) }
            .run(|_| {})
            .unwrap();
    let player = &report.players[1];
    assert_eq!(
        (
            player.name.as_str(),
            player.win_share,
            player.mean_place,
            player.deaths[&Cause::HeadCollision]
        ),
        ("greedy#2", 0.5, 1.5, 2)
    );
}

#[test]
fn ending_games_early_leaves_the_first_players_figures_alone() {
    let first = |until_first_out| {
        let report = Contest { until_first_out, ..contest(&["greedy", "planner", "hunter"], 30) }
            .run(|_| {})
            .unwrap();
        (report.players[0].win_share, report.players[0].mean_place)
    };
    assert_eq!(first(true), first(false));
}

#[test]
fn an_sprt_stops_at_the_same_game_on_any_number_of_threads() {
    let run = |players: &[&str], jobs| {
        let report = Contest { jobs, sprt: Some(Sprt::new(0.0, 50.0)), ..contest(players, 5000) }
            .run(|_| {})
            .unwrap();
        (report.sprt.unwrap().verdict, report.games)
    };
    let (verdict, games) = run(&["search,nodes=50", "greedy"], 1);
    assert!(verdict == SprtVerdict::Better && games < 200);
    assert_eq!(run(&["search,nodes=50", "greedy"], 3), (verdict, games));
    assert_eq!(run(&["greedy", "search,nodes=50"], 2).0, SprtVerdict::NotBetter);
}

#[test]
fn a_stopped_match_keeps_what_was_finished() {
    let contest = contest(&["planner", "greedy"], u64::MAX);
    let stop_at_five = |event: Event<'_>| {
        contest.stop.store(matches!(event, Event::Standings(report) if report.games >= 5), Relaxed)
    };
    assert!((5..50).contains(&contest.run(stop_at_five).unwrap().games));
}

#[test]
fn a_strategy_that_panics_repeats_its_move_and_is_counted() {
    struct Fragile;
    impl Strategy for Fragile {
        fn decide(&mut self, _: &Position, _: usize, _: &Budget) -> Decision {
            panic!("on purpose")
        }
    }
    let mut contest = Contest { start: Start::From(drawn("> A . .")), ..contest(&["greedy"], 1) };
    contest.entrants[0] = Entrant::new("fragile", |_| Fragile);
    let player = &contest.run(|_| {}).unwrap().players[0];
    assert_eq!((player.timeouts, player.deaths[&Cause::WallCollision]), (3, 1));
}

#[test]
fn a_bad_player_is_refused_with_the_reason() {
    let cases = [
        ("serch", "the strategies are search"),
        ("search,nodes=0", "whole number"),
        ("search,sharpness=-1", "from 1 to 2000"),
        ("planner,weights=x", "no option"),
        ("ftp://example", "http://"),
        ("localhost:8000/?token=secret", "start a URL with http://"),
        ("snake?token=secret,name=a", "start a URL with http://"),
        ("cmd: ", "needs a command"),
        ("cmd:true,startup=soon", "seconds"),
        ("http://127.0.0.1:1,nodes=5", "no option"),
    ];
    for (spec, reason) in cases {
        let message = format!("{:#}", spec.parse::<Entrant>().err().unwrap());
        assert!(message.contains(reason) && !message.contains("secret"), "{spec}: {message}");
    }
}

#[test]
fn identical_players_get_a_narrow_interval_and_are_told_that_their_games_repeat() {
    let report = contest(&["planner", "planner"], 40).run(|_| {}).unwrap();
    let [low, high] = report.players[0].interval;
    assert!((0.44..0.5).contains(&low) && (0.5..0.56).contains(&high), "{low} to {high}");
    assert_eq!(report.repeats, 20);
    let [best, worst] = report.players[0].place_interval;
    assert!((1.44..1.5).contains(&best) && (1.5..1.56).contains(&worst), "{best} to {worst}");
}

#[test]
fn openings_are_level_and_end_the_repeats_of_constrictor() {
    let folder = tempfile::tempdir().unwrap();
    let start = Start::Fresh { mode: Mode::Constrictor, width: 11, height: 11 };
    let plain = Contest { start, ..contest(&["planner", "greedy"], 100) };
    assert!(plain.run(|_| {}).unwrap().repeats > 40);
    let varied = Contest { opening_turns: 6, out: Some(folder.path().into()), ..plain };
    assert_eq!(varied.run(|_| {}).unwrap().repeats, 0);
    for file in files_in(folder.path()).unwrap() {
        let first = Replay::read(&file, "").unwrap().turns.swap_remove(0).position;
        let owners = goldtail::eval::territories(&first);
        let [a, b] = [0, 1].map(|snake| owners.iter().filter(|&&it| it == Some(snake)).count());
        assert!(first.turn == 6 && 10 * a.min(b) >= 9 * a.max(b), "{first}");
    }
}

#[test]
fn an_sprt_can_test_places() {
    let verdict = |players: &[&str]| {
        let sprt = Some(Sprt { metric: Metric::Place, ..Sprt::new(0.0, 100.0) });
        Contest { sprt, ..contest(players, 2000) }.run(|_| {}).unwrap().sprt.unwrap().verdict
    };
    assert_eq!(verdict(&["search,nodes=50", "greedy", "greedy", "greedy"]), SprtVerdict::Better);
    assert_eq!(verdict(&["greedy", "greedy", "greedy", "greedy"]), SprtVerdict::NotBetter);
}

#[test]
fn a_game_that_was_cut_short_is_logged_without_an_outcome() {
    let folder = tempfile::tempdir().unwrap();
    let start = Start::From(drawn("> > A . . . .\n. . . . . . .\n> B . . . C <\n. . . . . . ."));
    let mut contest = Contest {
        start,
        until_first_out: true,
        out: Some(folder.path().into()),
        ..contest(&["planner"; 3], 1)
    };
    struct Up;
    impl Strategy for Up {
        fn decide(&mut self, _: &Position, _: usize, _: &Budget) -> Decision {
            Decision::new(goldtail::game::Direction::Up, "into the wall")
        }
    }
    contest.entrants[0] = Entrant::new("up", |_| Up);
    contest.run(|_| {}).unwrap();
    let log =
        goldtail::protocol::GameLog::read(&folder.path().join("standard-1-0.jsonl"), "").unwrap();
    assert_eq!((log.frames.len(), log.outcome), (2, None));
}

#[test]
fn a_match_resumed_in_the_middle_of_a_seed_equals_the_whole() {
    let match_of = |games| contest(&["planner", "hunter", "greedy"], games);
    let figures = |report: &Report| {
        let intervals = report.players.iter().flat_map(|it| [it.interval, it.place_interval]);
        (report.turns, intervals.flatten().map(|it| (it * 1e9).round()).collect::<Vec<_>>())
    };
    let saved = serde_json::to_string(&match_of(7).run(|_| {}).unwrap()).unwrap();
    let mut resumed: Report = serde_json::from_str(&saved).unwrap();
    match_of(18).resume(&mut resumed, |_| {}).unwrap();
    assert_eq!(figures(&resumed), figures(&match_of(18).run(|_| {}).unwrap()));
}

#[test]
fn runs_under_other_settings_do_not_merge() {
    let usual = || Contest { seed: 9, ..contest(&["search,name=a", "planner"], 0) };
    let with_first = |spec| Contest { seed: 9, ..contest(&[spec, "planner"], 0) };
    let (name, mut tuning) =
        (goldtail::search::Tuning::NAMES[0], goldtail::search::Tuning::default());
    let retuned = format!("search,name=a,{name}={}", tuning.by_name(name).unwrap().1.end());
    let others = [
        ("player 1", with_first("search,name=a,nodes=9")),
        ("player 1", with_first("evolve,name=a")),
        ("player 1", with_first(&retuned)),
        ("food-chance", Contest { food_chance: Some(0), ..usual() }),
        ("minimum-food", Contest { minimum_food: Some(5), ..usual() }),
        ("openings", Contest { opening_turns: 4, ..usual() }),
        ("timeout", Contest { timeout: std::time::Duration::from_millis(5), ..usual() }),
        ("until-first-out", Contest { until_first_out: true, ..usual() }),
    ];
    for (setting, other) in others {
        let message = Report::new(&usual()).merge(Report::new(&other)).unwrap_err().to_string();
        assert!(message.contains(setting), "{setting}: {message}");
    }
    Report::new(&usual()).merge(Report::new(&Contest { jobs: 7, ..usual() })).unwrap();
}

#[test]
fn results_of_release_0_1_0_open_with_their_figures_and_merge() {
    let stored: Report = read_json(&path("tests/suite/arena/results-0.1.0.json")).unwrap();
    let mut report = stored.clone();
    report.refresh(None).unwrap();
    for (now, then) in report.players.iter().zip(&stored.players) {
        let figures = |it: &goldtail::arena::PlayerReport| {
            [it.win_share, it.interval[0], it.interval[1], it.mean_place, it.elo, it.mean_turns]
                .map(|figure| (figure * 1e9).round())
        };
        let percentiles = Latency { mean: 0.0, ..now.latency_ms };
        assert_eq!((figures(now), percentiles), (figures(then), then.latency_ms));
    }
    let later = Contest { seed: 11, ..contest(&["planner", "hunter"], 20) }.run(|_| {}).unwrap();
    let mut merged = stored;
    merged.merge(later.clone()).unwrap();
    let share = (0.55 + later.players[0].win_share) / 2.0;
    assert!(merged.games == 40 && (merged.players[0].win_share - share).abs() < 1e-9);
}
