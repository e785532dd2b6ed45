//! What is played, and a way to play it in this process.

pub mod local;
