//! Prometheus metrics. Every label comes from a fixed list, never from a request.

use super::Shared;
use super::cpu_budget::Reading;
use super::refusal::RefusalCause;
use super::scheduler::Fallback;
use crate::game::Mode;
use crate::strategy::Kind;
use actix_web::{HttpResponse, web};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::{
    counter::Counter, family::Family, gauge::ConstGauge, gauge::Gauge,
};
use prometheus_client::registry::Registry;
use std::time::Duration;
use strum::VariantNames;

const SECONDS: [f64; 11] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 1.0];

type CountBy<const LABELS: usize> = Family<[(&'static str, &'static str); LABELS], Counter>;

pub(super) struct MoveFigures {
    pub kind: Kind,
    pub used: Duration,
    pub margin: Duration,
    pub overran: bool,
    pub engine_timed_out: bool,
    pub fallback: Option<Fallback>,
}

#[derive(Clone, Default)]
pub(super) struct RecordingMetrics {
    pub paused: Gauge,
    pub unrecorded: Counter,
}

pub(super) struct Metrics {
    moves: CountBy<1>,
    think: Histogram,
    margin: Histogram,
    late: CountBy<1>,
    fallbacks: CountBy<1>,
    refusals: CountBy<1>,
    results: CountBy<2>,
    games: Gauge,
    pub recording: RecordingMetrics,
}

/// Each count starts at zero, or an alert on its increase would miss the first event.
fn count_by(label: &'static str, values: &[&'static str]) -> CountBy<1> {
    let family = CountBy::default();
    values.iter().for_each(|&value| drop(family.get_or_create(&[(label, value)])));
    family
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            moves: count_by("strategy", Kind::VARIANTS),
            think: Histogram::new(SECONDS),
            margin: Histogram::new(SECONDS),
            late: count_by("seen_by", &["server", "engine"]),
            fallbacks: count_by("cause", Fallback::VARIANTS),
            refusals: count_by("cause", RefusalCause::VARIANTS),
            results: Family::default(),
            games: Gauge::default(),
            recording: RecordingMetrics::default(),
        }
    }

    fn registry(&self) -> Registry {
        let mut all = Registry::with_prefix("goldtail");
        let RecordingMetrics { paused, unrecorded } = self.recording.clone();
        all.register("moves", "Moves answered", self.moves.clone());
        all.register("think_seconds", "Time from request to reply", self.think.clone());
        all.register("margin_seconds", "Time left unused for the network", self.margin.clone());
        all.register("late_replies", "Replies that missed the time-out", self.late.clone());
        all.register("fallbacks", "Moves left to the planner", self.fallbacks.clone());
        all.register("refusals", "Requests refused", self.refusals.clone());
        all.register("results", "Games ended", self.results.clone());
        all.register("tracked_games", "Games in memory", self.games.clone());
        all.register("recording_paused", "Whether the cap or the disk stops recording", paused);
        all.register("unrecorded_turns", "Turns left out of the recordings", unrecorded);
        all
    }

    pub fn count_refusal(&self, cause: RefusalCause) {
        self.refusals.get_or_create(&[("cause", cause.into())]).inc();
    }

    pub fn count_move(&self, figures: &MoveFigures) {
        self.moves.get_or_create(&[("strategy", figures.kind.into())]).inc();
        self.think.observe(figures.used.as_secs_f64());
        self.margin.observe(figures.margin.as_secs_f64());
        for (witness, late) in [("server", figures.overran), ("engine", figures.engine_timed_out)] {
            self.late.get_or_create(&[("seen_by", witness)]).inc_by(late.into());
        }
        if let Some(fallback) = figures.fallback {
            self.fallbacks.get_or_create(&[("cause", fallback.into())]).inc();
        }
    }

    pub fn count_result(&self, mode: Mode, result: &'static str) {
        self.results.get_or_create(&[("mode", mode.into()), ("result", result)]).inc();
    }
}

pub(super) async fn serve(shared: web::Data<Shared>) -> HttpResponse {
    shared.metrics.games.set(shared.games.len() as i64);
    let mut text = String::new();
    let mut registry = shared.metrics.registry();
    if let Some(budget) = &shared.cpu_budget {
        let balance = ConstGauge::new(budget.lock().balance(Reading::now()));
        registry.register("cpu_balance_seconds", "CPU time saved for later moves", balance);
    }
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .expect("writing to a string cannot fail");
    HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text)
}
