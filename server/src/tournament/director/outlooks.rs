//! What lies ahead of each entrant: whether they fly, and about when.

use std::collections::BTreeMap;

use super::Director;
use crate::tournament::bracket::SeatStatus;
use crate::tournament::live_status::{EntrantStatus, Outlook, RaceNotice, Wait};

impl Director {
    /// By seat, while the races `flying` are under way.
    pub(super) fn entrant_statuses(&self, flying: &[RaceNotice]) -> Vec<EntrantStatus> {
        let (field, stage) = (&self.bracket.field, self.bracket.current());
        let mut statuses = Vec::from_iter(field.seats.iter().map(|seat| {
            let checks_in =
                self.record.entrants[seat.entrant].is_person() && !self.record.rehearsal;
            EntrantStatus {
                name: seat.name.clone(),
                status: seat.status,
                is_checked_in: checks_in.then(|| self.present.contains(&seat.name)),
                heat: None,
                outlook: Outlook::Out,
            }
        }));
        if self.is_finished() {
            return statuses;
        }
        if self.bracket.current_ladder().is_some() {
            let active = statuses.iter_mut().filter(|each| each.status == SeatStatus::Entered);
            active.for_each(|each| each.outlook = Outlook::OnLadder);
            return statuses;
        }
        let waits = self.waits();
        for (index, heat) in stage.heats.iter().enumerate() {
            let title = self.record.plan.heat_title(stage.draw.stage, index, stage.heats.len());
            for line in heat.lines.iter().filter(|line| field.is_active(line.seat)) {
                statuses[line.seat].heat = Some(title.clone());
                statuses[line.seat].outlook = match waits.get(&index) {
                    Some(wait) => Outlook::Waiting(wait.clone()),
                    None if line.advances => Outlook::Through,
                    None => {
                        let flown = line.results.iter().flatten().count();
                        Outlook::Done { flown, missed: line.results.len() - flown }
                    }
                };
            }
        }
        for race in flying {
            let seats = race.pilots.iter().filter_map(|name| field.seat_of(name));
            for seat in seats.filter(|&seat| field.is_active(seat)) {
                statuses[seat].outlook = Outlook::Flying(race.race);
            }
        }
        statuses
    }

    /// For each heat of the current stage that has a race to come, by its index.
    pub(super) fn waits(&self) -> BTreeMap<usize, Wait> {
        let (mut waits, mut queued) = (BTreeMap::new(), 0);
        let (live_races, rest) = (usize::from(!self.flying.is_empty()), self.rest_of_flight());
        for slot in self.slots() {
            // A race with only bots in it waits for nothing.
            let (races, seconds) = match slot.has_people {
                true => (live_races + queued, rest + self.record.plan.seconds_for(queued)),
                false => (0, 0),
            };
            for fixture in slot.fixtures {
                waits.entry(fixture.heat).or_insert_with(|| Wait {
                    title: self.title(fixture),
                    races,
                    minutes: seconds.div_ceil(60),
                });
            }
            queued += usize::from(slot.has_people);
        }
        waits
    }

    /// About how many seconds it is until the live races are over, and the next has been called.
    fn rest_of_flight(&self) -> u64 {
        let plan = &self.record.plan;
        let each = self.flying.iter().map(|number| match self.progress.get(number) {
            Some(race) => {
                let usual = plan.seconds_of_flight().saturating_sub(race.seconds.into());
                race.seconds_left.map_or(usual, u64::from)
            }
            None => plan.seconds_of_flight(),
        });
        each.max().map_or(0, |seconds| (seconds + plan.notice).max(1))
    }
}
