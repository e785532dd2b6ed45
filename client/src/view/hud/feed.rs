//! What has just happened in a match: a line for each event, and a headline for one that bears on the
//! viewer.

use latehome_shared::arena::Event;
use latehome_shared::flight::{Blow, Hazard, ShipId, Weapon};
use latehome_shared::map::{BodyKind, Team};
use latehome_shared::names;
use macroquad::prelude::{Color, Rect, vec2};

use super::Hud;
use crate::scene::ArenaScene;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{self, DANGER, FAINT, FUEL, GOOD, PANEL, TEXT};
use crate::ui::{Style, capitalised};
use crate::view::ships::colour_of;

/// For how many ticks a line and a headline are shown.
const LINE_TICKS: f64 = 300.0;
const HEADLINE_TICKS: f64 = 90.0;
const MOST_LINES: usize = 5;
const MARK: f32 = 13.0;

/// A part of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Phrase {
    Words(&'static str),
    Pilot(ShipId),
    Side(Team),
}

fn line_for(event: Event) -> Vec<Phrase> {
    use Phrase::{Pilot, Side, Words};
    match event {
        Event::Death { victim, by, blow: Some(Blow { by: killer, weapon, .. }) } => {
            let (verb, end) = match (by, weapon) {
                (Hazard::Body(BodyKind::BlackHole), _) => ("sent", Some("down a hole")),
                (Hazard::Shot(_), Some(Weapon::Beam)) => ("burnt", None),
                (Hazard::Shot(_), _) => ("shot", None),
                (Hazard::Ship(_), _) => ("rammed", None),
                _ => ("finished", None),
            };
            [Pilot(killer), Words(verb), Pilot(victim)].into_iter().chain(end.map(Words)).collect()
        }
        Event::Death { victim, by, blow: None } => {
            let fate = match by {
                Hazard::Body(BodyKind::BlackHole) => "fell down a hole",
                Hazard::Space => "was lost",
                Hazard::Pilot(_) => "started again",
                _ => "crashed",
            };
            vec![Pilot(victim), Words(fate)]
        }
        Event::Taken { flag, by } => vec![Pilot(by), Words("took"), Side(flag), Words("flag")],
        Event::Dropped { carrier, cut_by: Some(by), .. } => {
            vec![Pilot(by), Words("cut"), Pilot(carrier), Words("loose")]
        }
        Event::Dropped { flag, carrier, .. } => {
            vec![Pilot(carrier), Words("dropped"), Side(flag), Words("flag")]
        }
        Event::Returned { flag, by: Some(by) } => {
            vec![Pilot(by), Words("saved"), Side(flag), Words("flag")]
        }
        Event::Returned { flag, by: None } => vec![Side(flag), Words("flag went home")],
        Event::Captured { flag, by } => vec![Pilot(by), Words("scored for"), Side(flag.other())],
        Event::ChangedTeam { ship, team } => vec![Pilot(ship), Words("moved to"), Side(team)],
        Event::Overtime => vec![Words("Overtime")],
    }
}

/// "Sun" or "Moon".
pub(crate) fn team_name(team: Team) -> String {
    capitalised(team.name())
}

impl Hud<'_> {
    /// A pilot's name, shortened for where there is little room.
    pub(super) fn short_name(&self, id: ShipId) -> &str {
        names::short(self.view.scene.figures().get(id.index()).map_or("", |figure| figure.name()))
    }

    /// The events of the last `ticks`, newest first.
    fn lately(&self, arena: &ArenaScene, ticks: f64) -> impl Iterator<Item = Event> {
        let since = self.view.scene.time().0 - ticks;
        arena.events.iter().rev().take_while(move |(at, _)| at.0 > since).map(|&(_, event)| event)
    }

    pub(super) fn feed(&self, arena: &ArenaScene) {
        let (area, pitch) = (self.layout.feed, Style::SMALL.line() + GAP);
        let room = MOST_LINES.min((area.h / pitch) as usize);
        for (row, event) in self.lately(arena, LINE_TICKS).take(room).enumerate() {
            let place = Rect { y: area.y + pitch * row as f32, h: Style::SMALL.line(), ..area };
            self.feed_line(&line_for(event), place);
        }
    }

    /// Draws a line against the nearer side of the window. Names are cut short if they must be.
    fn feed_line(&self, parts: &[Phrase], place: Rect) {
        let (canvas, figures) = (self.canvas, self.view.scene.figures());
        let pieces = Vec::from_iter(parts.iter().map(|&part| match part {
            Phrase::Words(words) => (words.to_owned(), TEXT, None),
            Phrase::Side(team) => (team_name(team), palette::team(team), Some(team)),
            Phrase::Pilot(id) => {
                let figure = figures.get(id.index());
                let team = figure.and_then(|figure| figure.team);
                (self.short_name(id).to_owned(), figure.map_or(TEXT, colour_of), team)
            }
        }));
        let width = |(words, _, team): &(String, Color, Option<Team>)| {
            canvas.width(words, Style::SMALL).ceil() + team.map_or(0.0, |_| MARK + 2.0)
        };
        let is_name = |part: &Phrase| matches!(part, Phrase::Pilot(_));
        let fixed =
            parts.iter().zip(&pieces).filter(|(part, _)| !is_name(part)).map(|(_, it)| width(it));
        let spare = place.w - fixed.sum::<f32>() - GAP * (parts.len() + 1) as f32;
        let widest_name = spare / parts.iter().filter(|part| is_name(part)).count().max(1) as f32;
        let widths = Vec::from_iter(parts.iter().zip(&pieces).map(|(part, piece)| {
            if is_name(part) { width(piece).min(widest_name) } else { width(piece) }
        }));

        let (whole, mut room) = (widths.iter().map(|width| width + GAP).sum::<f32>() + GAP, place);
        let is_on_the_left = place.center().x < self.layout.stage.center().x;
        let line = if is_on_the_left { room.cut_left(whole) } else { room.cut_right(whole) };
        let Some(line) = canvas.float(line, self.layout.feed) else { return };
        let is_subjects = parts.contains(&Phrase::Pilot(self.subject.id));
        canvas.panel(line, if is_subjects { FAINT } else { PANEL }.with_alpha(0.7));
        let mut rest = line.padded(GAP);
        for ((words, colour, team), width) in pieces.into_iter().zip(widths) {
            let cell = rest.cut_left(width);
            let indent = team.map_or(0.0, |team| {
                canvas.emblem(team, vec2(cell.x + MARK / 2.0, cell.center().y), MARK / 2.0, colour);
                MARK + 2.0
            });
            let cell = Rect { x: cell.x + indent, w: cell.w - indent, ..cell };
            canvas.label(&words, cell, Style::SMALL.tinted(colour).for_name());
        }
    }

    /// The latest event that the viewer mustn't miss, in words and in a colour.
    pub(super) fn headline(&self, arena: &ArenaScene) -> Option<(String, Color)> {
        let own = self.view.scene.own_figure().filter(|_| self.view.is_piloting());
        let (id, team) = (own.map(|own| own.id), own.and_then(|own| own.team));
        self.lately(arena, HEADLINE_TICKS).find_map(|event| match event {
            Event::Death { victim, blow: Some(blow), .. } if Some(blow.by) == id => {
                Some((format!("You got {}", self.short_name(victim)), GOOD))
            }
            Event::Taken { by, .. } if Some(by) == id => {
                Some(("You have the flag!".to_owned(), GOOD))
            }
            Event::Taken { flag, .. } if Some(flag) == team => {
                Some(("They have your flag!".to_owned(), DANGER))
            }
            Event::Dropped { carrier, cut_by: Some(_), .. } if Some(carrier) == id => {
                Some(("Your line was cut".to_owned(), DANGER))
            }
            Event::Captured { flag, .. } => {
                Some((format!("{} scores!", team_name(flag.other())), palette::team(flag.other())))
            }
            Event::ChangedTeam { ship, team } if Some(ship) == id => {
                Some((format!("You are now {}", team_name(team)), palette::team(team)))
            }
            Event::Overtime => Some(("Overtime: take the lead to win".to_owned(), FUEL)),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shove_into_a_hole_names_the_shover_and_a_fall_names_nobody_else() {
        let (victim, shover, by) = (ShipId(1), ShipId(2), Hazard::Body(BodyKind::BlackHole));
        let blow = Some(Blow { by: shover, weapon: Some(Weapon::Driver), age: 30 });
        assert_eq!(
            line_for(Event::Death { victim, by, blow }),
            [
                Phrase::Pilot(shover),
                Phrase::Words("sent"),
                Phrase::Pilot(victim),
                Phrase::Words("down a hole")
            ]
        );
        assert_eq!(
            line_for(Event::Death { victim, by, blow: None }),
            [Phrase::Pilot(victim), Phrase::Words("fell down a hole")]
        );
    }
}
