//! What `admin` can ask of a club, and how the answers are worded.

use std::fmt::Write;

use clap::builder::BoolishValueParser;
use clap::{Args, Subcommand, value_parser};
use latehome_net::wire::{Rules, ShipRule};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::{MOST_SHIPS, Mode};
use latehome_terminal::{one_of, pilot_parser};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::hosting::{LobbyStatus, ServerStatus};

/// The first three are worded on the command line as for a tournament.
#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum Request {
    #[command(skip)]
    Status,
    #[command(skip)]
    Start,
    #[command(skip)]
    Announce(String),
    /// Club: throw someone out, and keep them out until the server restarts
    Kick { name: String },
    /// Club: throw someone out, and keep them out for good
    Ban { name: String },
    /// Club: let someone back in who was kicked or banned
    Unban { name: String },
    /// Club: move on to the next course, and call off any race under way
    Skip,
    /// Club: call off the race under way, and start it again
    Restart,
    /// Club: show the rules, or change some from the next race on
    Rules(RuleChanges),
}

/// Each is as for `serve`. What isn't given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
pub(crate) struct RuleChanges {
    /// The kind of contest
    #[arg(long, value_parser = Mode::ALL.map(Mode::name))]
    mode: Option<String>,
    /// Whether a deathmatch is fought in two teams
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    teams: Option<bool>,
    /// How long a time attack or a match lasts
    #[arg(long, value_name = "N")]
    minutes: Option<f64>,
    /// Races to a cup, or 0 for none
    #[arg(long, value_name = "N")]
    cup: Option<u16>,
    /// Fill up to this many empty seats with bots
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=MOST_SHIPS as i64))]
    bots: Option<u16>,
    /// Who flies those bots
    #[arg(long, value_name = "P", value_parser = pilot_parser())]
    bot_pilot: Option<PilotKind>,
    /// How far it is to Earth, or how large an arena is
    #[arg(long, value_parser = one_of(Length::ALL, Length::name))]
    length: Option<Length>,
    /// How crowded the way is
    #[arg(long, value_parser = one_of(Difficulty::ALL, Difficulty::name))]
    difficulty: Option<Difficulty>,
    /// The kind of generated course
    #[arg(long, value_parser = one_of(Preset::ALL, Preset::name))]
    preset: Option<Preset>,
    /// Whose ships are flown
    #[arg(long, value_name = "RULE", value_parser = ShipRule::ALL.map(ShipRule::name))]
    ships: Option<String>,
    /// Whether pilots vote for the next course
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    vote: Option<bool>,
    /// Whether one generated course in three gives way to a match
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    mix: Option<bool>,
    /// Whether ships collide
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    contact: Option<bool>,
    /// Whether ships are armed
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    weapons: Option<bool>,
    /// Whether black holes are hidden
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    nightmare: Option<bool>,
}

impl RuleChanges {
    /// `rules` with these changes, or why they don't go together.
    pub(crate) fn applied_to(&self, rules: Rules) -> Result<Rules, String> {
        let is_named = |given: &Option<String>, name| given.as_deref() == Some(name);
        let mode = Mode::ALL.into_iter().find(|mode| is_named(&self.mode, mode.name()));
        let mode = mode.filter(|mode| mode.name() != rules.mode.name()).unwrap_or(rules.mode);
        let mode = self.minutes.map_or(Ok(mode), |minutes| mode.lasting(minutes));
        let mode = mode.map_err(|why| format!("--minutes: {why}"))?;
        let mode = match (self.teams, mode) {
            (Some(true), _) => mode.in_teams(),
            (Some(false), Mode::Flag { .. }) => Err("capture the flag always has teams"),
            (Some(false), Mode::Deathmatch { seconds, .. }) => {
                Ok(Mode::Deathmatch { seconds, teams: false })
            }
            _ => Ok(mode),
        };
        let mode = mode.map_err(|why| format!("--teams: {why}"))?;
        let flies_alone = matches!(mode, Mode::TimeAttack { .. });
        if flies_alone && [self.contact, self.weapons].contains(&Some(true)) {
            return Err(
                "in a time attack each pilot flies alone, so it can't have contact or weapons"
                    .to_owned(),
            );
        }
        let ships = ShipRule::ALL.into_iter().find(|rule| is_named(&self.ships, rule.name()));
        Ok(Rules {
            mode,
            cup: self.cup.unwrap_or(rules.cup),
            bots: self.bots.unwrap_or(rules.bots),
            bot_pilot: self.bot_pilot.unwrap_or(rules.bot_pilot),
            options: Options {
                length: self.length.unwrap_or(rules.options.length),
                difficulty: self.difficulty.unwrap_or(rules.options.difficulty),
                preset: self.preset.unwrap_or(rules.options.preset),
            },
            ships: ships.unwrap_or(rules.ships),
            vote: self.vote.unwrap_or(rules.vote),
            mix: self.mix.unwrap_or(rules.mix),
            contact: !flies_alone && self.contact.unwrap_or(rules.contact),
            weapons: !flies_alone && self.weapons.unwrap_or(rules.weapons),
            nightmare: self.nightmare.unwrap_or(rules.nightmare),
            ..rules
        })
    }
}

/// The rules, under the names of their flags.
pub(crate) fn describe_rules(rules: &Rules) -> Answer {
    let Options { length, difficulty, preset } = rules.options;
    let json = json!({
        "mode": rules.mode.name(), "minutes": rules.mode.minutes(), "cup": rules.cup,
        "bots": rules.bots, "bot_pilot": rules.bot_pilot, "length": length,
        "difficulty": difficulty, "preset": preset, "ships": rules.ships.name(), "vote": rules.vote,
        "contact": rules.contact, "weapons": rules.weapons, "nightmare": rules.nightmare,
        "teams": rules.mode.has_teams(), "mix": rules.mix,
    });
    let lines = json.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let value = match value {
            Value::Null => return None,
            Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
            Value::String(word) => word.clone(),
            number => number.to_string(),
        };
        Some(format!("--{:<11} {value}", key.replace('_', "-")))
    });
    Answer { text: Vec::from_iter(lines).join("\n"), json }
}

/// Who is here, what they are racing, and who is being kept out.
pub(crate) fn describe(ServerStatus { lobbies, bans }: &ServerStatus) -> Answer {
    let mut text = String::new();
    for (number, lobby) in (1..).zip(lobbies) {
        if lobbies.len() > 1 {
            write!(text, "Lobby {number}. ").ok();
        }
        describe_lobby(&mut text, lobby).ok();
    }
    for ban in bans {
        writeln!(text, "{}: {}", if ban.is_lasting { "Banned" } else { "Kicked" }, ban.name).ok();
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
    let kept_out = bans.iter().map(|ban| json!({ "name": ban.name, "banned": ban.is_lasting }));
    let json = json!({ "lobbies": Vec::from_iter(lobbies), "kept_out": Vec::from_iter(kept_out) });
    Answer { text: text.trim_end().to_owned(), json }
}

fn describe_lobby(
    text: &mut String,
    LobbyStatus { view, racing, next, .. }: &LobbyStatus,
) -> std::fmt::Result {
    match racing {
        Some(course) => writeln!(text, "Racing {course}")?,
        None => writeln!(text, "Next: {}", next.join(" or "))?,
    }
    if view.rules.cup > 0 {
        writeln!(text, "{} of the cup's {} races have been flown", view.flown, view.rules.cup)?;
    }
    if view.pilots.is_empty() && view.spectators.is_empty() {
        writeln!(text, "Nobody is here")?;
    }
    for pilot in &view.pilots {
        let state = match (pilot.here, pilot.ready) {
            (false, _) => "away",
            (true, true) => "ready",
            (true, false) => "here",
        };
        writeln!(text, "{:>5} pts  {state:<8}  {}", pilot.points, pilot.name)?;
    }
    view.spectators.iter().try_for_each(|name| writeln!(text, "{:>9}  watching  {name}", ""))
}
