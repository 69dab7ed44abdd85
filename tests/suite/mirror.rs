//! The mirror: fresh across restarts, tough, and no way around the gate.

mod fresh;
mod sandbox;
mod tough;
