//! Ship files, their pictures, and the ships that are built in.

use std::path::Path;

use latehome_shared::contest::Model;
use latehome_shared::craft::{Craft, CraftError, Design, LARGEST, OPAQUE};
use latehome_shared::vector::{Vec2, vec2};
use serde::Deserialize;

use crate::{FileError, TomlFile, beside, disk};

const FORMAT: u32 = 1;
/// The most bytes in a picture's file, and the most pixels along its side, with its empty margins.
const LARGEST_FILE: u64 = 16 << 20;
const LARGEST_SIDE: u32 = 2048;

/// A ship that comes with the game.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What `--ship` knows it by.
    pub name: &'static str,
    /// What a lobby knows it by.
    pub model: Model,
    text: &'static str,
    picture: &'static [u8],
}

macro_rules! built_in {
    ($name:literal, $model:expr) => {
        BuiltIn {
            name: $name,
            model: $model,
            text: include_str!(concat!("../ships/", $name, ".toml")),
            picture: include_bytes!(concat!("../ships/", $name, ".png")),
        }
    };
}

impl BuiltIn {
    /// Smallest first.
    pub const ALL: [Self; 3] = [
        built_in!("needle", Model::Needle),
        built_in!("manta", Model::Manta),
        built_in!("whale", Model::Whale),
    ];

    /// The ship, measured.
    pub fn ship(self) -> ShipFile {
        let file = TomlFile::from_bytes(Path::new(self.name), self.text.as_bytes());
        file.and_then(|file| parse_with(&file, |_| Ok(self.picture.to_vec())))
            .expect("the built-in ships are sound")
    }
}

/// A ship file without a fault.
#[derive(Clone, Debug)]
pub struct ShipFile {
    /// Its ship, whose picture has lost its empty margins.
    pub craft: Craft,
    /// Where that picture's top left corner is in the whole one.
    pub corner: Vec2,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShipTable {
    #[serde(rename = "format")]
    _format: u32,
    name: String,
    image: String,
    density: Option<f64>,
}

/// What a file means by leaving `density` out.
const DENSITY: f64 = 0.25;

/// Reads the ship file at `path`, or if there is none, the built-in ship of that name.
pub fn load(path: &Path) -> Result<ShipFile, FileError> {
    match BuiltIn::ALL.into_iter().find(|ship| path == Path::new(ship.name) && !path.is_file()) {
        Some(ship) => Ok(ship.ship()),
        None if path.exists() || path.extension().is_some() => {
            parse_with(&TomlFile::read(path)?, |path| disk::read_named(path, LARGEST_FILE))
        }
        None => {
            let names = BuiltIn::ALL.map(|ship| ship.name).join(", ");
            Err(FileError::new(
                path,
                format!("there is no such file; the built-in ships are {names}"),
            ))
        }
    }
}

/// As [`load`], where the name `standard` stands for no craft at all.
pub fn chosen(path: &Path) -> Result<Option<Craft>, FileError> {
    if path == Path::new("standard") { Ok(None) } else { load(path).map(|ship| Some(ship.craft)) }
}

/// The ship that `file` describes, with `read` giving the contents of its picture.
pub fn parse_with(
    file: &TomlFile,
    read: impl Fn(&Path) -> Result<Vec<u8>, FileError>,
) -> Result<ShipFile, FileError> {
    let ShipTable { name, image, density, .. } = file.parse(FORMAT)?;
    let path = beside(file.path(), &image);
    let (width, pixels) =
        decode(&read(&path)?).map_err(|problem| FileError::new(&path, problem))?;
    let at = |index: usize| [index % width, index / width];
    let opaque = || {
        pixels
            .iter()
            .enumerate()
            .filter(|(_, pixel)| pixel[3] >= OPAQUE)
            .map(|(index, _)| at(index))
    };
    let span = |axis: usize| {
        Some(opaque().map(|at| at[axis]).min()?..opaque().map(|at| at[axis]).max()? + 1)
    };
    let (across, down) =
        span(0).zip(span(1)).ok_or_else(|| FileError::new(&path, CraftError::Empty))?;
    if across.len().max(down.len()) > LARGEST {
        let size = format!("it is {} by {}", across.len(), down.len());
        return Err(FileError::new(&path, CraftError::Size)
            .advising(&size)
            .advising("the standard ship is 25 across"));
    }
    let corner = vec2(across.start as f64, down.start as f64);
    let pixels = down.flat_map(|row| &pixels[row * width..][across.clone()]).copied().collect();
    let craft = Craft::new(Design {
        name,
        density: density.unwrap_or(DENSITY),
        width: across.len() as u16,
        pixels,
    });
    let key = |error| if error == CraftError::Name { "name" } else { "density" };
    Ok(ShipFile {
        craft: craft.map_err(|error| file.error_under([key(error)], error.to_string()))?,
        corner,
    })
}

/// A PNG's width, and its pixels as red, green, blue and alpha.
fn decode(bytes: &[u8]) -> Result<(usize, Vec<[u8; 4]>), String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err("it is not a PNG file".to_owned());
    }
    let damaged = |error: png::DecodingError| format!("it is damaged: {error}");
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > LARGEST_SIDE {
        return Err(format!(
            "it is {width} by {height} pixels, and the limit is {LARGEST_SIDE} by {LARGEST_SIDE}"
        ));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let pixels =
        samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(|pixel| {
            match *pixel {
                [grey] => [grey, grey, grey, u8::MAX],
                [grey, alpha] => [grey, grey, grey, alpha],
                [red, green, blue] => [red, green, blue, u8::MAX],
                _ => std::array::from_fn(|part| pixel[part]),
            }
        });
    Ok((frame.width as usize, pixels.collect()))
}
