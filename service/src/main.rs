//! Starts the Nimatron server.

fn main() -> std::process::ExitCode {
    nimatron_server::main()
}
