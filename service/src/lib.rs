//! The Nimatron server.
