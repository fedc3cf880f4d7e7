//! The search: tactics, proofs, caution, and the same result on every CPU path.

use crate::support::{contest, drawn, drawn_in, path};
use goldtail::arena::{Contest, Start};
use goldtail::bench::{Bench, signature};
use goldtail::eval::levels;
use goldtail::game::Direction::*;
use goldtail::game::{Mode, Position, Random};
use goldtail::protocol::read_fixtures;
use goldtail::search::{Budget, Effort, Proof, SIGNATURE, Searcher, Tuning};
use goldtail::strategy::{Factory, Kind, Planner};
use rand::SeedableRng;
use std::assert_matches;

#[test]
fn the_bench_signature_is_unchanged_on_every_cpu_path() {
    for level in levels() {
        assert_eq!(signature(level), SIGNATURE, "{level:?}");
    }
}

#[test]
fn it_finds_nine_tactics_in_ten() {
    let tactics =
        read_fixtures(&std::fs::read(path("fixtures/cases/tactics.jsonl")).unwrap(), "").unwrap();
    let solved = tactics.iter().filter(|tactic| {
        let (position, you) = tactic.request.to_move(&mut Default::default()).unwrap();
        tactic.allowed.contains(
            &Factory::from(Kind::Search)
                .build(1)
                .decide(&position, you, &Budget::nodes(200_000))
                .direction,
        )
    });
    assert!(solved.count() * 10 >= tactics.len() * 9);
}

#[test]
fn a_proven_win_is_finished_in_the_turns_that_it_promised() {
    let mut position = drawn(
        "
        . . . . . . .
        . . . . . . .
        > > > A . . .
        . > > B . . .",
    );
    let mut searcher = Searcher::new(1);
    let Some(Proof::Win(turns)) = searcher.choose(&position, 0, &Budget::nodes(50_000)).proof
    else {
        panic!("no proof")
    };
    for _ in 0..turns {
        if !position.is_over() {
            let ours = searcher.choose(&position, 0, &Budget::nodes(50_000)).forecasts[0].direction;
            position.step(&[ours, Planner::plan(&position, 1).direction]);
        }
    }
    assert_eq!((position.snakes.len(), position.find("A")), (1, Some(0)));
}

#[test]
fn a_lost_game_goes_on_with_the_move_that_the_fewest_replies_refute() {
    // Left is a dead end against any reply; right loses only if the rival comes for it.
    let position = drawn(
        "
        # # v . . . . . .
        # # v . . . . . .
        # . A . B < < < <
        # # # . . . . . .",
    );
    let analysis = Searcher::new(1).choose(&position, 0, &Budget::nodes(20_000));
    assert_matches!(analysis.proof, Some(Proof::Loss(_)), "{analysis:?}");
    assert_eq!(analysis.forecasts[0].direction, Right);
}

#[test]
fn it_eats_before_it_starves_even_on_the_largest_board() {
    let empty = ". ".repeat(50) + "\n";
    let mut position = drawn(&format!(
        "> > B {}\n{}> > A {}* . . .",
        ". ".repeat(47),
        empty.repeat(48),
        ". ".repeat(43)
    ));
    position.snakes[0].health = 50;
    let mut search = Factory::from(Kind::Search).build(1);
    while !position.food.is_empty() {
        let circle = [Down, Left, Up, Right][position.turn as usize % 4];
        let deaths =
            position.step(&[search.decide(&position, 0, &Budget::nodes(300)).direction, circle]);
        assert_eq!(deaths, []);
    }
}

#[test]
fn in_a_crowd_it_takes_food_that_a_nearer_rival_neglects() {
    let row = |text: &str| format!("{text} {}\n", ". ".repeat(19 - text.split(' ').count()));
    let mut rows = vec![row("."); 19];
    rows[0] = row("> > B . . . > > C . . . > > D");
    rows[4] = row(". . . . . . . . . . . . . . . . . . *");
    rows[6] = row(". . . . . . . . . . . . . > > E");
    rows[17] = row("> > A");
    let mut position = drawn(&rows.concat());
    let mut search = Factory::from(Kind::Search).build(1);
    while !position.food.is_empty() && position.turn < 45 {
        let mut moves = [[Down, Left, Up, Right][position.turn as usize % 4]; 5];
        moves[0] = search.decide(&position, 0, &Budget::nodes(300)).direction;
        assert_eq!(position.step(&moves), []);
    }
    assert_eq!(position.snakes[0].body.len(), 4);
}

#[test]
fn it_foresees_a_snail_trail() {
    // Following the tail round the ring is safe only while no trail is left behind it.
    let board = |mode| {
        drawn_in(
            mode,
            "# # # # # # # # # #\n# v < < # # # # # #\n# v # ^ # # # # # #\n# v # . # # # # # #\n# > A . # . . . . .\n# # # # # . B < < <",
        )
    };
    let proof = |mode| {
        let mut position = board(mode);
        position.snakes[0].health = 60;
        (position.rules.food_chance, position.rules.minimum_food) = (0, 0);
        Searcher::new(1).choose(&position, 0, &Budget::nodes(20_000)).proof
    };
    assert_eq!(
        [Mode::Standard, Mode::Snail].map(|mode| matches!(proof(mode), Some(Proof::Loss(..10)))),
        [false, true]
    );
}

#[test]
fn several_threads_share_one_tree_and_a_full_tree_is_pruned() {
    let budget = Budget::nodes(2_000_000);
    budget.control.allow_threads(2);
    let position = &Bench::positions()[0];
    let analysis = Searcher::new(1).choose(position, 0, &budget);
    // A tree holds about 800,000 positions.
    assert!(analysis.positions > 1_900_000, "{analysis:?}");
    assert!(position.open_moves(0).contains(analysis.forecasts[0].direction));
}

#[test]
fn it_beats_the_planners_in_every_mode() {
    for mode in
        [Mode::Standard, Mode::Royale, Mode::Constrictor, Mode::Wrapped, Mode::Snail, Mode::Gold]
    {
        let start = Start::Fresh { mode, width: mode.usual_side(), height: mode.usual_side() };
        let report = Contest {
            start,
            ..contest(
                &["search,nodes=1500", "planner", "planner", "planner"],
                if mode == Mode::Constrictor { 100 } else { 16 },
            )
        }
        .run(|_| {})
        .unwrap();
        assert!(report.players[0].interval[0] > 0.25, "{mode}: {}", report.players[0].win_share);
    }
}

#[test]
fn alone_it_eats_late() {
    let start = Start::Fresh { mode: Mode::Solo, width: 5, height: 5 };
    let report = Contest { start, food_chance: Some(0), ..contest(&["search,nodes=5000"], 2) }
        .run(|_| {})
        .unwrap();
    assert!(report.players[0].mean_turns > 1200.0, "{report:?}");
}

#[test]
fn on_a_budget_a_clear_move_gets_little_thought_and_a_critical_one_more_than_usual() {
    const USUAL: u64 = 4000;
    let spent = |position: &Position| {
        let budget = Budget { usual: Some(Effort::Nodes(USUAL)), ..Budget::nodes(8 * USUAL) };
        Searcher::new(1).choose(position, 0, &budget).positions
    };
    // One of the two open moves leads into a dead end.
    let clear = drawn(
        "
        . . . . . . . . .
        . . . . . B < < .
        . . . . . . . . .
        # # v . . . . . .
        # # v . . . . . .
        # . A . . . . . .",
    );
    assert!(spent(&clear) < USUAL / 2, "{}", spent(&clear));
    let (mut duel, mut random, mut most) =
        (Bench::positions().swap_remove(1), Random::seed_from_u64(1), 0);
    while !duel.is_over() && most <= 3 * USUAL {
        most = most.max(spent(&duel));
        let forecasts = Searcher::new(1).assess(&duel, 0, &Budget::nodes(USUAL)).forecasts;
        duel.advance(&[forecasts[0].direction, forecasts[1].direction], &mut random);
    }
    assert!(most > 3 * USUAL, "{most}");
}

#[test]
fn a_tail_followed_down_a_corridor_is_a_risk_while_food_can_spawn() {
    // A must follow B's tail round the ring, and is crushed if B eats.
    let value = |food_chance| {
        let mut position = drawn(
            "
            > > > > > > > > > > B . . . .
            A # # # # # # # # # # . . . .
            ^ # # # # # # # # # # . . . .
            ^ < < < < < < < < < < < < < <",
        );
        (position.rules.food_chance, position.rules.minimum_food) = (food_chance, 0);
        let searched = |tail_risk| {
            let mut searcher = Searcher::new(1);
            searcher.tuning.tail_risk = tail_risk;
            searcher.assess(&position, 0, &Budget::nodes(20_000)).forecasts[0].value
        };
        searched(Tuning::default().tail_risk) / searched(0.0)
    };
    assert!(value(0) == 1.0 && value(15) < 0.85, "{}", value(15));
}
