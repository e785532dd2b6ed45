//! What a session makes of each message from the server, once it is in.

use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::{Briefing, LobbyView, Occasion, Recap, ShowClock, ToClient};
use latehome_shared::map::{Course, Map, MapUse};
use latehome_shared::names;

use super::{
    Flight, LastReplay, News, Output, PilotNotes, RaceResults, Session, SessionEvent, Showing,
    terrain,
};

impl Session {
    /// Takes in a message, or gives `None` if no real server would have sent it.
    pub(super) fn hear(&mut self, now: Timestamp, message: ToClient) -> Option<()> {
        match message {
            ToClient::Lobby(lobby) => self.hear_of_lobby(*lobby),
            ToClient::Recap(recap) => self.hear_recap(*recap),
            ToClient::Show(None) => (self.news_mut().show, self.news_mut().recap) = (None, None),
            ToClient::Show(Some(ShowClock { phase, elapsed, left })) => {
                self.news_mut().show =
                    Some(Showing { phase, began: now - elapsed, ends: now + left });
            }
            ToClient::Bulletin(bulletin) => self.news_mut().post(now, bulletin),
            ToClient::WarmUpPilots(pilots) => self.news_mut().warm_up_pilots = pilots,
            ToClient::NextCourse(map, mode) => {
                let course = Arc::unwrap_or_clone(self.course_for(*map, MapUse::Racing)?);
                self.news_mut().next_course = Some(Arc::new(course.for_mode(mode)));
            }
            ToClient::Chat(name, words) => self.news_mut().note(now, name, words),
            ToClient::Emote(name, emote) => self.news_mut().note_emote(now, name, emote),
            ToClient::Ballot(sketches) => self.news_mut().ballot = sketches.into(),
            ToClient::BestTimes(times) => self.news_mut().best_times = Some((now, times)),
            ToClient::Renamed(name) => {
                self.news_mut().welcome.as_mut()?.name = names::printable(&name)
            }
            ToClient::Abandoned => {
                self.set_flight(None);
                self.asked_to_warm_up = false;
                self.news_mut().note(now, String::new(), "That race was called off".to_owned());
            }
            ToClient::WebAddress(url) => {
                self.news_mut().welcome.as_mut()?.web = Some(names::printable(&url))
            }
            ToClient::YourShip(ship) => self.next_ship = Some(ship),
            ToClient::Race(briefing) => self.begin(now, *briefing)?,
            ToClient::Arrived(arrivals, cutoff) => {
                self.flight.as_mut()?.handle_arrivals(&arrivals, cutoff)
            }
            ToClient::Tally(tally) => self.flight.as_mut()?.handle_tally(tally)?,
            ToClient::Happened(events) => self.flight.as_mut()?.handle_events(&events)?,
            ToClient::Results(mut results, mut faults, assisted) => {
                faults.values_mut().for_each(|why| *why = names::printable(why));
                results.iter_mut().for_each(|line| line.name = names::printable(&line.name));
                self.asked_to_warm_up = false;
                self.news_mut().replay = LastReplay::OnOffer;
                self.news_mut().assisted.clone_from(&assisted);
                // Someone who came in as the race ended was never briefed on it.
                if let Some(flight) = &mut self.flight {
                    flight.finish(results.clone());
                    let course = flight.course().clone();
                    let notes =
                        PilotNotes { entrants: flight.entrants().to_vec(), faults, assisted };
                    let event = SessionEvent::Results(course.clone(), results.clone(), notes);
                    self.outputs.push_back(Output::Event(event));
                    self.news_mut().results = Some(RaceResults { course, standings: results });
                }
            }
            ToClient::Replay(file) => {
                self.news_mut().replay =
                    file.map_or(LastReplay::Unavailable, |file| LastReplay::Here(file.into()));
            }
            ToClient::Farewell(farewell) => self.handle_disconnected(now, Some(farewell)),
            ToClient::Challenge(_)
            | ToClient::SignUpAt(_)
            | ToClient::CodeChallenge(_)
            | ToClient::Welcome(_) => {
                return None;
            }
        }
        Some(())
    }

    fn hear_of_lobby(&mut self, lobby: LobbyView) {
        let is_first = std::mem::take(&mut self.awaits_lobby);
        let is_racing = self.flight().is_some_and(|flight| {
            flight.occasion() != Occasion::WarmUp && flight.results().is_none()
        });
        let news = self.news_mut();
        // The server remembers who was ready before a reload.
        if let Some(welcome) = news.welcome.as_ref().filter(|_| is_first) {
            news.is_ready |= lobby.pilots.iter().any(|it| it.name == welcome.name && it.ready);
        }
        if !is_racing {
            news.forbids_assist = !lobby.rules.assist;
        }
        news.lobby = Some(lobby);
    }

    fn hear_recap(&mut self, recap: Recap) {
        let (news, helped) = (self.news_mut(), recap.lines.iter().filter(|line| line.assisted));
        news.assisted = helped.map(|line| line.standing.name.clone()).collect();
        (news.recap, news.replay) = (Some(recap), LastReplay::OnOffer);
    }

    /// A course of its own for `map`. Terrain is slow to work out, so one that is in hand is copied.
    fn course_for(&mut self, map: Map, purpose: MapUse) -> Option<Arc<Course>> {
        let known = [
            self.built.as_ref(),
            self.news.next_course.as_ref(),
            self.flight().map(Flight::course),
        ];
        let same = known
            .into_iter()
            .flatten()
            .find(|course| course.ground().is_some() && *course.map() == map);
        let course = same.map_or_else(
            || Course::checked(map, purpose, self.profile.limits),
            |course| Ok(Course::clone(course)),
        );
        course.map(Arc::new).map_err(|error| self.end(terrain::refusal_of(&error))).ok()
    }

    fn begin(&mut self, now: Timestamp, briefing: Briefing) -> Option<()> {
        let purpose = terrain::purpose_of(briefing.occasion);
        let course = self.course_for(briefing.map.clone(), purpose)?;
        let course = Arc::new(Arc::unwrap_or_clone(course).for_mode(briefing.mode));
        self.news_mut().forbids_assist = briefing.forbids_assist;
        let flight = Flight::new(now, course, briefing, self.next_ship.take(), &self.profile)?;
        if flight.own_ship().is_some() && flight.occasion() != Occasion::WarmUp {
            self.set_ready(self.profile.always_ready);
        }
        self.set_flight(Some(flight));
        Some(())
    }

    /// Puts `flight` in the place of the last one, whose results are then no longer shown.
    pub(super) fn set_flight(&mut self, flight: Option<Flight>) {
        let entrants = flight.iter().flat_map(|it| std::iter::zip(it.entrants(), it.liveries()));
        self.news_mut().raced = entrants.map(|(it, &livery)| (it.name.clone(), livery)).collect();
        self.news_mut().results = None;
        self.flight = flight;
    }

    pub(super) fn news_mut(&mut self) -> &mut News {
        Arc::make_mut(&mut self.news)
    }
}
