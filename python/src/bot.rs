//! A policy's side of the bot protocol: messages to observations, and actions to answers.

use latehome_formats::report::to_json;
use latehome_shared::flight::{ShipId, Sky};
use latehome_shared::map::Course;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;
use serde_json::json;

use crate::action::{self, Controls, FIGHT, RACE};
use crate::observation::{self, Bodies, Moment};
use crate::protocol::{Message, as_toml};
use crate::{Error, settings};

/// What a bot remembers from one message to the next.
#[derive(Default)]
#[cfg_attr(feature = "extension", pyo3::pyclass(name = "Bot", module = "latehome._native"))]
pub(crate) struct PolicyBot {
    /// The race, once the `race` message has come.
    race: Option<ToldRace>,
    /// The tick that the bot was last asked about.
    tick: Tick,
}

struct ToldRace {
    you: ShipId,
    course: Course,
    bodies: Bodies,
    structures: Structures,
}

impl PolicyBot {
    /// Takes in a line, and gives the observation if it calls for an answer.
    pub(crate) fn observation(&mut self, line: &str) -> Result<Option<Vec<f32>>, Error> {
        let unexpected =
            |why: &str| Error::Argument(format!("the input isn't the bot protocol: {why}"));
        match serde_json::from_str(line).map_err(|error| unexpected(&error.to_string()))? {
            Message::Race { you, map } => {
                let text = toml::to_string(&as_toml(map));
                let text = text.map_err(|_| unexpected("its map isn't a table"))?;
                let course = settings::course_from(&text)?;
                let (bodies, structures) = (Bodies::of(&course), Structures::at_start(&course));
                self.race = Some(ToldRace { you: ShipId(you), course, bodies, structures });
                Ok(None)
            }
            Message::Tick(told) => {
                let race = self.race.as_ref().ok_or_else(|| unexpected("no race has begun"))?;
                let (course, ships) = (&race.course, told.ships(&race.course));
                if race.you.index() >= ships.len() {
                    return Err(unexpected("a tick lacks this bot's ship"));
                }
                self.tick = Tick(told.tick);
                let (sky, around) = (Sky::at(course, self.tick), told.around(&race.structures));
                let view = Moment::new(course, &race.bodies, &sky, &ships, around);
                let mut seen = vec![0.0; observation::size(course.is_fight())];
                view.observe(race.you, false, &mut seen);
                Ok(Some(seen))
            }
            Message::Other => Ok(None),
        }
    }

    /// The line that answers the last tick with `action`.
    pub(crate) fn line_for(&self, action: &[f32]) -> Result<String, Error> {
        let given = action.len();
        if ![RACE, FIGHT].contains(&given) {
            let problem =
                format!("an action has {RACE} or {FIGHT} numbers, but the policy gave {given}");
            return Err(Error::Argument(problem));
        }
        action::check(action)?;
        let Controls { thrust, boost, aim, fire } = Controls::of(action);
        let tick = self.tick.0;
        Ok(to_json(&json!({
            "tick": tick, "thrust": thrust, "boost": boost, "aim": aim, "fire": fire
        })))
    }
}
