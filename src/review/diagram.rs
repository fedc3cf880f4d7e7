//! A request as text that people can read and type: the drawn board, with all that it hides.
//!
//! Only the board is required. A `hazards` line lists the cells whose depth the board does not
//! show, and a `rules` line the settings that are not the mode's usual ones.

use super::Replay;
use crate::game::{MAX_HEALTH, Mode, Point, Position, Snake};
use crate::io::{decode, printable, read_stdin, read_what_is_there, shown};
use crate::protocol::{Board, Game, GameLog, MAX_BODY_BYTES, Request, WireSnake};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::BTreeMap;
use std::path::Path;

const TO_MOVE: &str = "(to move)";
const TIMEOUT_MS: u32 = 500;
/// Where each key of the `rules` line lies in a request's `game`.
const RULES: [(&str, &str); 7] = [
    ("ruleset", "/ruleset/name"),
    ("map", "/map"),
    ("source", "/source"),
    ("food-chance", "/ruleset/settings/foodSpawnChance"),
    ("minimum-food", "/ruleset/settings/minimumFood"),
    ("hazard-damage", "/ruleset/settings/hazardDamagePerTurn"),
    ("shrink-every", "/ruleset/settings/royale/shrinkEveryNTurns"),
];

/// The diagram of `request`, whose position this is.
pub fn diagram(request: &Request, position: &Position) -> String {
    let (grid, mode, board) = (&position.grid, position.mode(), position.to_string());
    let label = |(index, snake): (usize, &Snake)| {
        let name = request.snake(&snake.id).map_or("", WireSnake::name_or_id);
        let to_move = if *snake.id == request.you.id { TO_MOVE } else { "" };
        format!("{} {} {to_move}", Position::letter(index), printable(name))
    };
    let labels: Vec<String> = position.snakes.iter().enumerate().map(label).collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).max(5);
    let mut lines = vec![
        format!("turn {} of {mode} on {}x{}\n", position.turn, grid.width(), grid.height()),
        board.clone(),
        format!("{:width$}  length  health  gold", "snake"),
    ];
    for (label, Snake { body, health, gold, .. }) in labels.iter().zip(&position.snakes) {
        lines.push(format!("{label:width$}  {:<6}  {health:<6}  {gold}", body.len()));
    }
    let visible = Position::from_drawing(mode, &board).map(|it| it.hazards).unwrap_or_default();
    let hidden = position.hazards.iter().filter(|&(cell, depth)| visible.depth(cell) != depth);
    let hazards = hidden.map(|(cell, depth)| match (grid.point(cell), depth) {
        (Point { x, y }, 1) => format!("{x},{y}"),
        (Point { x, y }, _) => format!("{x},{y}x{depth}"),
    });
    let [ours, usual] = [request.completed(position).game, usual_game(mode)].map(as_json);
    let rules = RULES.iter().filter_map(|(key, place)| {
        let value = ours.pointer(place).filter(|&value| Some(value) != usual.pointer(place))?;
        let text = value.as_str().map_or_else(|| value.to_string(), printable);
        Some(format!("{key}={}", text.replace(' ', "_")))
    });
    for (key, words) in [("hazards", hazards.collect::<Vec<_>>()), ("rules", rules.collect())] {
        lines.extend((!words.is_empty()).then(|| format!("{key:8} {}", words.join(" "))));
    }
    lines.join("\n")
}

impl Replay {
    /// Reads a log, a request or a [`diagram`] from a file, or else from standard input.
    pub fn read_any(path: Option<&Path>, snake_name: &str) -> Result<Self> {
        let bytes = path.map_or_else(read_stdin, |path| Ok(read_what_is_there(path)?.0))?;
        let replay = parse_any(&bytes, snake_name).and_then(|log| Ok(Self::of(log)?));
        replay.with_context(|| format!("cannot open {}", path.map_or("the input".into(), shown)))
    }
}

/// Reads JSON as a log does, and anything else as a diagram.
pub(crate) fn parse_any(bytes: &[u8], snake_name: &str) -> Result<GameLog> {
    let text = decode(bytes);
    // What is copied from a chat often comes in a Markdown fence.
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.split_once(['\r', '\n']));
    let text = fenced.map_or(&*text, |(_, rest)| rest.trim_end_matches('`'));
    if text.trim().is_empty() || text.trim_start().starts_with(['{', '[', '/']) {
        return Ok(GameLog::parse(text.as_bytes(), snake_name)?);
    }
    let request = parse(text).context("it is not JSON, and not a drawn board either")?;
    Ok(GameLog::parse(&serde_json::to_vec(&request)?, snake_name)?)
}

fn usual_game(mode: Mode) -> Game {
    Game::for_mode(mode, String::new(), TIMEOUT_MS)
}

fn as_json(game: Game) -> serde_json::Value {
    serde_json::to_value(game).expect("a game holds only strings and numbers")
}

/// What follows the diagram's last line, such as the rest of `goldtail move`'s output, is ignored.
fn parse(text: &str) -> Result<Request> {
    ensure!(text.len() <= MAX_BODY_BYTES, "it is past the limit of {MAX_BODY_BYTES} bytes");
    let lines = text.split(['\r', '\n']).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let title = lines.next_if(|line| line.starts_with("turn"));
    let (turn, mode) = title.map_or(Ok((0, Mode::default())), parse_title)?;
    let is_row = |line: &&str| !["snake", "hazards", "rules"].iter().any(|it| line.starts_with(it));
    let rows: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_row)).collect();
    let mut position = Position::from_drawing(mode, &rows.join("\n"))?;
    ensure!(!position.snakes.is_empty(), "no snake is drawn; a head is a letter from A to P");
    if let Some([twin, _]) = position.snakes.array_windows().find(|[a, b]| a.id == b.id) {
        bail!("two heads have the letter {}", twin.id);
    }
    position.turn = turn;
    let (mut game, mut names, mut you) = (as_json(usual_game(mode)), BTreeMap::new(), 0);
    for line in lines {
        let words: Vec<&str> = line.split_whitespace().collect();
        let read = match words[0] {
            "snake" => Ok(()),
            "hazards" => parse_hazards(&words[1..], &mut position),
            "rules" => words[1..].iter().try_for_each(|word| parse_rule(word, &mut game)),
            letter if letter.len() == 1 => {
                parse_snake(&words, &mut position).map(|(seat, name)| {
                    you = if name.ends_with(TO_MOVE) { seat } else { you };
                    names.insert(letter, name.trim_end_matches(TO_MOVE).trim_end().to_owned());
                })
            }
            _ => break,
        };
        read.with_context(|| format!("in the line \"{}\"", printable(line)))?;
    }
    let board = Board::describing(&position, |snake| WireSnake {
        name: names.get(&*snake.id).cloned().unwrap_or_default(),
        ..WireSnake::default()
    });
    let game = serde_json::from_value(game).context("in the rules")?;
    Ok(Request { game, turn, you: board.snakes[you].clone(), board })
}

fn parse_title(line: &str) -> Result<(u32, Mode)> {
    let title = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["turn", turn, "of", mode, ..] => turn.parse().ok().zip(mode.parse().ok()),
        _ => None,
    };
    title.with_context(|| {
        format!("expected a line like \"turn 30 of standard\", not \"{}\"", printable(line))
    })
}

/// Applies a row of the table, and returns the snake's index and name.
fn parse_snake(words: &[&str], position: &mut Position) -> Result<(usize, String)> {
    let [letter, name @ .., length, health, gold] = words else {
        bail!("expected a letter, a name, a length, health and gold")
    };
    let seat = position.find(letter).context("no head has that letter")?;
    let (longest, snake) = (2 * position.grid.area(), &mut position.snakes[seat]);
    let number = |word: &str, what: &str, least: usize, most: usize| {
        let number = word.parse().ok().filter(|number| (least..=most).contains(number));
        number.with_context(|| format!("the {what} must be from {least} to {most}"))
    };
    snake.body.resize(number(length, "length", snake.body.len(), longest)?, snake.tail());
    snake.health = number(health, "health", 1, MAX_HEALTH.into())? as u8;
    snake.gold = number(gold, "gold", 0, u8::MAX.into())? as u8;
    Ok((seat, name.join(" ")))
}

fn parse_hazards(words: &[&str], position: &mut Position) -> Result<()> {
    let mut depths: BTreeMap<_, u16> = position.hazards.iter().collect();
    for word in words {
        let (point, depth) = word.split_once('x').unwrap_or((word, "1"));
        let stack = point.split_once(',').and_then(|(x, y)| {
            let cell = position.grid.cell(Point { x: x.parse().ok()?, y: y.parse().ok()? })?;
            Some((cell, depth.parse::<u8>().ok()?.into()))
        });
        depths.extend([stack.context("expected cells of the board, like 3,4 or 3,4x2")?]);
    }
    position.hazards = depths.into_iter().collect();
    Ok(())
}

fn parse_rule(word: &str, game: &mut serde_json::Value) -> Result<()> {
    let (key, text) = word.split_once('=').unwrap_or((word, ""));
    let place = RULES.iter().find(|(known, _)| *known == key);
    let value = place
        .and_then(|(_, place)| game.pointer_mut(place))
        .ok_or_else(|| anyhow!("the rules are {}", RULES.map(|(key, _)| key).join(", ")))?;
    *value = if value.is_string() {
        text.into()
    } else {
        text.parse::<i32>().ok().with_context(|| format!("{key} must be a whole number"))?.into()
    };
    Ok(())
}
