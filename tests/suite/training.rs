//! The store, the trainer, the loop round them, and weights files.

use crate::support::{Snake, contest, path};
use goldtail::arena::Contest;
use goldtail::eval::{Family, Feature, Net, Shape, Widths};
use goldtail::io::files_in;
use goldtail::protocol::read_fixtures;
use goldtail::strategy::{Budget, Factory, Kind};
use goldtail::train::{
    Generator, Learner, ShapeChange, Store, TrainingEvent, TrainingPlan, TrainingRun,
};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

const SHORT: TrainingPlan =
    TrainingPlan { rounds: 2, games_per_round: 6, nodes: 40, ..TrainingPlan::ALL[0] };

fn generator(folder: &Path) -> Generator {
    Generator {
        store: Store(folder.into()),
        generation: 0,
        net: Net::shipped(),
        nodes: 30,
        guests: Vec::new(),
        starts: Vec::new(),
    }
}

fn only_shard(folder: &Path) -> PathBuf {
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|ending| ending == "games")).last().unwrap()
}

/// A learner that only reads.
fn reader(family: Family) -> Learner {
    Learner {
        samples: Some(0),
        ..Learner::new(
            family,
            Shape {
                features: vec![Feature::Area],
                ..Shape::complete(Family::Duel, Widths::NARROW)
            },
        )
    }
}

fn positions_in(folder: &Path, family: Family) -> anyhow::Result<u64> {
    Ok(reader(family).learn(&Store(folder.into()), None, |_, _| {})?.positions)
}

fn run(folder: &Path, seed: u64) -> TrainingRun {
    let change = ShapeChange { widths: Some(Widths::NARROW), ..ShapeChange::default() };
    TrainingRun {
        folder: folder.into(),
        seed,
        from: None,
        against: Net::shipped(),
        gate_games: 0,
        change,
        guests: Vec::new(),
        starts: Vec::new(),
    }
}

#[test]
fn a_store_that_was_cut_anywhere_resumes_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let play = || generator(folder.path()).play(Family::Constrictor, 1..7, |_| {}).unwrap();
    let (positions, shard) = (play(), only_shard(folder.path()));
    let whole = std::fs::read(&shard).unwrap();
    assert!(whole.len() < 60 * positions as usize, "{} bytes", whole.len());
    for (kept, zeros) in [
        (0, 0),
        (5, 0),
        (20, 0),
        (whole.len() / 2, 0),
        (whole.len() / 3, 4096),
        (whole.len() - 1, 0),
    ] {
        std::fs::write(&shard, [&whole[..kept], &vec![0; zeros]].concat()).unwrap();
        assert_eq!(play(), positions);
        assert!(std::fs::read(&shard).unwrap() == whole, "{kept}");
    }
}

#[test]
fn damage_inside_a_store_is_named_and_nothing_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    generator(folder.path()).play(Family::Constrictor, 1..5, |_| {}).unwrap();
    let shard = only_shard(folder.path());
    for at in [18, 60] {
        let mut bytes = std::fs::read(&shard).unwrap();
        bytes[at] ^= 1;
        std::fs::write(&shard, &bytes).unwrap();
        let error = generator(folder.path()).play(Family::Constrictor, 1..9, |_| {}).unwrap_err();
        assert!(format!("{error:#}").contains("damaged at byte 17"), "{error:#}");
        assert!(
            positions_in(folder.path(), Family::Constrictor).is_err()
                && std::fs::read(&shard).unwrap() == bytes
        );
    }
}

#[test]
fn stores_pool_by_copying_and_a_game_counts_once() {
    let (pool, whole) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (machine, seeds) in [("a", 1..5), ("b", 5..9), ("c", 3..7)] {
        generator(&pool.path().join(machine)).play(Family::Constrictor, seeds, |_| {}).unwrap();
    }
    generator(whole.path()).play(Family::Constrictor, 1..9, |_| {}).unwrap();
    let [pooled, whole] =
        [pool, whole].map(|folder| positions_in(folder.path(), Family::Constrictor).unwrap());
    assert_eq!(pooled, whole);
}

#[test]
fn every_family_is_stored_and_read_back() {
    for plan in TrainingPlan::ALL {
        let folder = tempfile::tempdir().unwrap();
        Generator { nodes: 1, ..generator(folder.path()) }
            .play(plan.family, 20..22, |_| {})
            .unwrap();
        let learnt =
            reader(plan.family).learn(&Store(folder.path().into()), None, |_, _| {}).unwrap();
        assert!(
            learnt.losses.values().any(|[loss, _]| loss.value > 0.0 && loss.value < 0.5),
            "{}",
            plan.family
        );
    }
}

#[test]
fn a_store_of_the_first_format_opens() {
    let learnt =
        reader(Family::Hazard).learn(&Store(path("tests/data/store-1")), None, |_, _| {}).unwrap();
    assert_eq!(
        (learnt.positions, Vec::from_iter(learnt.losses.keys().cloned())),
        (238, vec!["royale".to_owned()])
    );
}

#[test]
fn a_snake_at_a_url_plays_as_a_guest() {
    let (snake, folder) = (Snake::start(), tempfile::tempdir().unwrap());
    let guests = vec![format!("{}/greedy,name=visitor", snake.url).parse().unwrap()];
    Generator { guests, ..generator(folder.path()) }
        .play(Family::Constrictor, 1..12, |_| {})
        .unwrap();
    let stored =
        String::from_utf8_lossy(&std::fs::read(only_shard(folder.path())).unwrap()).into_owned();
    assert!(stored.contains("visitor") && stored.contains("self"));
}

#[test]
fn logs_convert_once_each() {
    let (logs, store) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let report = Contest { out: Some(logs.path().into()), ..contest(&["planner", "greedy"], 2) }
        .run(|_| {})
        .unwrap();
    let convert = || {
        generator(store.path()).convert(&files_in(logs.path()).unwrap(), Result::unwrap).unwrap()
    };
    // Side trips add about three positions in ten.
    assert!((report.turns..report.turns * 3 / 2).contains(&convert()));
    assert_eq!(convert(), 0);
}

#[test]
fn learning_from_nothing_lowers_the_held_out_losses() {
    let folder = tempfile::tempdir().unwrap();
    generator(folder.path()).play(Family::Constrictor, 0..200, |_| {}).unwrap();
    let learner = Learner {
        samples: Some(60_000),
        rate: 0.01,
        ..Learner::new(Family::Constrictor, Shape::complete(Family::Constrictor, Widths::NARROW))
    };
    let [before, after] =
        learner.learn(&Store(folder.path().into()), None, |_, _| {}).unwrap().losses["constrictor"];
    assert!(
        after.value < 0.7 * before.value && after.policy < before.policy,
        "{before:?} {after:?}"
    );
}

#[test]
fn a_stopped_run_resumes_to_the_same_weights() {
    let train = |seed, stop: bool| {
        let folder = tempfile::tempdir().unwrap();
        let run = run(folder.path(), seed);
        if stop {
            assert!(
                catch_unwind(AssertUnwindSafe(|| run.train(&SHORT, |_| panic!("on purpose"))))
                    .is_err()
            );
        }
        let mut rounds = 0;
        run.train(&SHORT, |_| rounds += 1).unwrap();
        (rounds, std::fs::read(folder.path().join("trained.net")).unwrap())
    };
    let (whole, resumed) = (train(1, false), train(1, true));
    assert_eq!((whole.0, resumed.0), (2, 1));
    assert!(whole.1 == resumed.1 && whole.1 != train(2, false).1);
}

#[test]
fn a_stale_damaged_or_foreign_checkpoint_is_refused_by_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (first, checkpoint) = (run(folder.path(), 1), folder.path().join("checkpoint"));
    first.train(&TrainingPlan { rounds: 1, ..SHORT }, |_| {}).unwrap();
    let weights = std::fs::read(folder.path().join("trained.net")).unwrap();
    let refusal = |run: &TrainingRun| format!("{:#}", run.train(&SHORT, |_| {}).err().unwrap());
    assert!(refusal(&run(folder.path(), 2)).contains("began with --seed 1, not 2"));
    assert!(
        refusal(&TrainingRun { from: Some(Net::shipped()), ..first.clone() })
            .contains("began with --from nothing")
    );
    let mut bytes = std::fs::read(&checkpoint).unwrap();
    bytes[9000] ^= 1;
    std::fs::write(&checkpoint, bytes).unwrap();
    assert!(refusal(&first).contains("is damaged"));
    std::fs::remove_file(&checkpoint).unwrap();
    assert!(refusal(&first).contains("holds another run"));
    assert!(std::fs::read(folder.path().join("trained.net")).unwrap() == weights);
}

#[test]
fn the_gate_lets_in_only_the_winner() {
    let gated = |from: Option<Net>, against: Net| {
        let (folder, mut won) = (tempfile::tempdir().unwrap(), None);
        let run = TrainingRun {
            from,
            against: against.clone(),
            gate_games: 8,
            change: ShapeChange::default(),
            ..run(folder.path(), 1)
        };
        let trained = run.train(&TrainingPlan { rounds: 1, ..SHORT }, |event| {
            if let TrainingEvent::Gate(gate) = event {
                won = Some(gate.is_won());
            }
        });
        let kept =
            Net::load(&folder.path().join("gated.net")).unwrap().to_bytes() == against.to_bytes();
        (won, kept, trained.unwrap())
    };
    let (won, kept, novice) = gated(None, Net::shipped());
    assert_eq!((won, kept), (Some(false), true));
    let (won, kept, _) = gated(Some(Net::shipped()), novice);
    assert_eq!((won, kept), (Some(true), false));
}

/// The values are those that release 0.1.0 printed for `goldtail move --strategy evolve --nodes 1`.
#[test]
fn weights_of_release_0_1_0_evaluate_as_they_did() {
    let old = Net::load(&path("tests/data/territory-1.net")).unwrap();
    let cases =
        read_fixtures(&std::fs::read(path("tests/data/territory-1.jsonl")).unwrap(), "").unwrap();
    for net in [Net::from_bytes(&old.to_bytes()).unwrap(), old] {
        let mut families = Vec::new();
        for case in &cases {
            let (position, you) = case.request.to_move(&mut Default::default()).unwrap();
            let decision = Factory::with_net(Kind::Evolve, net.clone()).build(0).decide(
                &position,
                you,
                &Budget::nodes(1),
            );
            assert!(
                (decision.values[&case.allowed[0]] - case.name.parse::<f32>().unwrap()).abs()
                    < 1e-5,
                "{decision:?}\n{position}"
            );
            families.push(Family::of(&position));
        }
        assert!(TrainingPlan::ALL.iter().all(|plan| families.contains(&plan.family)));
    }
}

#[test]
fn a_feature_that_this_release_lacks_is_dropped_by_name_and_the_rest_keep_their_rows() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut bytes) = (folder.path().join("mine.net"), Net::shipped().to_bytes());
    let name = bytes.windows(7).position(|bytes| bytes == b"\"slack\"").unwrap();
    bytes[name + 1..name + 6].copy_from_slice(b"spare");
    std::fs::write(&file, bytes).unwrap();
    let mut expected = Net::shipped().shape(Family::Duel).clone();
    expected.features.retain(|&feature| feature != Feature::Slack);
    assert_eq!(Net::load(&file).unwrap().shape(Family::Duel), &expected);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_goldtail"));
    let strategy = format!("search,weights={}", file.display());
    let output = command
        .args(["arena", &strategy, "greedy", "--nodes", "200", "--games", "4", "--require", "70%"])
        .output()
        .unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("dropped the features spare")
    );
}

#[test]
fn weights_that_are_cut_short_or_of_a_later_format_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (file, good) = (folder.path().join("mine.net"), Net::shipped().to_bytes());
    let load = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        Net::load(&file).map(|net| net.to_bytes()).map_err(|error| format!("{error:#}"))
    };
    assert!(load(&good).unwrap() == good);
    assert!(
        load(&[b"goldtail-net 9", &good[13..]].concat())
            .unwrap_err()
            .contains("mine.net: it has the format \"92\"")
    );
    let old = std::fs::read(path("tests/data/territory-1.net")).unwrap();
    for cut in [&good[..good.len() / 2], &good[..40], &old[..old.len() / 2]] {
        assert!(load(cut).unwrap_err().contains("mine.net: it is not a whole"));
    }
}
