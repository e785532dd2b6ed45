//! What a server counts, for Prometheus. No label holds a name or an address, so their number is fixed.

use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::get;
use headers::{ContentLength, HeaderMapExt};
use latehome_net::wire::Farewell;
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

/// The buckets of a tick's lateness, in seconds. A tick lasts 0.02 s, and after 0.1 s the races' clocks slip.
const LATENESS_BUCKETS: [f64; 7] = [0.001, 0.002, 0.005, 0.01, 0.02, 0.1, 1.0];

/// Why someone was turned away or thrown out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Full,
    Busy,
    WrongSecret,
    TooOften,
    Banned,
    Forbidden,
    Version,
    BadInput,
}

impl Refusal {
    /// Each refusal's label, in the order above.
    const LABELS: [&str; 8] = [
        "full",
        "busy",
        "wrong_secret",
        "too_often",
        "banned",
        "forbidden",
        "version",
        "bad_input",
    ];

    pub(crate) fn of_farewell(farewell: Farewell) -> Option<Self> {
        match farewell {
            Farewell::Full(_) | Farewell::NoRoomToWatch(_) => Some(Self::Full),
            Farewell::Busy => Some(Self::Busy),
            Farewell::WrongPassword | Farewell::WrongCode => Some(Self::WrongSecret),
            Farewell::SlowDown(_) | Farewell::Flooding => Some(Self::TooOften),
            Farewell::Kicked | Farewell::KeptOut => Some(Self::Banned),
            Farewell::Version => Some(Self::Version),
            Farewell::Nonsense => Some(Self::BadInput),
            // These are the ordinary course of things. A guest who came with no code is asked for one.
            Farewell::Closed
            | Farewell::CodeNeeded
            | Farewell::CodeCancelled
            | Farewell::Replaced
            | Farewell::Silent => None,
        }
    }

    fn of_status(status: StatusCode) -> Option<Self> {
        match status {
            StatusCode::SERVICE_UNAVAILABLE => Some(Self::Busy),
            StatusCode::UNAUTHORIZED => Some(Self::WrongSecret),
            StatusCode::TOO_MANY_REQUESTS => Some(Self::TooOften),
            StatusCode::FORBIDDEN => Some(Self::Forbidden),
            StatusCode::PAYLOAD_TOO_LARGE => Some(Self::BadInput),
            _ => None,
        }
    }
}

/// One server's counts. A clone counts into the same ones.
#[derive(Clone, Debug)]
pub(crate) struct Metrics {
    tick_lateness: Histogram,
    pub(crate) pilots: Gauge,
    pub(crate) connections: Gauge,
    pub(crate) races: Gauge,
    pub(crate) sent_bytes: Counter,
    pub(crate) received_bytes: Counter,
    page_bytes: Counter,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub(crate) failed_writes: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let (pilots, connections, races, refusals) = Default::default();
        let [sent_bytes, received_bytes, page_bytes, failed_writes] = Default::default();
        let tick_lateness = Histogram::new(LATENESS_BUCKETS);
        Self {
            tick_lateness,
            pilots,
            connections,
            races,
            sent_bytes,
            received_bytes,
            page_bytes,
            refusals,
            failed_writes,
        }
    }
}

impl Metrics {
    pub(crate) fn count_tick(&self, lateness: Duration) {
        self.tick_lateness.observe(lateness.as_secs_f64());
    }

    pub(crate) fn count_refusal(&self, refusal: Refusal) {
        self.refusals_for(Refusal::LABELS[refusal as usize]).inc();
    }

    fn refusals_for(&self, label: &'static str) -> Counter {
        self.refusals.get_or_create_owned(&[("reason", label)])
    }

    pub(crate) fn count_answer(&self, answer: &Response) {
        let declared = answer.headers().typed_get().map(|ContentLength(bytes)| bytes);
        self.page_bytes.inc_by(declared.unwrap_or(answer.body().size_hint().lower()));
        if let Some(refusal) = Refusal::of_status(answer.status()) {
            self.count_refusal(refusal);
        }
    }

    /// The route `/metrics`.
    pub(crate) fn routes(&self) -> Router {
        // Prometheus would miss the first refusal of a kind, if it hadn't seen a 0 before it.
        Refusal::LABELS.into_iter().for_each(|label| drop(self.refusals_for(label)));
        let metrics = self.clone();
        let report = async move || {
            let mut text = String::new();
            prometheus_text::encode(&mut text, &metrics.registry()).expect("it is in memory");
            ([(CONTENT_TYPE, prometheus_text::CONTENT_TYPE)], text)
        };
        Router::new().route("/metrics", get(report))
    }

    fn registry(&self) -> Registry {
        let (all, mut registry) = (self.clone(), Registry::with_prefix("latehome"));
        registry.register("tick_lateness_seconds", "How late ticks began", all.tick_lateness);
        for (name, help, gauge) in [
            ("pilots", "Pilots who are connected", all.pilots),
            ("connections", "Connections to the game, watchers' too", all.connections),
            ("races", "Live races under way", all.races),
        ] {
            registry.register(name, help, gauge);
        }
        for (name, help, counter) in [
            ("sent_bytes", "The game's traffic to clients, with headers", all.sent_bytes),
            ("received_bytes", "The game's traffic from clients, bare", all.received_bytes),
            ("page_bytes", "Pages and downloads that were asked for", all.page_bytes),
            (
                "failed_writes",
                "Tries at storing a result or an order that failed",
                all.failed_writes,
            ),
        ] {
            registry.register(name, help, counter);
        }
        registry.register("refusals", "Connections and requests turned away", all.refusals);
        registry
    }
}
