//! The thread that writes an open server's transactions, and reports each race once it is stored.

use std::sync::mpsc::Sender;

use latehome_formats::report::{Results, counted};

use super::{Club, Notice};
use crate::hosting::Change;

/// Stores `changes` in `club`, if the server has one, and then tells the `operator` of its results.
pub(super) fn store(
    club: Option<&mut Club>,
    changes: Vec<Change>,
    operator: &Sender<Notice>,
) -> Result<(), String> {
    let stored = club.map(|club| club.store(&changes)).transpose();
    let mut replays = stored.map_err(|error| error.to_string())?.unwrap_or_default().into_iter();
    for change in changes {
        let notice = match change {
            Change::Race(_, race) => Notice::Finished(race, replays.next()),
            Change::CupEnd(standings) => Notice::CupFinished(standings),
            _ => continue,
        };
        operator.send(notice).ok();
    }
    Ok(())
}

/// What a server says when it closes with `changes` unstored. It is the last trace of their results.
pub(super) fn describe_loss(why: &str, changes: &[Change]) -> String {
    let mut losses = Vec::new();
    for change in changes {
        let loss = match change {
            Change::Race(_, race) => {
                let table = Results::table(&race.replay.results, &race.faults);
                format!("a race, whose results were never announced:\n{table}")
            }
            Change::CupEnd(standings) => format!("a cup of {}", counted(standings.len(), "pilot")),
            Change::BestRuns(..) => "a time attack's latest best runs".to_owned(),
            Change::Cup(_) => "the cup's progress".to_owned(),
            Change::Bans(_) => "the latest change to the bans".to_owned(),
            Change::Rules(_) => "the rules that `admin` set".to_owned(),
            Change::Forget(name) => format!("the order to forget {name}"),
            Change::Racers(_) => "the list of who has raced".to_owned(),
        };
        if !losses.contains(&loss) {
            losses.push(loss);
        }
    }
    format!("{why}. The server has closed without saving:\n- {}", losses.join("\n- "))
}
