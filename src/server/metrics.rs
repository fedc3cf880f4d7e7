//! Prometheus metrics. Every label comes from a fixed list, never from a request.

use super::Shared;
use super::crew::Fallback;
use crate::game::Mode;
use crate::strategy::Kind;
use actix_web::{HttpResponse, web};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::{counter::Counter, family::Family, gauge::Gauge};
use prometheus_client::registry::{Metric, Registry};
use std::time::Duration;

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

pub(super) struct Metrics {
    moves: CountBy<1>,
    think: Histogram,
    margin: Histogram,
    late: CountBy<1>,
    fallbacks: CountBy<1>,
    results: CountBy<2>,
    games: Gauge,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Self {
        fn added<M: Metric + Clone>(
            registry: &mut Registry,
            name: &str,
            help: &str,
            metric: M,
        ) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("goldtail");
        let all = &mut registry;
        Self {
            moves: added(all, "moves", "Moves answered", Family::default()),
            think: added(
                all,
                "think_seconds",
                "Time from request to reply",
                Histogram::new(SECONDS),
            ),
            margin: added(
                all,
                "margin_seconds",
                "Time left unused for the network",
                Histogram::new(SECONDS),
            ),
            late: added(all, "late_replies", "Replies that missed the time-out", Family::default()),
            fallbacks: added(
                all,
                "fallbacks",
                "Moves that the planner made in the search's place",
                Family::default(),
            ),
            results: added(all, "results", "Games ended", Family::default()),
            games: added(all, "tracked_games", "Games in memory", Gauge::default()),
            registry,
        }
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
    prometheus_client::encoding::text::encode(&mut text, &shared.metrics.registry)
        .expect("writing to a string cannot fail");
    HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text)
}
