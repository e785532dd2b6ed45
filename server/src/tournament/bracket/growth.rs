//! Keeping a bracket up with its record. [`Bracket::of`] goes through every entrant and every race, so
//! after the commonest changes only what they touch is worked out again.

use super::{Bracket, EntrantField, Sanctions, Scorer};
use crate::tournament::{Fixture, Record};

/// What has been added to a record.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Growth {
    /// The race with this number, and its results.
    Race(u32),
    /// The draw of a ladder's next round.
    Round,
    /// What a reading of the `bots` folder changed.
    Entrants,
    /// Something that changes no result and no draw.
    Harmless,
    Other,
}

impl Bracket {
    /// Becomes the bracket of `record` after its latest `growth`, and says whether every earlier race is
    /// sure to count as it did.
    pub(crate) fn follow(&mut self, record: &Record, growth: Growth) -> bool {
        if self.follow_ladder(record, growth) {
            return true;
        }
        match growth {
            Growth::Race(number) if self.is_of_current_draw(record, number) => {
                if !self.rescore_heat(record, number) || self.is_stage_over(record) {
                    let intake = self.stages.pop().expect("a plan has a stage").intake;
                    self.add_stages(record, intake);
                }
            }
            _ => *self = Self::of(record),
        }
        false
    }

    /// Takes in `growth` if a ladder is under way and goes on, and says whether it has.
    fn follow_ladder(&mut self, record: &Record, growth: Growth) -> bool {
        let Some(ladder) = self.ladder.as_mut().filter(|_| self.stages.len() == 1) else {
            return false;
        };
        let is_of_latest_round =
            |number| record.race(number).map(|race| &race.draw) == ladder.draws.last();
        match growth {
            Growth::Race(number) if is_of_latest_round(number) => {
                ladder.count(record, &self.field, number);
            }
            Growth::Round => ladder.begin_round(record, &self.field, record.draws.len() - 1),
            Growth::Entrants => {
                self.field = EntrantField::of(record);
                ladder.add_seats(&self.field);
            }
            Growth::Harmless => {}
            Growth::Race(_) | Growth::Other => return false,
        }
        !self.is_stage_over(record)
    }

    /// Whether race `number` was flown under the stored draw of the current stage, which is no ladder.
    /// Such a race changes no earlier stage.
    fn is_of_current_draw(&self, record: &Record, number: u32) -> bool {
        let (stage, draw) = (self.current(), record.race(number).map(|it| &record.draws[it.draw]));
        self.current_ladder().is_none() && stage.is_fixed && draw == Some(&stage.draw)
    }

    /// Counts race `number` in its heat, unless it could change other heats too, and says whether it has.
    /// It could where it puts pilots out, or decides which heat a late entrant joins.
    fn rescore_heat(&mut self, record: &Record, number: u32) -> bool {
        let Self { stages, field, .. } = self;
        let (Some(stage), Some(race)) = (stages.last_mut(), record.race(number)) else {
            return false;
        };
        let Fixture { stage: index, heat, round } = race.attempt.fixture;
        let mut heats = stage.heats.iter().zip(&stage.draw.heats);
        let has_latecomers = heats.any(|(heat, drawn)| heat.lines.len() != drawn.len());
        if record.plan.stages[index].kind.eliminates() || has_latecomers {
            return false;
        }
        stage.heats[heat].races[round].get_or_insert(number);
        let sanctions = Sanctions::of(record, field);
        Scorer::of(stage, record, field, &sanctions).rescore(stage, heat);
        stage.qualify(record, field);
        true
    }
}
