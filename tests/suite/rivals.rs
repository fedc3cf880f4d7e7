//! Beliefs about rivals, what is played for, and the chances that are reported.

mod prior;

use crate::support::{contest, drawn};
use goldtail::game::Direction::*;
use goldtail::game::{Mode, Position, Prize, Random};
use goldtail::search::{Belief, Budget, Replies, Searcher, Tuning};
use goldtail::strategy::{Decision, Factory, Strategy};
use rand::SeedableRng;

fn build(spec: &str) -> Box<dyn Strategy> {
    spec.parse::<Factory>().unwrap().build(1)
}

/// Our decisions in a duel of up to `turns` against `rival`, and then the rival's.
fn duel(us: Box<dyn Strategy>, rival: &str, seed: u64, turns: u32) -> Vec<[Decision; 2]> {
    let (mut random, mut players) = (Random::seed_from_u64(seed), [us, build(rival)]);
    let mut position = Position::start(Mode::Standard, 11, 11, 2, &mut random).unwrap();
    let mut turn = |_| {
        let decisions = (!position.is_over())
            .then(|| [0, 1].map(|you| players[you].decide(&position, you, &Budget::nodes(1000))))?;
        position.advance(&decisions.each_ref().map(|decision| decision.direction), &mut random);
        Some(decisions)
    };
    (0..turns).map_while(&mut turn).collect()
}

fn belief(decisions: &[Decision; 2]) -> Belief {
    decisions[0].beliefs["1"]
}

#[test]
fn each_kind_of_rival_is_told_from_the_others() {
    let mean = |rival, weight: fn(Belief) -> f32| {
        let last = |seed| weight(belief(duel(build("search"), rival, seed, 80).last().unwrap()));
        (1..=6).map(last).sum::<f32>() / 6.0
    };
    assert!(mean("greedy", |belief| belief.careless) > 0.5);
    assert!(mean("hunter", |belief| belief.simple) > 0.4);
    assert!(mean("cautious", |belief| belief.careless + belief.simple) < 0.1);
}

#[test]
fn a_belief_from_before_the_simple_style_opens() {
    let belief: Belief =
        serde_json::from_str(r#"{"careless":0.2,"cautious":0.3,"equal":0.5}"#).unwrap();
    assert_eq!(belief, Belief { careless: 0.2, simple: 0.0, cautious: 0.3, equal: 0.5 });
}

#[test]
fn a_rival_is_remembered_by_name_only_when_memory_is_on() {
    let first_belief = |options: &str, name: &str| {
        let factory: Factory = format!("search{options}").parse().unwrap();
        let meet = |name, turns| {
            let mut us = factory.build(1);
            us.introduce("1", name);
            duel(us, "cautious", 1, turns)
        };
        meet("regular", 60);
        belief(&meet(name, 1)[0])
    };
    let stranger = first_belief("", "regular");
    assert_eq!(first_belief(",memory=on", "newcomer"), stranger);
    assert!(first_belief(",memory=on", "regular").cautious > stranger.cautious + 0.1);
}

#[test]
fn both_snakes_of_a_duel_are_told_chances_that_add_up_to_one() {
    let turns: Vec<_> =
        (1..=8).flat_map(|seed| duel(build("search"), "search", seed, 40)).collect();
    let total = |decisions: &[Decision; 2]| {
        decisions.iter().map(|decision| decision.value.unwrap()).sum::<f32>()
    };
    let mean = turns.iter().map(total).sum::<f32>() / turns.len() as f32;
    assert!((total(&turns[0]) - 1.0).abs() < 0.04 && (mean - 1.0).abs() < 0.03, "{mean}");
}

const STAND_OFF: &str = "
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . > > A * B < < . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .
    . . . . . . . . . . .";

#[test]
fn in_a_duel_it_leaves_a_contested_cell_to_a_careless_snake_but_not_to_a_cautious_one() {
    let takes_it = |careless_prior, cautious_prior, seed| {
        let mut searcher = Searcher::new(seed);
        searcher.tuning = Tuning { careless_prior, cautious_prior, ..searcher.tuning };
        searcher.choose(&drawn(STAND_OFF), 0, &Budget::nodes(3000)).forecasts[0].direction == Right
    };
    assert!((0..20).all(|seed| !takes_it(0.5, 0.1, seed) && takes_it(0.01, 0.7, seed)));
}

#[test]
fn a_stand_off_between_equals_is_even() {
    for seed in 0..10 {
        let analysis = Searcher::new(seed).assess(&drawn(STAND_OFF), 0, &Budget::nodes(5000));
        assert!((analysis.forecasts[0].win_chance - 0.5).abs() < 0.03, "{analysis:?}");
    }
}

#[test]
fn it_seldom_trades_heads_with_a_careless_snake_that_it_would_beat() {
    let [modelled, unmodelled] = ["search", "search,modelling=0"]
        .map(|us| contest(&[us, "greedy"], 60).run(|_| {}).unwrap().players[0].win_share);
    assert!(modelled > 0.93 && modelled > unmodelled + 0.08, "{modelled} {unmodelled}");
}

#[test]
fn second_place_is_worth_half_the_rating_and_little_of_a_tournament() {
    // C is dead in one move and A in three, whatever they play.
    let position = drawn("> > C # . . . .\n# # # # # # . .\n> > A . . # . .\n# # # # # > B .");
    let value = |prize| {
        let mut searcher = Searcher::new(1);
        searcher.prize = Some(prize);
        searcher.choose(&position, 0, &Budget::nodes(5000)).forecasts[0].value
    };
    let mut tournament = position.clone();
    tournament.rules.prize = Prize::Win;
    let in_a_tournament =
        Searcher::new(1).choose(&tournament, 0, &Budget::nodes(5000)).forecasts[0].value;
    let [rating, win] = [Prize::Rating, Prize::Win].map(value);
    assert!((rating - 0.5).abs() < 0.01 && win < 0.1, "{rating} {win}");
    assert_eq!(in_a_tournament, win);
}

#[test]
fn the_refutation_of_a_bad_move_is_a_line_that_kills() {
    let mut position = drawn(". . . . . . . .\n> > A . B < < <\n. . . . . . . .");
    let mut searcher = Searcher::new(1);
    searcher.assess(&position, 0, &Budget::nodes(3000));
    let line = searcher.line(0, Right, Replies::Worst);
    assert_eq!(line, [[(0, Right), (1, Left)]]);
    position.step(&[Right, Left]);
    assert_eq!((position.find("A"), searcher.line(0, Left, Replies::Expected)), (None, vec![]));
}
