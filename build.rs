//! Gives the Windows program its icon and its manifest.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=packaging/windows");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    (winresource::WindowsResource::new().set_icon("packaging/windows/arcade.ico"))
        .set_manifest_file("packaging/windows/arcade.manifest")
        .set("FileDescription", "Arcade")
        .set("ProductName", "Arcade")
        .compile()
}
