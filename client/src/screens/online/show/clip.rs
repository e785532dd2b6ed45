//! The second act: the race's best moment, played again.

use std::sync::Arc;

use latehome_shared::replay::Replay;

use super::Act;
use super::stage::Heading;
use crate::app::Context;
use crate::scene::analysis::{Moment, MomentSearch};
use crate::scene::replay_cursor::ReplayCursor;
use crate::screens::debrief::within_frame;
use crate::session::News;
use crate::view::RaceView;

/// A clip that isn't ready until this many seconds into its act would miss its own point.
const TOO_LATE: f32 = 4.0;
/// How many px of the course fit across the window as a clip begins, and at its peak. In a match the
/// enemy must be in the picture too.
const FAR: f64 = 1200.0;
const NEAR: f64 = 620.0;
const NEAR_IN_A_MATCH: f64 = 950.0;

/// The best moment of one replay, from the search for it to its showing.
pub(super) struct Clip {
    pub(super) replay: Arc<Replay>,
    /// The search, until it is over or has failed.
    search: Option<MomentSearch>,
    reel: Option<Reel>,
}

struct Reel {
    moment: Moment,
    cursor: ReplayCursor,
    view: RaceView,
}

impl Clip {
    pub(super) fn new(replay: &Arc<Replay>, news: &News) -> Self {
        let known = news.results.as_ref().map(|results| &*results.course);
        Self { replay: replay.clone(), search: MomentSearch::new(replay, known).ok(), reel: None }
    }

    /// Goes on with the search for a part of this frame. The clip's act is `seconds` old.
    pub(super) fn prepare(&mut self, cx: &Context, seconds: f32) {
        self.search.take_if(|_| seconds > TOO_LATE);
        let found = self.search.as_mut().and_then(|search| within_frame(cx, || search.step()));
        if let Some(moment) = found
            && let Some((cursor, scene)) = self.search.take().map(MomentSearch::into_stage)
        {
            let mut view = RaceView::new(scene, cx.settings.graphics);
            view.commentary.spectator.chosen = Some(moment.ship);
            self.reel = Some(Reel { moment, cursor, view });
        }
    }

    /// Draws the clip, if it is ready, and gives its caption.
    pub(super) fn draw(&mut self, act: &Act<'_>, seconds: f32) -> Option<Heading> {
        let Reel { moment, cursor, view } = self.reel.as_mut()?;
        cursor.show(&mut view.scene, moment.reading(f64::from(seconds).min(Moment::SECONDS + 1.0)));
        (view.options.stage, view.options.graphics) =
            (Some(act.stage.body), act.cx.settings.graphics);
        view.update(act.cx.elapsed);
        let near = if view.scene.arena.is_some() { NEAR_IN_A_MATCH } else { NEAR };
        let closeness = if act.is_lively() { Moment::closeness(seconds.into()) } else { 0.5 };
        view.overhead.aim(view.scene.figure(moment.ship).position, FAR + (near - FAR) * closeness);
        view.draw(act.canvas());
        act.stage.shade(act.canvas());
        Some(Heading::new("The best moment, again".to_owned(), moment.caption.clone()))
    }

    /// The clip's view, once there is one.
    pub(super) fn view(&self) -> Option<&RaceView> {
        self.reel.as_ref().map(|reel| &reel.view)
    }
}
