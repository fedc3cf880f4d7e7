//! The planner's five steps, each on a drawn board that is also a fixture.

use crate::support::{drawn, drawn_in, fixture};
use goldtail::game::Direction::{self, *};
use goldtail::game::{Mode, Random};
use goldtail::protocol::Request;
use goldtail::strategy::Verdict::{self, *};
use goldtail::strategy::{Planner, Step};
use rand::SeedableRng;

#[track_caller]
fn expect(name: &str, drawing: &str, direction: Direction, step: Step, verdicts: &[Verdict]) {
    let file = fixture(&format!("planner/{name}"));
    let (position, you) = serde_json::from_value::<Request>(file.clone())
        .unwrap()
        .to_move(&mut Default::default())
        .unwrap();
    assert_eq!(position.to_string(), drawn(drawing).to_string());
    assert_eq!(file["allowed"], serde_json::json!([direction]));
    let decision = Planner::plan(&position, you);
    let plan = decision.plan.unwrap();
    let found: Vec<Verdict> = plan.goals.iter().map(|goal| goal.verdict).collect();
    assert_eq!((decision.direction, plan.step, &found[..]), (direction, step, verdicts));
}

#[test]
fn step_1_danger() {
    let drawing = "
        . . . . . . .
        . . . v . . .
        . . . v . . .
        . . . v . . .
        . . . B . . .
        . . A * . . .
        . > ^ . . . .";
    expect("1-danger", drawing, Left, Step::OwnTail, &[RivalFirst]);
}

#[test]
fn step_1_smaller_snake() {
    let drawing = "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        > > A * B < .
        ^ . . . . ^ .
        . . . . . . .
        . . . . . . .";
    expect("1-smaller-snake", drawing, Right, Step::Goal, &[Chosen]);
}

#[test]
fn step_2_gold_first() {
    let drawing = "
        . . . . > > B
        . . . . . . .
        . . . . . . .
        * A . $ . . .
        . ^ . . . . .
        . ^ . . . . .
        . . . . . . .";
    expect("2-gold-first", drawing, Right, Step::Goal, &[Chosen]);
}

#[test]
fn step_2_centre_first() {
    let drawing = "
        . . . . > > B
        . . . . . . .
        . . . . . . .
        * A . * . . .
        . ^ . . . . .
        . ^ . . . . .
        . . . . . . .";
    expect("2-centre-first", drawing, Right, Step::Goal, &[Chosen]);
}

#[test]
fn step_3_nearer_rival() {
    let drawing = "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        * A . * B < <
        . ^ . . . . .
        . ^ . . . . .
        . . . . . . .";
    expect("3-nearer-rival", drawing, Left, Step::Goal, &[RivalFirst, Chosen]);
}

#[test]
fn step_4_lost_tail() {
    let drawing = "
        . * . . > > B
        . . . . . . .
        . . # # . . .
        . A . * # . .
        . ^ # # . . .
        . ^ . . . . .
        . ^ < . . . .";
    expect("4-lost-tail", drawing, Up, Step::Goal, &[TailLost, Chosen]);
}

#[test]
fn step_5_own_tail() {
    let drawing = "
        . . . . > > B
        . . . . . . .
        . . . . . . .
        . > A . . . .
        . ^ < < v . .
        . . . ^ < . .
        . . . . . . .";
    expect("5-own-tail", drawing, Right, Step::OwnTail, &[]);
}

#[test]
fn step_5_rival_tail() {
    let drawing = "
        . . . . . . B
        . . . . . . ^
        # # # # . . ^
        # > A . . . ^
        # ^ # # # # #
        # ^ . . . . .
        # ^ < . . . .";
    expect("5-rival-tail", drawing, Right, Step::RivalTail, &[]);
}

#[test]
fn step_5_largest_space() {
    let drawing = "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . B
        v < < . . . ^
        > > v . . . ^
        . . A . . . ^";
    expect("5-largest-space", drawing, Right, Step::Space, &[]);
}

#[test]
fn step_5_hunger() {
    let drawing = "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        A . . * . B <
        ^ . . . . . ^
        ^ . . . . . .
        . . . . . . .";
    expect("5-hunger", drawing, Right, Step::Hunger, &[RivalFirst]);
}

#[test]
fn danger_is_better_than_certain_death() {
    let position = drawn("v . . . .\nv . . . .\nA . B < <");
    assert_eq!(Planner::plan(&position, 0).direction, Right);
}

#[test]
fn a_tie_for_a_goal_is_ours_only_if_we_are_longer() {
    let verdict = |drawing| Planner::plan(&drawn(drawing), 0).plan.unwrap().goals[0].verdict;
    assert_eq!(verdict(". . . . . . . . .\n> > A . * . B < <"), RivalFirst);
    assert_eq!(verdict(". . . . . . . . .\n> > A . * . B < ."), Chosen);
}

#[test]
fn the_path_goes_round_a_hazard_and_across_a_wrapped_edge() {
    assert_eq!(Planner::plan(&drawn(". . . . . .\n> > A ~ * ."), 0).direction, Up);
    let wrapped =
        drawn_in(Mode::Wrapped, ". . . . . . .\nA . . . . . *\n^ . . . . . .\n^ . . . . . .");
    assert_eq!(Planner::plan(&wrapped, 0).direction, Left);
}

#[test]
fn it_waits_two_steps_from_the_centre_and_so_collects_the_gold() {
    let mut random = Random::seed_from_u64(5);
    let mut position = goldtail::game::Position::start(Mode::Gold, 17, 17, 1, &mut random).unwrap();
    while position.snakes[0].gold < 5 {
        position.advance(&[Planner::plan(&position, 0).direction], &mut random);
        if position.turn == 20 || position.turn == 40 {
            assert_eq!(
                (position.grid.distance_to_centre(position.snakes[0].head()), position.gold.len()),
                (2, 1),
                "{position}"
            );
        }
        assert!(position.turn < 150);
    }
}
