//! Rebuilds the crate when a migration is added, which the macro alone would miss.

fn main() {
    println!("cargo::rerun-if-changed=sqlite");
    println!("cargo::rerun-if-changed=postgres");
}
