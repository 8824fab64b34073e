//! Starts the Nimatron server.

fn main() {}
