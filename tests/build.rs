//! Sets `cfg(page)` if the programs are being built with the browser client inside them.

fn main() {
    println!("cargo::rerun-if-env-changed=LATEHOME_WEB");
    println!("cargo::rustc-check-cfg=cfg(page)");
    if std::env::var_os("LATEHOME_WEB").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=page");
    }
}
