//! Starts the Nimatron server.

/// A move's buffers are freed by other threads than made them, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    nimatron_server::main()
}
