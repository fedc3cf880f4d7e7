//! A day of the four ladders on Fly's smallest machine, in simulated time.

use super::*;
use crate::game::{Mode, Random};
use crate::search::MOST_EFFORT;
use crate::server::clock::Clock;
use rand::{RngExt, SeedableRng};

const SHARE: f64 = 0.0625;
const DAY: f64 = 86_400.0;
const ROUND: f64 = 864.0;
const TIMEOUT: Duration = Duration::from_millis(500);
/// Each ladder's mode, and the fewest and the most turns of a game.
const LADDERS: [(Mode, u32, u32); 4] = [
    (Mode::Standard, 60, 450),
    (Mode::Standard, 30, 450),
    (Mode::Royale, 30, 280),
    (Mode::Constrictor, 10, 50),
];
/// Seconds: of the way there and back, of opening a connection, of our CPU for a request apart
/// from thought, and of the kernel's.
const NETWORK: f64 = 0.03;
const SET_UP: f64 = 0.33;
const PARSING: f64 = 0.000_4;
const KERNEL: f64 = 0.000_5;

#[derive(Default)]
struct Day {
    late: u32,
    /// The least that the host's own balance held.
    least_balance: f64,
    share_used: f64,
    /// By ladder, the mean seconds of thought for a move.
    thought: [f64; 4],
}

/// `effort` draws the multiple of the usual effort that a move would like.
fn simulate(ladders: &[usize], effort: impl Fn(&mut Random) -> f64) -> Day {
    let random = &mut Random::seed_from_u64(1);
    let (mut wall, mut cpu, mut charged, mut host) = (0.0, 0.0, 0.0, 5.0);
    let mut budget = CpuBudget::new(SHARE, Reading::default());
    let (mut day, mut moves) = (Day { least_balance: host, ..Day::default() }, [0.0; 4]);
    while wall < DAY {
        let next_round = wall + ROUND;
        for &ladder in ladders {
            let (mode, fewest, most) = LADDERS[ladder];
            let position = Position::start(mode, 11, 11, 4, random).unwrap();
            let (mut clock, mut latency) = (Clock::default(), None);
            for turn in 0..random.random_range(fewest..most) {
                let allowed = TIMEOUT - clock.margin(turn, TIMEOUT, latency);
                let now = Reading {
                    wall: Duration::from_secs_f64(wall),
                    cpu: Duration::from_secs_f64(cpu),
                };
                let limits =
                    Thinking { time: Some(allowed), threads: Some(1), ..Thinking::default() };
                let (limits, Effort::Time(usual)) = budget.grant(now, &position, limits) else {
                    panic!("a server counts time")
                };
                let thought = usual.mul_f64(effort(random)).min(limits.time.unwrap());
                clock.replied(turn, allowed, thought);
                let used = thought.as_secs_f64() + PARSING;
                let trip = used + NETWORK + if turn == 0 { SET_UP } else { 0.0 };
                latency = Some(Duration::from_secs_f64(trip).min(TIMEOUT));
                day.late += u32::from(trip >= TIMEOUT.as_secs_f64());
                host -= used + KERNEL;
                day.least_balance = day.least_balance.min(host);
                // Rivals take most of the time-out.
                let passed = trip.max(0.42);
                (wall, cpu, charged) = (wall + passed, cpu + used, charged + used + KERNEL);
                host = (host + passed * SHARE).min(500.0);
                day.thought[ladder] += thought.as_secs_f64();
                moves[ladder] += 1.0;
            }
        }
        host = (host + (next_round - wall).max(0.0) * SHARE).min(500.0);
        wall = wall.max(next_round);
    }
    day.share_used = charged / (wall * SHARE);
    day.thought = std::array::from_fn(|ladder| day.thought[ladder] / moves[ladder]);
    day
}

/// Many clear moves and a few critical ones.
fn varied(random: &mut Random) -> f64 {
    f64::from(MOST_EFFORT) * random.random::<f64>().powi(7)
}

#[test]
fn a_day_of_four_ladders_uses_the_allowance_and_is_never_throttled_or_late() {
    let day = simulate(&[0, 1, 2, 3], varied);
    println!(
        "{:.1}% used, least balance {:.1} s, thought {:.3?}",
        day.share_used * 100.0,
        day.least_balance,
        day.thought
    );
    assert!(day.late == 0 && day.least_balance > 2.0, "{} late, {}", day.late, day.least_balance);
    assert!((0.9..1.0).contains(&day.share_used), "{}", day.share_used);
    assert!(
        day.thought[..3].iter().all(|&other| day.thought[3] > other),
        "a short game gets more: {:?}",
        day.thought
    );
}

#[test]
fn the_balance_holds_even_if_every_move_is_critical() {
    for ladders in [&[0, 1, 2, 3][..], &[3; 30], &[0; 8]] {
        let day = simulate(ladders, |_| MOST_EFFORT.into());
        assert!(day.late == 0 && day.least_balance > 1.0, "{ladders:?}: {}", day.least_balance);
    }
}

#[test]
fn an_empty_balance_gives_no_time_and_a_rich_one_more_threads() {
    let position =
        Position::start(Mode::Standard, 11, 11, 4, &mut Random::seed_from_u64(1)).unwrap();
    let limits = Thinking { time: Some(TIMEOUT), threads: Some(8), ..Thinking::default() };
    let grant = |share, wall, cpu| {
        let now = Reading { wall: Duration::from_secs(wall), cpu: Duration::from_secs(cpu) };
        let (limits, _) = CpuBudget::new(share, Reading::default()).grant(now, &position, limits);
        (limits.time.unwrap(), limits.threads.unwrap())
    };
    assert_eq!(grant(SHARE, 100, 100), (Duration::ZERO, 1));
    assert_eq!(grant(0.5, 600, 0), (TIMEOUT, 4));
}
