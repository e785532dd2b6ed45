//! What the whole-system tests and the benchmarks share. It exists only for them.

#[cfg(target_os = "linux")]
pub mod browser;
pub mod conversation;
pub mod feel;
pub mod figures;
pub mod hostile;
pub mod http;
pub mod maps;
pub mod meter;
pub mod network;
pub mod process;
pub mod raw_quic;
pub mod relay;
pub mod structures;
pub mod weather;
pub mod web_client;
pub mod workshop;
