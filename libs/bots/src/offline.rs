//! A race in lockstep. It waits for every answer, so it is the same however busy the machine is.
//!
//! Its programs all get the same question and think at the same time. No answer is used until all are
//! in, so the order in which they come makes no difference.

use std::cell::LazyCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;
use std::time::Duration;

use latehome_formats::report::{Faults, Results, Thinking};
use latehome_shared::contest::FlownRace;
use latehome_shared::contest::local::{self, LocalContest};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Rescue, ShipId};
use latehome_shared::pilot::Surroundings;
use latehome_shared::race::Race;
use latehome_shared::replay::notes::{ASK_EVERY, BotNotes};
use latehome_shared::replay::{Replay, Wreck, WreckWatch};
use latehome_shared::time::{Millis, TICKS_PER_SECOND, Tick};
use latehome_shared::time_attack::Run;

use crate::fault::Retired;
use crate::pipes::Lockstep;
use crate::program::{Program, allowing_for_start_up};
use crate::{BotCommand, Driver, Shortage, StartError, are_stopped, protocol};

/// A finished race, and the errors of those programs whose commands couldn't be run at all.
type Flight = Result<(FlownRace, Vec<StartError>), Shortage>;

/// Flies a whole contest in `fleet`, which has a ship for each of `field`, waiting `patience` for each
/// answer. A bot's own failure retires it, and only this machine's stops the race. With `assist`, every
/// pilot has steering help.
pub fn race(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    patience: Duration,
    assist: bool,
) -> Flight {
    let (mut flown, unstarted) = match fleet.course().mode().seconds_of_attempts() {
        Some(seconds) => best_attempts(fleet, field, seconds, patience, assist),
        None => fly_once(fleet, field, |_| true, patience, assist),
    }?;
    flown.assisted.extend(field.iter().filter(|_| assist).map(|(name, _)| name.clone()));
    Ok((flown, unstarted))
}

/// The race of `field` in `fleet`, before its first tick and with no pilots in it.
pub(crate) fn start_line(fleet: &Arc<Fleet>, field: &[(String, Driver)]) -> LocalContest {
    LocalContest::new(local::start_line(fleet, field.iter().map(|(name, _)| name.as_str())), [])
}

/// Flies `field` from the start, once. Those who are still flying give up at the first tick that
/// `goes_on` refuses.
pub(crate) fn fly_once(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    goes_on: impl Fn(Tick) -> bool,
    patience: Duration,
    assist: bool,
) -> Flight {
    let (mut programs, mut pilots) = (Programs::default(), Vec::new());
    for (id, (name, driver)) in ShipId::all().zip(field) {
        match driver {
            Driver::BuiltIn(kind) => pilots.push((id, kind.pilot(fleet, name, id))),
            Driver::Command(command) => programs.start(command, fleet, id, name)?,
        }
    }
    let race = local::start_line(fleet, field.iter().map(|(name, _)| name.as_str()));
    let mut contest = LocalContest::new(race, pilots);
    ShipId::all().take(field.len()).for_each(|id| contest.set_assisted(id, assist));
    let mut watch = WreckWatch::default();
    while !contest.race().is_over() && goes_on(contest.race().tick()) {
        if are_stopped() {
            contest.dismiss_pilots();
        }
        if contest.race().tick().0.is_multiple_of(ASK_EVERY) {
            programs.ask(contest.race(), patience);
        }
        contest.step(|race, id| programs.input(race, id));
        watch.note(contest.race());
    }
    contest.dismiss_pilots();
    let replay = fly_out(contest, &mut watch, |_, _| Input::asking(Rescue::GiveUp));
    Ok(programs.dismiss(replay, watch.wrecks))
}

/// As [`LocalContest::fly`], under `watch`.
fn fly_out(
    mut contest: LocalContest,
    watch: &mut WreckWatch,
    input: impl Fn(&Race, ShipId) -> Input,
) -> Replay {
    while !contest.race().is_over() {
        contest.step(&input);
        watch.note(contest.race());
    }
    contest.fly(input)
}

/// A time attack: each of `field` flies attempts, one after another, for `seconds` of Earth's clock.
/// A program is started afresh for each. The replay has everyone's best run, and the notes are those
/// of that run. A program's thinking is that of its longest attempt, since each has the whole limit.
fn best_attempts(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    seconds: u16,
    patience: Duration,
    assist: bool,
) -> Flight {
    let (mut faults, mut thinking) = (Faults::new(), Thinking::new());
    let (mut runs, mut unstarted, mut all_notes) = (Vec::new(), Vec::new(), Vec::new());
    for (id, pilot @ (_, driver)) in ShipId::all().zip(field) {
        let (mut best, mut best_end, mut best_notes) = (Run::none(), Tick(0), None);
        let mut ticks_left = u32::from(seconds) * TICKS_PER_SECOND;
        while ticks_left > 0 && !are_stopped() {
            let (alone, in_time) = (fleet.with_only(&[id]), |tick| tick < Tick(ticks_left));
            let (mut flown, errors) =
                fly_once(&alone, std::slice::from_ref(pilot), in_time, patience, assist)?;
            ticks_left = ticks_left.saturating_sub(flown.replay.end.0.max(TICKS_PER_SECOND));
            let (run, notes) = (Run::of(&flown.replay), flown.notes.pop().map(|(_, notes)| notes));
            if run.beats(&best) {
                (best, best_end, best_notes) = (run, flown.replay.end, notes);
            } else if let Some(BotNotes { log, retired_at: Some(_), .. }) = notes {
                // The log that explains a fault matters most, and is shown as the best run ends.
                let (log_starts, retired_at) = (vec![(best_end, 0)], Some(best_end));
                let kept = best_notes.unwrap_or_default();
                best_notes = Some(BotNotes { log, log_starts, retired_at, ..kept });
            }
            for (name, time) in flown.thinking {
                thinking.entry(name).and_modify(|most| *most = time.max(*most)).or_insert(time);
            }
            unstarted.extend(errors);
            // A built-in pilot would only fly the same run again.
            let is_done = matches!(driver, Driver::BuiltIn(_)) || !flown.faults.is_empty();
            faults.extend(flown.faults);
            if is_done {
                break;
            }
        }
        all_notes.extend(best_notes.map(|notes| (id, notes)));
        runs.push(best);
    }
    let mut watch = WreckWatch::default();
    let input = |race: &Race, id: ShipId| runs[id.index()].input(race.tick());
    let flown = FlownRace::new(fly_out(start_line(fleet, field), &mut watch, input), faults);
    Ok((FlownRace { notes: all_notes, thinking, wrecks: Some(watch.wrecks), ..flown }, unstarted))
}

/// The programs of one race, and what they have left so far.
#[derive(Default)]
struct Programs {
    /// Each program that hasn't been retired, with the input for its ship's next tick.
    running: BTreeMap<ShipId, (Program<Lockstep>, Input)>,
    faults: Faults,
    unstarted: Vec<StartError>,
    notes: Vec<(ShipId, BotNotes)>,
    thinking: Thinking,
}

impl Programs {
    /// Starts `command` for ship `id`. If it can't be run, it is retired before the start.
    fn start(
        &mut self,
        command: &BotCommand,
        fleet: &Fleet,
        id: ShipId,
        name: &str,
    ) -> Result<(), Shortage> {
        match Program::start(command, true) {
            Ok(mut program) => {
                program.tell(protocol::race(id, fleet.course_of(id)));
                self.running.insert(id, (program, Input::COAST));
            }
            Err(StartError::Machine(shortage)) => return Err(shortage),
            Err(error) => {
                self.retire(id, name, &Retired::new(Tick(0), &error), BotNotes::default());
                self.unstarted.push(error);
            }
        }
        Ok(())
    }

    /// Asks each program whose ship is still in the race about this tick.
    fn ask(&mut self, race: &Race, patience: Duration) {
        let tick = race.tick();
        let question = LazyCell::new(|| {
            protocol::tick(tick, race.ships(), Surroundings::of(race), race.course())
        });
        let programs = self.running.iter_mut().map(|(&id, (program, _))| {
            let is_racing = !race.ships()[id.index()].is_done(race.course());
            (id, (program, is_racing.then(|| question.clone())))
        });
        let (ids, programs): (Vec<_>, Vec<_>) = programs.unzip();
        let patience = allowing_for_start_up(patience, tick == Tick(0));
        for (id, answer) in ids.into_iter().zip(Program::ask_all(programs, tick, patience)) {
            let Entry::Occupied(mut running) = self.running.entry(id) else { continue };
            match answer {
                Ok(input) => running.get_mut().1 = input,
                Err(retired) => {
                    let (name, (mut program, _)) =
                        (&race.entrants()[id.index()].name, running.remove());
                    self.thinking.insert(name.clone(), thinking_of(&mut program));
                    self.retire(id, name, &retired, program.finish(false));
                }
            }
        }
    }

    fn retire(&mut self, id: ShipId, name: &str, retired: &Retired, notes: BotNotes) {
        self.faults.insert(name.to_owned(), retired.to_string());
        self.notes.push((id, BotNotes { retired_at: Some(retired.tick), ..notes }));
    }

    /// What ship `id`, which has no built-in pilot, does in this tick.
    fn input(&mut self, race: &Race, id: ShipId) -> Input {
        match self.running.get_mut(&id) {
            Some((_, next)) => std::mem::replace(next, next.held()),
            // A ship that drifted on in a match would be free kills for whoever found it.
            None if race.arena().is_some() => Input::asking(Rescue::GiveUp),
            None => Input::COAST,
        }
    }

    /// Tells the programs how the race ended, and waits for them to exit.
    fn dismiss(self, replay: Replay, wrecks: Vec<Wreck>) -> (FlownRace, Vec<StartError>) {
        let Self { mut running, faults, unstarted, mut notes, mut thinking } = self;
        for (id, (program, _)) in &mut running {
            thinking.insert(replay.entrants[id.index()].name.clone(), thinking_of(program));
        }
        let flown = FlownRace { thinking, wrecks: Some(wrecks), ..FlownRace::new(replay, faults) };
        let end = protocol::end(Results::flown(&flown, None).rows());
        for (program, _) in running.values_mut() {
            program.turn_to(flown.replay.end);
            program.tell_last(end.clone());
        }
        let finished = running.into_iter().map(|(id, (program, _))| (id, program.finish(true)));
        notes.extend(finished.filter(|(_, notes)| !notes.is_silent()));
        notes.sort_by_key(|&(id, _)| id);
        (FlownRace { notes, ..flown }, unstarted)
    }
}

fn thinking_of(program: &mut Program<Lockstep>) -> Millis {
    Millis(program.thinking().as_millis().try_into().unwrap_or(u32::MAX))
}
