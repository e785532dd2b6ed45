//! What each entrant is told in the game.

use latehome_formats::report::counted;
use latehome_net::web::SIGN_UP_PAGE;
use latehome_net::wire::Bulletin;

use super::DirectorSetup;
use super::ledger::Ledger;
use crate::hosting::Bulletins;
use crate::tournament::{
    LiveStatus, Outlook, SeatStatus, SignUpState, StageKind, TournamentState, Wait,
};

/// Lines at the top of a table. A reader who is further down gets their own line too.
const LEADERS: usize = 12;

/// Everyone's bulletin. Those who are still in the current stage get their heat's table, and the
/// rest get the standings.
pub(super) fn of(ledger: &Ledger, setup: &DirectorSetup, status: &LiveStatus) -> Bulletins {
    let Ledger { record, bracket, .. } = ledger;
    let (headline, going_out) =
        (headline(status), status.flying.first().map_or(0, |it| it.going_out));
    // Each row of a `table` has a place, a name and points.
    let bulletin = |next, title: &str, table: &[(u32, String, u32)], own_row: usize| {
        let own = table.get(own_row).filter(|_| own_row >= LEADERS);
        Bulletin {
            next,
            title: title.to_owned(),
            table: table.iter().take(LEADERS).chain(own).cloned().collect(),
            scoreboard: setup.scoreboard.clone().unwrap_or_default(),
            announcement: status.announcement.clone(),
            going_out: going_out as u16,
            pause: (status.state == TournamentState::Paused).then(|| status.headline.clone()),
        }
    };
    let mut in_heats = vec![None; status.entrants.len()];
    for (index, heat) in bracket.current().heats.iter().enumerate() {
        let table = (1..).zip(&heat.lines).map(|(n, it)| (n, it.name.clone(), it.total.points));
        // Seeds are no ranking.
        let is_ranked = heat.lines.iter().any(|line| line.total.has_result());
        let table = Vec::from_iter(table.filter(|_| is_ranked));
        for (row, line) in heat.lines.iter().enumerate() {
            let own = &status.entrants[line.seat];
            let next =
                || next_in_heat(&own.outlook, status, &headline, &stakes(ledger, index, row));
            in_heats[line.seat] = own.heat.as_ref().map(|heat| bulletin(next(), heat, &table, row));
        }
    }

    let mut standings = bracket.standings(&record.plan);
    standings.retain(|line| line.seat.is_some());
    let is_ranked = standings.iter().any(|line| line.has_result) || bracket.stages.len() > 1;
    let ranked = standings.iter().filter(|_| is_ranked);
    let table = Vec::from_iter(ranked.map(|it| (it.place, it.name.clone(), it.points)));
    let personal = standings.iter().enumerate().filter_map(|(row, line)| {
        let seat = line.seat.filter(|&seat| bracket.field.holder(record, seat).is_person())?;
        let place = format!("number {} of {}", line.place, standings.len());
        let next = match (line.status, status.state == TournamentState::Finished) {
            (SeatStatus::Entered, true) if row == 0 && line.has_result => "You win!".to_owned(),
            (SeatStatus::Entered, true) => format!("{}. You are {place}", status.headline),
            (SeatStatus::Entered, false) if status.waiting.is_some() => {
                format!("You are out, as {place}. {headline}")
            }
            (SeatStatus::Entered, false) => format!("You are out, as {place}. Stay and watch"),
            (other, _) => format!("You are {}", other.name()),
        };
        let own = in_heats[seat].take().unwrap_or_else(|| bulletin(next, "Standings", &table, row));
        Some((record.code(bracket.field.seats[seat].entrant).ticket(), own))
    });
    let mut bulletins =
        Bulletins::new(bulletin(headline.clone(), "Standings", &table, 0), personal);
    let site =
        setup.scoreboard.as_ref().filter(|_| status.sign_up.is_some_and(SignUpState::is_open));
    bulletins.sign_up = site.map(|site| format!("{site}{SIGN_UP_PAGE}"));
    bulletins
}

/// The headline, with any time that the next stage waits for. The game doesn't know its player's time
/// zone, so this is in the organiser's.
fn headline(LiveStatus { state, headline, waiting, .. }: &LiveStatus) -> String {
    match waiting.and_then(|wait| wait.until).filter(|_| *state == TournamentState::Running) {
        Some(time) => format!("{headline}, at {time}"),
        None => headline.clone(),
    }
}

/// What follows the title of a heat's next race, for the pilot in this `row` of it: their rival in a
/// bracket, or how many go out of a knockout.
fn stakes(Ledger { record, bracket, .. }: &Ledger, heat: usize, row: usize) -> String {
    let stage = bracket.current();
    let (rules, state) = (&record.plan.stages[stage.draw.stage], &stage.heats[heat]);
    match (rules.kind, &state.lines[..]) {
        (StageKind::Bracket, [_, _]) => format!(", against {}", state.lines[1 - row].name),
        (StageKind::Knockout, _) => match rules.knockout().going_out(state.left().count()) {
            1 => ", and the last goes out".to_owned(),
            count => format!(", and the last {count} go out"),
        },
        _ => String::new(),
    }
}

/// What lies ahead of a pilot who is in a heat, in words for them.
fn next_in_heat(outlook: &Outlook, status: &LiveStatus, headline: &str, stakes: &str) -> String {
    let state = status.state;
    match outlook {
        Outlook::Waiting(Wait { title, .. }) if status.waiting.is_some() => {
            format!("{headline}. You fly in {title}{stakes}")
        }
        _ if status.waiting.is_some() => headline.to_owned(),
        Outlook::Waiting(Wait { title, races: 0, .. }) => {
            format!("You fly next: {title}{stakes}. {headline}")
        }
        Outlook::Waiting(Wait { title, races, minutes }) => {
            match (counted(*races, "race"), state) {
                (before, TournamentState::Running) => {
                    format!("You fly after {before}, in about {minutes} min: {title}{stakes}")
                }
                (before, _) => format!("You fly after {before}: {title}{stakes}. {headline}"),
            }
        }
        Outlook::Flying(_) => "You are flying now".to_owned(),
        Outlook::AwaitingRival => "You fly again once your next rival is known".to_owned(),
        Outlook::Through => "As things stand, you go through".to_owned(),
        Outlook::Done { missed: 0, .. } => "You have flown your races in this stage".to_owned(),
        Outlook::Done { flown: 0, .. } => "You missed your races in this stage".to_owned(),
        _ => "Your races in this stage are over".to_owned(),
    }
}
