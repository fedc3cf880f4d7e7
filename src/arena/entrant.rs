//! Who plays: a strategy or a URL, with its options.

use super::Remote;
use crate::protocol::printable;
use crate::strategy::{Budget, Recipe, Strategy};
use anyhow::{Context, Result, bail, ensure};
use std::num::{NonZeroU64, NonZeroUsize};
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MOST_THINKING: Duration = Duration::from_secs(600);
const MOST_THREADS: usize = 256;

/// How much a strategy may think. What a player leaves unset comes from the contest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinking {
    /// Time for each move.
    pub time: Option<Duration>,
    /// Positions for each move.
    pub nodes: Option<u64>,
    /// Threads for each move; one if unset.
    pub threads: Option<usize>,
}

impl Thinking {
    /// Reads a time in milliseconds, which may have a fraction.
    pub fn parse_time(ms: &str) -> Result<Duration> {
        let time =
            ms.trim().parse().ok().and_then(|ms: f64| Duration::try_from_secs_f64(ms / 1e3).ok());
        time.filter(|&time| time <= MOST_THINKING).with_context(|| {
            format!("expected milliseconds, from 0 to {}", MOST_THINKING.as_millis())
        })
    }

    /// A budget that starts now.
    pub fn budget(&self) -> Budget {
        let budget = Budget {
            deadline: self.time.map(|time| Instant::now() + time),
            nodes: self.nodes,
            control: Arc::default(),
        };
        budget.control.allow_threads(self.threads.unwrap_or(1));
        budget
    }

    /// A player's own limit replaces both of the contest's, so that `nodes` alone stays repeatable.
    pub fn or(self, usual: Self) -> Self {
        let limits = if self.time.is_some() || self.nodes.is_some() { self } else { usual };
        Self { threads: self.threads.or(usual.threads), ..limits }
    }
}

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
/// It parses from `NAME[,option=value…]` or `URL[,option=value…]`:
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
    /// Its own limits; a URL has none.
    pub thinking: Thinking,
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
        }
    }

    fn remote(spec: &str) -> Result<Self> {
        // Options are peeled off the end, since a URL may hold commas of its own.
        let (mut url, mut name, mut dialect) = (spec, None, Default::default());
        while let Some((rest, option)) = url.rsplit_once(',') {
            match option.split_once('=') {
                Some(("name", value)) => name = Some(value.to_owned()),
                Some(("dialect", value)) => {
                    dialect = value.parse().ok().context("dialect must be 1 or 2016")?
                }
                Some((key, _)) if !rest.contains('?') => {
                    bail!("a URL has no option {key:?}; it takes name and dialect")
                }
                _ => break,
            }
            url = rest;
        }
        let remote = Remote::new(url, dialect)?;
        Ok(Self {
            name: name.unwrap_or_else(|| remote.to_string()),
            player: Player::Remote(remote),
            thinking: Thinking::default(),
        })
    }

    fn built_in(spec: &str) -> Result<Self> {
        let mut parts = spec.split(',').map(str::trim);
        let mut recipe = Recipe::named(parts.next().unwrap_or_default())?;
        let (mut name, mut thinking) = (spec.to_owned(), Thinking::default());
        for option in parts {
            let (key, value) = option.split_once('=').with_context(|| {
                format!("write the option \"{}\" as name=value", printable(option))
            })?;
            let count = || format!("{key} must be a whole number above 0");
            match key {
                "name" => name = value.into(),
                "think-ms" => {
                    thinking.time = Some(Thinking::parse_time(value).context("think-ms")?)
                }
                "nodes" => {
                    thinking.nodes =
                        Some(value.parse::<NonZeroU64>().ok().with_context(count)?.get())
                }
                "threads" => {
                    thinking.threads =
                        Some(value.parse::<NonZeroUsize>().ok().with_context(count)?.get())
                }
                _ => recipe
                    .set(key, value)
                    .context("every strategy takes name, think-ms, nodes and threads")?,
            }
        }
        ensure!(
            thinking.threads.unwrap_or(1) <= MOST_THREADS,
            "threads must be at most {MOST_THREADS}"
        );
        Ok(Self { name, player: Player::Local(Arc::new(move |seed| recipe.build(seed))), thinking })
    }
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    fn from_str(spec: &str) -> Result<Self> {
        if spec.contains("://") { Self::remote(spec) } else { Self::built_in(spec) }
    }
}
