//! The arena's HTTP player, against mock snakes that misbehave.

use crate::support::{Snake, contest, drawn, mock, respond};
use goldtail::arena::{Contest, PlayerReport, Start};
use goldtail::game::{Cause, Mode};
use parking_lot::Mutex;
use serde_json::Value;
use std::io::Write;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

/// A snake in a corridor goes right, misbehaves on turns 1 and 2, and on turn 3 turns into the wall.
fn play(misbehave: fn(&mut TcpStream)) -> PlayerReport {
    let url = mock(move |target, body, stream| match (target, body["turn"].as_u64()) {
        ("/move", Some(0)) => respond(stream, 200, r#"{"move":"right"}"#),
        ("/move", Some(1 | 2)) => misbehave(stream),
        _ => respond(stream, 200, r#"{"move":"up"}"#),
    });
    let contest = Contest {
        start: Start::From(drawn("A . . . . . .")),
        timeout: Duration::from_millis(400),
        ..contest(&[&url], 1)
    };
    contest.run(|_| {}).unwrap().players.remove(0)
}

#[test]
fn a_late_or_broken_reply_repeats_the_last_move_and_the_snake_plays_on() {
    let faults: [fn(&mut TcpStream); 7] = [
        |_| std::thread::sleep(Duration::from_secs(5)),
        |_| {},
        |stream| respond(stream, 200, "<html>"),
        |stream| respond(stream, 200, r#"{"move":"sideways"}"#),
        |stream| respond(stream, 500, r#"{"move":"up"}"#),
        |stream| {
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            while stream.write_all(&[b' '; 4096]).is_ok() {}
        },
        |stream| {
            let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            while stream.write_all(b" ").is_ok() {
                std::thread::sleep(Duration::from_millis(20));
            }
        },
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        let player = play(fault);
        assert_eq!(
            (player.timeouts, player.mean_turns, player.deaths[&Cause::WallCollision]),
            (2, 4.0, 1),
            "fault {index}"
        );
    }
}

#[test]
fn a_snake_that_cannot_be_reached_is_named_without_its_token() {
    let url = mock(|_, _, _| {});
    let message = format!(
        "{:#}",
        contest(&["planner", &format!("{url}/mine?token=secret")], 1).run(|_| {}).unwrap_err()
    );
    assert!(message.contains(&format!("{url}/mine")) && !message.contains("secret"), "{message}");
}

#[test]
fn a_url_gets_what_the_official_engine_sends() {
    let heard = Arc::new(Mutex::new(Vec::<(String, Value)>::new()));
    let hear = heard.clone();
    let url = mock(move |target, body, stream| {
        hear.lock().push((target.into(), body));
        respond(stream, 200, r##"{"move":"up","shout":"hello","color":"#010203"}"##);
    });
    contest(&[&format!("{url}/a/?k=1,2"), "planner"], 1).run(|_| {}).unwrap();
    let heard = heard.lock();
    let targets: Vec<_> =
        [0, 1, 2, heard.len() - 1].iter().map(|&index| heard[index].0.as_str()).collect();
    assert_eq!(targets, ["/a/?k=1,2", "/a/start?k=1,2", "/a/move?k=1,2", "/a/end?k=1,2"]);
    let (request, official) = (&heard[3].1, &crate::support::cases("tactics")[0]["request"]);
    assert_eq!(shape(request), shape(official));
    assert_eq!(
        [&request["you"]["shout"], &request["you"]["customizations"]["color"]],
        ["hello", "#010203"]
    );
}

/// Every key's path and type.
fn shape(value: &Value) -> std::collections::BTreeSet<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, field)| {
                shape(field).into_iter().map(move |rest| format!("{key}.{rest}"))
            })
            .collect(),
        Value::Array(items) => items.iter().flat_map(shape).collect(),
        _ => [format!("{:?}", std::mem::discriminant(value))].into(),
    }
}

#[test]
fn a_snake_plays_the_same_at_a_url_in_either_dialect_as_built_in() {
    let snake = Snake::start();
    let result = |player: &str| {
        let start = Start::Fresh { mode: Mode::Gold, width: 17, height: 17 };
        let report = Contest { start, ..contest(&[player, "hunter"], 2) }.run(|_| {}).unwrap();
        (report.turns, report.players[0].win_share, report.players[0].timeouts)
    };
    assert_eq!(result(&format!("{}/planner", snake.url)), result("planner"));
    assert_eq!(
        result(&format!("{}/planner,dialect=2016,name=goldtail", snake.url)),
        result("planner")
    );
}
