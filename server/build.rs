//! `cargo widget build --server` names a `dist/`, whose manifest and pages go into the binary.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=WIDGET_EMBED_DIST");
    let mut files = String::new();
    for entry in
        env::var_os("WIDGET_EMBED_DIST").map(fs::read_dir).transpose()?.into_iter().flatten()
    {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if name == "manifest.json" || path.extension().is_some_and(|it| it == "html") {
            println!("cargo::rerun-if-changed={}", path.display());
            files += &format!("({name:?}, include_str!({path:?})),");
        }
    }
    let out = env::var_os("OUT_DIR").unwrap_or_default();
    fs::write(Path::new(&out).join("embedded.rs"), format!("&[{files}]"))
}
