//! The folder is embedded whole, so a file that is added to it calls for a new build.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
