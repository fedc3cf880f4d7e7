//! `goldtail move`

use super::terminal::{Limits, percent, print_json, say, table};
use anyhow::{Context, Result, ensure};
use goldtail::game::{Direction, Point, Position};
use goldtail::io::printable;
use goldtail::review::{Analyser, LineTurn, Participant, Replay, Reviewer, Variation, diagram};
use goldtail::search::Searcher;
use goldtail::server::Settings;
use goldtail::strategy::{Budget, Decision, Factory, Planner};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

const USUAL_MS: u64 = 100;
/// Lines come from a search as long as the strategy's, or this long if that is more.
const LEAST_LINE_NODES: u64 = 100_000;

/// Draw a position, and say which move, why, and what would follow each
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  goldtail move fixtures/gold.json --strategy planner\n  goldtail move --play left < request.json\n  goldtail move game.jsonl --turn 87 --snake goldtail --save my-fixtures"
)]
pub struct Args {
    /// A request, a fixture, a game log or this command's own drawing [default: standard input]
    file: Option<PathBuf>,
    /// search, planner, greedy, hunter, evolve, cautious or trickster, with options as in the arena
    #[arg(long, default_value = "search")]
    strategy: String,
    #[command(flatten)]
    limits: Limits,
    /// The turn of a log [default: the snake's last]
    #[arg(long)]
    turn: Option<u32>,
    /// The name or id of the snake to move [default: the file's own]
    #[arg(long, alias = "snake-name")]
    snake: Option<String>,
    /// Make this move, and search what follows
    #[arg(long, value_name = "MOVE", conflicts_with = "strategy")]
    play: Option<Direction>,
    /// Save the turn in this folder as a fixture
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The moves that the fixture allows [default: all but the mistakes]
    #[arg(long, value_name = "MOVES", value_delimiter = ',', requires = "save")]
    allow: Vec<Direction>,
    /// Print the decision as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    decision: Decision,
    /// The play that is expected after the decision.
    line: Vec<LineTurn>,
    moves: Vec<Variation>,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        !args.strategy.contains("://"),
        "--strategy takes a built-in strategy; `goldtail check` can ask a URL"
    );
    let factory: Factory = args.strategy.parse()?;
    ensure!(
        args.file.is_some() || !std::io::stdin().is_terminal(),
        "name a file, or pipe a request in; `goldtail move -` reads what you type"
    );
    let file = args.file.as_deref().filter(|&file| file != Path::new("-"));
    let name = args.snake.clone().unwrap_or(Settings::default().snake_name);
    let replay = Replay::read_any(file, &name)?;
    let snake = chosen_snake(&replay, args, &name)?;
    let index = args.turn.map_or(Ok(last_move(&replay, snake)), |turn| replay.index_of(turn))?;
    let (turn, position) = (&replay.turns[index], &replay.turns[index].position);
    let named = replay.fixture(index, snake, args.allow.clone());
    let (you, named) = position.find(&snake.id).zip(named).with_context(|| {
        format!("\"{}\" is dead on turn {}", printable(&snake.name), position.turn)
    })?;
    let budget = factory.thinking.or(args.limits.or_ms(USUAL_MS)).budget();
    let decision = match args.play {
        Some(direction) => forced(position, you, direction, &budget),
        None => factory.build(0).decide(position, you, &budget),
    };
    let reviewer = Reviewer::default();
    let (mut analyser, nodes) =
        (Analyser::new(&reviewer, position, you), decision.positions.max(LEAST_LINE_NODES));
    analyser.deepen(nodes);
    let moves = analyser.variations(&reviewer.assess_turn(&replay, index), nodes);
    let chosen = moves.iter().find(|variation| variation.rated.direction == decision.direction);
    let line = chosen.map(|chosen| chosen.line.clone()).unwrap_or_default();
    let answer = Answer { decision, line, moves };
    if args.json {
        print_json(&answer)?;
    } else {
        say!("{}\n", diagram(&named.request, position));
        print_plan(position, you)?;
        print_answer(position, &answer)?;
        match turn.moves[you] {
            Some(played) if turn.move_guessed[you] => {
                say!("\nplayed   not in the log; {played} would fit");
            }
            Some(played) => say!("\nplayed   {played}"),
            None => {}
        }
    }
    if let Some(folder) = &args.save {
        let fixture =
            if args.allow.is_empty() { reviewer.fixture(&replay, index, snake)? } else { named };
        super::review::save(folder, file.unwrap_or(Path::new("position")), &fixture)?;
    }
    Ok(())
}

fn chosen_snake<'a>(replay: &'a Replay, args: &Args, name: &str) -> Result<&'a Participant> {
    let request = &replay.log.frames[0].request;
    if args.snake.is_none() && replay.log.header.is_none() && !request.you.id.is_empty() {
        // A request that the server would refuse is refused here, in the same words.
        request.to_move(&mut Default::default()).context("cannot play that request")?;
    }
    let own = replay
        .own_snake()
        .or(replay.snakes.first().filter(|_| replay.snakes.len() == 1))
        .filter(|_| args.snake.is_none());
    own.map_or_else(|| replay.snake(name).context("choose a snake with --snake"), Ok)
}

fn last_move(replay: &Replay, snake: &Participant) -> usize {
    let moved = replay.turns.iter().rposition(|turn| {
        turn.position.find(&snake.id).is_some_and(|you| turn.moves[you].is_some())
    });
    moved.unwrap_or(0)
}

fn forced(position: &Position, you: usize, direction: Direction, budget: &Budget) -> Decision {
    let decision = Decision::new(direction, "forced by --play");
    if !position.open_moves(you).contains(direction) {
        return Decision { value: Some(0.0), ..decision };
    }
    if position.snakes.len() == 1 {
        return decision;
    }
    let analysis = Searcher::new(0).assess_after(position, you, direction, budget);
    let value = Some(analysis.forecasts[0].win_chance);
    Decision { value, positions: analysis.positions, ..decision }
}

fn print_plan(position: &Position, you: usize) -> Result<()> {
    let planned = Planner::plan(position, you);
    say!("planner  {}: {}", planned.direction, planned.reason);
    let Some(plan) = &planned.plan else { return Ok(()) };
    let list =
        |points: &[Point]| points.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let goals = plan.goals.iter().map(|goal| ("goal", goal.to_string()));
    let rows = [("danger", list(&plan.danger))].into_iter().chain(goals);
    for (label, text) in rows.chain([("path", list(&plan.path))]) {
        if !text.is_empty() {
            say!("  {label:<6} {text}");
        }
    }
    Ok(())
}

fn print_answer(position: &Position, Answer { decision, moves, .. }: &Answer) -> Result<()> {
    say!("\nmove     {}: {}", decision.direction, decision.reason);
    if let Some(chance) = decision.value {
        say!("  wins   {} after {} positions", percent(chance), decision.positions);
    }
    let scores = decision.values.iter().map(|(direction, score)| format!("{direction} {score:.3}"));
    if !decision.values.is_empty() {
        say!("  scores {}", scores.collect::<Vec<_>>().join(", "));
    }
    for (id, belief) in &decision.beliefs {
        let [equal, cautious, simple, careless] =
            [belief.equal, belief.cautious, belief.simple, belief.careless].map(percent);
        let letter = Position::letter(position.find(id).unwrap_or_default());
        say!(
            "  rival  {letter} plays as an equal {equal}, cautiously {cautious}, simply {simple}, carelessly {careless}"
        );
    }
    say!("\n{}", super::review::move_table(moves.iter().map(|variation| variation.rated)));
    for Variation { rated, line, refutation } in moves.iter().filter(|it| !it.rated.fatal) {
        for (title, line) in [("line", line), ("refutation", refutation)] {
            if !line.is_empty() {
                say!("\n{title} of {}\n{}", rated.direction, line_table(position, line));
            }
        }
    }
    Ok(())
}

/// A row for each snake, and a column for each turn.
fn line_table(position: &Position, line: &[LineTurn]) -> String {
    let mut rows = BTreeMap::<char, Vec<String>>::new();
    for turn in line {
        for (id, direction) in &turn.moves {
            let letter = Position::letter(position.find(id).unwrap_or_default());
            let death = turn.deaths.get(id).map(|cause| format!(", dies of {cause}"));
            let row = rows.entry(letter).or_insert_with(|| vec![format!(" {letter}")]);
            row.push(format!("{direction}{}", death.unwrap_or_default()));
        }
    }
    let numbers: Vec<String> =
        (position.turn..).take(line.len()).map(|it| it.to_string()).collect();
    let header: Vec<&str> =
        [" turn"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    table(&header, rows.into_values())
}
