//! Cargo builds only a package's own programs for its tests, so this stands in for `lifeboard-server`.

fn main() -> std::process::ExitCode {
    lifeboard_server::main()
}
