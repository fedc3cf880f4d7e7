//! How much of a game's time-out to leave unused.
//!
//! The engine reports how long our last reply took. Whatever of that we did not choose to spend,
//! on the network or frozen by the host, is overhead, and the margin follows its recent peak.

use std::time::Duration;

/// Shares of the time-out that are always left, and left until the overhead has been measured.
const LEAST_MARGIN: f32 = 0.16;
const OPENING_MARGIN: f32 = 0.4;
const OPENING_SAMPLES: u32 = 3;
/// The same for a game's first move, which may wait 330 ms for a connection and needs no thought.
const FIRST_MARGIN: f32 = 0.8;
/// Schedulers are no more exact than this, however short the time-out.
const JITTER: Duration = Duration::from_millis(10);
const HEADROOM: f32 = 1.2;
/// The peak halves in about 35 turns.
const DECAY: f32 = 0.98;
/// A time-out only shows that the overhead was above the margin, so guess well above.
const AFTER_TIMEOUT: f32 = 1.3;

#[derive(Default)]
pub(super) struct Clock {
    overhead: Duration,
    samples: u32,
    /// One engine reports a time-out as latency 0, which means something only after real figures.
    heard_latency: bool,
    last: Option<LastMove>,
}

#[derive(Clone, Copy)]
struct LastMove {
    turn: u32,
    /// The time that we meant to spend and did.
    spent: Duration,
}

impl Clock {
    /// Learns from the reported latency, and returns the margin for this turn.
    pub fn margin(&mut self, turn: u32, timeout: Duration, latency: Option<Duration>) -> Duration {
        // Another replica may have answered the last turn; then its latency is not ours to explain.
        let spent = self.last.take().filter(|last| last.turn + 1 == turn).map(|last| last.spent);
        let silent = self.heard_latency && spent.is_some_and(|spent| spent > JITTER);
        if turn == 0 {
            return timeout.mul_f32(FIRST_MARGIN).max(self.present_margin(timeout));
        }
        if latency.map_or(silent, |latency| latency >= timeout) {
            let margin = spent.map_or_else(
                || self.present_margin(timeout),
                |spent| timeout.saturating_sub(spent),
            );
            self.note(margin.min(self.present_margin(timeout)).mul_f32(AFTER_TIMEOUT));
        } else if let Some((latency, spent)) = latency.zip(spent).filter(|_| turn > 1) {
            // The first reply is left out, since a connection is opened only once.
            self.overhead = self.overhead.mul_f32(DECAY);
            self.note(latency.saturating_sub(spent));
            self.samples += 1;
        }
        self.heard_latency |= latency.is_some();
        self.present_margin(timeout)
    }

    /// Notes a reply that was `allowed` some time and `used` some.
    pub fn replied(&mut self, turn: u32, allowed: Duration, used: Duration) {
        self.note(used.saturating_sub(allowed));
        self.last = Some(LastMove { turn, spent: used.min(allowed) });
    }

    fn note(&mut self, overhead: Duration) {
        self.overhead = self.overhead.max(overhead);
    }

    fn present_margin(&self, timeout: Duration) -> Duration {
        let measured = timeout.mul_f32(LEAST_MARGIN).max(JITTER) + self.overhead.mul_f32(HEADROOM);
        let opening = if self.samples < OPENING_SAMPLES {
            timeout.mul_f32(OPENING_MARGIN)
        } else {
            Duration::ZERO
        };
        measured.max(opening).min(timeout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMEOUT: Duration = Duration::from_millis(500);

    /// Plays 200 turns, each thinking as long as allowed, and returns each turn's round trip.
    fn round_trips(
        delay_ms: impl Fn(u32) -> u64,
        report: impl Fn(Duration) -> Option<Duration>,
    ) -> Vec<u128> {
        let (mut clock, mut latency) = (Clock::default(), None);
        let mut play = |turn| {
            let allowed = TIMEOUT - clock.margin(turn, TIMEOUT, latency);
            clock.replied(turn, allowed, allowed);
            let trip = allowed + Duration::from_millis(delay_ms(turn));
            latency = report(trip);
            trip.as_millis()
        };
        (0..200).map(&mut play).collect()
    }

    fn late(trips: &[u128]) -> usize {
        trips.iter().filter(|&&trip| trip >= TIMEOUT.as_millis()).count()
    }

    #[test]
    fn opens_warily_then_uses_a_quick_link() {
        let trips = round_trips(|_| 5, Some);
        assert!(trips[1] < 310 && trips[10] > 400 && late(&trips) == 0, "{trips:?}");
    }

    #[test]
    fn opening_a_connection_neither_makes_the_first_move_late_nor_slows_the_rest() {
        let trips = round_trips(|turn| if turn == 0 { 360 } else { 30 }, Some);
        assert!(late(&trips) == 0 && trips[5] > 400, "{trips:?}");
    }

    #[test]
    fn a_steady_delay_is_never_late() {
        assert_eq!(late(&round_trips(|_| 150, Some)), 0);
    }

    #[test]
    fn a_sudden_delay_is_late_for_a_few_turns_however_it_is_reported() {
        let delay = |turn| if turn < 20 { 5 } else { 250 };
        assert!((1..=3).contains(&late(&round_trips(delay, |trip| Some(trip.min(TIMEOUT))))));
        assert!(
            (1..=3).contains(&late(&round_trips(delay, |trip| (trip < TIMEOUT).then_some(trip))))
        );
    }

    #[test]
    fn recovers_after_one_spike() {
        let trips =
            round_trips(|turn| if turn == 20 { 400 } else { 5 }, |trip| Some(trip.min(TIMEOUT)));
        assert!(trips[21] < 320 && trips[199] > 400, "{trips:?}");
    }
}
