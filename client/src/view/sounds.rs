//! What can be heard of a race, told from how it has changed since the frame before.

use latehome_net::wire::Occasion;
use latehome_shared::arena::Event;
use latehome_shared::flight::{Ship, Status};

use super::{hud, ships};
use crate::scene::{Commentary, Figure, Scene};
use crate::sound::{Cue, Sound};

/// A change of proper velocity of more than this in a tick is heard as a knock.
const KNOCK: f64 = 0.7;
/// How loud the beam is, beside full thrust.
const BEAM_LOUDNESS: f32 = 0.5;

/// Compares each frame with the one before.
pub(super) struct RaceSounds {
    /// The scene's reading and the subject in the frame before.
    last_reading: f64,
    last_subject: Option<Figure>,
    /// What there was to hear in the latest frame, and how loud the engine was.
    cues: Vec<Cue>,
    thrust: f32,
}

impl Default for RaceSounds {
    fn default() -> Self {
        Self { last_reading: f64::MIN, last_subject: None, cues: Vec::new(), thrust: 0.0 }
    }
}

impl RaceSounds {
    /// Works out what has happened since the last update.
    pub(super) fn update(&mut self, scene: &Scene, commentary: &Commentary) {
        self.cues.clear();
        self.thrust = 0.0;
        let Some(now) = scene.reading else { return };
        let subject = commentary.subject.map(|id| scene.figure(id));
        let then = std::mem::replace(&mut self.last_reading, now);
        let before = std::mem::replace(&mut self.last_subject, subject.cloned());

        let is_new_second = hud::seconds(now).floor() != hud::seconds(then).floor();
        if now > then && now < 5.0 && is_new_second && scene.occasion != Occasion::WarmUp {
            self.cues.push(if now < 0.0 { Cue::Count } else { Cue::Go });
        }
        let Some(subject) = subject else { return };
        if let Some(before) = before.filter(|before| before.id == subject.id && now > then) {
            self.hear_ship(subject, &before.ship, now - then);
            let flyby = commentary.flybys.latest.filter(|flyby| flyby.ended.0 > then);
            if flyby.is_some_and(|flyby| flyby.gain >= hud::NOTABLE_FLYBY) {
                self.cues.push(Cue::Flyby);
            }
        }
        if let Some(arena) = &scene.arena {
            let fresh = arena.events.iter().filter(|(at, _)| (then..now).contains(&at.0));
            self.cues.extend(fresh.filter_map(|&(_, event)| cue_for(event, subject)));
        }
    }

    /// Notes what `subject` has done in the `ticks` since it was as `before`.
    fn hear_ship(&mut self, subject: &Figure, before: &Ship, ticks: f64) {
        let (ship, map) = (&subject.ship, subject.course.map());
        match (before.status, ship.status) {
            (Status::Flying, Status::Wrecked { .. }) => self.cues.push(Cue::Crash),
            (Status::Flying, Status::Home(_)) => self.cues.push(Cue::Arrival),
            (_, Status::Flying) => {
                self.thrust =
                    subject.input.thrust().length() as f32 * ships::supply(ship, &map.ship);
            }
            _ => {}
        }
        self.cues.extend((ship.boost_wait > before.boost_wait).then_some(Cue::Boost));

        let reload = |ship: &Ship| ship.body.map_or(0, |body| body.reload);
        let beam = map.weapons.beam.reload;
        self.cues.extend((reload(ship) > reload(before).max(beam)).then_some(Cue::Shot));
        if (1..=beam).contains(&reload(ship)) && subject.input.trigger().is_some() {
            self.thrust += BEAM_LOUDNESS;
        }

        let can_be_knocked = subject.course.is_fight() || subject.course.ground().is_some();
        let was_knocked = before.status == ship.status
            && (ship.velocity - before.velocity).length() > KNOCK * ticks.max(1.0);
        self.cues.extend((can_be_knocked && was_knocked).then_some(Cue::Knock));
    }

    pub(super) fn play(&self, sound: &mut Sound) {
        sound.thrust = self.thrust;
        sound.cues.extend(&self.cues);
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
