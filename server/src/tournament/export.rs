//! A tournament as tables, for a spreadsheet and for a terminal.

use clap::ValueEnum;
use latehome_formats::report::{FightRow, ResultRow};
use latehome_shared::contest::series::TieBreak;

use super::{OverallPlace, Rating, RulingView, SeatStatus, ShownResult, Summary, summary};

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum CsvTable {
    #[default]
    Standings,
    Races,
    Rulings,
}

/// One table as CSV, without its last line ending.
pub(crate) fn csv(summary: &Summary, table: CsvTable) -> String {
    let (header, rows): (_, Vec<Vec<String>>) = match table {
        CsvTable::Standings => (
            "place,name,points,stage,status,tie_break",
            summary.standings.iter().map(standing).collect(),
        ),
        CsvTable::Races => (
            "race,title,counts,seed,place,name,status,earth_seconds,ship_seconds,crashes,distance_left,\
             counted_place,counted_seconds,points,ruling,penalty_seconds,mode",
            races(summary),
        ),
        CsvTable::Rulings => {
            ("number,at,ruling,reason,undone,made_by", summary.rulings.iter().map(ruling).collect())
        }
    };
    let is_of_matches = matches!(table, CsvTable::Races) && summary.has_matches;
    let fought = if is_of_matches { ",score,kills,deaths,team" } else { "" };
    let is_rated = summary.league.is_some() && !matches!(table, CsvTable::Rulings);
    let rated = if is_rated { ",rating,uncertainty" } else { "" };
    let headings = format!("{header}{fought}{rated}").split(',').map(str::to_owned).collect();
    sheet([headings].into_iter().chain(rows))
}

/// `rows`, which are all of one length, as CSV without its last line ending.
pub(super) fn sheet(mut rows: impl Iterator<Item = Vec<String>>) -> String {
    // Many spreadsheets split at semicolons too. The writer quotes a cell that has its comment character.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    rows.try_for_each(|row| writer.write_record(row)).expect("the rows are all one length");
    let body = writer.into_inner().expect("writing to memory can't fail");
    // Without the mark, Excel reads UTF-8 as Windows-1252.
    let mark = if body.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{}", String::from_utf8_lossy(&body).trim_end())
}

/// A cell that a spreadsheet won't take for a formula. One that is set to split only at semicolons
/// takes no notice of a quote in mid-line, so whatever follows a semicolon is guarded too.
pub(super) fn text(words: &str) -> String {
    let guarded = words.split_inclusive(';').map(|part| {
        let bare = part.trim_start_matches(['"', ' ']);
        let is_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    });
    guarded.collect()
}

fn standing(
    OverallPlace { place, name, points, stage, status, tie_break, rating, .. }: &OverallPlace,
) -> Vec<String> {
    let cells = [
        place.to_string(),
        text(name),
        points.to_string(),
        stage.clone().unwrap_or_default(),
        status.name().to_owned(),
        tie_break.map_or("", TieBreak::words).to_owned(),
    ];
    cells.into_iter().chain(rating.iter().flat_map(|&rating| rated(Some(rating)))).collect()
}

fn ruling(ruling: &RulingView) -> Vec<String> {
    let RulingView { number, at, text: words, reason, undone, made_by, .. } = ruling;
    let made_by = cell(made_by.as_deref().map(text));
    vec![number.to_string(), at.clone(), text(words), text(reason), undone.to_string(), made_by]
}

fn rated(rating: Option<Rating>) -> [String; 2] {
    [rating.map(|it| it.rating), rating.map(|it| it.uncertainty)].map(thousandths)
}

fn races(summary: &Summary) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for race in &summary.races {
        let stopped = race.stopped.iter().flatten().map(|name| (name, "stopped"));
        let unplaced = stopped.chain(race.no_shows.iter().map(|name| (name, "no_show")));
        let head =
            [race.race.to_string(), race.title.clone(), race.counts.to_string(), cell(race.seed)];
        let mut add = |cells: [String; 7], result: Option<&ShownResult>| {
            let after = result.and_then(as_counted).unwrap_or_default();
            let mut row = [&head[..], &cells, &after, &[race.mode.to_owned()]].concat();
            if summary.has_matches {
                row.extend(result.and_then(|it| it.recorded.fight).map(fought).unwrap_or_default());
            }
            if summary.league.is_some() {
                row.extend(rated(result.and_then(|it| Some(it.rated?.after))));
            }
            rows.push(row);
        };
        for result in summary::as_recorded(&race.results) {
            add(as_recorded(&result.recorded), Some(result));
        }
        for (name, status) in unplaced {
            add(["", &text(name), status, "", "", "", ""].map(str::to_owned), None);
        }
    }
    rows
}

fn as_recorded(line: &ResultRow) -> [String; 7] {
    [
        line.place.to_string(),
        text(&line.name),
        line.status.to_owned(),
        thousandths(line.earth_seconds),
        thousandths(line.ship_seconds),
        line.crashes.to_string(),
        line.distance_left.to_string(),
    ]
}

fn fought(FightRow { score, kills, deaths, team, .. }: FightRow) -> [String; 4] {
    [score.to_string(), kills.to_string(), deaths.to_string(), cell(team)]
}

fn as_counted(result: &ShownResult) -> Option<[String; 5]> {
    Some([
        cell(result.place()),
        thousandths(result.earth_seconds()),
        result.counted?.points.to_string(),
        cell(result.mark()),
        thousandths(result.penalty_seconds()),
    ])
}

/// `value`, or nothing.
pub(super) fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn thousandths(number: Option<f64>) -> String {
    cell(number.map(|number| format!("{number:.3}")))
}

/// Names come last, because a terminal gives some scripts two columns to a character.
pub(crate) fn standings(places: &[OverallPlace]) -> String {
    let is_rated = places.iter().any(|place| place.rating.is_some());
    let merit = if is_rated { "      rating" } else { "points" };
    let mut table = format!("  place  {merit}  {:<12}  entrant", "reached");
    for OverallPlace { place, name, points, stage, status, tie_break, rating, .. } in places {
        let merit = match rating {
            Some(Rating { rating, uncertainty }) => format!("{rating:>6.1} ± {uncertainty:.1}"),
            None => format!("{points:>6}"),
        };
        table +=
            &format!("\n  {place:>5}  {merit}  {:<12}  {name}", stage.as_deref().unwrap_or(""));
        if *status != SeatStatus::Entered {
            table += &format!(" ({})", status.name());
        }
        if let Some(rule) = tie_break {
            table += &format!(" ({})", rule.words());
        }
    }
    table
}
