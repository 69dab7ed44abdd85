//! The text module and its properties, built alone so that fuzzing instruments no more than them.

#[path = "../src"]
mod source {
    pub mod text;
}
#[path = "../tests/suite/rich_text/properties.rs"]
pub mod properties;

pub use source::text;
