//! A match's score and clock.

use latehome_shared::arena::Tally;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Team;
use macroquad::prelude::Rect;

use super::{Hud, LIMIT_ALARM, minutes_and_seconds, seconds};
use crate::ui::Style;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{self, DANGER, FUEL, TEXT};
use crate::view::ships::colour_of;

const CLOCK_WIDTH: f32 = 76.0;
const MARK: f32 = 22.0;

impl Hud<'_> {
    /// The clock, between the two teams' scores, or between the subject's and its best rival's.
    pub(super) fn score(&self, tally: &Tally) {
        self.firm_panel(self.layout.score);
        let mut middle = self.layout.score.padded(GAP);
        let width = (middle.w - CLOCK_WIDTH) / 2.0 - GAP;
        let sides = [middle.cut_left(width), middle.cut_right(width)];
        let rival =
            self.view.commentary.order.iter().map(|&(_, id)| id).find(|&id| id != self.subject.id);
        for ((team, ship), place) in
            Team::ALL.into_iter().zip([Some(self.subject.id), rival]).zip(sides)
        {
            match (self.subject.team, ship) {
                (Some(_), _) => self.team_score(tally, team, place),
                (None, Some(ship)) => self.pilots_score(tally, ship, place),
                (None, None) => {}
            }
        }
        let left = seconds(f64::from(tally.deadline().0) - self.view.scene.time().0).max(0.0);
        let colour = if left < LIMIT_ALARM {
            DANGER
        } else if tally.is_overtime() {
            FUEL
        } else {
            TEXT
        };
        let clock = minutes_and_seconds(left.ceil() as u32);
        if tally.is_overtime() {
            self.captioned("OVERTIME", &clock, Style::LABEL.tinted(colour), middle);
        } else {
            self.canvas.fitted_label(&clock, middle, Style::TITLE.tinted(colour).centred());
        }
    }

    /// The subject's own team is underlined.
    fn team_score(&self, tally: &Tally, team: Team, place: Rect) {
        let (colour, mut rest) = (palette::team(team), place);
        let mark = if team == Team::Sun { rest.cut_left(MARK) } else { rest.cut_right(MARK) };
        self.canvas.emblem(team, mark.center(), MARK / 2.0, colour);
        let style = Style::TITLE.tinted(colour).centred();
        self.canvas.fitted_label(&tally.team_score(team).to_string(), rest, style);
        if self.subject.team == Some(team) {
            self.canvas.rectangle(Rect { y: place.bottom() - GAP, h: 2.0, ..place }, colour);
        }
    }

    fn pilots_score(&self, tally: &Tally, ship: ShipId, place: Rect) {
        let figure = self.view.scene.figure(ship);
        let style = Style::LABEL.tinted(colour_of(figure));
        let name = if self.view.scene.own == Some(ship) { "You" } else { self.short_name(ship) };
        self.captioned(name, &tally.score(ship).to_string(), style, place);
    }

    fn captioned(&self, caption: &str, value: &str, style: Style, place: Rect) {
        let mut place = place.inset(1.0);
        let top = place.cut_top(place.h / 2.0 - GAP / 2.0);
        self.canvas.label(caption, top, Style::CAPTION.centred().for_name());
        self.canvas.label(value, Rect { y: place.y - GAP / 2.0, ..place }, style.centred());
    }
}
