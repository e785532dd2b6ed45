//! Late Home: a multiplayer race to Earth under general relativity.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    latehome::cli::main()
}

#[cfg(target_family = "wasm")]
fn main() {
    latehome::page::main();
}
