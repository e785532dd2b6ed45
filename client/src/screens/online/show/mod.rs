//! The show: what fills the screen between races, one act at a time, and all that a projector shows.
//!
//! The server says which phase it is. Each act draws its picture and gives a [`Heading`], and the same
//! stage goes round them all. A pilot's screen is about that pilot, and a watcher's about the room.

mod board;
mod broadcast;
mod clip;
mod controls;
mod fanfare;
mod flyover;
mod gathering;
mod podium;
mod stage;
mod standings;
mod vote;
mod winner;
pub(super) mod words;

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{Command, LobbyView, ShowPhase};
use macroquad::prelude::Rect;

pub(super) use broadcast::Broadcast;
use clip::Clip;
pub(super) use controls::Request;
use controls::{Attention, Footer};
use flyover::Flyover;
use stage::{Heading, Stage, sky};

use super::invitation::Invitation;
use super::lobby::roster::readiness;
use super::review::Review;
use crate::app::Context;
use crate::platform::Connection;
use crate::session::{News, Showing};
use crate::sound::Cue;
use crate::ui::canvas::Canvas;
use crate::ui::palette::FUEL;
use crate::view::RaceView;

/// For this long the show ignores presses, which were meant for the race.
const GUARD: Duration = Duration::from_millis(500);
/// How long a line of chat takes the place of the footer's note.
const REMARK_SHOWN: Duration = Duration::from_secs(5);
/// With reduced motion, every act is shown as it stands after this many seconds.
const SETTLED: f32 = 4.0;
/// The height of the line along the top of the window that shows how much of a phase is left.
const FUSE: f32 = 3.0;

/// The show that follows one race.
#[derive(Default)]
pub(super) struct Show {
    /// When the show first had a frame.
    opened: Option<Timestamp>,
    phase: Option<ShowPhase>,
    clip: Option<Clip>,
    flyover: Option<Flyover>,
    attention: Attention,
}

/// What an act is drawn from.
struct Act<'a> {
    cx: &'a Context,
    lobby: &'a LobbyView,
    /// The viewer's name, unless they are only watching.
    own: Option<&'a str>,
    stage: Stage,
    /// How long the act has been on.
    seconds: f32,
}

impl Act<'_> {
    fn canvas(&self) -> &Canvas {
        &self.cx.canvas
    }

    /// Whether things may move that needn't.
    fn is_lively(&self) -> bool {
        !self.cx.settings.graphics.reduced_motion
    }
}

/// What the show needs of the screen that it is part of.
#[derive(Clone, Copy)]
pub(super) struct House<'a> {
    pub(super) news: &'a News,
    pub(super) connection: &'a Connection,
    pub(super) invitation: Option<&'a Invitation>,
}

impl Show {
    /// Draws the present act, and gives what the viewer has asked for that the show can't do itself.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        house: House<'_>,
        review: &Review,
    ) -> Option<Request> {
        let House { news, connection, .. } = house;
        let opened = *self.opened.get_or_insert(cx.now);
        if cx.now < opened + GUARD {
            cx.input.take();
        }
        let showing = showing(news, opened);
        let seconds = cx.now.since(showing.began).as_secs_f32();
        let is_new = self.phase.replace(showing.phase) != Some(showing.phase);
        if is_new
            && news.is_spectator
            && matches!(showing.phase, ShowPhase::Winner | ShowPhase::Podium)
        {
            cx.sound.cues.push(Cue::Arrival);
        }
        self.prepare(cx, house, review, showing.phase, seconds);

        let wants_code = news.is_spectator || (news.is_host() && cx.canvas.viewport.is_roomy());
        let invitation = house.invitation.filter(|_| wants_code && news.ending.is_none());
        let stage = Stage::new(cx.canvas.viewport, invitation.is_some());
        let heading = self.perform(cx, house, stage, showing);
        let mut note = String::new();
        if let Some(heading) = heading {
            stage.draw_heading(&cx.canvas, &heading);
            note = heading.note;
        }
        stage.draw_code(&cx.canvas, invitation);
        if news.ending.is_none() {
            let left = showing.ends.since(cx.now).div_duration_f32(showing.phase.length());
            let fuse = Rect::new(0.0, 0.0, cx.canvas.viewport.size.x * left, FUSE);
            cx.canvas.rectangle(fuse, FUEL.with_alpha(0.7));
        }
        if let Some(view) =
            self.clip.as_ref().and_then(Clip::view).filter(|_| showing.phase == ShowPhase::Moment)
        {
            view.listen(&mut cx.sound);
        }

        let is_awake = self.attention.is_awake(cx) || !news.is_spectator || news.ending.is_some();
        let buttons = if is_awake { buttons(news, review, showing.phase) } else { Vec::new() };
        let is_ready = (!news.is_spectator && news.ending.is_none()).then_some(news.is_ready);
        let note = footnote(cx, news, note, showing.phase);
        obey(
            Footer { note: &note, is_ready, buttons: &buttons }.frame(cx, stage.footer),
            connection,
        )
    }

    /// Draws the projector's lobby, with the pilots who are in the `warm_up`.
    pub(super) fn gathering(
        &mut self,
        cx: &Context,
        house: House<'_>,
        warm_up: Option<&mut RaceView>,
    ) -> Option<Request> {
        let House { news, connection, invitation } = house;
        let Some((lobby, welcome)) = news.lobby.as_ref().zip(news.welcome.as_ref()) else {
            sky(cx);
            return None;
        };
        let footer = gathering::draw(cx, lobby, &welcome.server, warm_up, invitation);
        let buttons: &[_] = match (self.attention.is_awake(cx), connection.hosted()) {
            (false, _) => &[],
            (true, None) => &[Request::Chat, Request::Menu],
            (true, Some(_)) => &[Request::Start, Request::Rules, Request::Fly, Request::Menu],
        };
        let note = footnote(cx, news, String::new(), ShowPhase::NextCourse);
        obey(Footer { note: &note, is_ready: None, buttons }.frame(cx, footer), connection)
    }

    /// Gets ready whatever this phase and the next will show, and lets go of what they won't.
    fn prepare(
        &mut self,
        cx: &Context,
        house: House<'_>,
        review: &Review,
        phase: ShowPhase,
        seconds: f32,
    ) {
        let news = house.news;
        let has_clip = matches!(phase, ShowPhase::Winner | ShowPhase::Moment)
            && news.recap.as_ref().is_some_and(|recap| recap.lesson.is_none())
            && news.ending.is_none();
        let replay = review.replay().filter(|_| has_clip);
        self.clip.take_if(|clip| !replay.is_some_and(|replay| Arc::ptr_eq(replay, &clip.replay)));
        if let Some(replay) = replay {
            let clip = self.clip.get_or_insert_with(|| Clip::new(replay, news));
            clip.prepare(cx, if phase == ShowPhase::Moment { seconds } else { 0.0 });
        } else if has_clip {
            house.connection.with(|session| session.ask_for_replay());
        }
        let next = news.next_course.as_ref().filter(|_| phase == ShowPhase::NextCourse);
        self.flyover
            .take_if(|flyover| !next.is_some_and(|next| Arc::ptr_eq(next, &flyover.course)));
        if let (None, Some(next), Some(lobby)) = (&self.flyover, next, &news.lobby) {
            self.flyover = Some(Flyover::new(next, lobby, cx.settings.graphics));
        }
    }

    /// Draws the picture of the act that is `showing`, and gives the words that go round it.
    fn perform(
        &mut self,
        cx: &Context,
        house: House<'_>,
        stage: Stage,
        showing: Showing,
    ) -> Option<Heading> {
        let news = house.news;
        let Some((lobby, welcome)) = news.lobby.as_ref().zip(news.welcome.as_ref()) else {
            sky(cx);
            return None;
        };
        let seconds = cx.now.since(showing.began).as_secs_f32();
        let own = Some(welcome.name.as_str()).filter(|_| !news.is_spectator);
        let mut act = Act { cx, lobby, own, stage, seconds };
        if !act.is_lively() {
            act.seconds = SETTLED;
        }
        if let Some(flyover) = &mut self.flyover {
            return Some(flyover.draw(&act));
        } else if showing.phase == ShowPhase::Moment {
            if let Some(heading) = self.clip.as_mut().and_then(|clip| clip.draw(&act, seconds)) {
                return Some(heading);
            }
            // The winner stays up until there is a clip.
            act.seconds += ShowPhase::Winner.length().as_secs_f32();
        }
        sky(cx);
        match showing.phase {
            ShowPhase::Winner | ShowPhase::Moment => Some(winner::draw(&act, news.recap.as_ref()?)),
            ShowPhase::Standings => Some(standings::draw(&act, news.recap.as_ref()?)),
            ShowPhase::Podium => Some(podium::draw(&act, &welcome.server, seconds)),
            ShowPhase::Vote => {
                let left = showing.ends.since(cx.now).as_secs_f32().ceil() as u32;
                let (heading, choice) = vote::frame(&act, &news.ballot, left);
                if let Some(choice) = choice {
                    house.connection.with(|session| session.vote(choice as u8));
                }
                Some(heading)
            }
            ShowPhase::NextCourse => None,
        }
    }
}

/// The phase to show. A server that has closed holds none, so the show that `opened` then stays on
/// how the evening ended.
fn showing(news: &News, opened: Timestamp) -> Showing {
    let is_decided = news.lobby.as_ref().is_some_and(LobbyView::is_cup_over);
    let phase =
        if is_decided && news.ending.is_some() { ShowPhase::Podium } else { ShowPhase::Winner };
    let held = Showing { phase, began: opened, ends: opened };
    news.show.filter(|_| news.ending.is_none()).unwrap_or(held)
}

/// The lesser buttons.
fn buttons(news: &News, review: &Review, phase: ShowPhase) -> Vec<Request> {
    let is_match = news.recap.as_ref().is_some_and(|recap| recap.mode.is_match());
    let is_open = news.ending.is_none();
    let looks_back = !matches!(phase, ShowPhase::Vote | ShowPhase::NextCourse);
    let waits = matches!(phase, ShowPhase::Podium | ShowPhase::NextCourse);
    let offers = [
        (news.is_host() && is_open, if waits { Request::Start } else { Request::Skip }),
        (news.recap.is_some() || news.results.is_some(), Request::Results),
        (
            looks_back && review.can_open(news),
            if is_match { Request::Replay } else { Request::Analysis },
        ),
        (is_open, Request::Lobby),
        (!is_open, Request::Leave),
    ];
    offers.into_iter().filter_map(|(is_offered, request)| is_offered.then_some(request)).collect()
}

/// What the footer says: the most pressing of the server's closing, a fresh remark, the act's own `note`
/// and what the next race is waiting for.
fn footnote(cx: &Context, news: &News, note: String, phase: ShowPhase) -> String {
    let remark = news.chat.back().filter(|remark| cx.now < remark.heard + REMARK_SHOWN);
    let waits = matches!(phase, ShowPhase::Podium | ShowPhase::NextCourse);
    match (remark, &news.lobby) {
        _ if news.ending.is_some() => "The server has closed".to_owned(),
        (Some(remark), _) if remark.name.is_empty() => remark.words.clone(),
        (Some(remark), _) => format!("{}: {}", remark.name, remark.words),
        (None, Some(lobby)) if note.is_empty() && waits && !lobby.pilots.is_empty() => {
            readiness(lobby)
        }
        (None, _) => note,
    }
}

/// Does what was asked if the server is all that it takes, and otherwise passes the request on.
fn obey(asked: Option<Request>, connection: &Connection) -> Option<Request> {
    match asked? {
        Request::Ready => connection.with(|session| session.set_ready(true)),
        Request::Skip => connection.with(|session| session.command(Command::NextPhase)),
        Request::Start => connection.with(|session| session.command(Command::Start)),
        other => return Some(other),
    }
    None
}
