//! Fits the belief about a stranger to a field of snakes, by expectation maximisation.

use crate::support::contest;
use goldtail::arena::{Contest, Start};
use goldtail::game::Mode::{self, Constrictor, Royale, Standard};
use goldtail::search::{Belief, Tuning};
use serde_json::Value;
use std::collections::BTreeMap;

/// The ladder pairs snakes of near rank, so most of the field is strong.
const FIELD: &str = "greedy;hunter;planner;cautious;trickster;search;search,modelling=0;search,nodes=200;search,play-for=win";
const LADDERS: [(Mode, usize); 4] = [(Standard, 2), (Standard, 4), (Royale, 4), (Constrictor, 4)];
const ROUNDS: u64 = 3;
const GAMES: u64 = 4;

/// The careless, the simple and the cautious weight.
type Weights = [f32; 3];

fn mean(weights: &[Weights]) -> Weights {
    [0, 1, 2].map(|style| weights.iter().map(|one| one[style]).sum::<f32>() / weights.len() as f32)
}

/// What the snake named `us` last believed of each rival in a log.
fn last_beliefs(log: &str) -> Vec<Weights> {
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut snakes = lines.iter().filter_map(|line| line["board"]["snakes"].as_array()).flatten();
    let us = snakes.find(|snake| snake["name"] == "us").unwrap()["id"].as_str().unwrap();
    let held = lines.iter().filter_map(|line| line["decisions"][us]["beliefs"].as_object());
    let last: BTreeMap<_, _> = held.flatten().collect();
    let beliefs = last.into_values().map(|held| serde_json::from_value(held.clone()).unwrap());
    beliefs.map(|belief: Belief| [belief.careless, belief.simple, belief.cautious]).collect()
}

/// The mean belief about `rival` at the end of games on every ladder.
fn posterior([careless, simple, cautious]: Weights, rival: &str, seed: u64) -> Weights {
    let us = format!(
        "search,name=us,careless_prior={careless},simple_prior={simple},cautious_prior={cautious}"
    );
    mean(&LADDERS.map(|(mode, snakes)| {
        let (folder, players) = (tempfile::tempdir().unwrap(), [&us, rival, rival, rival]);
        let mut games = Contest {
            start: Start::Fresh { mode, width: 11, height: 11 },
            out: Some(folder.path().into()),
            until_first_out: true,
            opening_turns: 6,
            seed,
            ..contest(&players[..snakes], GAMES)
        };
        games.thinking.nodes = Some(2000);
        games.run(|_| {}).unwrap();
        let files = std::fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
        let logs = files.filter(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
        let beliefs = logs.flat_map(|log| last_beliefs(&std::fs::read_to_string(log).unwrap()));
        mean(&beliefs.collect::<Vec<_>>())
    }))
}

/// `GOLDTAIL_GUESTS` adds arena players to the field, with `;` between them.
#[test]
#[ignore = "takes minutes"]
fn the_belief_about_a_stranger_fits_the_field() {
    let guests = std::env::var("GOLDTAIL_GUESTS").unwrap_or_default();
    let field: Vec<_> = FIELD.split(';').chain(guests.split_terminator(';')).collect();
    let tuning = Tuning::default();
    let shipped = [tuning.careless_prior, tuning.simple_prior, tuning.cautious_prior];
    let fitted = (0..ROUNDS).fold(shipped, |prior, round| {
        let each: Vec<_> =
            field.iter().map(|rival| posterior(prior, rival, 1 + round * GAMES)).collect();
        println!("careless, simple and cautious: {:.2?}, from {each:.2?}", mean(&each));
        mean(&each)
    });
    assert!((0..3).all(|style| (fitted[style] - shipped[style]).abs() < 0.05), "{fitted:?}");
}
