//! Watches the embedded files, and turns the built-in kit into JSON.
//!
//! Reading it as YAML would be most of the work of starting.

use std::path::Path;
use std::{env, fs};

const KIT: &str = "catalog/kit.yaml";

fn main() -> Result<(), String> {
    println!("cargo::rerun-if-changed={KIT}");
    // Cargo would not notice a file that is added to an embedded folder.
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=catalog/starter");
    convert().map_err(|error| format!("{KIT}: {error}"))
}

fn convert() -> Result<(), Box<dyn std::error::Error>> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        budget: serde_saphyr::budget! { enforce_alias_anchor_ratio: false },
    };
    let kit: serde_json::Value =
        serde_saphyr::from_str_with_options(&fs::read_to_string(KIT)?, options)?;
    let target = Path::new(&env::var("OUT_DIR")?).join("kit.json");
    Ok(fs::write(target, kit.to_string())?)
}
