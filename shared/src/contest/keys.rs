//! The rules by the names that people give them.
//!
//! Each rule is one row of a table here. The flags of the commands, `admin rules`, a tournament's
//! `[course]`, Python's options and the menus' switches are all made from those rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Rules, ShipRule, Spec, Venue};
use crate::flight::MOST_SHIPS;
use crate::generator::{Difficulty, Length, Preset};
use crate::map::Map;
use crate::mode::{FightRule, Mode};
use crate::pilot::PilotKind;

/// The longest that a time attack or a match can last.
const MOST_MINUTES: f64 = 240.0;

/// One rule that people can set.
#[derive(Clone, Copy, Debug)]
pub struct RuleKey {
    /// The key's name in files and JSON. Its flag has `-` in place of `_`.
    pub name: &'static str,
    /// The line that explains the key, in a command's help or a menu.
    pub about: &'static str,
    field: Field,
}

/// Where in the rules a key's value is kept.
#[derive(Clone, Copy, Debug)]
enum Field {
    Choice(fn(&mut Rules) -> &mut dyn Choice),
    Count { most: u16, at: fn(&mut Rules) -> &mut u16 },
    Switch { title: &'static str, at: fn(&mut Rules) -> &mut bool, effect: fn(&Rules) -> Effect },
    Teams,
    Minutes,
}

/// What turning a switch on would do to a contest.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Changes,
    Nothing,
    /// The contest can't have it, for this reason.
    Refused(&'static str),
}

impl RuleKey {
    /// The keys that every way of playing takes. They are laid over the rules in this order, so the
    /// mode comes before all that depends on it.
    pub const COURSE: &[Self] = &[
        Self::new("mode", "The kind of contest", Field::Choice(|it| &mut it.spec.mode)),
        Self::new("teams", "A race or a deathmatch is between two teams", Field::Teams),
        Self::new(
            "minutes",
            "How long a time attack or a match lasts: by default, 5 and 3",
            Field::Minutes,
        ),
        Self::new(
            "length",
            "How far it is to Earth, or how large an arena is",
            Field::Choice(|it| &mut it.spec.options.length),
        ),
        Self::new(
            "difficulty",
            "How crowded the way is",
            Field::Choice(|it| &mut it.spec.options.difficulty),
        ),
        Self::new(
            "preset",
            "The kind of course. A voyage bends round spinning holes. Classic has resting bodies, \
             one tank and one life",
            Field::Choice(|it| &mut it.spec.options.preset),
        ),
        Self::new(
            "contact",
            "Ships collide, and a hard knock wrecks",
            Field::Switch { title: "Contact", at: |it| &mut it.spec.contact, effect: of_fighting },
        ),
        Self::new(
            "weapons",
            "A beam and a mass driver. Both use fuel",
            Field::Switch { title: "Weapons", at: |it| &mut it.spec.weapons, effect: of_fighting },
        ),
    ];

    /// The keys that only a host of parties and clubs has.
    pub const PARTY: &[Self] = &[
        Self::new(
            "cup",
            "Races to a cup, or 0 for none",
            Field::Count { most: u16::MAX, at: |it| &mut it.cup },
        ),
        Self::new(
            "bots",
            "The most filler bots. One leaves for each person after the first",
            Field::Count { most: MOST_SHIPS as u16, at: |it| &mut it.bots },
        ),
        Self::new("bot_pilot", "Who flies those bots", Field::Choice(|it| &mut it.bot_pilot)),
        Self::new(
            "ships",
            "Whose ships are flown: one for all, pilots' own for their looks only, or pilots' own",
            Field::Choice(|it| &mut it.spec.ships),
        ),
        Self::new(
            "vote",
            "Pilots pick the next course from three",
            Field::Switch { title: "Vote", at: |it| &mut it.vote, effect: of_voting },
        ),
        Self::new(
            "knockout",
            "The last of each race are out, until one is left",
            Field::Switch { title: "Knockout", at: |it| &mut it.knockout, effect: of_knocking_out },
        ),
        Self::new(
            "mix",
            "One course in three is a fight in an arena",
            Field::Switch { title: "Mix in matches", at: |it| &mut it.mix, effect: of_mixing },
        ),
        Self::new(
            "nightmare",
            "Black holes are hidden, but still pull",
            Field::Switch {
                title: "Nightmare",
                at: |it| &mut it.spec.nightmare,
                effect: |_| Effect::Changes,
            },
        ),
        Self::new(
            "lessons",
            "Newcomers try flying, and then guns, in short rounds for no points",
            Field::Switch {
                title: "Lessons",
                at: |it| &mut it.lessons,
                effect: |_| Effect::Changes,
            },
        ),
        Self::new(
            "assist",
            "Pilots may fly with steering help",
            Field::Switch {
                title: "Allow steering help",
                at: |it| &mut it.assist,
                effect: |_| Effect::Changes,
            },
        ),
    ];
}

fn of_fighting(Rules { spec, .. }: &Rules) -> Effect {
    match spec.mode.rulebook().fighting {
        FightRule::Optional => Effect::Changes,
        FightRule::Always => Effect::Nothing,
        FightRule::Never => Effect::Refused("in a time attack each pilot flies alone"),
    }
}

fn of_voting(Rules { spec, .. }: &Rules) -> Effect {
    if matches!(spec.venue, Venue::BuiltIn(_)) { Effect::Nothing } else { Effect::Changes }
}

fn of_knocking_out(rules: &Rules) -> Effect {
    match rules.spec.mode.has_teams() {
        true => Effect::Refused("a contest between teams has no last pilot"),
        false => Effect::Changes,
    }
}

fn of_mixing(rules: &Rules) -> Effect {
    match rules.spec.venue {
        _ if rules.is_knockout() => Effect::Refused("a knockout keeps to one mode"),
        _ if rules.spec.mode.is_match() => {
            Effect::Refused("every contest of this mode is a match already")
        }
        Venue::Generated => Effect::Changes,
        Venue::BuiltIn(_) | Venue::File => Effect::Nothing,
    }
}

/// What a key takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyKind {
    /// On or off.
    Switch,
    /// A number.
    Number,
    /// One of these words.
    Choice(Vec<&'static str>),
}

/// What someone has given for a key, which may be of the wrong kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a word, a number, true or false")]
pub enum KeyValue {
    /// On or off.
    Switch(bool),
    /// A number that is written without a point.
    Count(u16),
    /// Any other number.
    Number(f64),
    /// A word.
    Word(String),
}

impl KeyValue {
    fn number(&self) -> Option<f64> {
        match *self {
            Self::Count(count) => Some(count.into()),
            Self::Number(number) => Some(number),
            Self::Switch(_) | Self::Word(_) => None,
        }
    }
}

impl RuleKey {
    const fn new(name: &'static str, about: &'static str, field: Field) -> Self {
        Self { name, about, field }
    }

    /// Every key.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Self::COURSE.iter().chain(Self::PARTY)
    }

    /// What the key takes.
    pub fn kind(&self) -> KeyKind {
        match self.field {
            Field::Choice(at) => KeyKind::Choice(at(&mut Rules::default()).names()),
            Field::Count { .. } | Field::Minutes => KeyKind::Number,
            Field::Switch { .. } | Field::Teams => KeyKind::Switch,
        }
    }

    /// The key's value under `rules`. A switch that the mode refuses reads as off, though it keeps its
    /// setting for the next mode. A race has no minutes.
    pub fn value(&self, mut rules: Rules) -> Option<KeyValue> {
        Some(match self.field {
            Field::Choice(at) => KeyValue::Word(at(&mut rules).chosen().to_owned()),
            Field::Count { at, .. } => KeyValue::Count(*at(&mut rules)),
            Field::Switch { at, effect, .. } => {
                KeyValue::Switch(*at(&mut rules) && !matches!(effect(&rules), Effect::Refused(_)))
            }
            Field::Teams => KeyValue::Switch(rules.spec.mode.has_teams()),
            Field::Minutes => KeyValue::Number(rules.spec.mode.minutes()?),
        })
    }

    /// The key's title in a menu and its place in `rules`, if it is a switch that would change them.
    pub fn switch<'a>(&self, rules: &'a mut Rules) -> Option<(&'static str, &'a mut bool)> {
        let Field::Switch { title, at, effect } = self.field else { return None };
        (effect(rules) == Effect::Changes).then(|| (title, at(rules)))
    }

    /// Refuses a `value` that the key can't have under any mode.
    pub fn check(&self, value: &KeyValue) -> Result<(), String> {
        let is_number = |is_sound: &dyn Fn(f64) -> bool| value.number().is_some_and(is_sound);
        let (is_sound, wanted) = match (self.field, self.kind()) {
            (_, KeyKind::Choice(names)) => (
                matches!(value, KeyValue::Word(word) if names.contains(&word.as_str())),
                format!("one of {}", names.join(", ")),
            ),
            (_, KeyKind::Switch) => {
                (matches!(value, KeyValue::Switch(_)), "true or false".to_owned())
            }
            (Field::Count { most, .. }, _) => (
                is_number(&|count| (0.0..=most.into()).contains(&count) && count % 1.0 == 0.0),
                format!("a whole number from 0 to {most}"),
            ),
            _ => (
                is_number(&|minutes| (1.0..=MOST_MINUTES * 60.0).contains(&in_seconds(minutes))),
                format!("more than 0, and at most {MOST_MINUTES}"),
            ),
        };
        if is_sound { Ok(()) } else { Err(format!("{} must be {wanted}", self.name)) }
    }

    /// Gives the key `value` in `rules`, which were `before` until the first key was laid on them.
    fn set(&self, value: &KeyValue, rules: &mut Rules, before: &Rules) -> Result<(), String> {
        self.check(value)?;
        let (mode, number) = (rules.spec.mode, value.number().unwrap_or(0.0));
        let is_on = *value == KeyValue::Switch(true);
        match self.field {
            Field::Choice(at) => at(rules).choose(value),
            Field::Count { at, .. } => *at(rules) = number as u16,
            Field::Switch { at, effect, .. } => match effect(rules) {
                Effect::Refused(why) if is_on => {
                    return Err(format!("{why}, so it can't have `{}`", self.name));
                }
                _ => *at(rules) = is_on,
            },
            Field::Teams => match mode.with_teams(is_on) {
                Some(mode) => rules.spec.mode = mode,
                None if is_on => {
                    return Err(need("teams", |mode| mode.with_teams(true).is_some()));
                }
                None if before.spec.mode.has_teams() => {
                    return Err(format!("the mode {} always has teams", mode.name()));
                }
                // Teams were off already, so this key only spells out its default.
                None => {}
            },
            Field::Minutes => {
                let seconds = rules.spec.mode.seconds_mut().ok_or_else(|| {
                    let needed = need("minutes", |mode| mode.seconds().is_some());
                    format!("a {} has no set length, so {needed}", mode.name())
                })?;
                *seconds = in_seconds(number) as u16;
            }
        }
        Ok(())
    }
}

fn in_seconds(minutes: f64) -> f64 {
    libm::round(minutes * 60.0)
}

/// Says that `what` needs one of the modes that `has_it`.
fn need(what: &str, has_it: fn(&Mode) -> bool) -> String {
    let mut names = Vec::from_iter(Mode::ALL.into_iter().filter(has_it).map(Mode::name));
    let last = names.pop().unwrap_or_default();
    format!("{what} need the mode {} or {last}", names.join(", "))
}

/// Values for some of the keys, by name. `None` is the same as leaving a key out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleKeys(BTreeMap<String, Option<KeyValue>>);

/// Why some keys make no contest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct KeyError {
    /// The name of the key at fault.
    pub key: &'static str,
    /// What is wrong, as a sentence that can be read alone.
    pub problem: String,
}

impl RuleKeys {
    /// A value for each of `keys`, as far as `value_of` has one.
    pub fn fill<'a>(
        keys: impl IntoIterator<Item = &'a RuleKey>,
        mut value_of: impl FnMut(&RuleKey) -> Option<KeyValue>,
    ) -> Self {
        Self(keys.into_iter().map(|key| (key.name.to_owned(), value_of(key))).collect())
    }

    /// The value that has been given for the key called `name`.
    pub fn get(&self, name: &str) -> Option<&KeyValue> {
        self.0.get(name)?.as_ref()
    }

    /// Whether no key has a value.
    pub fn is_empty(&self) -> bool {
        self.0.values().all(Option::is_none)
    }

    /// `before` with these keys laid over it, to be played on `maps`, or with none, on generated courses.
    ///
    /// A new mode starts from its usual length, without teams. A mode that is given must suit one of
    /// the maps. A race is what nobody has to ask for, so on arenas alone it becomes a deathmatch.
    pub fn over(&self, before: Rules, maps: &[&Map]) -> Result<Rules, KeyError> {
        let mut rules = before;
        for key in RuleKey::all() {
            let (given, fault) =
                (self.get(key.name), |problem| KeyError { key: key.name, problem });
            if let Some(value) = given {
                key.set(value, &mut rules, &before).map_err(fault)?;
            }
            let mode = &mut rules.spec.mode;
            if key.name == "mode"
                && let Some(Err(problem)) = maps.iter().map(|map| check_map(*mode, map)).min()
            {
                match *mode {
                    Mode::Race | Mode::TeamRace => *mode = mode.suited(true),
                    _ if given.is_some() => return Err(fault(problem)),
                    _ => {}
                }
            }
        }
        Ok(rules)
    }
}

/// A spec is serialised as its [course keys](RuleKey::COURSE).
impl Serialize for Spec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RuleKeys::fill(RuleKey::COURSE, |key| key.value((*self).into())).serialize(serializer)
    }
}

/// Refuses a `map` on which `mode` can't be played.
pub fn check_map(mode: Mode, map: &Map) -> Result<(), String> {
    let (needed, found) = match (mode.is_match(), map.arena.is_some()) {
        (true, false) => ("that is an arena", "has no [arena]"),
        (false, true) => ("with an [earth]", "is an arena"),
        _ => return Ok(()),
    };
    Err(format!("mode {} needs a map {needed}, and {:?} {found}", mode.name(), map.name))
}

/// A type whose values each have a name.
trait Choice {
    fn names(&self) -> Vec<&'static str>;
    fn chosen(&self) -> &'static str;
    /// Becomes the value that `word` names. If it has that name already, it stays as it is.
    fn choose(&mut self, word: &KeyValue);
}

macro_rules! choices {
    ($($kind:ty),*) => {$(
        impl Choice for $kind {
            fn names(&self) -> Vec<&'static str> {
                Self::ALL.map(Self::name).into()
            }

            fn chosen(&self) -> &'static str {
                self.name()
            }

            fn choose(&mut self, word: &KeyValue) {
                let is_named = |each: &Self| matches!(word, KeyValue::Word(it) if it == each.name());
                *self = [*self].into_iter().chain(Self::ALL).find(is_named).unwrap_or(*self);
            }
        }
    )*};
}

choices!(Mode, Length, Difficulty, Preset, PilotKind, ShipRule);

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(given: &[(&str, KeyValue)]) -> RuleKeys {
        RuleKeys(
            given.iter().map(|(name, value)| (name.to_string(), Some(value.clone()))).collect(),
        )
    }

    fn mode(name: &str) -> (&'static str, KeyValue) {
        ("mode", KeyValue::Word(name.to_owned()))
    }

    fn playing(mode: Mode) -> Rules {
        Spec { mode, ..Spec::default() }.into()
    }

    #[test]
    fn the_same_mode_keeps_its_length_and_teams_and_a_new_one_starts_from_the_usual() {
        let before = playing(Mode::Deathmatch { seconds: 60, teams: true });
        assert_eq!(keys(&[mode("deathmatch")]).over(before, &[]), Ok(before));
        assert_eq!(
            keys(&[mode("flag")]).over(before, &[]),
            Ok(playing(Mode::Flag { seconds: 180 }))
        );
    }

    #[test]
    fn teams_may_be_spelt_out_as_off_but_not_taken_from_a_mode_that_needs_them() {
        let off = keys(&[mode("flag"), ("teams", KeyValue::Switch(false))]);
        assert_eq!(off.over(Rules::default(), &[]), Ok(playing(Mode::FLAG)));
        assert_eq!(off.over(playing(Mode::FLAG), &[]).unwrap_err().key, "teams");
    }

    #[test]
    fn a_value_that_is_out_of_range_or_refused_by_the_mode_names_its_key() {
        let cases = [
            ("time-attack", "minutes", KeyValue::Number(0.001)),
            ("time-attack", "minutes", KeyValue::Count(241)),
            ("time-attack", "contact", KeyValue::Switch(true)),
            ("time-attack", "teams", KeyValue::Switch(true)),
            ("flag", "mix", KeyValue::Switch(true)),
            ("flag", "knockout", KeyValue::Switch(true)),
            ("race", "minutes", KeyValue::Count(1)),
            ("race", "bots", KeyValue::Count(1025)),
            ("race", "cup", KeyValue::Number(1.5)),
            ("race", "cup", KeyValue::Number(-1.0)),
            ("race", "vote", KeyValue::Count(1)),
        ];
        for (name, key, value) in cases {
            let error = keys(&[mode(name), (key, value)]).over(Rules::default(), &[]).unwrap_err();
            assert!(error.key == key && error.problem.contains(key), "{key}: {error}");
        }
    }
}
