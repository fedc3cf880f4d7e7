//! `import`, against a mock of the ladder's site, and games saved from that site by other means.

mod entries;
mod saved_games;
mod site;

use crate::support::{contest, path};
use goldtail::arena::{Contest, Start};
use goldtail::game::Mode;
use goldtail::io::files_in;
use goldtail::ladder::{Fetched, Import, ImportEvent, Link};
use goldtail::protocol::{Fault, GameLog, GameResult};
use goldtail::review::Replay;
use serde_json::json;
use site::{CREATED, Site, StoredGame, answer, id};
use std::assert_matches;
use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;

/// The longest of a few games.
fn played(mode: Mode, side: usize) -> GameLog {
    let folder = tempfile::tempdir().unwrap();
    let mut contest: Contest = contest(&["planner", "planner", "hunter"], 6);
    contest.start = Start::Fresh { mode, width: side, height: side };
    contest.out = Some(folder.path().into());
    contest.run(|_| {}).unwrap();
    let logs =
        files_in(folder.path()).unwrap().into_iter().map(|path| GameLog::read(&path, "").unwrap());
    logs.max_by_key(|log| log.frames.len()).unwrap()
}

/// Three turns, in which the otter loses to the kite.
fn short_game(id: &str) -> StoredGame {
    StoredGame::of(&GameLog::read(&path("tests/data/faults/engine-game.json"), "").unwrap(), id)
}

fn assert_same_game(ours: &Replay, theirs: &Replay) {
    assert_eq!((ours.turns.len(), &ours.placings), (theirs.turns.len(), &theirs.placings));
    for (ours, theirs) in ours.turns.iter().zip(&theirs.turns) {
        assert_eq!(
            (&ours.position, &ours.moves, &ours.deaths),
            (&theirs.position, &theirs.moves, &theirs.deaths)
        );
    }
}

/// A mock site, and a folder to import into.
struct Setup {
    site: Site,
    folder: TempDir,
    import: Import,
}

impl Setup {
    fn new() -> Self {
        let (site, folder) = (Site::start(), tempfile::tempdir().unwrap());
        let import = Import {
            folder: folder.path().into(),
            site: site.url.clone(),
            mode: None,
            losses_only: false,
            limit: usize::MAX,
            pace: Duration::ZERO,
        };
        Self { site, folder, import }
    }

    /// With short games numbered from 1.
    fn with_games(count: usize) -> Self {
        let setup = Self::new();
        setup.site.state().games.extend((1..=count).map(|game| (id(game), short_game(&id(game)))));
        setup
    }

    fn run(&self, links: &[Link]) -> Result<Vec<Result<Fetched, String>>, String> {
        let (games, text) = (RefCell::new(Vec::new()), |error| format!("{error:#}"));
        let report = |event: ImportEvent| {
            if let ImportEvent::Game { fetched, .. } = event {
                games.borrow_mut().push(fetched.map_err(text));
            }
            Ok(())
        };
        self.import.run(links, &report).map_err(text)?;
        Ok(games.into_inner())
    }

    fn one(&self, link: &str) -> Result<Fetched, String> {
        self.run(&[link.parse().unwrap()])?.remove(0)
    }

    fn file(&self, game: usize) -> PathBuf {
        self.folder.path().join(format!("{}.jsonl", id(game)))
    }

    fn files(&self) -> Vec<PathBuf> {
        files_in(self.folder.path()).unwrap()
    }

    /// Stores a game on the site, and imports it.
    fn round_trip(&self, game: StoredGame) -> (Fetched, Replay) {
        let _absent = std::fs::remove_file(self.file(1));
        self.site.state().games.insert(id(1), game);
        (self.one(&id(1)).unwrap(), Replay::read(&self.file(1), "").unwrap())
    }
}

#[test]
fn a_game_arrives_whole_across_pages_whether_or_not_the_site_names_its_rules() {
    let setup = Setup::new();
    for mode in [Mode::Standard, Mode::Royale, Mode::Constrictor, Mode::Snail, Mode::Wrapped] {
        let original = Replay::of(played(mode, 11)).unwrap();
        assert!(mode != Mode::Standard || original.turns.len() > 100);
        let mut game = StoredGame::of(&original.log, &id(1));
        for guessed_mode in [None, Some(mode)] {
            let (fetched, imported) = setup.round_trip(game.clone());
            assert_eq!(
                fetched,
                Fetched::Saved { path: setup.file(1), guessed_mode, aborted: false }
            );
            assert_same_game(&original, &imported);
            assert_eq!(imported.log.outcome, original.log.outcome);
            for (key, empty) in
                [("Ruleset", json!({})), ("RulesetName", json!("")), ("Map", json!(""))]
            {
                game.info[key] = empty;
            }
        }
    }
}

#[test]
fn a_game_keeps_its_settings_time_and_source_and_a_given_mode_wins() {
    let (mut setup, mut game) = (Setup::new(), short_game(&id(1)));
    game.info["Ruleset"] = json!({ "foodSpawnChance": "40", "minimumFood": "3", "damagePerTurn": "-7", "shrinkEveryNTurns": "9" });
    (game.info["Map"], game.info["SnakeTimeout"]) = (json!("royale"), json!(750));
    let replay = setup.round_trip(game.clone()).1;
    let (rules, header) = (replay.turns[0].position.rules, replay.log.header.unwrap());
    assert_eq!(
        (rules.food_chance, rules.minimum_food, rules.hazard_damage, rules.shrink_every),
        (40, 3, -7, 9)
    );
    assert_eq!(
        (header.game.timeout, &*header.game.source, header.created),
        (750, "arena", Some(CREATED))
    );
    setup.import.mode = Some(Mode::Wrapped);
    assert_eq!(setup.round_trip(game).1.turns[0].position.mode(), Mode::Wrapped);
}

#[test]
fn each_failed_reply_is_told_apart_on_the_turn_that_asked_for_it() {
    let setup = Setup::new();
    let cases = [
        ("500", 0, "1:Timed out", Some(Fault::Late)),
        ("timeout", 0, "", Some(Fault::Late)),
        ("9", 500, "7:Bad HTTP status code 500", Some(Fault::HttpError)),
        ("1", 0, "0:Error communicating with server", Some(Fault::Connection)),
        ("9", 200, "4:Unusable move", Some(Fault::BadMove)),
        ("500", 200, "", None),
    ];
    for (latency, status, error, fault) in cases {
        let mut game = short_game(&id(1));
        let snake = &mut game.frames[1]["Snakes"][1];
        (snake["Latency"], snake["StatusCode"], snake["Error"]) =
            (json!(latency), json!(status), json!(error));
        let turns = setup.round_trip(game).1.turns;
        assert_eq!(
            [&turns[0].faults, &turns[1].faults],
            [&[None, fault], &[None, None]],
            "{error}"
        );
    }
}

#[test]
fn every_link_that_people_paste_leads_to_the_game_and_saves_no_second_copy() {
    let (setup, game) = (Setup::with_games(1), id(1));
    let official = [
        format!("https://arena.battlesnake.com/games/{game}?turn=5"),
        format!("arena.battlesnake.com/api/games/{game}/frames"),
        format!("https://play.battlesnake.com/game/{game}/"),
        format!("<https://play.battlesnake.com/g/{game}>"),
        format!("https://engine.battlesnake.com/games/{game}"),
        format!(
            "https://board.battlesnake.com/?engine=https%3A%2F%2Fengine.battlesnake.com&game={game}"
        ),
        format!("https://exporter.battlesnake.com/games/{game}/gif"),
        format!(" {}\r", game.to_uppercase()),
    ];
    for link in official {
        assert_eq!(link.parse::<Link>().unwrap(), game.parse().unwrap(), "{link}");
    }
    assert_matches!(
        setup.one(&format!("{}/games/{game}", setup.site.url)),
        Ok(Fetched::Saved { .. })
    );
    setup.site.take_count("");
    assert_eq!(
        (setup.one(&game), setup.site.take_count("")),
        (Ok(Fetched::OnDisk(setup.file(1))), 0)
    );
    setup.site.state().games.insert(id(2), short_game(&game));
    assert_eq!(setup.one(&id(2)), Ok(Fetched::OnDisk(setup.file(1))), "an old id of the same game");
    assert_eq!(setup.files().len(), 1);
    for link in ["1234", "not an id", &format!("arena.battlesnake.com/leaderboards/{game}")] {
        assert!(link.parse::<Link>().unwrap_err().to_string().contains("expected a game's link"));
    }
}

#[test]
fn a_failed_game_is_final_and_a_running_or_unknown_one_is_refused() {
    let setup = Setup::with_games(4);
    for (game, status, frames) in
        [(1, "error", 2), (2, "error", 0), (3, "running", 2), (4, "stopped", 0)]
    {
        let mut state = setup.site.state();
        let game = state.games.get_mut(&id(game)).unwrap();
        game.info["Status"] = status.into();
        game.frames.truncate(frames);
    }
    assert_matches!(setup.one(&id(1)), Ok(Fetched::Saved { aborted: true, .. }));
    let replay = Replay::read(&setup.file(1), "").unwrap();
    assert_eq!((replay.placings[0].result, replay.log.outcome), (GameResult::Unfinished, None));
    for (game, reason) in
        [(2, "failed on the site"), (3, "is running"), (4, "not started"), (5, "no such game")]
    {
        let message = setup.one(&id(game)).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
    assert_eq!(setup.files().len(), 1);
}

#[test]
fn ids_in_text_are_games_on_our_own_site_and_others_are_passed_over() {
    let setup = Setup::with_games(4);
    setup.site.state().games.get_mut(&id(4)).unwrap().info["Status"] = "running".into();
    let [one, two, three, running, local, snake] = [1, 2, 3, 4, 5, 6].map(id);
    let text = format!(
        "app[e2] [info] game=\"{one}\" turn=3 snake={snake}\r\napp[e2] [info] game=\"{one}\" turn=4\n\
         {{\"game\":{{\"id\":\"{two}\"}},\"you\":{{\"id\":\"{snake}\"}}}}\n\
         see http://elsewhere.invalid/games/{three}\n- {running}\nGAME START {local}"
    );
    let fetched = setup.run(&Link::all_in(&text)).unwrap();
    assert_eq!(fetched[3..], [Ok(Fetched::Running), Ok(Fetched::NoSuchGame)]);
    assert_eq!(setup.files(), [1, 2, 3].map(|game| setup.file(game)));
    assert_eq!(Link::all_in(&format!("é {one} MOVE 3, {two}\n{three},")).len(), 3);
    assert_eq!(Link::all_in(&format!("1. /games/{one}\n2. {two} (lost on turn 9)")).len(), 2);
}

#[test]
fn passing_trouble_is_retried_after_the_wait_that_the_site_asks_for() {
    let setup = Setup::with_games(1);
    let by_date =
        "Date: Mon, 02 Nov 2026 10:00:00 GMT\r\nRetry-After: Mon, 02 Nov 2026 10:00:01 GMT\r\n";
    let cut = answer(200, "", "{\"Count\":3}").replace("3}", "");
    let trouble =
        [answer(429, "Retry-After: 1\r\n", ""), answer(503, by_date, ""), answer(500, "", ""), cut];
    setup.site.state().trouble.extend(trouble.map(|answer| ("frames".into(), answer)));
    assert_matches!(setup.one(&id(1)), Ok(Fetched::Saved { .. }));
    let asked = &setup.site.state().asked;
    assert_eq!(asked.len(), 6);
    assert!(asked[1..4].windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_secs(1)));
}

#[test]
fn a_broken_game_spares_the_others_but_a_site_that_is_down_stops_the_run() {
    let setup = Setup::with_games(3);
    let links = [1, 2, 3].map(|game| id(game).parse().unwrap());
    let fail = |game, tries, answer: String| {
        setup.site.state().trouble.extend(vec![(format!("{}/frames", id(game)), answer); tries]);
    };
    fail(1, 5, answer(500, "", ""));
    fail(2, 1, answer(200, "", r#"{"Count":0,"Frames":[]}"#));
    let fetched = setup.run(&links).unwrap();
    assert!(fetched[0].as_ref().unwrap_err().contains("status 500"));
    assert!(fetched[1].as_ref().unwrap_err().contains("only 0 of the game's turns"));
    fail(1, 5, answer(503, "", ""));
    assert!(setup.run(&links).unwrap_err().contains("later"));
    fail(1, 1, answer(429, "Retry-After: 86400\r\n", ""));
    assert!(setup.run(&links).unwrap_err().contains("1440 minutes"));
    assert_eq!(std::fs::read_dir(setup.folder.path()).unwrap().count(), 1);
    setup.run(&links).unwrap();
    assert_eq!(setup.files().len(), 3);
}

#[test]
fn the_command_reads_standard_input_and_prints_paths_and_a_tally() {
    let setup = Setup::with_games(2);
    let list = setup.folder.path().join("list.txt");
    std::fs::write(&list, format!("\u{feff}{}\r\n{}\r\n", id(1), id(7))).unwrap();
    let import = |words: &str| {
        let line = format!("import --site {} --pace-ms 0 --out games {words}", setup.site.url);
        let mut command = crate::commands::command(setup.folder.path(), &line);
        let output = command.stdin(std::fs::File::open(&list).unwrap()).output().unwrap();
        let [paths, notes] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        (output.status.code().unwrap(), paths.lines().count(), notes)
    };
    assert_eq!(import(""), (0, 1, "1 saved, 1 not on the site\n".into()));
    assert_eq!(
        import(&format!("{} -", id(2))),
        (0, 2, "1 saved, 1 already on disk, 1 not on the site\n".into())
    );
    assert_eq!([import(&id(7)).0, import("nonsense").0, import("--losses").0], [1, 2, 2]);
}
