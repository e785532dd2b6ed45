//! Keeping a ladder going: flying a round, reading the `bots` folder, and drawing the next.

use std::collections::BTreeSet;
use std::time::Duration;

use latehome_formats::report::counted;
use latehome_net::Timestamp;

use super::storing::Purpose;
use super::{Director, DirectorOutput, RETRY, Report, RunMode, Transaction, TroubleSource};
use crate::tournament::amendment::Amendment;
use crate::tournament::intake::{BotFolder, BrokenFolder, Intake};
use crate::tournament::record::{Change, Draw};

#[derive(Default)]
pub(super) struct Rounds {
    next: NextRound,
    /// How many the tournament file asks for, if that is more than the record has.
    wanted: Option<usize>,
    /// Whether there were too few bots when a round was last due.
    lacks_bots: bool,
    /// As the folders were last read.
    pub(super) broken: Vec<BrokenFolder>,
}

/// How near the next round is to being drawn.
#[derive(Default)]
enum NextRound {
    /// It waits for the races before it, and then for the stage's interval.
    AfterInterval,
    At(Timestamp),
    /// It waits for those races alone.
    #[default]
    Due,
    /// The shell is reading the folders.
    Reading,
    Read(Vec<BotFolder>),
}

impl Rounds {
    pub(super) fn is_reading(&self) -> bool {
        matches!(self.next, NextRound::Reading)
    }

    /// Cuts an interval short.
    pub(super) fn hurry(&mut self) {
        if matches!(self.next, NextRound::AfterInterval | NextRound::At(_)) {
            self.next = NextRound::Due;
        }
    }
}

impl Director {
    /// The answer to [`DirectorOutput::ReadBots`]: the folders, or why this machine couldn't read or
    /// copy them.
    pub(crate) fn handle_bots(&mut self, now: Timestamp, folders: Result<Vec<BotFolder>, String>) {
        self.rounds.next = NextRound::Due;
        match folders {
            // After a hold they are read again, since it may be a long one.
            Ok(_) if self.mode != RunMode::Running => {}
            Ok(folders) => self.rounds.next = NextRound::Read(folders),
            Err(why) => self.begin_trouble(now, TroubleSource::Disk, why),
        }
    }

    /// The tournament file has been edited, and its ladder now has this many `rounds`.
    pub(crate) fn handle_rounds(&mut self, rounds: usize) {
        let is_more = self.record.plan.ladder().is_some_and(|ladder| rounds > ladder.races);
        self.rounds.wanted = is_more.then_some(rounds);
    }

    /// These folders couldn't be used when they were last read. Each fault is reported once.
    pub(crate) fn handle_broken(&mut self, broken: Vec<BrokenFolder>) {
        let known = std::mem::replace(&mut self.rounds.broken, broken.clone());
        let known = BTreeSet::from_iter(known);
        for BrokenFolder { folder, problem } in broken.into_iter().filter(|it| !known.contains(it))
        {
            let words = format!("the bot in the folder {folder} can't be used as it is. {problem}");
            self.emit(DirectorOutput::Report(Report::Warning(words)));
        }
    }

    /// Whether a ladder waits because it has fewer than two bots.
    pub(crate) fn lacks_bots(&self) -> bool {
        self.rounds.lacks_bots
    }

    /// Has a longer ladder stored if one is wanted, and says whether one was.
    pub(super) fn store_extension(&mut self) -> bool {
        let planned = self.record.plan.stages[0].races;
        let Some(rounds) = self.rounds.wanted.filter(|&rounds| rounds > planned) else {
            return false;
        };
        if self.bracket.stages.get(1).is_some_and(|next| next.is_fixed) {
            self.rounds.wanted = None;
            let words = "`races` has been raised too late: the stage after the ladder has begun";
            self.emit(DirectorOutput::Report(Report::Warning(words.to_owned())));
            return false;
        }
        let changes = Amendment::extending(&self.record, rounds).into_changes(&self.record);
        self.store(Transaction { files: None, changes }, Purpose::Extension(rounds));
        true
    }

    /// Starts whatever is due on the ladder, which is the current stage.
    pub(super) fn call_ladder_races(&mut self, now: Timestamp) {
        if self.offline.vacancies() == 0 {
            return;
        }
        let under_way = BTreeSet::from_iter(self.offline.races().map(|race| race.attempt.fixture));
        let due = self.bracket.pending().filter(|fixture| !under_way.contains(fixture));
        for fixture in Vec::from_iter(due.take(self.offline.vacancies())) {
            self.start_on_ladder(fixture);
        }
        if self.offline.is_empty() && !self.bracket.is_stage_over(&self.record) {
            self.prepare_round(now);
        }
    }

    /// Takes the next step towards a new round. Nothing is flying.
    fn prepare_round(&mut self, now: Timestamp) {
        let interval = if self.record.rehearsal { 0 } else { self.record.plan.stages[0].interval };
        if matches!(self.rounds.next, NextRound::AfterInterval) {
            self.rounds.next = NextRound::At(now + Duration::from_secs(interval));
        }
        match &self.rounds.next {
            NextRound::At(time) if now < *time => {}
            NextRound::Reading => {}
            NextRound::Read(folders) => {
                let Intake { changes, news, warnings, broken } = Intake::of(&self.record, folders);
                for words in warnings {
                    self.emit(DirectorOutput::Report(Report::Warning(words)));
                }
                self.handle_broken(broken);
                // Once the changes are stored this comes round again, and finds none.
                match changes.is_empty() {
                    true => self.draw_round(now),
                    false => {
                        self.store(Transaction { files: None, changes }, Purpose::Intake(news))
                    }
                }
            }
            _ if self.setup.has_bot_folders => {
                self.rounds.next = NextRound::Reading;
                self.emit(DirectorOutput::ReadBots { in_use: self.record.versions() });
            }
            _ => self.draw_round(now),
        }
    }

    fn draw_round(&mut self, now: Timestamp) {
        let ladder = self.bracket.current_ladder();
        let draw = ladder.and_then(|ladder| ladder.next_draw(&self.record, &self.bracket.field));
        if draw.is_none() && !self.rounds.lacks_bots {
            self.note("The ladder waits until it has two bots".to_owned());
        }
        self.rounds.lacks_bots = draw.is_none();
        let Some(draw) = draw else {
            self.rounds.next = NextRound::At(now + RETRY);
            return;
        };
        let changes = vec![Change::Draw { index: self.record.draws.len(), draw }];
        self.store(Transaction { files: None, changes }, Purpose::Round);
    }

    /// The record's last draw is that of a new round.
    pub(super) fn announce_round(&mut self) {
        self.rounds.next = NextRound::AfterInterval;
        let Some(Draw { heats, .. }) = self.record.draws.last() else { return };
        let bots = counted(heats.iter().map(Vec::len).sum(), "bot");
        self.note(format!("{}: {bots} in {}", self.round_title(), counted(heats.len(), "heat")));
    }

    fn round_title(&self) -> String {
        format!("Round {} of {}", self.record.rounds_drawn(), self.record.plan.stages[0].races)
    }

    /// What a running ladder is doing.
    pub(super) fn ladder_headline(&self, now: Timestamp) -> String {
        let next = self.record.rounds_drawn() + 1;
        match (&self.rounds.next, self.bracket.pending().count()) {
            (_, left @ 1..) => format!("{}: {} to fly", self.round_title(), counted(left, "race")),
            _ if self.rounds.lacks_bots => "Waiting until there are two bots".to_owned(),
            (NextRound::At(time), _) if now < *time => {
                let wait = match time.since(now).as_secs_f64().ceil() as u64 {
                    seconds @ ..=90 => format!("{seconds} s"),
                    seconds @ ..=5400 => format!("{} min", seconds.div_ceil(60)),
                    seconds => format!("about {} h", (seconds + 1800) / 3600),
                };
                format!("Round {next} starts in {wait}")
            }
            _ => format!("Round {next} is starting"),
        }
    }
}
