//! Late Home: a multiplayer race to Earth under general relativity.

fn main() -> std::process::ExitCode {
    latehome::cli::main()
}
