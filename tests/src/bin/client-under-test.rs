//! Cargo builds only a package's own programs for its tests, so this stands in for `lifeboard`.

fn main() -> std::process::ExitCode {
    lifeboard::main()
}
