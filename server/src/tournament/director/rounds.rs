//! Keeping a ladder going between its rounds: the interval, reading the `bots` folder, and the draw.

use std::collections::HashSet;
use std::time::Duration;

use latehome_formats::report::counted;
use latehome_net::Timestamp;
use tracing::{info, warn};

use super::ledger::{Ledger, Sequel, Write};
use super::output::{DirectorOutput, Outputs};
use super::timetable;
use crate::tournament::{Amendment, BotFolder, BrokenFolder, Draw, Intake, Record, RecordChange};

/// How often a ladder that has too few bots looks for more.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Rounds {
    next: NextRound,
    /// How many rounds the tournament file last asked for. The ladder grows to that, and never shrinks.
    pub(super) wanted: usize,
    /// Whether there were too few bots when a round was last due.
    pub(super) lacks_bots: bool,
    /// The folders that couldn't be used when they were last read.
    pub(super) broken: Vec<BrokenFolder>,
    /// How many authors have signed themselves up, whether or not they have handed a bot in.
    pub(super) signed_up: usize,
}

/// How near the next round is to being drawn.
#[derive(Default)]
enum NextRound {
    /// It waits for the races before it, and then for the stage's interval.
    AfterInterval,
    At(Timestamp),
    /// It waits only for the races before it.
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

    /// Takes what the shell has read. Without `folders`, they will be read again.
    pub(super) fn end_reading(&mut self, folders: Option<Vec<BotFolder>>) {
        self.next = folders.map_or(NextRound::Due, NextRound::Read);
    }

    /// Reports each fault of the `broken` folders that hasn't been reported already.
    pub(super) fn note_broken(&mut self, broken: Vec<BrokenFolder>) {
        let known = HashSet::<_>::from_iter(std::mem::replace(&mut self.broken, broken));
        for BrokenFolder { folder, problem } in self.broken.iter().filter(|it| !known.contains(it))
        {
            warn!("the bot in the folder {folder} can't be used as it is. {problem}");
        }
    }

    /// What would store a longer ladder, if one is wanted.
    pub(super) fn extension(&mut self, ledger: &Ledger) -> Option<Write> {
        let Ledger { record, bracket, .. } = ledger;
        record.plan.ladder().filter(|ladder| self.wanted > ladder.races)?;
        if bracket.stages.get(1).is_some_and(|next| next.is_fixed) {
            self.wanted = 0;
            warn!("`races` has been raised too late: the stage after the ladder has begun");
            return None;
        }
        let changes = Amendment::extending(record, self.wanted).into_changes(record);
        Some(Write::of(changes, Sequel::Extension(self.wanted)))
    }

    /// Takes the next step towards a new round, while nothing is flying, and gives what that must store.
    pub(super) fn prepare(
        &mut self,
        now: Timestamp,
        ledger: &Ledger,
        outputs: &mut Outputs,
    ) -> Option<Write> {
        let record = &ledger.record;
        if matches!(self.next, NextRound::AfterInterval) {
            let interval = if record.rehearsal { 0 } else { record.plan.stages[0].interval };
            self.next = NextRound::At(now + Duration::from_secs(interval));
        }
        match &self.next {
            NextRound::At(time) if now < *time => None,
            NextRound::Reading => None,
            NextRound::Read(folders) => {
                let Intake { changes, news, warnings, broken } = Intake::of(record, folders);
                warnings.into_iter().for_each(|words| warn!("{words}"));
                self.note_broken(broken);
                // Once the changes are stored this comes round again, and finds none.
                match changes.is_empty() {
                    true => self.draw(now, ledger),
                    false => Some(Write::of(changes, Sequel::Intake(news))),
                }
            }
            _ => {
                self.next = NextRound::Reading;
                outputs.push_back(DirectorOutput::ReadBots { in_use: record.versions() });
                None
            }
        }
    }

    fn draw(&mut self, now: Timestamp, ledger: &Ledger) -> Option<Write> {
        let Ledger { record, bracket, .. } = ledger;
        let draw = bracket.current_ladder()?.next_draw(record, &bracket.field);
        let lacked_bots = std::mem::replace(&mut self.lacks_bots, draw.is_none());
        if self.lacks_bots {
            self.next = NextRound::At(now + LOOK_AGAIN);
            if !lacked_bots {
                info!("The ladder waits until it has two bots");
            }
        }
        let change = RecordChange::Draw { index: record.draws.len(), draw: draw? };
        Some(Write::of(vec![change], Sequel::Round))
    }

    /// Announces the new round whose draw is `record`'s last.
    pub(super) fn begin(&mut self, record: &Record) {
        self.next = NextRound::AfterInterval;
        let Some(Draw { heats, .. }) = record.draws.last() else { return };
        let bots = counted(heats.iter().map(Vec::len).sum(), "bot");
        info!("{}: {bots} in {}", title(record), counted(heats.len(), "heat"));
    }

    /// What a running ladder is doing.
    pub(super) fn headline(&self, now: Timestamp, ledger: &Ledger) -> String {
        let Ledger { record, bracket, .. } = ledger;
        let next = record.rounds_drawn() + 1;
        match (&self.next, bracket.pending().count()) {
            (_, left @ 1..) => format!("{}: {} to fly", title(record), counted(left, "race")),
            _ if self.lacks_bots => "Waiting until there are two bots".to_owned(),
            (NextRound::At(time), _) if now < *time => {
                format!("Round {next} starts in {}", timetable::in_words(time.since(now)))
            }
            _ => format!("Round {next} is starting"),
        }
    }
}

fn title(record: &Record) -> String {
    format!("Round {} of {}", record.rounds_drawn(), record.plan.stages[0].races)
}
