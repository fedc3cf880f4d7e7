//! The settings that two runs must share before their games are pooled.

use super::tournament::GameType;
use super::{Contest, Player, Thinking};
use crate::io::printable;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a run was played under, in words. Release 0.1.0 recorded none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RunSettings(BTreeMap<String, String>);

impl RunSettings {
    /// All that shapes the games, but for the seeds, the board and the players' names.
    pub fn of(contest: &Contest) -> Self {
        let or_usual = |value: Option<u32>| value.map_or("the mode's".into(), |n| n.to_string());
        let mut settings = Self::default();
        settings.set("start", contest.start.identity());
        settings.set("openings", contest.opening_turns);
        settings.set("food-chance", or_usual(contest.food_chance));
        settings.set("minimum-food", or_usual(contest.minimum_food));
        settings.set("timeout", contest.timeout.as_millis());
        settings.set("sequential", contest.sequential);
        settings.set("until-first-out", contest.until_first_out);
        for (index, entrant) in contest.entrants.iter().enumerate() {
            let mut player = entrant.identity.clone();
            if let Player::Local(_) = entrant.player {
                let Thinking { time, nodes, threads, .. } = entrant.thinking.or(contest.thinking);
                player.extend(time.map(|time| format!(", think-ms={}", time.as_secs_f64() * 1e3)));
                player.extend(nodes.map(|nodes| format!(", nodes={nodes}")));
                player.extend(threads.filter(|&n| n > 1).map(|n| format!(", threads={n}")));
            }
            settings.set(&format!("player {}", index + 1), player);
        }
        settings
    }

    pub fn set_game_types(&mut self, types: &[GameType]) {
        let list =
            |part: fn(&GameType) -> String| types.iter().map(part).collect::<Vec<_>>().join(", ");
        self.set("game types", list(GameType::to_string));
        self.set("start", list(|game| game.start.identity()));
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(name.into(), value.to_string());
    }

    /// Fails, naming the setting, unless the two agree as far as they are known.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        for (name, theirs) in other.0 {
            let ours = self.0.entry(name.clone()).or_insert_with(|| theirs.clone());
            if *ours != theirs {
                let [name, ours, theirs] = [&name, ours, &theirs].map(|text| printable(text));
                bail!(
                    "the settings differ: {name} is \"{ours}\" in one and \"{theirs}\" in the other"
                );
            }
        }
        Ok(())
    }
}
