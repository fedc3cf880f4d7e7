//! A Battlesnake, with the tools to test a change and to understand a loss.

pub mod game;

pub mod eval;

pub mod search;

pub mod strategy;

pub mod protocol;

pub mod arena;

pub mod train;

pub mod server;

pub mod review;

pub mod viewer;

