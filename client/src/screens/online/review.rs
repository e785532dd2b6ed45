//! Looking back on a server's last race. Its replay is fetched only when there is a use for it.

use std::sync::Arc;

use latehome_shared::replay::Replay;

use crate::app::{Context, Next, Screen};
use crate::platform::{Connection, Task};
use crate::scene::analysis::CloseFinish;
use crate::screens::backdrop::backdrop;
use crate::screens::debrief::{self, Debrief};
use crate::session::{LastReplay, News};
use crate::ui::{Form, FormState};

#[derive(Default)]
pub(super) struct Review {
    /// Whether the review has the whole window.
    pub(super) is_open: bool,
    fetched: Option<Fetched>,
    waiting: FormState,
}

/// A replay's file, and what has been made of it so far.
struct Fetched {
    file: Arc<[u8]>,
    reading: Task<Result<Arc<Replay>, String>>,
    replay: Option<Result<Arc<Replay>, String>>,
    debrief: Option<Debrief>,
}

impl Review {
    /// Keeps up with the session. A review that is open stays on its race, although another has ended.
    pub(super) fn update(&mut self, cx: &Context, news: &News) {
        let latest = match &news.replay {
            LastReplay::Here(file) => Some(file),
            _ => None,
        };
        let is_latest = |file: &_| latest.is_some_and(|latest| Arc::ptr_eq(latest, file));
        self.fetched.take_if(|fetched| !self.is_open && !is_latest(&fetched.file));
        if let (None, Some(file)) = (&self.fetched, latest) {
            let (bytes, limits) = (Arc::new(file.to_vec()), cx.limits);
            let read =
                move || Replay::read(bytes, limits).map(Arc::new).map_err(|it| it.to_string());
            let (file, reading) = (file.clone(), Task::spawn(read));
            self.fetched = Some(Fetched { file, reading, replay: None, debrief: None });
        }
        if let Some(fetched) = self.fetched.as_mut().filter(|fetched| fetched.replay.is_none()) {
            fetched.replay = fetched.reading.poll();
        }
    }

    /// The last race's replay, once it has been fetched and read.
    pub(super) fn replay(&self) -> Option<&Arc<Replay>> {
        self.fetched.as_ref()?.replay.as_ref()?.as_ref().ok()
    }

    /// The debrief, which is begun when it is first wanted.
    fn debrief(&mut self, news: &News, connection: &Connection) -> Option<&mut Debrief> {
        connection.with(|session| session.ask_for_replay());
        let replay = self.replay()?.clone();
        Some(self.fetched.as_mut()?.debrief.get_or_insert_with(|| {
            let viewer = news.welcome.as_ref().map(|welcome| welcome.name.clone());
            Debrief::beside(replay, viewer, news.results.as_ref().map(|it| it.course.clone()))
        }))
    }

    /// Draws the review over the whole window.
    pub(super) fn frame(&mut self, cx: &mut Context, news: &News, connection: &Connection) {
        if let Some(debrief) = self.debrief(news, connection) {
            self.is_open = matches!(debrief.frame(cx), Next::Stay);
            return;
        }
        let words = match (self.fetched.as_ref().map(|fetched| &fetched.replay), &news.replay) {
            (Some(Some(Err(why))), _) => &debrief::unplayable(why),
            (None, _) if news.ending.is_some() => {
                "The server closed before it had sent the replay."
            }
            (None, LastReplay::Unavailable) => {
                "The server can't send this race's replay: it is too large, or the link was lost."
            }
            _ => "Fetching the replay…",
        };
        backdrop(cx);
        self.is_open = !debrief::interim(cx, &mut self.waiting, words);
    }

    pub(super) fn can_open(&self, news: &News) -> bool {
        let has_race = news.results.is_some() || news.recap.is_some();
        has_race && (self.fetched.is_some() || news.ending.is_none())
    }

    pub(super) fn open(&mut self) {
        (self.is_open, self.waiting) = (true, FormState::default());
    }

    /// Adds the button that opens the review to `form`'s footer.
    pub(super) fn button(&mut self, form: &mut Form<'_>, news: &News) {
        let mode = news.results.as_ref().map(|results| results.course.mode());
        let is_match =
            mode.or(news.recap.as_ref().map(|it| it.mode)).is_some_and(|it| it.is_match());
        if self.can_open(news) && form.action(if is_match { "Replay" } else { "Analysis" }) {
            self.open();
        }
    }

    /// Adds the race's finish to `form` in slow motion, if it was close.
    pub(super) fn photo_finish(
        &mut self,
        cx: &Context,
        form: &mut Form<'_>,
        news: &News,
        connection: &Connection,
    ) {
        let results = news.results.iter().flat_map(|results| &results.standings);
        if let Some(finish) = CloseFinish::of(results.map(|line| line.outcome))
            && self.can_open(news)
            && news.replay != LastReplay::Unavailable
        {
            debrief::photo_finish(cx, form, &finish, self.debrief(news, connection));
        }
    }
}
