//! Any file is refused, or opens as a game that can be written and read again.

#![no_main]

use goldtail::protocol::{GameLog, read_fixtures};
use goldtail::review::Replay;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let _ = read_fixtures(file, "goldtail");
    let Ok(replay) = GameLog::parse(file, "goldtail").and_then(Replay::of) else { return };
    for snake in &replay.snakes {
        replay.fixture(0, snake, Vec::new()).map(|fixture| fixture.to_json());
    }
    let mut written = Vec::new();
    replay.log.write(&mut written).unwrap();
    assert_eq!(GameLog::parse(&written, "goldtail").unwrap().frames.len(), replay.turns.len());
});
