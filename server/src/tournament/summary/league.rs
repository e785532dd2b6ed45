//! What the scoreboard needs of a ladder, beyond what is exported.

use crate::tournament::{Bracket, Ladder, LogKeys, Record, Rung, SeatId, SeatStatus};

pub(crate) struct LeagueView {
    /// How many rounds have been drawn.
    pub(crate) rounds: usize,
    /// The bots, by seat.
    pub(crate) bots: Vec<BotView>,
    /// The keys to the bots' logs, which are secret.
    pub(crate) log_keys: LogKeys,
}

pub(crate) struct BotView {
    pub(crate) seat: SeatId,
    /// The bot's index among the record's entrants.
    pub(crate) entrant: usize,
    pub(crate) name: String,
    /// The names that it has raced under before, oldest first.
    pub(crate) former_names: Vec<String>,
    pub(crate) status: SeatStatus,
    pub(crate) rung: Rung,
    /// The rounds in which a new version first flew, from 1.
    pub(crate) updates: Vec<usize>,
    /// Why its folder can't be used, if it can't. This may quote its files, so it is for its author.
    pub(crate) problem: Option<String>,
}

impl LeagueView {
    pub(super) fn of(record: &Record, bracket: &Bracket, ladder: &Ladder) -> Self {
        let bots = bracket.field.seats.iter().enumerate().map(|(id, seat)| {
            let entrant = &record.entrants[seat.entrant];
            BotView {
                seat: id,
                entrant: seat.entrant,
                name: seat.name.clone(),
                former_names: entrant.names().filter(|it| **it != seat.name).cloned().collect(),
                status: seat.status,
                rung: ladder.rungs[id],
                updates: entrant.updates.iter().map(|round| round + 1).collect(),
                problem: entrant.submission.as_ref().and_then(|it| it.problem.clone()),
            }
        });
        let log_keys = LogKeys::of(record, &bracket.field);
        Self { rounds: ladder.draws.len(), bots: bots.collect(), log_keys }
    }
}

impl BotView {
    /// The number in the address of the bot's page, `/bot/{number}`.
    pub(crate) fn number(&self) -> usize {
        self.entrant + 1
    }
}
