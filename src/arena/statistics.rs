//! Intervals, Elo and the sequential test. A draw counts as a shared win.

use serde::{Deserialize, Serialize};

/// The normal quantile for a two-sided 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;
/// The chance of each kind of wrong SPRT verdict.
const ERROR_RATE: f64 = 0.05;

/// Wilson's 95% interval for a share.
pub(super) fn interval(wins: f64, games: f64) -> [f64; 2] {
    if games == 0.0 {
        return [0.0, 1.0];
    }
    let centre = wins + Z_95 * Z_95 / 2.0;
    let spread = Z_95 * (wins * (games - wins).max(0.0) / games + Z_95 * Z_95 / 4.0).sqrt();
    [centre - spread, centre + spread].map(|bound| (bound / (games + Z_95 * Z_95)).clamp(0.0, 1.0))
}

/// The Elo lead that scores `points` in `pairings`. Half a point each way keeps a sweep finite.
pub(super) fn elo(points: f64, pairings: f64) -> f64 {
    400.0 * ((points + 0.5) / (pairings - points + 0.5)).log10()
}

/// Wald's sequential test of whether the first player leads each other one by `elo0` or `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lead that would mean "no better".
    pub elo0: f64,
    /// The lead that would mean "better".
    pub elo1: f64,
    /// The log-likelihood ratio so far; the test ends beyond ±2.94.
    pub llr: f64,
    /// What the games so far say.
    pub verdict: SprtVerdict,
}

/// The state of an [`Sprt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum SprtVerdict {
    /// More games are needed.
    Undecided,
    /// The lead is `elo1` rather than `elo0`.
    Better,
    /// The lead is `elo0` rather than `elo1`.
    #[strum(to_string = "not better")]
    NotBetter,
}

impl Sprt {
    /// A test that has seen no games.
    pub fn new(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, llr: 0.0, verdict: SprtVerdict::Undecided }
    }

    /// The test after the first of `players` has won `wins` of `games`.
    pub(super) fn after(self, wins: f64, games: f64, players: usize) -> Self {
        let [none, some] = [self.elo0, self.elo1]
            .map(|elo| 1.0 / (1.0 + (players - 1) as f64 * 10f64.powf(-elo / 400.0)));
        let llr = wins * (some / none).ln() + (games - wins) * ((1.0 - some) / (1.0 - none)).ln();
        let verdict = match llr / ((1.0 - ERROR_RATE) / ERROR_RATE).ln() {
            1.0.. => SprtVerdict::Better,
            ..=-1.0 => SprtVerdict::NotBetter,
            _ => SprtVerdict::Undecided,
        };
        Self { llr, verdict, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_published_wilson_values() {
        // Newcombe (1998), examples 81/263, 15/148, 0/20 and 1/29.
        let cases = [
            (81.0, 263.0, [0.2553, 0.3662]),
            (15.0, 148.0, [0.0624, 0.1605]),
            (0.0, 20.0, [0.0, 0.1611]),
            (1.0, 29.0, [0.0061, 0.1718]),
        ];
        for (wins, games, expected) in cases {
            assert_eq!(interval(wins, games).map(|bound| (bound * 1e4).round() / 1e4), expected);
        }
    }

    #[test]
    fn three_wins_in_four_is_191_elo() {
        assert_eq!(elo(750_000.0, 1e6).round(), 191.0);
        assert_eq!(elo(5.0, 10.0), 0.0);
        assert!(elo(10.0, 10.0).is_finite());
    }

    #[test]
    fn the_test_ends_at_walds_bounds() {
        // 190.85 Elo is a 75% share: a win adds ln 1.5 and a loss ln 0.5, against bounds of ±ln 19.
        let verdict = |wins, games| Sprt::new(0.0, 190.85).after(wins, games, 2).verdict;
        assert_eq!(
            [verdict(7.0, 7.0), verdict(8.0, 8.0)],
            [SprtVerdict::Undecided, SprtVerdict::Better]
        );
        assert_eq!(
            [verdict(0.0, 4.0), verdict(0.0, 5.0)],
            [SprtVerdict::Undecided, SprtVerdict::NotBetter]
        );
    }

    #[test]
    fn a_quarter_of_four_player_games_is_level() {
        assert_eq!(Sprt::new(0.0, 30.0).after(1000.0, 4000.0, 4).verdict, SprtVerdict::NotBetter);
        assert_eq!(Sprt::new(0.0, 30.0).after(1200.0, 4000.0, 4).verdict, SprtVerdict::Better);
    }
}
