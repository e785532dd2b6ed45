//! `latehome-server` under another name, as `game.rs` explains.

fn main() -> std::process::ExitCode {
    latehome_server::cli::main()
}
