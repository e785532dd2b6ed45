//! A tournament as tables, for a spreadsheet and for a terminal.

use std::fmt::Write;

use clap::ValueEnum;

use super::bracket::SeatStatus;
use super::summary::{Place, Summary};

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Table {
    #[default]
    Standings,
    Races,
    Rulings,
}

/// One table as CSV, without its last line ending.
pub(crate) fn csv(summary: &Summary, table: Table) -> String {
    let (header, rows): (_, Vec<Vec<String>>) = match table {
        Table::Standings => {
            ("place,name,points,stage,status", summary.standings.iter().map(standing).collect())
        }
        Table::Races => (
            "race,title,counts,seed,place,name,status,earth_seconds,ship_seconds,crashes,distance_left",
            races(summary),
        ),
        Table::Rulings => {
            let rows = summary.rulings.iter().map(|ruling| {
                vec![
                    ruling.number.to_string(),
                    ruling.at.clone(),
                    text(&ruling.text),
                    text(&ruling.reason),
                    ruling.undone.to_string(),
                ]
            });
            ("number,at,ruling,reason,undone", rows.collect())
        }
    };
    // Many spreadsheets split at semicolons too. The writer quotes a cell that has its comment character.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).expect("the rows are all one length");
    let body = writer.into_inner().expect("writing to memory can't fail");
    // Without the mark, Excel reads UTF-8 as Windows-1252.
    let mark = if body.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{header}\n{}", String::from_utf8_lossy(&body)).trim_end().to_owned()
}

/// A cell that a spreadsheet won't take for a formula. One that is set to split only at semicolons
/// takes no notice of a quote in mid-line, so whatever follows a semicolon is guarded too.
fn text(words: &str) -> String {
    let guarded = words.split_inclusive(';').map(|part| {
        let bare = part.trim_start_matches(['"', ' ']);
        let is_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    });
    guarded.collect()
}

fn standing(Place { place, name, points, stage, status }: &Place) -> Vec<String> {
    vec![
        place.to_string(),
        text(name),
        points.to_string(),
        stage.clone().unwrap_or_default(),
        status.name().to_owned(),
    ]
}

fn races(summary: &Summary) -> Vec<Vec<String>> {
    let seconds = |time: Option<f64>| time.map(|time| format!("{time:.3}")).unwrap_or_default();
    let mut rows = Vec::new();
    for race in &summary.races {
        let flown = race.results.iter().map(|line| {
            let [earth, ship] = [line.earth_seconds, line.ship_seconds].map(seconds);
            [
                line.place.to_string(),
                text(&line.name),
                line.status.to_owned(),
                earth,
                ship,
                line.crashes.to_string(),
                line.distance_left.to_string(),
            ]
        });
        let stopped = race.stopped.iter().flatten().map(|name| (name, "stopped"));
        let unplaced = stopped
            .chain(race.no_shows.iter().map(|name| (name, "no_show")))
            .map(|(name, status)| ["", &text(name), status, "", "", "", ""].map(str::to_owned));
        let seed = race.seed.map(|seed| seed.to_string()).unwrap_or_default();
        let head = [race.race.to_string(), race.title.clone(), race.counts.to_string(), seed];
        rows.extend(flown.chain(unplaced).map(|line| [&head[..], &line].concat()));
    }
    rows
}

/// Names come last, because a terminal gives some scripts two columns to a character.
pub(crate) fn standings(places: &[Place]) -> String {
    let mut table = format!("  place  points  {:<12}  entrant", "reached");
    for Place { place, name, points, stage, status } in places {
        write!(
            table,
            "\n  {place:>5}  {points:>6}  {:<12}  {name}",
            stage.as_deref().unwrap_or("")
        )
        .ok();
        if *status != SeatStatus::Entered {
            write!(table, " ({})", status.name()).ok();
        }
    }
    table
}
