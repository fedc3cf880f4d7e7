//! The built-in strategies by name, with their options.

use super::{Evolve, Greedy, Hunter, Planner, Search, Strategy, Thinking, Wary};
use crate::eval::Net;
use crate::game::Prize;
use crate::io::printable;
use crate::search::{Reputations, Searcher, TreePool, Tuning};
use anyhow::{Context, Result, bail, ensure};
use std::str::FromStr;
use strum::VariantNames;

/// A built-in strategy.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// See [`Search`].
    #[default]
    Search,
    /// See [`Planner`].
    Planner,
    /// See [`Greedy`].
    Greedy,
    /// See [`Hunter`].
    Hunter,
    /// A genetic algorithm over short move sequences.
    Evolve,
    /// The search, playing the move whose worst case is best.
    Cautious,
    /// The same until it is trusted to give way, when it goes for a head.
    Trickster,
}

impl Kind {
    /// Whether it spends its budget; the others answer in microseconds.
    pub fn thinks(self) -> bool {
        !matches!(self, Self::Planner | Self::Greedy | Self::Hunter)
    }
}

const MOST_THREADS: u64 = 256;

/// Makes instances of one built-in strategy. It parses from `NAME[,option=value…]`.
#[derive(Clone)]
pub struct Factory {
    /// The strategy.
    pub kind: Kind,
    /// The name in tables and logs.
    pub name: String,
    /// Its own limits, for whoever asks it to move.
    pub thinking: Thinking,
    /// The weights of the strategies that think.
    pub net: Net,
    /// The numbers that `search` uses.
    pub tuning: Tuning,
    /// What `search` plays for, if not what each game calls for.
    pub prize: Option<Prize>,
    /// Where `search` remembers rivals between games, if it does.
    pub reputations: Option<Reputations>,
    /// Where the instances keep their trees.
    pub pool: TreePool,
}

impl From<Kind> for Factory {
    fn from(kind: Kind) -> Self {
        Self::with_net(kind, Net::shipped())
    }
}

impl Factory {
    /// A strategy with other weights.
    pub fn with_net(kind: Kind, net: Net) -> Self {
        Self {
            kind,
            name: kind.to_string(),
            thinking: Thinking::default(),
            net,
            tuning: Tuning::default(),
            prize: None,
            reputations: None,
            pool: TreePool::unlimited(),
        }
    }

    /// Sets one option, as the command line gives it.
    pub fn set(&mut self, option: &str, value: &str) -> Result<()> {
        let count = |most: u64| {
            let count = value.parse().ok().filter(|count| (1..=most).contains(count));
            count.with_context(|| format!("{option} must be a whole number from 1 to {most}"))
        };
        let switch = || {
            ensure!(matches!(value, "on" | "off"), "{option} must be on or off");
            Ok(value == "on")
        };
        match (option, self.tuning.by_name(option)) {
            ("name", _) => self.name = value.into(),
            ("think-ms", _) => {
                self.thinking.time = Some(Thinking::parse_time(value).context("think-ms")?)
            }
            ("nodes", _) => self.thinking.nodes = Some(count(u64::MAX)?),
            ("threads", _) => self.thinking.threads = Some(count(MOST_THREADS)? as usize),
            ("weights", _) if self.kind.thinks() => self.net = Net::load(value.as_ref())?,
            ("play-for", _) if self.kind == Kind::Search => {
                self.prize = Some(value.parse().ok().context("play-for must be rating or win")?)
            }
            ("memory", _) if self.kind == Kind::Search => {
                self.reputations = switch()?.then(Reputations::default)
            }
            ("budget", _) if self.kind == Kind::Search => self.thinking.budgeted = switch()?,
            (_, Some((number, range))) if self.kind == Kind::Search => {
                let parsed = value.parse().ok().filter(|value| range.contains(value));
                *number = parsed.with_context(|| {
                    format!("{option} must be a number from {} to {}", range.start(), range.end())
                })?;
            }
            _ => bail!(
                "{} has no option {option:?}; every strategy takes name, think-ms, nodes and threads; those that think take weights; search takes play-for, memory, budget, {}",
                self.kind,
                Tuning::NAMES.join(", ")
            ),
        }
        Ok(())
    }

    /// A fresh instance, whose random choices follow from `seed`.
    pub fn build(&self, seed: u64) -> Box<dyn Strategy> {
        let searcher = || {
            let mut searcher = Searcher::with_net(self.net.clone(), seed);
            (searcher.tuning, searcher.prize, searcher.pool) =
                (self.tuning, self.prize, self.pool.clone());
            searcher
        };
        match self.kind {
            Kind::Search => Box::new(Search::new(searcher(), self.reputations.clone())),
            Kind::Cautious => Box::new(Wary::cautious(searcher())),
            Kind::Trickster => Box::new(Wary::trickster(searcher())),
            Kind::Planner => Box::new(Planner),
            Kind::Greedy => Box::new(Greedy),
            Kind::Hunter => Box::new(Hunter::default()),
            Kind::Evolve => Box::new(Evolve::new(self.net.clone(), seed)),
        }
    }
}

impl FromStr for Factory {
    type Err = anyhow::Error;

    fn from_str(spec: &str) -> Result<Self> {
        let mut parts = spec.split(',').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let kind = name.parse::<Kind>().ok().with_context(|| {
            format!("unknown strategy {name:?}; the strategies are {}", Kind::VARIANTS.join(", "))
        })?;
        let mut factory = Self { name: spec.into(), ..kind.into() };
        for option in parts {
            let (key, value) = option.split_once('=').with_context(|| {
                format!("write the option \"{}\" as name=value", printable(option))
            })?;
            factory.set(key, value)?;
        }
        Ok(factory)
    }
}
