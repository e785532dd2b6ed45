//! What `admin` is told when it only asks.

use std::fmt::Write;

use latehome_bots::Driver;
use latehome_formats::report::ResultRow;
use latehome_net::Timestamp;
use serde_json::json;

use super::{Director, RunMode};
use crate::answer::Answer;
use crate::hosting::Conduct;
use crate::tournament::bracket::SeatStatus;
use crate::tournament::export::{self, cell};
use crate::tournament::live_status::RaceNotice;
use crate::tournament::log_keys::LogKeys;
use crate::tournament::summary::{self, CountedRow, RaceView, Summary};

/// How many of the latest races, and of the leaders, a status shows to people.
const SHOWN: usize = 10;
/// How many of the latest races a league's status has in its JSON. A term has too many to send.
const LEAGUE_RACES: u32 = 100;

/// What follows the title of a race that isn't in the standings.
fn remark(race: &RaceView) -> &'static str {
    match (&race.stopped, race.counts) {
        (Some(_), _) => " (stopped, and void)",
        (None, false) => " (doesn't count)",
        (None, true) => "",
    }
}

fn notice(RaceNotice { race, title, away, .. }: &RaceNotice) -> String {
    let number = race.map(|number| format!("race {number}, ")).unwrap_or_default();
    let away = if away.is_empty() { String::new() } else { format!("; away: {}", away.join(", ")) };
    format!("{number}{title}{away}")
}

fn result_line(
    recorded: &ResultRow,
    counted: Option<&CountedRow>,
    conduct: Option<&Conduct>,
) -> String {
    let time = |seconds: Option<f64>| match (recorded.fight, seconds) {
        (Some(fight), _) => format!("{} {}", fight.team.unwrap_or_default(), fight.score),
        (None, Some(seconds)) => format!("{seconds:.3} s"),
        (None, None) => "unfinished".to_owned(),
    };
    let placed = counted.filter(|counted| counted.place.is_some());
    let through = match conduct {
        Some(conduct) if conduct.through_bot => "latehome bot",
        Some(_) => "the game",
        None => "the server",
    };
    let mark = counted.and_then(|counted| Some((counted.mark(recorded)?, counted.penalty_seconds)));
    format!(
        "\n  {:>5}  {:>11}  {:>6}  {:>5}  {:>11}  {:>11}  {:>11}  {through:<12}  {}{}",
        cell(placed.and_then(|counted| counted.place)),
        cell(placed.map(|counted| time(counted.earth_seconds))),
        cell(counted.map(|counted| counted.points)),
        recorded.place,
        time(recorded.earth_seconds),
        cell(conduct.map(|conduct| conduct.disconnects)),
        cell(conduct.map(|conduct| conduct.late_inputs)),
        recorded.name,
        match mark {
            Some((mark, penalty)) if penalty > 0.0 => format!(" ({mark}, +{penalty} s)"),
            Some((mark, _)) => format!(" ({mark})"),
            None => String::new(),
        },
    )
}

impl Director {
    pub(super) fn answer_status(&self, now: Timestamp) -> Answer {
        let status = self.status(now);
        let (record, bracket) = (&self.record, &self.bracket);
        let most = if bracket.ladder.is_some() { LEAGUE_RACES } else { u32::MAX };
        let skipped = (record.races.len() as u32).saturating_sub(most);
        let races = RaceView::after(skipped, record, bracket, Some(&self.setup.folder));
        let summary = Summary::with_races(record, bracket, races.collect());
        let trouble = self.trouble.as_ref().map(|trouble| &trouble.why);
        let mut lines = vec![format!("{}: {}", summary.name, status.headline)];
        if bracket.ladder.is_none() {
            lines.push(format!("{} of {} people are checked in", status.checked_in, status.people));
        }
        let broken = &self.rounds.broken;
        lines.extend(broken.iter().map(|it| format!("Broken: {}. {}", it.folder, it.problem)));
        lines.extend(trouble.map(|why| format!("Stuck: {why}")));
        if let RunMode::Held(Some(why)) = &self.mode {
            lines.push(format!("On hold: {why}"));
        }
        for race in summary.races.iter().rev().take(SHOWN).rev() {
            lines.push(format!("Flown:  race {}, {}{}", race.race, race.title, remark(race)));
        }
        lines.extend(status.flying.iter().map(|race| format!("Flying: {}", notice(race))));
        lines.extend(status.next.iter().map(|race| format!("Next:   {}", notice(race))));
        if !summary.races.is_empty() {
            lines.push(export::standings(&summary.standings[..summary.standings.len().min(SHOWN)]));
        }
        let mut json = json!(status);
        (json["trouble"], json["standings"], json["races"]) =
            (json!(trouble), json!(summary.standings), json!(summary.races));
        json["broken"] = json!(broken);
        Answer { text: lines.join("\n"), json }
    }

    pub(super) fn answer_entrants(&self) -> Answer {
        let (mut text, mut list) =
            (format!("  {:>14}  {:<12}  entrant", "code", "status"), Vec::new());
        let keys = LogKeys::of(&self.record, &self.bracket.field);
        for seat in &self.bracket.field.seats {
            let entrant = &self.record.entrants[seat.entrant];
            let folder = entrant.submission.as_ref().map(|it| &it.folder);
            let logs = self.address_of_logs(&keys, seat.entrant);
            let code = entrant.is_person().then(|| self.record.code(seat.entrant).to_string());
            let (name, here) = (&seat.name, self.present.contains(&seat.name));
            let status = if here && seat.status == SeatStatus::Entered {
                "checked in"
            } else {
                seat.status.name()
            };
            let notes = entrant.notes.iter().map(|(heading, note)| (heading.as_str(), note));
            let notes = notes
                .chain(folder.map(|it| ("folder", it)))
                .chain(logs.iter().map(|it| ("logs", it)));
            let notes =
                String::from_iter(notes.map(|(heading, note)| format!("; {heading}: {note}")));
            write!(
                text,
                "\n  {:>14}  {status:<12}  {name}{notes}",
                code.as_deref().unwrap_or("(a bot)")
            )
            .ok();
            list.push(json!({ "name": name, "code": code, "status": seat.status, "checked_in": here, "notes": entrant.notes, "folder": folder, "logs": logs }));
        }
        Answer { text, json: json!({ "entrants": list }) }
    }

    /// Where the author of a league's bot reads its logs: a URL, or with no scoreboard, a route.
    pub(super) fn address_of_logs(&self, keys: &LogKeys, entrant: usize) -> Option<String> {
        let driver = &self.record.entrants[entrant].driver;
        let site = self.setup.scoreboard.as_deref().unwrap_or_default().trim_end_matches('/');
        let has_logs = self.bracket.ladder.is_some() && matches!(driver, Some(Driver::Command(_)));
        has_logs.then(|| format!("{site}{}", keys.route(entrant)))
    }

    /// A race as it counts and as it was recorded, with what bears on a dispute.
    pub(super) fn answer_race(&self, number: u32) -> Result<Answer, String> {
        let outcome = self.race_numbered(number)?.outcome.as_ref();
        let view = RaceView::of(&self.record, &self.bracket, number, Some(&self.setup.folder));
        let (outcome, view) =
            outcome.zip(view).ok_or(format!("race {number} is under way, or was interrupted"))?;
        let mut json = json!(view);
        let mut text = format!(
            "Race {number}: {}, on {}, at {}{}",
            view.title,
            view.map,
            view.at,
            remark(&view)
        );
        text += "\n  what counts                 as recorded";
        let figure = if self.record.plan.course.mode.is_match() { "score" } else { "Earth clock" };
        text += &format!("\n  place  {figure:>11}  points  place  {figure:>11}");
        text += "  disconnects  late inputs  came through  pilot";
        for (row, recorded, counted) in view.rows() {
            let conduct = outcome.conduct.get(&recorded.name);
            text += &result_line(recorded, counted, conduct);
            json["results"][row]["connection"] = json!(conduct);
        }
        text.extend(outcome.faults.iter().map(|(name, why)| format!("\nFault: {name} {why}")));
        text.extend(view.stopped.iter().flatten().map(|name| format!("\nWas flying: {name}")));
        text.extend(view.no_shows.iter().map(|name| format!("\nNo-show: {name}")));
        text.extend(view.replay.map(|path| format!("\nReplay: {path}")));
        Ok(Answer { text, json })
    }

    pub(super) fn answer_rulings(&self) -> Answer {
        let rulings = summary::rulings(&self.record);
        let lines = Vec::from_iter(rulings.iter().map(
            |summary::RulingView { number, at, text, reason, undone, .. }| {
                let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
                format!(
                    "{number:>4}  {at}  {}{text}{reason}",
                    if *undone { "[undone] " } else { "" }
                )
            },
        ));
        let text =
            if lines.is_empty() { "There are no rulings".to_owned() } else { lines.join("\n") };
        Answer { text, json: json!({ "rulings": rulings }) }
    }
}
