//! What the show says. A pilot is told how they did, and a room who won.

use latehome_formats::report::counted;
use latehome_net::wire::{CupLine, LobbyView, Recap, RecapLine};
use latehome_shared::map::Team;
use latehome_shared::names;
use latehome_shared::outcome::Outcome;

use crate::screens::rules::round_name;
use crate::session::News;
use crate::ui::{capitalised, ordinal};
use crate::view::team_name;

/// For how many ticks of a race its [`stakes`] are shown.
pub(in crate::screens::online) const STAKES_TICKS: f64 = 300.0;

/// `names` in a sentence. Beyond the `most` that are given, the rest are counted.
pub(in crate::screens::online) fn listed(names: &[&str], most: usize) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [others @ .., last] if names.len() <= most => format!("{} and {last}", others.join(", ")),
        _ => format!("{} and {} others", names[..most - 1].join(", "), names.len() + 1 - most),
    }
}

/// The round with this `number`, such as "Race 2 of 5".
pub(super) fn round(lobby: &LobbyView, number: u16) -> String {
    let round = capitalised(round_name(&lobby.rules));
    match lobby.rules.cup {
        _ if lobby.rules.is_knockout() => {
            format!("Knockout, {} {}", round.to_lowercase(), number.max(1))
        }
        0 => format!("{round} {}", number.max(1)),
        races => format!("{round} {number} of {races}"),
    }
}

/// The round that is under way, or else the next.
pub(super) fn next_round(lobby: &LobbyView) -> String {
    match lobby.lesson {
        Some(_) => "Practice, for no points".to_owned(),
        None if lobby.is_cup_over() => round(lobby, 1),
        None => round(lobby, lobby.flown + 1),
    }
}

/// What is at stake in the round that is under way, or else the next, if it is more than points.
pub(in crate::screens::online) fn stakes(lobby: &LobbyView) -> Option<String> {
    let lesson = lobby.lesson.map(|lesson| lesson.sentence().to_owned());
    lesson.or_else(|| who_goes_out(lobby.going_out.into()))
}

/// The [`stakes`] of the race under way, at a party or in a tournament.
pub(in crate::screens::online) fn stakes_in(news: &News) -> Option<String> {
    news.lobby.as_ref().map_or_else(|| who_goes_out(news.going_out()), stakes)
}

fn who_goes_out(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("The last pilot goes out".to_owned()),
        count => Some(format!("The last {count} go out")),
    }
}

/// A result in a word or two. Hundredths are shown only where the time is the whole point.
pub(super) fn result(recap: &Recap, outcome: Outcome) -> String {
    match outcome {
        Outcome::Finished { earth, .. } if recap.mode.has_attempts() => {
            format!("{:.2} s", earth.seconds())
        }
        Outcome::Finished { earth, .. } => format!("{:.1} s", earth.seconds()),
        Outcome::Unfinished { .. } => "not home".to_owned(),
        Outcome::Fought { left: Some(_), .. } => "left".to_owned(),
        Outcome::Fought { kills, .. } => counted(kills as usize, "kill"),
    }
}

/// The team with the higher of `scores`, if either has it.
pub(super) fn winning_team(scores: [u32; 2]) -> Option<Team> {
    Team::ALL.into_iter().find(|team| scores[team.index()] > scores[team.other().index()])
}

/// The people who did best. A filler bot is among them only if no person flew.
pub(super) fn best(recap: &Recap) -> Vec<&RecapLine> {
    let has_people = recap.lines.iter().any(|line| !line.filler);
    let people = recap.lines.iter().filter(|line| line.filler != has_people);
    let place = people.clone().next().map(|line| line.standing.place);
    people.take_while(|line| Some(line.standing.place) == place).collect()
}

/// How a race went, in large words and in smaller ones.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Verdict {
    pub(super) headline: String,
    pub(super) detail: String,
    /// Whether it calls for confetti.
    pub(super) is_glad: bool,
}

impl Verdict {
    fn new(headline: impl ToString, detail: impl ToString, is_glad: bool) -> Self {
        Self { headline: headline.to_string(), detail: detail.to_string(), is_glad }
    }

    /// What the room is told.
    pub(super) fn for_all(recap: &Recap) -> Self {
        if let Some(scores) = recap.team_scores {
            let score = format!("{} to {}", scores[0].max(scores[1]), scores[0].min(scores[1]));
            return match winning_team(scores) {
                Some(team) => Self::new(format!("{} wins", team_name(team)), score, true),
                None => Self::new("A draw", score, false),
            };
        }
        let best = best(recap);
        let Some(first) = best.first().map(|line| &line.standing) else {
            return Self::new("No result", "Nobody flew", false);
        };
        let names = Vec::from_iter(best.iter().map(|line| line.standing.name.as_str()));
        let (names, result) = (listed(&names, 2), result(recap, first.outcome));
        let is_shared =
            recap.lines.iter().filter(|it| it.standing.place == first.place).count() > 1;
        match first.outcome {
            Outcome::Unfinished { .. } if first.place == 1 => {
                Self::new("Nobody got home", format!("{names} got furthest"), false)
            }
            _ if first.place > 1 => {
                let bot = names::short(&recap.lines[0].standing.name);
                Self::new("A bot wins", format!("{names} came nearest to {bot}"), false)
            }
            Outcome::Fought { .. } if is_shared => {
                Self::new("A draw", format!("{names}, with {result}"), false)
            }
            Outcome::Fought { .. } => Self::new(names, format!("wins with {result}"), true),
            _ if best.len() > 1 => Self::new(names, format!("share the win, in {result}"), true),
            _ => Self::new(names, format!("wins in {result}"), true),
        }
    }

    /// What the pilot with the line `own` is told.
    pub(super) fn for_pilot(recap: &Recap, own: &RecapLine) -> Self {
        let (all, standing) = (Self::for_all(recap), &own.standing);
        let place = ordinal(standing.place as usize);
        if standing.outcome.has_left() {
            return Self::new("You left", "Stay to the end to be placed", false);
        }
        if let Some((scores, team)) = recap.team_scores.zip(own.team) {
            let part = match standing.outcome {
                Outcome::Fought { .. } => format!("You had {}", result(recap, standing.outcome)),
                Outcome::Finished { .. } => format!("You came {place}"),
                Outcome::Unfinished { .. } => "You didn't get home".to_owned(),
            };
            return match winning_team(scores) {
                Some(winner) if winner == team => Self::new("Your team won!", part, true),
                Some(_) => Self::new("Your team lost", part, false),
                None => Self::new("A draw", part, false),
            };
        }
        let winner = &recap.lines[0].standing;
        let of = format!("of {}", recap.lines.len());
        match (standing.place, standing.outcome) {
            (1, outcome) if all.is_glad => {
                Self::new("You won!", capitalised(result(recap, outcome)), true)
            }
            (1, Outcome::Fought { .. }) => all,
            (_, Outcome::Unfinished { .. }) => {
                Self::new(place, format!("{of}. You didn't get home"), false)
            }
            _ if recap.lines.get(1).is_some_and(|next| next.standing.place == 1) => {
                Self::new(place, of, false)
            }
            _ => Self::new(place, format!("{of}. {} won", winner.name), false),
        }
    }
}

/// Those who went out of a knockout in the last race.
pub(super) fn just_out(lobby: &LobbyView) -> impl Iterator<Item = &CupLine> {
    lobby.table.iter().filter(|line| line.out_after == Some(lobby.flown))
}

/// The title over the standings. `own` is the viewer's line in them, if they have one.
pub(super) fn standings(lobby: &LobbyView, own: Option<&CupLine>) -> String {
    let names = |lines: &mut dyn Iterator<Item = &CupLine>| {
        let names = Vec::from_iter(lines.map(|line| line.name.as_str()));
        (listed(&names, 3), names.len())
    };
    if lobby.rules.is_knockout() {
        let left = lobby.table.iter().filter(|line| line.out_after.is_none()).count();
        return match (own.map(|own| own.out_after), names(&mut just_out(lobby))) {
            (Some(None), _) => format!("You are through, with {left} left"),
            (Some(Some(race)), _) if race == lobby.flown => {
                "You are out. Fly on as a ghost".to_owned()
            }
            (_, (_, 0)) => format!("{left} are left"),
            (_, (name, 1)) => format!("{name} is out"),
            (_, (names, ..=3)) => format!("{names} are out"),
            (_, (_, count)) => format!("{count} are out, and {left} are left"),
        };
    }
    let leaders = || lobby.table.iter().filter(|line| line.place == 1);
    let Some(own) = own else {
        return match names(&mut leaders()) {
            (_, 0) => "The standings".to_owned(),
            (name, 1) if leaders().any(|it| it.place_before > 1) => {
                format!("{name} takes the lead")
            }
            (name, 1) => format!("{name} leads"),
            (names, _) => format!("{names} share the lead"),
        };
    };
    let place = ordinal(own.place as usize);
    match own.place_before.checked_signed_diff(own.place).filter(|_| lobby.flown > 1) {
        Some(up @ 1..) => format!("You are {place}, up {up}"),
        Some(down @ ..=-1) => format!("You are {place}, down {}", -down),
        _ => format!("You are {place}"),
    }
}

/// The title over the podium. `own` is the viewer's line in the standings, if they have one.
pub(super) fn podium(lobby: &LobbyView, own: Option<&CupLine>) -> String {
    let champions = lobby.table.iter().filter(|line| line.place == 1);
    let champions = Vec::from_iter(champions.map(|line| line.name.as_str()));
    match (own.map(|own| own.place), champions.len()) {
        (Some(1), 1) => "You win the cup!".to_owned(),
        (Some(1), _) => "You share the cup!".to_owned(),
        (Some(place), _) => {
            format!("You came {} of {}", ordinal(place as usize), lobby.table.len())
        }
        (None, 0) => "The cup is over".to_owned(),
        (None, 1) => format!("{} wins the cup!", champions[0]),
        (None, _) => format!("{} share the cup!", listed(&champions, 3)),
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::livery::Livery;
    use latehome_shared::mode::Mode;
    use latehome_shared::outcome::Standing;
    use latehome_shared::time::Millis;

    use super::*;

    /// A race in which these pilots got home a second apart. Sides alternate if there are `team_scores`.
    fn race(pilots: &[&str], team_scores: Option<[u32; 2]>) -> Recap {
        let lines = (1..).zip(pilots).map(|(place, &name)| RecapLine {
            standing: Standing {
                place,
                name: name.to_owned(),
                outcome: Outcome::Finished {
                    earth: Millis(30_234 + 1000 * place),
                    ship: Millis(1),
                },
                crashes: 0,
            },
            livery: Livery { colour: 0, shape: 0 },
            filler: names::short(name) != name,
            assisted: false,
            team: team_scores.map(|_| Team::ALL[place as usize % 2]),
            points: 0,
        });
        let (course, lines) = (String::new(), lines.collect());
        Recap { course, mode: Mode::Race, lesson: None, lines, team_scores }
    }

    fn said(verdict: Verdict) -> String {
        format!("{} / {}", verdict.headline, verdict.detail)
    }

    #[test]
    fn the_room_hears_who_won_and_a_pilot_their_own_place() {
        let recap = race(&["Ann", "Bo", "Cy"], None);
        assert_eq!(said(Verdict::for_all(&recap)), "Ann / wins in 31.2 s");
        assert_eq!(said(Verdict::for_pilot(&recap, &recap.lines[0])), "You won! / 31.2 s");
        assert_eq!(said(Verdict::for_pilot(&recap, &recap.lines[2])), "3rd / of 3. Ann won");
    }

    #[test]
    fn a_filler_bot_gets_no_confetti_and_its_win_is_not_given_to_a_person() {
        let recap = race(&["Hypatia (bot)", "Bo"], None);
        let expected = Verdict::new("A bot wins", "Bo came nearest to Hypatia", false);
        assert_eq!(Verdict::for_all(&recap), expected);
        assert!(!Verdict::for_pilot(&recap, &recap.lines[1]).is_glad);
    }

    #[test]
    fn a_pilot_is_told_that_their_team_lost_even_if_they_were_first_home() {
        let recap = race(&["Ann", "Bo"], Some([9, 7]));
        assert_eq!(said(Verdict::for_all(&recap)), "Sun wins / 9 to 7");
        let [ann, bo] = [0, 1].map(|line| said(Verdict::for_pilot(&recap, &recap.lines[line])));
        assert_eq!([ann, bo], ["Your team lost / You came 1st", "Your team won! / You came 2nd"]);
    }

    #[test]
    fn a_long_list_of_names_is_counted() {
        let lists = [1, 2, 3, 4].map(|count| listed(&["Ann", "Bo", "Cy", "Di"][..count], 3));
        assert_eq!(lists, ["Ann", "Ann and Bo", "Ann, Bo and Cy", "Ann, Bo and 2 others"]);
    }
}
