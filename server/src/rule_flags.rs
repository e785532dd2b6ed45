//! The rules as flags, made from the table of keys.

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use latehome_shared::contest::{KeyError, KeyKind, KeyValue, RuleKey, RuleKeys, Rules};
use serde::{Deserialize, Serialize};

/// The flags of the course's keys, and with `PARTY`, of a host's too. Flags that `CHANGE` a running
/// server's rules have no defaults, and a switch among them takes `on` or `off`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RuleFlags<const PARTY: bool, const CHANGE: bool>(pub(crate) RuleKeys);

/// The flags of `admin rules`.
pub(crate) type RuleChanges = RuleFlags<true, true>;

impl<const PARTY: bool, const CHANGE: bool> RuleFlags<PARTY, CHANGE> {
    fn keys() -> impl Iterator<Item = &'static RuleKey> {
        RuleKey::COURSE.iter().chain(if PARTY { RuleKey::PARTY } else { &[] })
    }

    fn argument(key: &'static RuleKey) -> Arg {
        // A switch that is on unless it is given has a flag that turns it off.
        let turns_off = !CHANGE && key.value(Rules::default()) == Some(KeyValue::Switch(true));
        let (prefix, help) = if turns_off { ("no-", "Turn off this rule: ") } else { ("", "") };
        let long = prefix.to_owned() + &long_name(key.name);
        // clap wants a name that lasts for ever, and a process builds its command line once.
        let argument = Arg::new(key.name).long(&*long.leak()).help_heading("Rules");
        let default = match key.value(Rules::default()).filter(|_| !CHANGE) {
            Some(KeyValue::Word(word)) => format!(" [default: {word}]"),
            _ => String::new(),
        };
        let argument = argument.help(format!("{help}{}{default}", key.about));
        match key.kind() {
            KeyKind::Switch if CHANGE => argument
                .value_name("on|off")
                .value_parser(BoolishValueParser::new().map(KeyValue::Switch))
                .hide_possible_values(true),
            KeyKind::Switch => argument
                .action(ArgAction::Set)
                .num_args(0)
                .default_missing_value("on")
                .value_parser(move |_: &str| Ok::<_, String>(KeyValue::Switch(!turns_off))),
            KeyKind::Number => argument.value_name("N").value_parser(move |text: &str| {
                let value = KeyValue::Number(text.parse().unwrap_or(f64::NAN));
                key.check(&value).map(|()| value)
            }),
            KeyKind::Choice(names) => argument
                .value_name("NAME")
                .value_parser(PossibleValuesParser::new(names).map(KeyValue::Word)),
        }
    }
}

impl<const PARTY: bool, const CHANGE: bool> Args for RuleFlags<PARTY, CHANGE> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::keys().map(Self::argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const PARTY: bool, const CHANGE: bool> FromArgMatches for RuleFlags<PARTY, CHANGE> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(RuleKeys::fill(Self::keys(), |key| matches.get_one(key.name).cloned())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn long_name(key: &str) -> String {
    key.replace('_', "-")
}

/// The flag of the key that has this name.
pub(crate) fn flag(key: &str) -> String {
    format!("--{}", long_name(key))
}

/// `value`, as it is written after its flag.
pub(crate) fn spelled(value: &KeyValue) -> String {
    match value {
        KeyValue::Switch(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        KeyValue::Count(count) => count.to_string(),
        KeyValue::Number(number) => number.to_string(),
        KeyValue::Word(word) => word.clone(),
    }
}

/// `error`, in words that begin with the flag that it is about.
pub(crate) fn explain(KeyError { key, problem }: KeyError) -> String {
    match problem.strip_prefix(key) {
        Some(rest) => flag(key) + rest,
        None => format!("{}: {problem}", flag(key)),
    }
}
