//! Late Home's headless server and offline tools.

fn main() -> std::process::ExitCode {
    latehome_server::cli::main()
}
