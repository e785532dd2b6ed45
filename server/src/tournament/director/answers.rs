//! What `admin` is told.

use latehome_bots::Driver;
use latehome_formats::report::counted;
use latehome_net::Timestamp;
use latehome_shared::contest::Conduct;
use latehome_terminal::Failure;
use serde_json::json;
use tracing::warn;

use super::DirectorSetup;
use super::ledger::Ledger;
use super::overview::Overview;
use super::pace::RunMode;
use super::roll_call::RollCall;
use crate::answer::Answer;
use crate::tournament::export::{self, cell};
use crate::tournament::{
    Action, Bracket, Forecast, LogKeys, RaceNotice, Record, RecordChange, SeatStatus, ShownRace,
    ShownResult, SignUpState, Summary, mail_merge, summary,
};

/// How many of the latest races, and of the leaders, a status shows to people.
const SHOWN: usize = 10;
/// How many of the latest races a league's status has in its JSON. A term has too many to send.
const LEAGUE_RACES: u32 = 100;

/// What follows the title of a race that isn't in the standings.
fn remark(race: &ShownRace) -> &'static str {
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

fn result_line(result: &ShownResult, conduct: Option<&Conduct>) -> String {
    let ShownResult { recorded, counted, .. } = result;
    let time = |seconds: Option<f64>| match (recorded.fight, seconds) {
        (Some(fight), _) => format!("{} {}", fight.team.unwrap_or_default(), fight.score),
        (None, Some(seconds)) => format!("{seconds:.3} s"),
        (None, None) => "unfinished".to_owned(),
    };
    let place = counted.and_then(|counted| counted.place);
    let through = match conduct {
        Some(conduct) if conduct.through_bot => "latehome bot",
        Some(_) => "the game",
        None => "the server",
    };
    format!(
        "\n  {:>5}  {:>11}  {:>6}  {:>5}  {:>11}  {:>11}  {:>11}  {through:<12}  {}{}",
        cell(place),
        cell(place.map(|_| time(result.earth_seconds()))),
        cell(counted.map(|counted| counted.points)),
        recorded.place,
        time(recorded.earth_seconds),
        cell(conduct.map(|conduct| conduct.disconnects)),
        cell(conduct.map(|conduct| conduct.late_inputs)),
        recorded.name,
        match (result.mark(), result.penalty_seconds()) {
            (Some(mark), Some(penalty)) => format!(" ({mark}, +{penalty} s)"),
            (Some(mark), None) => format!(" ({mark})"),
            (None, _) => String::new(),
        },
    )
}

/// What the next stage waits for, if it may not begin yet, and what the organiser can do about that.
fn stage_wait(Overview { ledger, pace, .. }: Overview<'_>) -> Option<String> {
    let wait = pace.timetable.wait(ledger).filter(|_| pace.mode != RunMode::Stopped)?;
    let title = ledger.record.plan.title(wait.stage - 1);
    Some(match wait.until {
        Some(time) => format!("{title}: not before {time}, unless you say `start --now`"),
        None => format!("{title}: not until you say `start`"),
    })
}

pub(super) fn status(overview: Overview<'_>, now: Timestamp) -> Answer {
    let Overview { ledger: Ledger { record, bracket, .. }, setup, pace, .. } = overview;
    let status = overview.status(now);
    let most = if bracket.ladder.is_some() { LEAGUE_RACES } else { u32::MAX };
    let skipped = (record.races.len() as u32).saturating_sub(most);
    let races = ShownRace::after(skipped, record, bracket, Some(&setup.folder));
    let summary = Summary::with_races(record, bracket, races.collect());
    let trouble = pace.retry.why();
    let mut lines = vec![format!("{}: {}", summary.name, status.headline)];
    if bracket.ladder.is_none() {
        lines.push(format!("{} of {} people are checked in", status.checked_in, status.people));
    }
    if let Some(SignUpState::Open { places_left }) = status.sign_up {
        lines.push(format!("Sign-up is open, with {} left", counted(places_left, "place")));
    }
    let broken = &overview.rounds.broken;
    lines.extend(broken.iter().map(|it| format!("Broken: {}. {}", it.folder, it.problem)));
    lines.extend(trouble.map(|why| format!("Stuck: {why}")));
    if let RunMode::Held(Some(why)) = &pace.mode {
        lines.push(format!("On hold: {why}"));
    }
    lines.extend(stage_wait(overview));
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

/// With `as_csv`, the text is for a mail merge.
pub(super) fn entrants(
    ledger: &Ledger,
    setup: &DirectorSetup,
    roll_call: &RollCall,
    as_csv: bool,
) -> Answer {
    let Ledger { record, bracket, .. } = ledger;
    let (mut text, mut list) = (format!("  {:>14}  {:<12}  entrant", "code", "status"), Vec::new());
    let keys = LogKeys::of(record, &bracket.field);
    for seat in &bracket.field.seats {
        let entrant = &record.entrants[seat.entrant];
        let folder = entrant.submission.as_ref().map(|it| &it.folder);
        let logs = address_of_logs(ledger, setup, &keys, seat.entrant);
        let code = entrant.is_person().then(|| record.code(seat.entrant));
        let (code, link) = (code.map(|it| it.to_string()), code.and_then(|it| setup.link(it)));
        let (name, here) = (&seat.name, roll_call.present.contains(&seat.name));
        let status = if here && seat.status == SeatStatus::Entered {
            "checked in"
        } else {
            seat.status.name()
        };
        let notes = entrant.notes.iter().map(|(heading, note)| (heading.as_str(), note));
        let notes =
            notes.chain(folder.map(|it| ("folder", it))).chain(logs.iter().map(|it| ("logs", it)));
        let notes = String::from_iter(notes.map(|(heading, note)| format!("; {heading}: {note}")));
        let shown_code = code.as_deref().unwrap_or("(a bot)");
        text += &format!("\n  {shown_code:>14}  {status:<12}  {name}{notes}");
        list.push(json!({ "name": name, "code": code, "link": link, "status": seat.status, "checked_in": here, "notes": entrant.notes, "folder": folder, "logs": logs }));
    }
    if as_csv {
        if setup.game.is_none() {
            warn!("the `link` column is empty, since no server is serving the game to browsers");
        }
        text = mail_merge::csv(record, &bracket.field, |code| setup.link(code));
    }
    Answer { text, json: json!({ "entrants": list }) }
}

/// Where the author of a league's bot reads its logs: a URL, or with no scoreboard, a route.
fn address_of_logs(
    Ledger { record, bracket, .. }: &Ledger,
    setup: &DirectorSetup,
    keys: &LogKeys,
    entrant: usize,
) -> Option<String> {
    let driver = &record.entrants[entrant].driver;
    let site = setup.scoreboard.as_deref().unwrap_or_default().trim_end_matches('/');
    let has_logs = bracket.ladder.is_some() && matches!(driver, Some(Driver::Command(_)));
    has_logs.then(|| format!("{site}{}", keys.route(entrant)))
}

/// A race as it counts and as it was recorded, with what bears on a dispute.
pub(super) fn race(ledger: &Ledger, setup: &DirectorSetup, number: u32) -> Result<Answer, String> {
    let Ledger { record, bracket, .. } = ledger;
    let stored = record.race_asked_for(number)?.results.as_ref();
    let view = ShownRace::of(record, bracket, number, Some(&setup.folder));
    let (stored, view) =
        stored.zip(view).ok_or(format!("race {number} is under way, or was interrupted"))?;
    let mut json = json!(view);
    let mut text =
        format!("Race {number}: {}, on {}, at {}{}", view.title, view.map, view.at, remark(&view));
    text += "\n  what counts                 as recorded";
    let figure = if view.is_match { "score" } else { "Earth clock" };
    text += &format!("\n  place  {figure:>11}  points  place  {figure:>11}");
    text += "  disconnects  late inputs  came through  pilot";
    for result in &view.results {
        let conduct = stored.conduct.get(&result.recorded.name);
        text += &result_line(result, conduct);
        json["results"][result.row]["connection"] = json!(conduct);
    }
    text.extend(stored.faults.iter().map(|(name, why)| format!("\nFault: {name} {why}")));
    text.extend(view.stopped.iter().flatten().map(|name| format!("\nWas flying: {name}")));
    text.extend(view.no_shows.iter().map(|name| format!("\nNo-show: {name}")));
    text.extend(view.replay.map(|path| format!("\nReplay: {path}")));
    Ok(Answer { text, json })
}

pub(super) fn rulings(record: &Record) -> Answer {
    let rulings = summary::rulings(record);
    let lines = Vec::from_iter(rulings.iter().map(
        |summary::RulingView { number, at, text, reason, made_by, undone, .. }| {
            let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
            let (undone, by) = (if *undone { "[undone] " } else { "" }, by(made_by.as_deref()));
            format!("{number:>4}  {at}  {undone}{text}{reason}{by}")
        },
    ));
    let text = if lines.is_empty() { "There are no rulings".to_owned() } else { lines.join("\n") };
    Answer { text, json: json!({ "rulings": rulings }) }
}

/// What follows a ruling's words, to say who made it.
pub(super) fn by(maker: Option<&str>) -> String {
    maker.map(|maker| format!(" [by {maker}]")).unwrap_or_default()
}

/// What would come of `action`, if its `changes` were stored.
pub(super) fn forecast(ledger: &Ledger, action: &Action, changes: Vec<RecordChange>) -> Answer {
    let mut ruled = ledger.record.clone();
    ruled.apply(changes, "");
    let forecast = Forecast::of(action, &ledger.record, &ledger.bracket, &ruled);
    Answer { text: forecast.to_string(), json: json!(forecast) }
}

/// The answer to a ruling that couldn't be stored.
pub(super) fn unstored(action: &Action, why: &str) -> Failure {
    let fate =
        if action.is_order() { "it is obeyed, but isn't stored" } else { "the ruling isn't made" };
    Failure::Failed(format!("{fate}. {why}"))
}

/// The answer to the record's last ruling, `action`. It begins with `text`.
pub(super) fn confirmation(overview: Overview<'_>, action: &Action, mut text: String) -> Answer {
    let Overview { ledger: ledger @ Ledger { record, bracket, .. }, setup, .. } = overview;
    let mut json = json!(summary::rulings(record).last());
    let is_stopped = overview.pace.mode == RunMode::Stopped;
    let reissued = if let Action::Reissue { name } = action { Some(&**name) } else { None };
    if let Some(entrant) = action.newcomer().or(reissued).and_then(|it| record.entrant_named(it)) {
        let keys = LogKeys::of(record, &bracket.field);
        if let Some(logs) = address_of_logs(ledger, setup, &keys, entrant) {
            json["logs"] = json!(logs);
            return Answer { text: format!("{text}\nIts logs are now at {logs}"), json };
        }
        let (code, slips) = (record.code(entrant).to_string(), setup.folder.slips());
        let when = if is_stopped { "will be, from the next `tournament run`," } else { "is" };
        text +=
            &format!("\nTheir join code is {code}, and their slip {when} in {}", slips.display());
        (json["code"], json["link"]) = (json!(code), json!(setup.link(record.code(entrant))));
    }
    let next_stage = match *action {
        Action::Penalty { race, .. } | Action::Disqualify { race: Some(race), .. } => {
            record.race(race).map(|race| race.attempt.fixture.stage + 1)
        }
        Action::Adjust { stage, .. } => stage,
        _ => None,
    };
    if next_stage.and_then(|index| bracket.stages.get(index)).is_some_and(|it| it.is_fixed) {
        text += "\nThe next stage has begun, so its draw stands unless you void its races";
    } else if next_stage
        .and(action.race())
        .and_then(|race| record.race(race))
        .is_some_and(|race| !Bracket::races_drawn_from(record, race).is_empty())
    {
        text += "\nThe next round has begun, so its draw stands unless you void its races";
    }
    if *action == Action::Start {
        text.extend(stage_wait(overview).map(|words| format!("\n{words}")));
    }
    if is_stopped && matches!(action, Action::Void { .. }) && !overview.is_finished() {
        text += "\nNo server is running: `tournament run` flies what is left";
    }
    Answer { text, json }
}
