//! The built-in strategies by name, with their options.

use super::{Evolve, Greedy, Hunter, Planner, Search, Strategy};
use crate::eval::{Net, NetError};
use crate::search::{Searcher, Shelf, Tuning};
use std::ops::RangeInclusive;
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
    /// See [`Evolve`].
    Evolve,
}

impl Kind {
    /// Whether it spends its budget; the others answer in microseconds.
    pub fn thinks(self) -> bool {
        matches!(self, Self::Search | Self::Evolve)
    }
}

/// Why a strategy or an option was refused.
#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    /// No strategy has this name.
    #[error("unknown strategy {0:?}; the strategies are {names}", names = Kind::VARIANTS.join(", "))]
    Strategy(String),
    /// The strategy has no such option.
    #[error("{0} has no option {1:?}; search takes weights, {names}; evolve takes weights", names = Tuning::NAMES.join(", "))]
    Option(Kind, String),
    /// A tunable is out of range.
    #[error("{0} must be a number from {low} to {high}", low = .1.start(), high = .1.end())]
    Range(String, RangeInclusive<f32>),
    /// The weights file was refused.
    #[error(transparent)]
    Weights(#[from] NetError),
}

/// Makes instances of one built-in strategy.
#[derive(Clone)]
pub struct Recipe {
    /// The strategy.
    pub kind: Kind,
    /// The weights that `search` and `evolve` use.
    pub net: Net,
    /// The numbers that `search` uses.
    pub tuning: Tuning,
    /// Where the instances keep their trees.
    pub shelf: Shelf,
}

impl From<Kind> for Recipe {
    fn from(kind: Kind) -> Self {
        Self::with_net(kind, Net::shipped())
    }
}

impl Recipe {
    /// A strategy with other weights.
    pub fn with_net(kind: Kind, net: Net) -> Self {
        Self { kind, net, tuning: Tuning::default(), shelf: Shelf::unlimited() }
    }

    /// The strategy called `name`, with no options set.
    pub fn named(name: &str) -> Result<Self, RecipeError> {
        name.parse::<Kind>().map(Self::from).map_err(|_| RecipeError::Strategy(name.into()))
    }

    /// Sets `weights` to a file's name, or a [`Tuning`] field to a number.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), RecipeError> {
        match self.tuning.by_name(option) {
            None if option == "weights" && self.kind.thinks() => {
                self.net = Net::load(value.as_ref())?
            }
            Some((number, range)) if self.kind == Kind::Search => {
                let parsed = value.parse().ok().filter(|value| range.contains(value));
                *number = parsed.ok_or_else(|| RecipeError::Range(option.into(), range))?;
            }
            _ => return Err(RecipeError::Option(self.kind, option.into())),
        }
        Ok(())
    }

    /// A fresh instance, whose random choices follow from `seed`.
    pub fn build(&self, seed: u64) -> Box<dyn Strategy> {
        match self.kind {
            Kind::Search => {
                let mut searcher = Searcher::with_net(self.net.clone(), seed);
                (searcher.tuning, searcher.shelf) = (self.tuning, self.shelf.clone());
                Box::new(Search::new(searcher))
            }
            Kind::Planner => Box::new(Planner),
            Kind::Greedy => Box::new(Greedy),
            Kind::Hunter => Box::new(Hunter::default()),
            Kind::Evolve => Box::new(Evolve::new(self.net.clone(), seed)),
        }
    }
}
