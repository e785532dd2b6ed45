//! The tournament as it was last shown, and the pages and JSON that have been made of it. Each is
//! made once after each change that bears on it, however many are watching.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use latehome_formats::report::to_json;
use maud::PreEscaped;
use parking_lot::Mutex;

use super::pages::{Board, Medium, Page, PagePart};
use super::{Links, api};
use crate::tournament::{LiveStatus, Summary};
use crate::web::document::{Document, HTML, JSON};

#[derive(Clone)]
pub(super) struct Edition {
    summary: Arc<Summary>,
    status: Arc<LiveStatus>,
    links: Arc<Links>,
    /// What lasts as long as the summary does.
    settled: Cache,
    /// What lasts until then, or until an entrant's status changes.
    of_entrants: Cache,
    /// What any change may alter.
    live: Cache,
}

/// Documents by their names. Making one holds up nobody who asks for another.
#[derive(Clone, Default)]
struct Cache(Arc<Mutex<HashMap<String, Arc<OnceLock<Document>>>>>);

impl Cache {
    fn get(&self, name: &str, kind: &'static str, make: impl FnOnce() -> String) -> Document {
        let place = self.0.lock().entry(name.to_owned()).or_default().clone();
        place.get_or_init(|| Document::new(kind, make())).clone()
    }
}

impl Edition {
    pub(super) fn new(summary: Summary, status: LiveStatus, links: Links) -> Self {
        let (summary, status, links) = (summary.into(), status.into(), links.into());
        let (settled, of_entrants, live) = Default::default();
        Self { summary, status, links, settled, of_entrants, live }
    }

    pub(super) fn revise(&mut self, summary: Option<Summary>, status: LiveStatus) {
        let old = &self.status;
        if summary.is_some() || old.state != status.state || old.entrants != status.entrants {
            self.of_entrants = Cache::default();
        }
        if let Some(summary) = summary {
            (self.summary, self.settled) = (summary.into(), Cache::default());
        }
        (self.status, self.live) = (status.into(), Cache::default());
    }

    pub(super) fn board(&self) -> Board<'_> {
        let Self { summary, status, links, .. } = self;
        Board { summary, status, links, medium: Medium::Served }
    }

    pub(super) fn part(&self, part: &PagePart) -> Document {
        let (board, unkept) = (self.board(), Cache::default());
        let cache = match part {
            PagePart::Standings | PagePart::Races => &self.settled,
            // Who is in danger changes as the ships move.
            PagePart::Bracket if self.status.flying.iter().any(|it| it.going_out > 0) => &self.live,
            PagePart::Bracket => &self.of_entrants,
            PagePart::League if self.status.waiting.is_some() => &self.live,
            PagePart::League => &self.settled,
            PagePart::Bot(number) if self.summary.bot(*number).is_some() => &self.settled,
            PagePart::Race(number) if self.summary.race(*number).is_some() => &self.settled,
            PagePart::Table | PagePart::Entrants | PagePart::Names => &self.of_entrants,
            PagePart::Now | PagePart::Front | PagePart::Flying => &self.live,
            PagePart::Race(number) if self.status.live_race(*number).is_some() => &self.live,
            // Browsers can make up any number of these.
            PagePart::Race(_) | PagePart::Bot(_) | PagePart::Entrant(_) => &unkept,
        };
        cache.get(&part.to_string(), HTML, || part.render(board).into_string())
    }

    /// `page`, as it is served at `path`.
    pub(super) fn page(&self, page: Page, path: &str) -> Document {
        let part =
            |part: &PagePart| PreEscaped(String::from_utf8_lossy(&self.part(part).body).into());
        Document::new(HTML, page.render(self.board(), path, part).into_string())
    }

    /// What is at `/api/now`.
    pub(super) fn now(&self) -> Document {
        self.live.get("api/now", JSON, || to_json(&self.status))
    }

    /// What is at `/api/{name}`, of the documents that are made from the summary. One may be megabytes.
    pub(super) fn api(&self, name: &str) -> Option<Document> {
        let write = api::writer(name)?;
        Some(self.settled.get(&format!("api/{name}"), JSON, || write(&self.summary)))
    }
}
