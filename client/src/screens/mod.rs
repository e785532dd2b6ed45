//! Each thing that the window can be doing.

mod backdrop;
mod course_picker;
mod debrief;
mod flying;
mod guest;
mod host;
mod join;
mod key_bindings;
mod medals;
mod menu;
mod notes_panel;
mod online;
mod opening_replay;
mod practice;
mod replay_screen;
mod replays;
mod rows;
mod rules;
mod settings;
mod skirmish;
mod steering_help;
mod tables;
mod time_trial;
mod tips;
mod trial;
mod welcome;

pub(crate) use guest::GuestScreen;
pub(crate) use menu::Menu;
pub(crate) use online::Online;
#[cfg(target_family = "wasm")]
pub(crate) use opening_replay::OpeningReplay;
pub(crate) use replay_screen::ReplayScreen;
#[cfg(not(target_family = "wasm"))]
pub(crate) use skirmish::SkirmishScreen;
pub(crate) use trial::Trial;
