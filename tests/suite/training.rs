//! Training and weights files.

use goldtail::eval::Net;
use goldtail::train::{Course, Lesson};
use std::panic::{AssertUnwindSafe, catch_unwind};

const SHORT: Lesson = Lesson { rounds: 2, games_per_round: 6, nodes: 60, ..Lesson::ALL[0] };

#[test]
fn a_stopped_run_resumes_to_the_same_weights() {
    let train = |seed, stop: bool| {
        let folder = tempfile::tempdir().unwrap();
        let course = Course { folder: folder.path().into(), seed, from: None };
        if stop {
            assert!(
                catch_unwind(AssertUnwindSafe(|| course.teach(&SHORT, |_| panic!("on purpose"))))
                    .is_err()
            );
        }
        let mut rounds = Vec::new();
        let net = course.teach(&SHORT, |round| rounds.push(round.done)).unwrap();
        (rounds, net.to_bytes())
    };
    let (whole, resumed) = (train(1, false), train(1, true));
    assert_eq!((whole.0, resumed.0), (vec![1, 2], vec![2]));
    assert!(whole.1 == resumed.1 && whole.1 != train(2, false).1);
}

#[test]
fn training_can_start_from_given_weights() {
    let after = |rounds| {
        let folder = tempfile::tempdir().unwrap();
        let course = Course { folder: folder.path().into(), seed: 1, from: Some(Net::shipped()) };
        course.teach(&Lesson { rounds, ..SHORT }, |_| {}).unwrap()
    };
    assert!(after(0).to_bytes() == Net::shipped().to_bytes());
    assert!(after(1).to_bytes() != Net::shipped().to_bytes());
}

#[test]
fn the_gate_lets_in_only_the_winner() {
    let folder = tempfile::tempdir().unwrap();
    let novice =
        Course { folder: folder.path().into(), seed: 1, from: None }.teach(&SHORT, |_| {}).unwrap();
    let mut champion = Net::shipped();
    assert!(!SHORT.gate(&mut champion, &novice, 10, |_| {}).unwrap().1);
    assert!(champion.to_bytes() == Net::shipped().to_bytes());
    assert!(SHORT.gate(&mut novice.clone(), &champion, 10, |_| {}).unwrap().1);
}

#[test]
fn weights_for_other_features_or_cut_short_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) = (folder.path().join("mine.net"), Net::shipped().to_bytes());
    let load = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Net::load(&path).map(|net| net.to_bytes()).map_err(|error| error.to_string())
    };
    assert!(load(&good).unwrap() == good);
    let message = load(&[b"goldtail-net old", &good[12..]].concat()).unwrap_err();
    assert!(message.contains("mine.net") && message.contains("\"old territory"), "{message}");
    assert!(load(&good[..good.len() / 2]).unwrap_err().contains("mine.net is not a whole"));
}
