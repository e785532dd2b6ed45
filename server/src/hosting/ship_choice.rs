//! Which ships a lobby's race is flown in.

use std::sync::Arc;

use latehome_formats::ship::BuiltIn;
use latehome_net::wire::{Model, Rules, ShipRule};
use latehome_shared::craft::{Craft, CraftError, Design};
use latehome_shared::map::Course;
use latehome_shared::race::Fleet;

#[derive(Debug)]
pub(super) struct ShipChoice {
    /// In the order of [`BuiltIn::ALL`].
    built_in: [Craft; 3],
    file: Option<Craft>,
}

/// The ship that a client has sent, or what to tell its pilot.
pub(super) fn inspect(design: Design) -> Result<Craft, String> {
    Craft::new(design).map_err(refusal)
}

/// What to tell a pilot who won't be flying `craft` under `rules`, though others fly their own.
pub(super) fn objection(craft: &Craft, rules: &Rules) -> Option<String> {
    craft.check_fair().err().filter(|_| rules.ships == ShipRule::Own).map(refusal)
}

fn refusal(error: CraftError) -> String {
    format!("You fly the standard ship, since yours is refused: {error}")
}

impl ShipChoice {
    pub(super) fn new(file: Option<Craft>) -> Self {
        Self { built_in: BuiltIn::ALL.map(|ship| ship.ship().craft), file }
    }

    /// The ships of a race: one for each person, who may have `brought` their own, and then one for
    /// each of the `bots`. The races `flown` so far decide who starts where.
    pub(super) fn fleet(
        &self,
        course: Arc<Course>,
        rules: &Rules,
        brought: &[Option<&Craft>],
        bots: usize,
        flown: u16,
    ) -> Arc<Fleet> {
        let built_in =
            BuiltIn::ALL.iter().zip(&self.built_in).find(|(ship, _)| ship.model == rules.model);
        let for_all = if rules.model == Model::File {
            self.file.as_ref()
        } else {
            built_in.map(|(_, craft)| craft)
        };
        let own =
            brought.iter().map(|craft| craft.filter(|craft| objection(craft, rules).is_none()));
        let crafts = own.chain(self.built_in.iter().map(Some).cycle().take(bots));
        let crafts = Vec::from_iter(
            crafts.map(|own| if rules.ships == ShipRule::Same { for_all } else { own }),
        );
        Fleet::of(course, crafts.into_iter(), rules.ships == ShipRule::Looks, flown)
    }
}
