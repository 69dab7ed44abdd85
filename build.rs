//! Rebuilds when a file is added to an embedded folder, which cargo would not notice.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=catalog/starter");
}
