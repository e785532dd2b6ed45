//! Each thing that the window can be doing.

mod film;
mod flying;
mod hall;
mod host;
mod join;
mod lobby;
mod menu;
mod online;
mod options;
mod practice;
mod replays;
mod results;
mod rules;
mod theatre;
mod trial;

pub(super) use film::Film;
pub(super) use menu::Menu;
pub(super) use online::Online;
pub(super) use theatre::Theatre;
pub(super) use trial::Trial;
