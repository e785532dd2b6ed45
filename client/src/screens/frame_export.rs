//! A replay written out as numbered pictures, for a video.

use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::FileError;
use latehome_shared::time::in_ticks;
use latehome_terminal::Failure;
use macroquad::prelude::{Image, get_screen_data};
use tracing::info;

use super::ReplayScreen;
use crate::app::{Context, Next, Screen};

pub(crate) struct FrameExport {
    theatre: ReplayScreen,
    folder: PathBuf,
    frame_time: Duration,
    written: u32,
}

impl FrameExport {
    /// It refuses a folder that has frames already: the two films would be mixed.
    pub(crate) fn new(theatre: ReplayScreen, folder: PathBuf, fps: u32) -> Result<Self, FileError> {
        let film = Self { theatre, folder, frame_time: Duration::from_secs(1) / fps, written: 0 };
        std::fs::create_dir_all(&film.folder)
            .map_err(|error| FileError::new(&film.folder, error))?;
        if film.path().exists() {
            return Err(FileError::new(&film.folder, "it has frames in it already")
                .advising("name an empty folder"));
        }
        Ok(film)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:05}.png", self.written))
    }
}

impl Screen for FrameExport {
    fn frame(&mut self, cx: &mut Context) -> Next {
        let reading = in_ticks(self.frame_time * self.written);
        if reading > self.theatre.length() {
            info!("Wrote {} frames to {}", self.written, self.folder.display());
            cx.outcome = Ok(());
            return Next::Back;
        }
        self.theatre.show(cx, reading, self.frame_time).end_frame();
        if let Err(error) = write_png(&self.path(), &get_screen_data()) {
            cx.outcome = Err(Failure::Failed(FileError::new(&self.path(), error).to_string()));
            return Next::Back;
        }
        self.written += 1;
        cx.outcome = Err(Failure::Failed(format!("stopped after {} frames", self.written)));
        Next::Stay
    }
}

/// OpenGL gives the rows from the bottom up, and an alpha that means nothing here.
fn write_png(path: &Path, screen: &Image) -> Result<(), png::EncodingError> {
    let rows = screen.get_image_data().chunks(screen.width()).rev();
    let pixels =
        Vec::from_iter(rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]));
    let mut encoder = png::Encoder::new(
        std::io::BufWriter::new(std::fs::File::create(path)?),
        screen.width.into(),
        screen.height.into(),
    );
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()
}
