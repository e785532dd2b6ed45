//! A replay written out as numbered pictures, for a video.

use std::path::{Path, PathBuf};
use std::time::Duration;

use latehome_formats::FileError;
use latehome_shared::time::in_ticks;
use macroquad::prelude::Image;
use tracing::info;

use crate::app::{Context, Next, Screen};
use crate::screens::ReplayScreen;
use crate::ui::gpu::screenshot;

pub(super) struct FrameExport {
    replay: ReplayScreen,
    folder: PathBuf,
    frame_time: Duration,
    written: u32,
}

impl FrameExport {
    /// A folder that has frames already is refused, since the two videos would be mixed.
    pub(super) fn new(replay: ReplayScreen, folder: PathBuf, fps: u32) -> Result<Self, FileError> {
        let export = Self { replay, folder, frame_time: Duration::from_secs(1) / fps, written: 0 };
        std::fs::create_dir_all(&export.folder)
            .map_err(|error| FileError::new(&export.folder, error))?;
        if export.path().exists() {
            return Err(FileError::new(&export.folder, "it has frames in it already")
                .advising("name an empty folder"));
        }
        Ok(export)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{:05}.png", self.written))
    }
}

impl Screen for FrameExport {
    fn frame(&mut self, cx: &mut Context) -> Next {
        cx.frame_rate = None;
        cx.canvas.set_resolution(1.0);
        let reading = in_ticks(self.frame_time * self.written);
        if reading > self.replay.length() {
            info!("Wrote {} frames to {}", self.written, self.folder.display());
            cx.outcome = Ok(());
            return Next::Back;
        }
        let view = self.replay.show(cx, reading, self.frame_time);
        if let Some(refusal) = view.refusal() {
            cx.outcome = Err(format!("the cockpit can't be shown: {refusal}"));
            return Next::Back;
        }
        if let Err(error) = write_png(&self.path(), &screenshot()) {
            cx.outcome = Err(FileError::new(&self.path(), error).to_string());
            return Next::Back;
        }
        self.written += 1;
        cx.outcome = Err(format!("stopped after {} frames", self.written));
        Next::Stay
    }
}

/// OpenGL gives the rows from the bottom up, and an alpha that means nothing here. An odd last row or
/// column is left off, since video encoders such as x264 take only even sizes.
fn write_png(path: &Path, screen: &Image) -> Result<(), png::EncodingError> {
    let (width, height) = (screen.width & !1, screen.height & !1);
    let rows = screen.get_image_data().chunks(screen.width()).rev().take(height.into());
    let pixels = rows.flat_map(|row| &row[..width.into()]);
    let pixels = Vec::from_iter(pixels.flat_map(|&[red, green, blue, _]| [red, green, blue]));
    let mut encoder = png::Encoder::new(
        std::io::BufWriter::new(std::fs::File::create(path)?),
        width.into(),
        height.into(),
    );
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_of_odd_size_gives_frames_of_even_size() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let bytes = (0..9).flat_map(|pixel| [pixel, 0, 0, 0]).collect();
        write_png(file.path(), &Image { bytes, width: 3, height: 3 }).unwrap();
        let mut reader = png::Decoder::new(file.as_file()).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size()];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(reader.info().size(), (2, 2));
        assert_eq!(pixels, [6, 0, 0, 7, 0, 0, 3, 0, 0, 4, 0, 0]);
    }
}
