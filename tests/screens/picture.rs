//! Comparing the screen with its stored picture, and renewing the pictures.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use arcade_client::desktop::{HEIGHT, WIDTH};

use crate::stage::Stage;

pub(crate) fn is_renewing() -> bool {
    std::env::var_os("ARCADE_RENEW").is_some()
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn encoder(path: &Path, scale: u32) -> png::Encoder<'static, BufWriter<File>> {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let file = BufWriter::new(File::create(path).unwrap());
    let mut encoder = png::Encoder::new(file, WIDTH * scale, HEIGHT * scale);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    // Flat colours pack best as they are.
    encoder.set_filter(png::Filter::NoFilter);
    encoder
}

fn write(path: &Path, rgba: &[u8], scale: usize) {
    let widen =
        |row: &[u8]| row.chunks(4).flat_map(|pixel| pixel.repeat(scale)).collect::<Vec<_>>();
    let rows = rgba.chunks(4 * WIDTH as usize).flat_map(|row| widen(row).repeat(scale));
    let mut writer = encoder(path, scale as u32).write_header().unwrap();
    writer.write_image_data(&rows.collect::<Vec<_>>()).unwrap();
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut rgba).ok().map(|_| rgba)
}

/// Writes an animated PNG at 20 frames a second. A frame holds only the pixels that change.
pub(crate) fn write_film(path: &str, frames: &[Vec<u8>]) {
    let mut encoder = encoder(&in_project(path), 1);
    encoder.set_animated(frames.len() as u32, 0).unwrap();
    encoder.set_frame_delay(1, 20).unwrap();
    encoder.set_blend_op(png::BlendOp::Over).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&frames[0]).unwrap();
    for pair in frames.windows(2) {
        let pixels = pair[0].chunks(4).zip(pair[1].chunks(4));
        let changes = pixels.flat_map(|(old, new)| if old == new { &[0; 4] } else { new });
        writer.write_image_data(&changes.copied().collect::<Vec<_>>()).unwrap();
    }
    writer.finish().unwrap();
}

impl Stage {
    /// Draws the front window, which must look like `images/NAME.png`.
    #[track_caller]
    pub(crate) fn looks_like(&mut self, name: &str) {
        self.frame(true);
        let (rgba, path) = (
            self.window().driver.app.rgba(),
            in_project(&format!("tests/screens/images/{name}.png")),
        );
        if is_renewing() {
            return write(&path, rgba, 1);
        }
        let stored = read(&path).unwrap_or_else(|| panic!("{} is missing", path.display()));
        let differing = stored.chunks(4).zip(rgba.chunks(4)).filter(|(a, b)| a != b).count();
        if differing > 0 {
            let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
            write(&actual, rgba, 1);
            panic!("{differing} pixels of {} differ from {}", actual.display(), path.display());
        }
    }

    /// [`Self::looks_like`] for a screen that the docs show too.
    #[track_caller]
    pub(crate) fn illustrates(&mut self, name: &str) {
        self.looks_like(name);
        if is_renewing() {
            write(
                &in_project(&format!("docs/images/{name}.png")),
                self.window().driver.app.rgba(),
                2,
            );
        }
    }

    /// Plays on for `seconds`, and gives 20 pictures of each.
    pub(crate) fn film(&mut self, seconds: u32) -> Vec<Vec<u8>> {
        let shoot = |_| {
            self.run(0.04);
            self.frame(true);
            self.window().driver.app.rgba().to_vec()
        };
        (0..seconds * 20).map(shoot).collect()
    }
}
