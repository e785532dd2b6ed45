//! The countdown, and what has just happened to the viewer's ship.

use latehome_net::wire::Occasion;
use latehome_shared::flight::{Hazard, Rescue, ShipId, Status};
use latehome_shared::map::BodyKind;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::Millis;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::{Hud, seconds};
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{DANGER, GOOD, TEXT, WARP};
use crate::ui::{Style, ordinal};

/// For how many ticks the start, the end of a ship's race and a flyby are announced.
const GO_TICKS: f64 = 35.0;
const ENDING_TICKS: f64 = 200.0;
const FLYBY_TICKS: f64 = 110.0;
/// The least change of speed, as a share of c, that makes a flyby worth a mention.
pub(in crate::view) const NOTABLE_FLYBY: f64 = 0.03;
/// How far down the stage the news is.
const NEWS_HEIGHT: f32 = 0.25;
/// On an upright screen the news is lower, to be clear of the banners and the arrow to Earth.
const UPRIGHT_NEWS_HEIGHT: f32 = 0.38;
/// The room that a figure of the countdown takes.
const SHOUT: Vec2 = vec2(64.0, 86.0);

pub(crate) fn what_was_hit(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::Body(BodyKind::Planet) => "You hit a planet",
        Hazard::Body(BodyKind::Star) => "You flew into a star",
        Hazard::Body(BodyKind::BlackHole) => "A black hole caught you",
        Hazard::Terrain => "You hit the rocks",
        Hazard::Shot(_) => "You were shot down",
        Hazard::Ship(_) => "You were rammed",
        Hazard::Space => "Lost in space",
        Hazard::Pilot(Rescue::Respawn) => "You called for a respawn",
        Hazard::Pilot(Rescue::GiveUp) => "You gave up",
    }
}

impl Hud<'_> {
    pub(super) fn news(&self) {
        let shout = |words: &str, colour| {
            let style = Style::HUGE.tinted(colour).centred();
            // Every figure takes the same room, so that the count stays in one place.
            let width = self.canvas.width(words, style).max(SHOUT.x);
            if let Some(place) = self.room_for_news(vec2(width, SHOUT.y)) {
                self.canvas.text(words, place.center() - Vec2::Y * GAP, style);
            }
        };
        match self.view.scene.reading {
            None => self.announce("Get ready", TEXT, "Waiting for the server"),
            Some(reading @ ..0.0) if self.view.scene.occasion == Occasion::Nightmare => {
                let headline = format!("Nightmare in {}", seconds(-reading).ceil());
                self.announce(&headline, WARP, "Black holes are hidden. Watch for rings");
            }
            Some(reading @ ..0.0) => shout(&seconds(-reading).ceil().to_string(), TEXT),
            Some(..GO_TICKS) => shout("Go!", GOOD),
            Some(_) => {
                self.fate();
                self.match_headline();
            }
        }
    }

    fn room_for_news(&self, size: Vec2) -> Option<Rect> {
        let stage = self.layout.stage;
        let down =
            if self.canvas.viewport.is_portrait() { UPRIGHT_NEWS_HEIGHT } else { NEWS_HEIGHT };
        self.canvas.float(Rect::around(stage.point() + stage.size() * vec2(0.5, down), size), stage)
    }

    fn announce(&self, headline: &str, colour: Color, detail: &str) {
        let canvas = self.canvas;
        let [large, small] = match canvas.viewport.is_roomy() {
            true => [Style::HEADLINE, Style::LABEL],
            false => [Style::TITLE, Style::BODY],
        };
        let width = canvas.width(headline, large).max(canvas.width(detail, small)) + 4.0 * PADDING;
        let width = width.min(self.view.ship_zone(canvas).w + 2.0 * PADDING);
        let (details, small) = canvas.fitted_lines(detail, small.centred(), width - 2.0 * GAP);
        let height = large.line() + small.line() * details.len() as f32 + 3.0 * GAP;
        let Some(place) = self.room_for_news(vec2(width, height)) else { return };
        self.panel(place);
        let mut inside = place.inset(GAP);
        canvas.caption(headline, inside.cut_top(large.line()), large.tinted(colour).centred());
        canvas.lines(&details, inside, small);
    }

    /// Draws a match's headline, beside any news of the viewer's own ship.
    fn match_headline(&self) {
        let arena = self.view.scene.arena.as_ref();
        let Some((words, colour)) = arena.and_then(|arena| self.headline(arena)) else { return };
        let style = if self.canvas.viewport.is_roomy() { Style::TITLE } else { Style::LABEL };
        let size = vec2(self.canvas.width(&words, style) + 2.0 * PADDING, style.line() + GAP);
        let Some(place) = self.room_for_news(size.min(self.layout.stage.size())) else { return };
        self.panel(place);
        self.canvas.fitted_label(&words, place, style.tinted(colour).centred().for_name());
    }

    /// An arrival or a crash.
    fn fate(&self) {
        let scene = &self.view.scene;
        let Some(own) = scene.own_figure() else { return };
        let (respawn, now) = (scene.course.map().respawn, scene.time().0);
        match (own.ship.status, own.arrival) {
            (Status::Home(since), Some(Outcome::Finished { earth, ship }))
                if now < since.0 + ENDING_TICKS =>
            {
                let detail = format!(
                    "Earth waited {:.1} years. You aged {:.1}",
                    earth.seconds(),
                    ship.seconds()
                );
                self.announce(&self.arrival(own.id, earth), GOOD, &detail);
            }
            _ if scene.arena.is_some() && own.ship.has_given_up() => {}
            (Status::Wrecked { by, during }, _) if !own.ship.is_done(&scene.course) => {
                let wait = seconds((during + respawn.delay).at(1.0).0 - now).max(0.0);
                let culprit = match by {
                    Hazard::Shot(id) | Hazard::Ship(id) => Some(id),
                    _ => own.ship.body.and_then(|body| body.blow).map(|blow| blow.by),
                };
                let culprit = culprit.and_then(|id| scene.figures().get(id.index()));
                let blame = culprit.map(|ship| format!("By {}. ", ship.name())).unwrap_or_default();
                self.announce(what_was_hit(by), DANGER, &format!("{blame}Back in {wait:.1} s"));
            }
            (Status::Wrecked { by, during }, _) if now < during.at(ENDING_TICKS).0 => {
                match (&self.view.commentary.best_times, by) {
                    (None, _) => self.announce(what_was_hit(by), DANGER, "Your race is over"),
                    (Some(_), Hazard::Pilot(_)) => {}
                    (Some(_), _) => self.announce(what_was_hit(by), DANGER, "Try again"),
                }
            }
            _ => {}
        }
    }

    /// The headline for `ship`, which has got home at `earth`.
    fn arrival(&self, ship: ShipId, earth: Millis) -> String {
        match self.best_time().map(|best| (best.time, best.place as usize)) {
            Some((Some(best), _)) if best < earth => {
                format!("{} s off your best", self.time_words(Millis(earth.0 - best.0)))
            }
            Some((_, place)) => format!("Your best yet: {} place", ordinal(place)),
            None => {
                let line = self.view.commentary.order.iter().find(|(_, id)| *id == ship);
                format!("Home in {} place", ordinal(line.map_or(1, |&(place, _)| place)))
            }
        }
    }

    /// What the last flyby gained or cost, under the ship.
    pub(super) fn flyby(&self) {
        let latest = self.view.commentary.flybys.latest;
        let Some(flyby) = latest.filter(|flyby| flyby.gain.abs() >= NOTABLE_FLYBY) else { return };
        let age = ((self.view.scene.time().0 - flyby.ended.0) / FLYBY_TICKS) as f32;
        if !(0.0..1.0).contains(&age) {
            return;
        }
        let (verdict, colour) =
            if flyby.gain > 0.0 { ("Flyby!", GOOD) } else { ("Wrong side:", DANGER) };
        let words = format!("{verdict} {:+.2} c", flyby.gain);
        let size = if self.canvas.viewport.is_roomy() { Style::TITLE } else { Style::LABEL };
        let style = size.tinted(colour.with_alpha(1.0 - age.powi(4))).centred();
        let ship = self
            .projection
            .map_or(self.layout.stage.center(), |it| it.place(self.subject.position));
        let size = vec2(self.canvas.width(&words, style), style.line());
        let wanted = Rect::around(ship + vec2(0.0, 54.0 + 14.0 * age), size);
        if let Some(place) = self.canvas.float(wanted, self.layout.stage) {
            self.canvas.text(&words, place.center(), style);
        }
    }
}
