//! `latehome` under another name. Cargo gives a package's tests only that package's own programs.

fn main() -> std::process::ExitCode {
    latehome::cli::main()
}
