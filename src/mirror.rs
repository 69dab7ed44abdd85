//! What was read from Plane, kept in SQLite, and the SQL that is asked of it.
//!
//! A [`Mirror`] is one principal's database: a private file that any number of processes share, or
//! memory. It holds the results of cached reads, and the lists of rows that make up the stored
//! tables of a [`Schema`]. A query sees only the lists that its caller names, so whoever chooses the
//! lists decides what can be read. The mirror sends no request: `plane` fills it.

mod database;
mod folder;
mod functions;
mod kept;
mod lists;
mod overflow;
mod plan;
mod pool;
mod schema;
mod select;
mod shown;
mod similar;
mod stopped_time;
mod times;
mod visit;
mod words;

pub use database::Database;
pub use folder::clear;
pub use kept::Kept;
pub use lists::{List, ReferredId, Removal};
pub use plan::{Needs, Planner};
pub use pool::Pool;
pub use schema::{Cells, Column, ColumnType, Content, Schema, Table, fill};
pub use select::{Select, Selected};
pub use shown::Shown;
pub use visit::{Broken, Mirror, Visit};
