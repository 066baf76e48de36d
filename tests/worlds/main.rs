//! Brains in their worlds, without the command line.

mod air_world;
mod contract;
mod engagements;
mod fight;
mod fighter;
mod hunt;
mod keys;
mod minds;
mod own;
mod own_missions;
mod sheep;
mod skill;
mod unread;
