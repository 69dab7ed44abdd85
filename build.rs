//! Makes the binary cheap to start, and watches the files that it embeds.
//!
//! The files of the built-in kit become JSON here. Reading them as YAML would be most of the work of starting.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value as Json;

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo would not notice a file that is added to an embedded folder.
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=catalog/starter");
    // A plain table of relocations takes 2 MiB, all of which is read at each start.
    if env::var("HOST") == env::var("TARGET") && glibc_minor_version() >= Some(36) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    let mut entries = String::new();
    add("kit.yaml", &mut entries)?;
    let target = Path::new(&env::var("OUT_DIR")?).join("kit.rs");
    Ok(fs::write(target, format!("&[{entries}]"))?)
}

/// 36 for glibc 2.36, which is the first to load packed relocations. `None` on a system without glibc.
fn glibc_minor_version() -> Option<u32> {
    let answer = Command::new("getconf")
        .arg("GNU_LIBC_VERSION")
        .output()
        .ok()?;
    let text = String::from_utf8(answer.stdout).ok()?;
    text.trim().split('.').nth(1)?.parse().ok()
}

/// Adds the name, text and JSON of each file that `name` includes, and then its own.
fn add(name: &str, entries: &mut String) -> Result<(), String> {
    let path = Path::new("catalog").join(name);
    println!("cargo::rerun-if-changed={}", path.display());
    let options = serde_saphyr::options! { strict_booleans: true };
    let text = fs::read_to_string(&path).map_err(|error| format!("{name}: {error}"))?;
    let file: Json = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| format!("{name}: {}", error.without_snippet()))?;
    let included = file.get("include").and_then(Json::as_array);
    for inner in included.into_iter().flatten().filter_map(Json::as_str) {
        let inner = Path::new(name).with_file_name(inner);
        add(&inner.to_string_lossy(), entries)?;
    }
    *entries += &format!("({name:?}, {text:?}, {:?}),", file.to_string());
    Ok(())
}
