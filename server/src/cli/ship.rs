//! `ship`: the mass, centre and inertia that follow from a ship's picture.

use std::path::PathBuf;

use clap::Args;
use latehome_formats::ship::{self, ShipFile};
use latehome_shared::craft::{Performance, ShipRules};
use latehome_shared::names;
use latehome_terminal::{Failure, print};
use serde_json::json;

#[derive(Debug, Args)]
pub(super) struct MeasureShip {
    /// A ship file, or a built-in ship: needle, manta or whale
    file: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

impl MeasureShip {
    pub(super) fn run(self) -> Result<(), Failure> {
        let ShipFile { craft, corner } = ship::load(&self.file)?;
        let (name, mass, inertia, centre) =
            (&craft.design().name, craft.mass(), craft.inertia(), corner + craft.centre());
        let Performance { acceleration, range, toughness } = craft.performance();
        let (tank, fair) = (craft.fit(&ShipRules::default()).0.tank, craft.check_fair());
        if self.json {
            let hull = Vec::from_iter(craft.hull().corners().iter().map(|&corner| corner + centre));
            return print(
                json!({ "name": name, "mass": mass, "centre": centre, "inertia": inertia, "hull": hull,
                "tank": tank, "toughness": toughness, "acceleration": acceleration, "range": range, "fair": fair.is_ok() }),
            );
        }
        let name = names::printable(name);
        let objection =
            fair.err().map(|why| format!("\nIt can be the ship for all, or for looks, but {why}"));
        print(format!(
            "{name}\n  mass     {mass}\n  centre   [{:.2}, {:.2}]\n  inertia  {inertia:.2}\n  tank     {tank:.2}\n\
             Beside the standard ship: acceleration ×{acceleration:.2}, speed from a tank ×{range:.2}, toughness ×{toughness:.3}{}",
            centre.x,
            centre.y,
            objection.unwrap_or_default()
        ))
    }
}
