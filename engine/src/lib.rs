//! An exact engine for Nim and every impartial game.
