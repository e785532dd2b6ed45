//! The whole-system tests, as one program so that they are linked once.

#[cfg(target_os = "linux")]
mod bot_faults;
mod bots;
mod budget;
#[cfg(target_os = "linux")]
mod builds;
mod club;
mod cockpit;
mod commands;
mod comparing;
#[cfg(target_os = "linux")]
mod contained;
mod courses;
mod cups;
mod debrief;
mod decoders;
mod drawings;
#[cfg(target_os = "linux")]
mod evening;
mod event;
mod faults;
mod feel;
mod fights;
mod flight;
mod guards;
#[cfg(target_os = "linux")]
mod handing_in;
mod highlights;
mod internet;
#[cfg(target_os = "linux")]
mod lan;
#[cfg(target_os = "linux")]
mod layout;
#[cfg(unix)]
mod leagues;
#[cfg(target_os = "linux")]
mod limits;
mod live_matches;
mod lobby;
#[cfg(target_os = "linux")]
mod lockstep;
#[cfg(target_os = "linux")]
mod machine;
mod map_files;
#[cfg(target_os = "linux")]
mod memory;
mod offline_matches;
mod organiser;
#[cfg(target_os = "linux")]
mod page;
#[cfg(target_os = "linux")]
mod page_limits;
#[cfg(target_os = "linux")]
mod page_tabs;
mod party;
mod practice;
#[cfg(target_os = "linux")]
mod projector;
mod quic;
mod races;
mod relativity;
mod release_1;
mod release_2;
mod released;
mod replays;
mod rosters;
mod rules;
mod scenes;
#[cfg(target_os = "linux")]
mod scoreboard;
mod scratch;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod screens;
mod seats;
mod serving;
mod ships;
mod sign_up;
#[cfg(unix)]
mod starters;
mod steering_help;
mod structures;
mod terrain;
mod time_attack;
#[cfg(target_os = "linux")]
mod tour;
#[cfg(target_os = "linux")]
mod tournament_faults;
mod tournament_files;
mod tournament_host;
mod tournament_matches;
mod tournament_modes;
mod tournament_record;
mod tournament_stages;
mod tournament_stopped;
mod tournament_upgrades;
mod tournaments;
mod web_sockets;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
#[cfg(target_os = "linux")]
mod workers;

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2015),
        failure_persistence: None,
        max_global_rejects: 100 * cases,
        ..Config::default()
    }
}
