//! Gives the shared library a name of its own, so that a game looks for it on its search path and not where it was built.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-link-arg=-Wl,-soname,libsparrer_c.so"),
        Ok("macos") => println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libsparrer_c.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
