//! What can be heard of a race, told from how it has changed since the frame before.

use latehome_net::wire::Occasion;
use latehome_shared::arena::Event;
use latehome_shared::flight::{Ship, Status};

use super::{RaceView, hud, ships};
use crate::scene::Figure;
use crate::sound::{Cue, Sound};

/// A change of proper velocity of more than this in a tick is heard as a knock.
const KNOCK: f64 = 0.7;
/// How loud the beam is, beside full thrust.
const BEAM_LOUDNESS: f32 = 0.5;

impl RaceView {
    /// Ends a frame, and plays whatever has happened in it.
    pub(crate) fn listen(&mut self, sound: &mut Sound) {
        let (Some(now), then) = (self.scene.reading, self.last_reading) else { return };
        let is_new_second = hud::seconds(now).floor() != hud::seconds(then).floor();
        if now > then && now < 5.0 && is_new_second && self.scene.occasion != Occasion::WarmUp {
            sound.cues.push(if now < 0.0 { Cue::Count } else { Cue::Go });
        }
        if let (Some(subject), Some(before)) = (self.subject(), &self.last_subject)
            && subject.id == before.id
            && now > then
        {
            let (ship, before, map) = (&subject.ship, &before.ship, subject.course.map());
            match (before.status, ship.status) {
                (Status::Flying, Status::Wrecked { .. }) => sound.cues.push(Cue::Crash),
                (Status::Flying, Status::Home(_)) => sound.cues.push(Cue::Arrival),
                (_, Status::Flying) => {
                    sound.thrust =
                        subject.input.thrust().length() as f32 * ships::supply(ship, &map.ship);
                }
                _ => {}
            }
            sound.cues.extend((ship.boost_wait > before.boost_wait).then_some(Cue::Boost));

            let reload = |ship: &Ship| ship.body.map_or(0, |body| body.reload);
            let beam = map.weapons.beam.reload;
            sound.cues.extend((reload(ship) > reload(before).max(beam)).then_some(Cue::Shot));
            if (1..=beam).contains(&reload(ship)) && subject.input.trigger().is_some() {
                sound.thrust += BEAM_LOUDNESS;
            }

            let can_be_knocked = subject.course.is_fight() || subject.course.ground().is_some();
            let was_knocked = before.status == ship.status
                && (ship.velocity - before.velocity).length() > KNOCK * (now - then).max(1.0);
            sound.cues.extend((can_be_knocked && was_knocked).then_some(Cue::Knock));

            let flyby = self.flybys.latest.filter(|flyby| flyby.ended.0 > then);
            if flyby.is_some_and(|flyby| flyby.gain >= hud::NOTABLE_FLYBY) {
                sound.cues.push(Cue::Flyby);
            }
        }
        if let (Some(arena), Some(subject)) = (&self.scene.arena, self.subject()) {
            let fresh = arena.events.iter().filter(|(at, _)| (then..now).contains(&at.0));
            sound.cues.extend(fresh.filter_map(|&(_, event)| cue_for(event, subject)));
        }
        self.end_frame();
    }
}

/// What `event` sounds like from `subject`'s side.
fn cue_for(event: Event, subject: &Figure) -> Option<Cue> {
    let is_ours = |flag| subject.team == Some(flag);
    match event {
        Event::Death { blow, .. } => (blow?.by == subject.id).then_some(Cue::Kill),
        Event::Taken { flag, .. } => Some(if is_ours(flag) { Cue::Alarm } else { Cue::Flyby }),
        Event::Captured { flag, .. } => {
            Some(if is_ours(flag) { Cue::Setback } else { Cue::Arrival })
        }
        Event::Returned { flag, .. } => is_ours(flag).then_some(Cue::Count),
        Event::Overtime => Some(Cue::Alarm),
        Event::Dropped { .. } | Event::ChangedTeam { .. } => None,
    }
}
