//! Who is connected, and the wait for those who have been called to the next race.

use std::collections::BTreeSet;
use std::time::Duration;

use latehome_net::Timestamp;

use super::ledger::Ledger;
use super::schedule::Sitting;

#[derive(Default)]
pub(super) struct RollCall {
    /// The names of the people who are connected.
    pub(super) present: BTreeSet<String>,
    call: Option<Call>,
}

/// People have been told that they fly next.
struct Call {
    sitting: Sitting,
    since: Timestamp,
    /// Whether the organiser has said not to wait.
    at_once: bool,
}

impl RollCall {
    pub(super) fn is_calling(&self) -> bool {
        self.call.is_some()
    }

    /// Calls people to the `next` sitting, unless they have been already, and gives it once it is due.
    pub(super) fn call(
        &mut self,
        next: Option<Sitting>,
        ledger: &Ledger,
        now: Timestamp,
    ) -> Option<Sitting> {
        self.end_call_if(|called| Some(called) != next.as_ref());
        let sitting = next?;
        self.call.get_or_insert(Call { sitting: sitting.clone(), since: now, at_once: false });
        (self.call_ends(ledger)? <= now).then_some(sitting)
    }

    /// Calls people to the `next` sitting, which then waits for nobody.
    pub(super) fn call_at_once(&mut self, next: Option<Sitting>, now: Timestamp) {
        self.call = next.map(|sitting| Call { sitting, since: now, at_once: true });
    }

    pub(super) fn end_call_if(&mut self, is_over: impl FnOnce(&Sitting) -> bool) {
        self.call.take_if(|call| is_over(&call.sitting));
    }

    /// Whether nobody at all is connected, and the organiser hasn't said to start all the same.
    pub(super) fn is_deserted(&self) -> bool {
        self.present.is_empty() && !self.call.as_ref().is_some_and(|call| call.at_once)
    }

    /// When the called race starts, as things stand.
    pub(super) fn call_ends(&self, ledger: &Ledger) -> Option<Timestamp> {
        let (call, plan) = (self.call.as_ref()?, &ledger.record.plan);
        let seconds = match self.awaited(ledger).is_empty() {
            _ if call.at_once => 0,
            true => plan.notice,
            false => plan.notice.max(plan.wait),
        };
        Some(call.since + Duration::from_secs(seconds))
    }

    /// The people whom the called race is waiting for. It doesn't wait for anyone who missed their
    /// heat's last race.
    pub(super) fn awaited<'a>(&self, ledger: &'a Ledger) -> Vec<&'a str> {
        let fixtures = self.call.iter().flat_map(|call| &call.sitting.fixtures);
        let awaited = fixtures.flat_map(|fixture| {
            let earlier = &ledger.bracket.current().heats[fixture.heat].races[..fixture.round];
            let last = earlier.last().and_then(|&number| ledger.record.race(number?));
            ledger.starters(*fixture).filter(move |name| {
                self.is_away(ledger, name)
                    && last.is_none_or(|race| race.attempt.no_shows.iter().all(|each| each != name))
            })
        });
        awaited.collect()
    }

    /// Whether `name` is a person who should be connected, and isn't.
    pub(super) fn is_away(&self, Ledger { record, bracket, .. }: &Ledger, name: &str) -> bool {
        let seat = bracket.field.seat_of(name);
        !self.present.contains(name)
            && seat.is_some_and(|seat| bracket.field.is_expected(record, seat))
    }
}
