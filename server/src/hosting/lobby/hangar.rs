//! Which ships a lobby's race is flown in.

use std::sync::Arc;

use latehome_formats::ship::BuiltIn;
use latehome_shared::contest::{Model, Rules, ShipRule};
use latehome_shared::craft::{Craft, CraftError, Design};
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;

#[derive(Debug)]
pub(super) struct Hangar {
    /// The built-in ships, in the order of [`BuiltIn::ALL`].
    built_in: [Craft; 3],
    file: Option<Craft>,
}

/// Checks the ship that a client has sent. The error is what to tell its pilot.
pub(super) fn inspect(design: Design) -> Result<Craft, String> {
    Craft::new(design).map_err(refusal)
}

/// What to tell a pilot who won't be flying `craft` under `rules`, though others fly their own.
pub(super) fn objection(craft: &Craft, rules: &Rules) -> Option<String> {
    craft.check_fair().err().filter(|_| rules.spec.ships == ShipRule::Own).map(refusal)
}

fn refusal(error: CraftError) -> String {
    format!("You fly the standard ship, since yours is refused: {error}")
}

impl Hangar {
    pub(super) fn new(file: Option<Craft>) -> Self {
        Self { built_in: BuiltIn::ALL.map(|ship| ship.ship().craft), file }
    }

    /// What someone who has brought `own` flies, unless that is the standard ship.
    pub(super) fn craft_for<'a>(
        &'a self,
        own: Option<&'a Craft>,
        rules: &Rules,
    ) -> Option<&'a Craft> {
        match (rules.spec.ships, rules.spec.model) {
            (ShipRule::Same, Model::File) => self.file.as_ref(),
            (ShipRule::Same, model) => {
                self.built_in.get(BuiltIn::ALL.iter().position(|ship| ship.model == model)?)
            }
            _ => own.filter(|craft| objection(craft, rules).is_none()),
        }
    }

    /// The ships of a race: one for each person, who may have `brought` their own, and then one for
    /// each of the `bots`. `turn` decides who starts where.
    pub(super) fn fleet(
        &self,
        course: Arc<Course>,
        rules: &Rules,
        brought: &[Option<&Craft>],
        bots: usize,
        turn: u16,
    ) -> Arc<Fleet> {
        let bots = self.built_in.iter().map(Some).cycle().take(bots);
        let crafts = Vec::from_iter(
            brought.iter().copied().chain(bots).map(|own| self.craft_for(own, rules)),
        );
        Fleet::of(course, crafts.into_iter(), rules.spec.ships == ShipRule::Looks, turn)
    }
}
