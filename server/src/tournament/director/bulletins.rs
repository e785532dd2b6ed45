//! What each entrant is told in the game.

use latehome_formats::report::counted;
use latehome_net::wire::Bulletin;

use super::DirectorSetup;
use super::ledger::Ledger;
use crate::hosting::Bulletins;
use crate::tournament::{LiveStatus, Outlook, SeatStatus, TournamentState, Wait};

/// Lines at the top of a table. A reader who is further down gets their own line too.
const LEADERS: usize = 12;

/// Everyone's bulletin. Those who are still in the current stage get their heat's table, and the
/// rest get the standings.
pub(super) fn of(ledger: &Ledger, setup: &DirectorSetup, status: &LiveStatus) -> Bulletins {
    let Ledger { record, bracket, .. } = ledger;
    // Each row of a `table` has a place, a name and points.
    let bulletin = |next, title: &str, table: &[(u32, String, u32)], own_row: usize| {
        let own = table.get(own_row).filter(|_| own_row >= LEADERS);
        Bulletin {
            next,
            title: title.to_owned(),
            table: table.iter().take(LEADERS).chain(own).cloned().collect(),
            scoreboard: setup.scoreboard.clone().unwrap_or_default(),
            announcement: status.announcement.clone(),
            pause: (status.state == TournamentState::Paused).then(|| status.headline.clone()),
        }
    };
    let mut in_heats = vec![None; status.entrants.len()];
    for heat in &bracket.current().heats {
        let table = (1..).zip(&heat.lines).map(|(n, it)| (n, it.name.clone(), it.total.points));
        let table = Vec::from_iter(table);
        for (row, line) in heat.lines.iter().enumerate() {
            let own = &status.entrants[line.seat];
            let next = || next_in_heat(&own.outlook, status);
            in_heats[line.seat] = own.heat.as_ref().map(|heat| bulletin(next(), heat, &table, row));
        }
    }

    let mut standings = bracket.standings(&record.plan);
    standings.retain(|line| line.seat.is_some());
    let table = Vec::from_iter(standings.iter().map(|it| (it.place, it.name.clone(), it.points)));
    let personal = standings.iter().enumerate().filter_map(|(row, line)| {
        let seat = line.seat.filter(|&seat| bracket.field.holder(record, seat).is_person())?;
        let place = format!("number {} of {}", line.place, standings.len());
        let next = match (line.status, status.state == TournamentState::Finished) {
            (SeatStatus::Entered, true) if row == 0 && line.has_result => "You win!".to_owned(),
            (SeatStatus::Entered, true) => format!("{}. You are {place}", status.headline),
            (SeatStatus::Entered, false) => format!("You are out, as {place}. Stay and watch"),
            (other, _) => format!("You are {}", other.name()),
        };
        let own = in_heats[seat].take().unwrap_or_else(|| bulletin(next, "Standings", &table, row));
        Some((record.code(bracket.field.seats[seat].entrant).ticket(), own))
    });
    Bulletins::new(bulletin(status.headline.clone(), "Standings", &table, 0), personal)
}

/// What lies ahead of a pilot who is in a heat, in words for them.
fn next_in_heat(outlook: &Outlook, LiveStatus { state, headline, .. }: &LiveStatus) -> String {
    match outlook {
        Outlook::Waiting(Wait { title, races: 0, .. }) => {
            format!("You fly next: {title}. {headline}")
        }
        Outlook::Waiting(Wait { title, races, minutes }) => {
            match (counted(*races, "race"), state) {
                (before, TournamentState::Running) => {
                    format!("You fly after {before}, in about {minutes} min: {title}")
                }
                (before, _) => format!("You fly after {before}: {title}. {headline}"),
            }
        }
        Outlook::Flying(_) => "You are flying now".to_owned(),
        Outlook::Through => "As things stand, you go through".to_owned(),
        Outlook::Done { missed: 0, .. } => "You have flown your races in this stage".to_owned(),
        Outlook::Done { flown: 0, .. } => "You missed your races in this stage".to_owned(),
        _ => "Your races in this stage are over".to_owned(),
    }
}
