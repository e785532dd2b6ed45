//! What each entrant is told in the game.

use latehome_net::wire::Bulletin;

use super::Director;
use super::schedule::{Slot, holder};
use crate::hosting::Bulletins;
use crate::tournament::bracket::{SeatId, Status};
use crate::tournament::plan::counted;
use crate::tournament::summary::{Moment, State};

/// Lines at the top of a table.
const LEADERS: usize = 12;

type Table = Vec<(u32, String, u32)>;

impl Director {
    pub(super) fn bulletins(&self, moment: &Moment) -> Bulletins {
        let (record, bracket, stage) = (self.record(), &self.bracket, self.bracket.current());
        let row = |place: usize, seat: SeatId, points| {
            (place as u32 + 1, bracket.field.seats[seat].name.clone(), points)
        };
        let standings = bracket.standings();
        let overall: Table = standings
            .iter()
            .enumerate()
            .map(|(place, &(seat, _, points))| row(place, seat, points))
            .collect();
        let bulletin = |next: String, title: String, table: &Table, own: usize| {
            let lines = table.iter().take(LEADERS).chain(table.get(own).filter(|_| own >= LEADERS));
            Bulletin {
                next,
                title,
                table: lines.cloned().collect(),
                scoreboard: self.herald.url().unwrap_or_default(),
                announcement: moment.announcement.clone(),
                pause: (moment.state == State::Paused).then(|| moment.headline.clone()),
            }
        };
        let (queue, mut personal) = (self.queue(), vec![None; bracket.field.seats.len()]);
        for (index, heat) in
            stage.heats.iter().enumerate().filter(|_| moment.state != State::Finished)
        {
            let table = heat
                .lines
                .iter()
                .enumerate()
                .map(|(place, line)| row(place, line.seat, line.points))
                .collect();
            let title = record.plan.heat_title(stage.draw.stage, index, stage.heats.len());
            let next = self.next_for(index, &queue, moment);
            for (own, line) in
                heat.lines.iter().enumerate().filter(|(_, line)| bracket.field.is_active(line.seat))
            {
                let done = if line.advances {
                    "As things stand, you go through"
                } else {
                    "You have flown your races in this stage"
                };
                personal[line.seat] = Some(bulletin(
                    next.clone().unwrap_or(done.to_owned()),
                    title.clone(),
                    &table,
                    own,
                ));
            }
        }
        let people = standings
            .iter()
            .enumerate()
            .filter(|(_, line)| holder(record, bracket, line.0).is_person());
        let personal = people.map(|(own, &(id, ..))| {
            let (seat, place) =
                (&bracket.field.seats[id], format!("number {} of {}", own + 1, overall.len()));
            let next = match (seat.status, moment.state) {
                (Status::Entered, State::Finished) if own == 0 => "You win!".to_owned(),
                (Status::Entered, State::Finished) => {
                    format!("{}. You are {place}", moment.headline)
                }
                (Status::Entered, _) => format!("You are out, as {place}. Stay and watch"),
                (status, _) => format!("You are {}", status.name()),
            };
            let out = || bulletin(next, "Standings".to_owned(), &overall, own);
            (record.code(seat.entrant).ticket(), personal[id].take().unwrap_or_else(out))
        });
        Bulletins::new(
            bulletin(moment.headline.clone(), "Standings".to_owned(), &overall, 0),
            personal,
        )
    }

    /// When a heat flies next, if it has a race to come.
    fn next_for(&self, heat: usize, queue: &[Slot], moment: &Moment) -> Option<String> {
        let own = |slot: &Slot| slot.fixtures.iter().copied().find(|fixture| fixture.heat == heat);
        let (before, fixture) =
            queue.iter().enumerate().find_map(|(index, slot)| Some((index, own(slot)?)))?;
        let title = self.title(fixture);
        Some(match (before + usize::from(!self.flying.is_empty()), moment.state) {
            (0, _) => format!("You fly next: {title}. {}", moment.headline),
            (before, State::Running) => {
                format!(
                    "You fly after {}, in about {} min: {title}",
                    counted(before, "race"),
                    self.record().plan.minutes_for(before)
                )
            }
            (before, _) => {
                format!("You fly after {}: {title}. {}", counted(before, "race"), moment.headline)
            }
        })
    }
}
