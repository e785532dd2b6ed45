//! What happens to every request, whichever route answers it.

use std::net::IpAddr;
use std::sync::Arc;

use axum::http::request::Parts;
use axum::response::Response;
use latehome_net::Timestamp;
use parking_lot::Mutex;
use tracing::warn;

use super::proxy::Adviser;
use super::{Guest, Proxy};
use crate::metrics::Metrics;

/// Tells who each request is from, counts its answer, and warns of a proxy that is set up wrongly.
#[derive(Clone, Default)]
pub(crate) struct Reception {
    proxy: Arc<Proxy>,
    adviser: Arc<Mutex<Adviser>>,
    metrics: Metrics,
}

impl Reception {
    pub(crate) fn new(proxy: &Proxy, metrics: &Metrics) -> Self {
        Self { proxy: proxy.clone().into(), adviser: Arc::default(), metrics: metrics.clone() }
    }

    /// Notes in `request` who it is from, for its handler.
    pub(super) fn receive(&self, caller: IpAddr, request: &mut Parts) -> Guest {
        let guest = self.proxy.guest(caller, &request.headers);
        request.extensions.insert(guest);
        guest
    }

    pub(super) fn see_off(&self, caller: IpAddr, request: &Parts, answer: &Response) {
        // A failing health check refuses nobody.
        if request.uri.path() != "/health" {
            self.metrics.count_answer(answer);
        }
        for fault in self.proxy.faults(caller, request, answer.status()) {
            if self.adviser.lock().is_news(&fault, Timestamp::now()) {
                warn!("{fault}");
            }
        }
    }
}
