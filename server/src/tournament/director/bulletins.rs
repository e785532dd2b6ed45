//! What each entrant is told in the game.

use latehome_formats::report::counted;
use latehome_net::wire::Bulletin;

use super::Director;
use crate::hosting::Bulletins;
use crate::tournament::bracket::{SeatId, SeatStatus};
use crate::tournament::live_status::{LiveStatus, Outlook, Phase, Wait};

/// Lines at the top of a table. A reader who is further down gets their own line too.
const LEADERS: usize = 12;

/// Places, names and points, best first, under a title.
struct PointsTable {
    title: String,
    rows: Vec<(u32, String, u32)>,
}

impl Director {
    pub(super) fn bulletins(&self, status: &LiveStatus) -> Bulletins {
        let (field, standings) = (&self.bracket.field, self.bracket.standings());
        let lines = standings.iter().map(|line| (line.seat, line.points));
        let overall = self.table("Standings".to_owned(), lines);
        let mut in_heats = self.heat_bulletins(status);
        let people = standings.iter().map(|line| line.seat).enumerate();
        let people = people.filter(|&(_, seat)| field.holder(&self.record, seat).is_person());
        let personal = people.map(|(row, seat)| {
            let bulletin = in_heats[seat].take().unwrap_or_else(|| {
                let place = format!("number {} of {}", row + 1, standings.len());
                let next = match (field.seats[seat].status, status.state) {
                    (SeatStatus::Entered, Phase::Finished)
                        if row == 0 && standings[0].has_result =>
                    {
                        "You win!".to_owned()
                    }
                    (SeatStatus::Entered, Phase::Finished) => {
                        format!("{}. You are {place}", status.headline)
                    }
                    (SeatStatus::Entered, _) => format!("You are out, as {place}. Stay and watch"),
                    (other, _) => format!("You are {}", other.name()),
                };
                self.bulletin(status, next, &overall, row)
            });
            (self.record.code(field.seats[seat].entrant).ticket(), bulletin)
        });
        Bulletins::new(self.bulletin(status, status.headline.clone(), &overall, 0), personal)
    }

    /// By seat, the bulletins of those who are still in the current stage.
    fn heat_bulletins(&self, status: &LiveStatus) -> Vec<Option<Bulletin>> {
        let (field, stage, waits) = (&self.bracket.field, self.bracket.current(), self.waits());
        let mut bulletins = vec![None; field.seats.len()];
        if status.state == Phase::Finished {
            return bulletins;
        }
        for (index, heat) in stage.heats.iter().enumerate() {
            let title = self.record.plan.heat_title(stage.draw.stage, index, stage.heats.len());
            let table = self.table(title, heat.lines.iter().map(|line| (line.seat, line.points)));
            let next = waits.get(&index).map(|wait| when(wait, status));
            let lines = heat.lines.iter().enumerate();
            for (row, line) in lines.filter(|(_, line)| field.is_active(line.seat)) {
                let done = match status.entrants[line.seat].outlook {
                    Outlook::Flying(_) => "You are flying now",
                    Outlook::Through => "As things stand, you go through",
                    Outlook::Done { missed: 0, .. } => "You have flown your races in this stage",
                    Outlook::Done { flown: 0, .. } => "You missed your races in this stage",
                    _ => "Your races in this stage are over",
                };
                let next = next.clone().unwrap_or(done.to_owned());
                bulletins[line.seat] = Some(self.bulletin(status, next, &table, row));
            }
        }
        bulletins
    }

    fn table(&self, title: String, lines: impl Iterator<Item = (SeatId, u32)>) -> PointsTable {
        let seats = &self.bracket.field.seats;
        let rows = (1..)
            .zip(lines)
            .map(|(place, (seat, points))| (place, seats[seat].name.clone(), points));
        PointsTable { title, rows: rows.collect() }
    }

    /// For the reader whose line of `table` is `own_row`.
    fn bulletin(
        &self,
        status: &LiveStatus,
        next: String,
        table: &PointsTable,
        own_row: usize,
    ) -> Bulletin {
        let own = table.rows.get(own_row).filter(|_| own_row >= LEADERS);
        Bulletin {
            next,
            title: table.title.clone(),
            table: table.rows.iter().take(LEADERS).chain(own).cloned().collect(),
            scoreboard: self.setup.scoreboard.clone().unwrap_or_default(),
            announcement: status.announcement.clone(),
            pause: (status.state == Phase::Paused).then(|| status.headline.clone()),
        }
    }
}

/// When a heat flies next, in words for its pilots.
fn when(Wait { title, races, minutes }: &Wait, status: &LiveStatus) -> String {
    let before = counted(*races, "race");
    match (races, status.state) {
        (0, _) => format!("You fly next: {title}. {}", status.headline),
        (_, Phase::Running) => format!("You fly after {before}, in about {minutes} min: {title}"),
        _ => format!("You fly after {before}: {title}. {}", status.headline),
    }
}
