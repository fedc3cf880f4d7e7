//! `goldtail serve` as a process: its options, its log, and a disk that is full.

use crate::support::{call, fixture};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_goldtail");

struct Process {
    child: Child,
    log: BufReader<ChildStderr>,
    url: String,
}

fn serve(arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(["serve", "--port", "0"]).args(arguments.split(' '));
    command
}

impl Process {
    fn start(command: &mut Command) -> Self {
        command.env_remove("RUST_LOG").env_remove("HOST").stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut process = Self { child, log, url: String::new() };
        process.url = process.line().split_once("listening on ").unwrap().1.trim().into();
        process
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.log.read_line(&mut line).unwrap();
        line
    }

    fn post(&self, route: &str) -> u16 {
        let mut request = fixture("start");
        request["game"]["timeout"] = 60_000.into();
        call(&format!("{}{route}", self.url), Some(request.to_string().as_bytes())).0
    }

    /// One field of the log line of a move.
    fn logged(&mut self, route: &str, field: &str) -> String {
        assert_eq!(self.post(route), 200);
        let line = self.line();
        line.split_whitespace().find_map(|word| word.strip_prefix(field)).expect(&line).into()
    }

    /// Stops it as a host would, and returns the rest of its log.
    #[cfg(unix)]
    fn stop(mut self) -> String {
        let signal = format!("kill {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let mut rest = String::new();
        self.log.read_to_string(&mut rest).unwrap();
        assert!(self.child.wait().unwrap().success(), "{rest}");
        rest
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ended_already = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn the_options_of_an_arena_player_take_effect() {
    let mut timed = Process::start(&mut serve("--think-ms 7 --strategy search,think-ms=3"));
    let allowed = ["/move", "/search/move", "/evolve/move"].map(|at| timed.logged(at, "allowed="));
    assert_eq!(allowed, ["3ms", "3ms", "7ms"]);

    let positions = |options: &str| {
        let player = format!("--threads 2 --strategy search,threads=1,nodes=2000{options}");
        let mut process = Process::start(&mut serve(&player));
        let positions: u64 = process.logged("/move", "positions=").parse().unwrap();
        assert!((2000..3000).contains(&positions), "{positions}");
        (positions, process.logged("/move", "value="))
    };
    let usual = positions("");
    assert_eq!(positions(""), usual);
    assert_ne!(positions(",exploration=2,sharpness=1"), usual);
}

#[test]
fn a_share_of_a_core_limits_thought_and_an_empty_balance_still_gives_moves() {
    let allowed = |arguments| {
        let allowed = Process::start(&mut serve(arguments)).logged("/move", "allowed=");
        allowed.trim_end_matches("ms").parse::<u32>().unwrap()
    };
    assert!((10..60).contains(&allowed("--cpu-share 6.25%")));
    assert_eq!(allowed("--cpu-share 0.0625 --think-ms 3"), 3);
    assert_eq!(allowed("--cpu-share 0.0001"), 0);
    for share in ["6.25", "0", "NaN", "1/16"] {
        let output = serve(&format!("--threads 1 --cpu-share {share}")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains("share"), "{share}: {said}");
    }
}

#[test]
fn an_option_that_would_have_no_effect_is_refused_by_name() {
    for (player, named) in [
        ("search,name=mine", "option name"),
        ("search,budget=on", "--cpu-share"),
        ("search,speed=3", "\"speed\""),
        ("planner,nodes=5", "option nodes"),
        ("evolve,threads=1", "option threads"),
        ("search,threads=2", "--threads 2"),
        ("search,weights=missing.net", "missing.net"),
    ] {
        let output = serve(&format!("--threads 1 --strategy {player}")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(named), "{player}: {said}");
    }
}

#[cfg(unix)]
#[test]
fn a_wrong_token_is_logged_once_in_a_while_and_no_token_is() {
    let process = Process::start(&mut serve("--token right-one"));
    assert!((0..30).all(|_| process.post("/move?token=wrong-one") == 401));
    let log = process.stop();
    assert!(log.contains("cause=token") && log.lines().count() < 5, "{log}");
    assert!(!log.contains("-one"), "{log}");
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_bytes_gets_no_empty_files() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"trap "" XFSZ; ulimit -f 0; exec "$0" serve --port 0 --record "$1""#;
    let process =
        Process::start(Command::new("sh").args(["-c", script, BINARY]).arg(folder.path()));
    assert_eq!(process.post("/planner/move"), 200);
    let log = process.stop();
    assert!(log.contains("not recording: cannot write"), "{log}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn many_cores_and_the_largest_bodies_fit_in_the_advised_memory() {
    let process = Process::start(&mut serve("--threads 32 --think-ms 10"));
    let (url, mut request) = (format!("{}/move", process.url), fixture("start"));
    request["game"] = serde_json::json!({ "id": "GAME", "timeout": 60_000 });
    let small = request.to_string();
    request["board"]["hazards"] = vec![serde_json::json!({ "x": 5, "y": 0 }); 70_000].into();
    let large = request.to_string();
    std::thread::scope(|scope| {
        for game in 0..96 {
            let body = if game < 32 { &small } else { &large }.replace("GAME", &game.to_string());
            let url = &url;
            scope.spawn(move || assert_ne!(call(url, Some(body.as_bytes())).0, 429));
        }
    });
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.child.id())).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 220 << 10, "{peak} KiB");
}
