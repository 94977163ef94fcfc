fn main() -> std::process::ExitCode {
    lifeboard_server::main()
}
