//! How a race felt from one seat: what was pressed and drawn there, against what really happened.

use std::time::Duration;

use latehome::scene::Scene;
use latehome::session::{Profile, Session};
use latehome_formats::courses::generated;
use latehome_net::Timestamp;
use latehome_shared::flight::{Input, Ship, ShipId, Status};
use latehome_shared::generator::Options;
use latehome_shared::pilot::{Pilot, PilotKind, Surroundings};
use latehome_shared::replay::Replay;
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

use crate::figures::quantile;
use crate::maps::racing;
use crate::network::Network;
use crate::weather::Weather;

const FRAME: Duration = Duration::from_micros(16_667);

/// What a pilot plays on, which decides how their datagrams travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// By QUIC, where a lost datagram holds up no other.
    Desktop,
    /// By TCP.
    Browser,
}

/// A rookie who plays through the same controls as a person, and so gets a person's thin margin.
#[derive(Default)]
pub struct Probe {
    seat: Option<(ShipId, Box<dyn Pilot>, Scene)>,
    /// The tick that the keys are set for, and the last input that a tick took.
    steered: Option<Tick>,
    last: Input,
    changes: Vec<(Tick, Input)>,
    corrections: (Vec2, Vec<f64>),
    /// The sum of the corrections to a towed flag so far, and each tick's while it is towed.
    flag_corrections: (Vec2, Vec<f64>),
    next_frame: Option<Timestamp>,
    frames: Vec<(f64, Vec<Vec2>)>,
}

/// The figures for one or more seats.
#[derive(Clone, Copy, Debug)]
pub struct Feel {
    /// The share of changes of input that the server applied on their own tick.
    pub on_time: f64,
    /// Corrections to the own ship in a tick, in px: the 99th percentile, and the worst.
    pub corrections: (f64, f64),
    /// The 99th percentile of how far rivals were drawn from where they were, in px.
    pub rival_error: f64,
    /// The mean of the same.
    pub mean_rival_error: f64,
}

impl Probe {
    /// Plays and draws. Call it at least twice a tick.
    pub fn attend(&mut self, session: &mut Session, now: Timestamp) {
        let is_frame = self.next_frame.is_none_or(|due| now >= due);
        if is_frame {
            self.next_frame = Some(now + FRAME);
            session.handle_timeout(now);
        }
        let Some(flight) = session.flight().filter(|flight| flight.results().is_none()) else {
            return;
        };
        let Some(own_ship) = flight.own_ship() else { return };
        let (_, pilot, scene) = self.seat.get_or_insert_with(|| {
            let name = &flight.entrants()[own_ship.id().index()].name;
            (
                own_ship.id(),
                PilotKind::Rookie.pilot(flight.fleet(), name, own_ship.id()),
                Scene::new(flight),
            )
        });
        if is_frame {
            scene.update(flight, now);
            self.frames.push((
                scene.time().0,
                scene.figures().iter().map(|figure| figure.position).collect(),
            ));
        }
        let prediction = own_ship.prediction();
        if self.steered.replace(prediction.tick()) == Some(prediction.tick()) {
            return;
        }
        if let Some(&(Ship { status: Status::Flying, .. }, input)) = prediction.previous() {
            if input != std::mem::replace(&mut self.last, input) {
                self.changes.push((Tick(prediction.tick().0 - 1), input));
            }
            let before = std::mem::replace(&mut self.corrections.0, own_ship.corrections());
            self.corrections.1.push((own_ship.corrections() - before).length());
        }
        let before = std::mem::replace(&mut self.flag_corrections.0, own_ship.flag_corrections());
        let jump = (own_ship.flag_corrections() - before).length();
        self.flag_corrections.1.extend(own_ship.towed_flag().map(|_| jump));
        if let Some(news) = flight.arena() {
            let rivals = ShipId::all().take(flight.entrants().len());
            for (tick, sighting) in rivals.filter_map(|id| flight.sighting(id)) {
                pilot.sight(tick, &sighting);
            }
            pilot.survey(
                news.flags_at,
                Surroundings { arena: Some(&news.arena), ..Surroundings::default() },
            );
        }
        let input = pilot.steer(prediction.tick(), prediction.ship());
        session.steer(input);
    }

    /// The corrections in px to its own ship in each tick, and to the flag in each that it towed one.
    pub fn jumps(&self) -> [&[f64]; 2] {
        [&self.corrections.1, &self.flag_corrections.1]
    }

    /// Has `count` probes fly one race on `network`, each from a `platform` over a link with `weather`.
    pub fn race(
        network: &mut Network,
        count: usize,
        platform: Platform,
        weather: Weather,
    ) -> Vec<Self> {
        let is_over_tcp = platform == Platform::Browser;
        let others = network.machines.len();
        let mut probes = Vec::from_iter((0..count).map(|number| {
            network.join(
                Profile {
                    always_ready: true,
                    is_over_tcp,
                    ..Profile::person(&format!("P{number}"))
                },
                weather,
            );
            Self::default()
        }));
        network.until(400.0, |network| {
            let now = network.now();
            std::iter::zip(&mut probes, &mut network.machines[others..])
                .for_each(|(probe, machine)| probe.attend(&mut machine.session, now));
            !network.replays.is_empty()
        });
        probes
    }
}

impl Feel {
    /// The figures for `probes`, which all flew in `replay`.
    pub fn of(probes: &[Probe], replay: &Replay) -> Self {
        let mut playback = replay.play().unwrap();
        let (mut ships, mut inputs) = (vec![playback.race().ships().to_vec()], Vec::new());
        while !playback.race().is_over() {
            playback.step();
            ships.push(playback.race().ships().to_vec());
            inputs.push(playback.inputs().to_vec());
        }
        let (mut landed, mut errors) = (Vec::new(), Vec::new());
        for probe in probes {
            let own = probe.seat.as_ref().expect("the probe raced").0.index();
            landed.extend(
                probe
                    .changes
                    .iter()
                    .filter_map(|&(tick, input)| Some(inputs.get(tick.0 as usize)?[own] == input)),
            );
            for (time, drawn) in probe.frames.iter().filter(|(time, _)| *time > 0.0) {
                let Some([before, after]) =
                    ships.get(*time as usize..).and_then(<[_]>::first_chunk)
                else {
                    continue;
                };
                for rival in (0..drawn.len())
                    .filter(|&ship| ship != own && before[ship].status == Status::Flying)
                {
                    errors.push(
                        (drawn[rival]
                            - before[rival].position.lerp(after[rival].position, time.fract()))
                        .length(),
                    );
                }
            }
        }
        let corrections = || probes.iter().flat_map(|probe| probe.corrections.1.iter().copied());
        Self {
            on_time: landed.iter().filter(|&&on_time| on_time).count() as f64 / landed.len() as f64,
            corrections: (quantile(corrections(), 0.99), quantile(corrections(), 1.0)),
            mean_rival_error: errors.iter().sum::<f64>() / errors.len() as f64,
            rival_error: quantile(errors, 0.99),
        }
    }

    /// The figures for 16 rookies who race one default course in virtual time, each from a `platform`
    /// over a link with `weather`.
    pub fn in_virtual_time(platform: Platform, weather: Weather, seed: u64) -> Self {
        let mut network =
            Network::new(racing(generated(seed, Options::default()).map().clone(), 16), seed);
        let probes = Probe::race(&mut network, 16, platform, weather);
        Self::of(&probes, &network.replays[0])
    }
}
