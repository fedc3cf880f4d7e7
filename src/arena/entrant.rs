//! Who plays: a strategy, a URL or a command, with its options.

use super::time_control::TimeControl;
use super::{Failure, Remote};
use crate::game::Direction;
use crate::io::{printable, read_file};
use crate::protocol::{Dialect, Request};
use crate::strategy::{Factory, Strategy, Thinking};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

const URL_OPTIONS: &[&str] = &["name", "dialect"];
const COMMAND_OPTIONS: &[&str] = &["name", "dialect", "path", "startup"];
const USUAL_STARTUP: Duration = Duration::from_secs(60);

/// What makes an entrant's moves.
#[derive(Clone)]
pub enum Player {
    /// Builds a fresh strategy for each game, from that game's seed.
    Local(Arc<dyn Fn(u64) -> Box<dyn Strategy> + Send + Sync>),
    /// A Battlesnake server.
    Remote(Remote),
}

/// One player of a [`Contest`](super::Contest).
///
/// It parses from a strategy's name, a URL or `cmd:COMMAND`, followed by `,option=value…`:
///
/// ```
/// let entrant: goldtail::arena::Entrant = "search,nodes=5000,name=quick".parse()?;
/// assert_eq!((entrant.name.as_str(), entrant.thinking.nodes), ("quick", Some(5000)));
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone)]
pub struct Entrant {
    /// The name in tables and logs.
    pub name: String,
    /// What makes the moves.
    pub player: Player,
    /// Its own limits; a server has none.
    pub thinking: Thinking,
    /// What tells it from another player of the same name, so that their results are not pooled.
    pub identity: String,
}

impl Entrant {
    /// An entrant that plays your own [`Strategy`]. `build` gets each game's seed.
    pub fn new<S: Strategy + 'static>(
        name: &str,
        build: impl Fn(u64) -> S + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            player: Player::Local(Arc::new(move |seed| Box::new(build(seed)))),
            thinking: Thinking::default(),
            identity: "a strategy".into(),
        }
    }

    /// Fails, naming the player, unless it is ready to play. This starts a command.
    pub fn greet(&self) -> Result<()> {
        self.greet_logging_to(None)
    }

    pub(super) fn greet_logging_to(&self, logs: Option<&Path>) -> Result<()> {
        let Player::Remote(remote) = &self.player else { return Ok(()) };
        let greeting = remote.connect(logs).and_then(|connection| connection.greet());
        greeting.with_context(|| format!("\"{}\" cannot play", printable(&self.name)))
    }

    /// The player's move in one request, within that request's time-out, or how it failed. The
    /// outer error is a request that cannot be played, or a command that cannot be started.
    pub fn ask(&self, request: &Request, usual: Thinking) -> Result<Result<Direction, Failure>> {
        let (position, you) = request.to_move(&mut Default::default())?;
        let timeout = request.game.time_allowed();
        Ok(match &self.player {
            Player::Local(build) => {
                let mut control = TimeControl::new(self.thinking.or(usual));
                let (decision, _) = control.decide(&mut *build(0), &position, you, timeout);
                decision.map(|decision| decision.direction)
            }
            Player::Remote(remote) => {
                let mut connection = remote.connect(None)?;
                let body = remote.dialect.body(&request.completed(&position));
                let answer = connection.client().ask(&body, timeout);
                connection.restart_if_dead(&answer)?;
                answer.map(|(direction, _)| direction)
            }
        })
    }

    fn url(spec: &str) -> Result<Self> {
        let (url, options) = split_options(spec, URL_OPTIONS);
        if let Some((key, _)) = last_option(url).filter(|_| !url.contains('?')) {
            bail!("a URL has no option {key:?}; it takes {}", URL_OPTIONS.join(" and "));
        }
        // The address is no part of the identity: one snake has many, and they may hold tokens.
        Ok(Self::remote(Remote::new(url, dialect(&options)?)?, &options, "a URL".into()))
    }

    fn command(spec: &str) -> Result<Self> {
        let (command, options) = split_options(spec, COMMAND_OPTIONS);
        ensure!(!command.trim().is_empty(), "cmd: needs a command, as in \"cmd:python main.py\"");
        let seconds = |text: &&str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
        let startup = options.get("startup").map_or(Some(USUAL_STARTUP), seconds);
        let startup = startup.context("startup must be a number of seconds")?;
        let path = options.get("path").copied().unwrap_or_default();
        let identity = format!("command {}", checksum(format!("{command}\n{path}").as_bytes()));
        let remote = Remote::launched(command, path, startup, dialect(&options)?);
        Ok(Self::remote(remote, &options, identity))
    }

    fn remote(remote: Remote, options: &Options<'_>, mut identity: String) -> Self {
        if remote.dialect == Dialect::Of2016 {
            identity += ", dialect=2016";
        }
        let name = options.get("name").map_or_else(|| remote.to_string(), |&name| name.into());
        Self { name, player: Player::Remote(remote), thinking: Thinking::default(), identity }
    }

    fn built_in(spec: &str) -> Result<Self> {
        let kind = spec.split(',').next().unwrap_or_default();
        // The message must not repeat a query.
        ensure!(
            !kind.contains([':', '/', '?', '.', '@', '=']),
            "that is no strategy; start a URL with http:// or https://, and a command with cmd:"
        );
        let mut entrant = Self::from(spec.parse::<Factory>()?);
        let options = spec.split(',').filter_map(|option| option.trim().split_once('='));
        for (key, value) in options.collect::<Options<'_>>() {
            match key {
                "name" | "nodes" | "think-ms" | "threads" => {}
                "weights" => {
                    entrant.identity +=
                        &format!(", weights {}", checksum(&read_file(value.as_ref())?))
                }
                _ => entrant.identity += &format!(", {key}={value}"),
            }
        }
        Ok(entrant)
    }
}

type Options<'a> = BTreeMap<&'a str, &'a str>;

/// Takes known options off the end, since a URL or a command may hold commas of its own.
fn split_options<'a>(mut spec: &'a str, known: &[&str]) -> (&'a str, Options<'a>) {
    let mut options = Options::new();
    while let Some((key, value)) = last_option(spec).filter(|(key, _)| known.contains(key)) {
        options.entry(key).or_insert(value);
        spec = spec.rsplit_once(',').map_or(spec, |(rest, _)| rest);
    }
    (spec, options)
}

fn last_option(spec: &str) -> Option<(&str, &str)> {
    spec.rsplit_once(',')?.1.trim().split_once('=')
}

fn dialect(options: &Options<'_>) -> Result<Dialect> {
    let dialect = options.get("dialect").map_or(Ok(Dialect::default()), |name| name.parse());
    dialect.ok().context("dialect must be 1 or 2016")
}

/// A few characters that change with `bytes`, the same on every machine.
pub(super) fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

impl From<Factory> for Entrant {
    fn from(factory: Factory) -> Self {
        Self {
            name: factory.name.clone(),
            thinking: factory.thinking,
            identity: factory.kind.to_string(),
            player: Player::Local(Arc::new(move |seed| factory.build(seed))),
        }
    }
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    fn from_str(spec: &str) -> Result<Self> {
        match spec.trim_start().strip_prefix("cmd:") {
            Some(command) => Self::command(command),
            None if spec.contains("://") => Self::url(spec),
            None => Self::built_in(spec),
        }
    }
}
