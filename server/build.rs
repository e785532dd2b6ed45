//! Puts the browser client inside the program, if `LATEHOME_WEB` names the folder that
//! `scripts/build-page` wrote. Without it, the program builds as well but has no page to serve.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=LATEHOME_WEB");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut table = Vec::new();
    if let Some(folder) = env::var_os("LATEHOME_WEB").filter(|folder| !folder.is_empty()) {
        let folder = Path::new(&folder);
        if !folder.is_absolute() || !folder.join("index.html").is_file() {
            panic!(
                "LATEHOME_WEB must be the full path of the folder that scripts/build-page wrote"
            );
        }
        println!("cargo::rerun-if-changed={}", folder.display());
        let mut files = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
        files.sort_by_key(fs::DirEntry::file_name);
        for file in files {
            let name = file.file_name().to_string_lossy().into_owned();
            table.push(embed(&name, fs::read(file.path())?, &out)?);
        }
    }
    let files = format!("static FILES: [PageFile; {}] = [{}];", table.len(), table.join(","));
    Ok(fs::write(out.join("page_files.rs"), files)?)
}

/// Writes a file to `out`, plain and compressed, and gives the Rust expression that includes both.
fn embed(name: &str, bytes: Vec<u8>, out: &Path) -> Result<String, Box<dyn Error>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&bytes)?;
    let (plain, gzipped) = (out.join(name), out.join(format!("{name}.gz")));
    fs::write(&plain, &bytes)?;
    fs::write(&gzipped, encoder.finish()?)?;
    Ok(format!(
        "PageFile {{ name: {name:?}, plain: include_bytes!({plain:?}), \
         gzipped: include_bytes!({gzipped:?}), document: OnceLock::new() }}"
    ))
}
