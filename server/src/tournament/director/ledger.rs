//! What is on the disk, and the one write that may be on its way there.

use std::sync::Arc;

use latehome_shared::contest::FlownRace;

use super::launch::Launch;
use super::output::{DirectorOutput, Outputs, Transaction};
use crate::tournament::{
    Action, Bracket, Fixture, Growth, Record, RecordChange, StoredResults, summary,
};

pub(super) struct Ledger {
    /// Exactly what is on the disk.
    pub(super) record: Record,
    /// What follows from that record.
    pub(super) bracket: Bracket,
    /// The changes that the shell is storing.
    pub(super) awaited: Option<(Vec<RecordChange>, Sequel)>,
}

/// Something to store, and what to do once it is stored.
pub(super) struct Write {
    transaction: Transaction,
    sequel: Sequel,
}

/// What follows once a transaction is stored.
pub(super) enum Sequel {
    Launch(Launch),
    LiveResults(u32),
    OfflineResults(u32),
    Ruling(Action),
    /// Someone has signed up, as the entrant with this index.
    SignUp(usize),
    /// What a reading of the `bots` folder changed, in words.
    Intake(Vec<String>),
    /// A ladder's next round has been drawn.
    Round,
    /// A ladder now has this many rounds.
    Extension(usize),
}

impl Write {
    pub(super) fn of(changes: Vec<RecordChange>, sequel: Sequel) -> Self {
        Self { transaction: Transaction { race: None, changes }, sequel }
    }

    /// Adds the results of race `number`. There is no `flown` race if nobody came to it.
    pub(super) fn with_results(mut self, number: u32, flown: Option<Arc<FlownRace>>) -> Self {
        let results = flown.as_deref().map(StoredResults::from).unwrap_or_default();
        self.transaction.changes.push(RecordChange::Results { race: number, results });
        self.transaction.race = flown.map(|flown| (number, flown));
        self
    }
}

impl Ledger {
    pub(super) fn new(record: Record) -> Self {
        Self { bracket: Bracket::of(&record), record, awaited: None }
    }

    /// Hands `write` to the shell.
    pub(super) fn begin(&mut self, Write { transaction, sequel }: Write, outputs: &mut Outputs) {
        debug_assert!(self.awaited.is_none(), "a transaction wasn't answered");
        self.awaited = Some((transaction.changes.clone(), sequel));
        outputs.push_back(DirectorOutput::Store(transaction));
    }

    /// Takes in `changes` that were stored at the time `at`, and says whether every earlier race is
    /// sure to count as it did.
    pub(super) fn apply(&mut self, changes: Vec<RecordChange>, at: &str, sequel: &Sequel) -> bool {
        self.record.apply(changes, at);
        let growth = match sequel {
            Sequel::OfflineResults(number) => Growth::Race(*number),
            Sequel::Intake(_) | Sequel::SignUp(_) => Growth::Entrants,
            Sequel::Round => Growth::Round,
            Sequel::Extension(_) => Growth::Harmless,
            Sequel::Ruling(action) if !action.may_change_races() => Growth::Harmless,
            Sequel::Ruling(_) | Sequel::Launch(_) | Sequel::LiveResults(_) => Growth::Other,
        };
        self.bracket.follow(&self.record, growth)
    }

    pub(super) fn is_stage_over(&self) -> bool {
        self.bracket.is_stage_over(&self.record)
    }

    /// The names of those who should fly a race of the current stage.
    pub(super) fn starters(&self, fixture: Fixture) -> impl Iterator<Item = &str> {
        let seats = self.bracket.starters(&self.record, fixture).into_iter();
        seats.map(|seat| self.bracket.field.seats[seat].name.as_str())
    }

    /// The title of a race of the current stage.
    pub(super) fn title(&self, fixture: Fixture) -> String {
        summary::title(&self.record, fixture, &self.bracket.current().draw)
    }

    /// The title of a race that was started under the record's draw with the index `draw`.
    pub(super) fn title_under(&self, draw: usize, fixture: Fixture) -> String {
        summary::title(&self.record, fixture, &self.record.draws[draw])
    }
}
