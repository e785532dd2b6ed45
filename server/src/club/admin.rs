//! What `admin` can ask of a club, and how the answers are worded.

use clap::Subcommand;
use latehome_shared::contest::{RuleKey, RuleKeys, Rules};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::answer::Answer;
use crate::hosting::{LobbyStatus, ServerStatus};
use crate::rule_flags::{RuleChanges, flag, spelled};

/// `Status`, `Start` and `Announce` are a tournament's commands too, so `TournamentRequest` declares their words.
#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum ClubRequest {
    #[command(skip)]
    Status,
    #[command(skip)]
    Start,
    #[command(skip)]
    Announce(String),
    /// Club: throw someone out, and keep them out until the server restarts
    Kick { name: String },
    /// Club: keep someone out for good, whether they are here or have left
    Ban { name: String },
    /// Club: let someone back in who was kicked or banned
    Unban { name: String },
    /// Club: take a name off the club's page and records. Their records pass to the next best
    Forget { name: String },
    /// Club: move on to the next course, and call off any race under way
    Skip,
    /// Club: call off the race under way, and start it again
    Restart,
    /// Club: show the rules, or change some from the next race on, even after a restart. What isn't given stays as it is
    Rules(RuleChanges),
}

impl ClubRequest {
    /// Whether the request only asks, and changes nothing.
    pub(crate) fn is_question(&self) -> bool {
        matches!(self, Self::Status) || matches!(self, Self::Rules(changes) if changes.0.is_empty())
    }
}

/// The rules, under the names of their flags.
pub(crate) fn describe_rules(rules: &Rules) -> Answer {
    let json = json!(RuleKeys::fill(RuleKey::all(), |key| key.value(*rules)));
    let line =
        |key: &RuleKey| Some(format!("{:<13} {}", flag(key.name), spelled(&key.value(*rules)?)));
    Answer { text: Vec::from_iter(RuleKey::all().filter_map(line)).join("\n"), json }
}

/// Who is here, what they are racing, and who is being kept out.
pub(crate) fn describe(ServerStatus { lobbies, bans }: &ServerStatus) -> Answer {
    let mut lines = Vec::new();
    for (number, lobby) in (1..).zip(lobbies) {
        let label = if lobbies.len() > 1 { format!("Lobby {number}. ") } else { String::new() };
        lines.push(label + &describe_lobby(lobby));
    }
    for ban in bans {
        let kind = if ban.is_lasting { "Banned" } else { "Kicked" };
        lines.push(format!("{kind}: {}", ban.visitor.name));
    }
    let lobbies = lobbies.iter().map(|LobbyStatus { view, racing, next, .. }| {
        let pilots = view.pilots.iter().map(|pilot| {
            json!({ "name": pilot.name, "points": pilot.points, "here": pilot.here, "ready": pilot.ready })
        });
        json!({
            "racing": racing, "next": next, "races_flown": view.flown, "pilots": Vec::from_iter(pilots),
            "watchers": view.spectators, "rules": describe_rules(&view.rules).json,
        })
    });
    let kept_out =
        bans.iter().map(|ban| json!({ "name": ban.visitor.name, "banned": ban.is_lasting }));
    let json = json!({ "lobbies": Vec::from_iter(lobbies), "kept_out": Vec::from_iter(kept_out) });
    Answer { text: lines.join("\n"), json }
}

fn describe_lobby(LobbyStatus { view, racing, next, .. }: &LobbyStatus) -> String {
    let mut text = match racing {
        Some(course) => format!("Racing {course}"),
        None => format!("Next: {}", next.join(" or ")),
    };
    if view.rules.is_knockout() {
        text += &format!("\n{} of the knockout's races have been flown", view.flown);
    } else if view.rules.cup > 0 {
        text += &format!("\n{} of the cup's {} races have been flown", view.flown, view.rules.cup);
    }
    if view.pilots.is_empty() && view.spectators.is_empty() {
        text += "\nNobody is here";
    }
    for pilot in &view.pilots {
        let state = match (pilot.here, pilot.ready) {
            (false, _) => "away",
            (true, true) => "ready",
            (true, false) => "here",
        };
        text += &format!("\n{:>5} pts  {state:<8}  {}", pilot.points, pilot.name);
    }
    text.extend(view.spectators.iter().map(|name| format!("\n{:>9}  watching  {name}", "")));
    text
}
