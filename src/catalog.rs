//! What Plane's API can do, from `catalog/catalog.json`: finding and describing a method, and
//! binding named arguments to a request. There is no I/O here; `client` sends what is bound.

mod bind;
mod describe;
mod error;
mod facts;
mod file;
mod inverse;
mod lookup;
mod method;
mod parameter;
mod references;
mod resources;
mod schema;
mod search;

pub use bind::{Bound, Reading, Request};
pub use describe::Name;
pub use error::CatalogError;
pub use facts::{StoredAs, directory, is_html, stored_as, unsure_order};
pub use inverse::{Deletion, Grouping, Holding, Inverse, Restore};
pub use lookup::{find, method, methods, route};
pub use method::{Api, Edition, Kind, Method, ProjectSource, Shape, Verb};
pub use references::{Reference, names_in};
pub(crate) use schema::{Schema, Type};
pub use search::{Offer, search};
