//! Putting the picture in the window at a whole-number scale: through `pixels` where there is a
//! graphics card, and else through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use pixels::wgpu::{Color, DeviceType};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::Window;

use crate::draw::{HEIGHT, WIDTH};

/// `pixels` or `softbuffer` here takes the choice away from the program.
const OVERRIDE: &str = "ARCADE_RENDERER";

pub(super) enum Presenter {
    /// With the surface's current size.
    Gpu(Box<Pixels<'static>>, PhysicalSize<u32>),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

/// Where the picture lies in a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    scale: i32,
    left: i32,
    top: i32,
}

impl Placement {
    /// As large as fits, and centred. A window that is too small shows the middle.
    pub(super) fn of(size: PhysicalSize<u32>) -> Self {
        let scale = (size.width / WIDTH).min(size.height / HEIGHT).max(1) as i32;
        let margin = |window: u32, picture: u32| (window as i32 - picture as i32 * scale) / 2;
        Self { scale, left: margin(size.width, WIDTH), top: margin(size.height, HEIGHT) }
    }

    pub(super) fn to_picture(self, at: PhysicalPosition<f64>) -> (i32, i32) {
        let along =
            |at: f64, margin: i32| (at as i32).saturating_sub(margin).div_euclid(self.scale);
        (along(at.x, self.left), along(at.y, self.top))
    }

    pub(super) fn to_window(self, x: i32, y: i32) -> PhysicalPosition<i32> {
        PhysicalPosition::new(self.left + x * self.scale, self.top + y * self.scale)
    }
}

impl Presenter {
    pub(super) fn new(window: &Arc<Window>) -> Result<Self, String> {
        let wanted = std::env::var(OVERRIDE).unwrap_or_default();
        if wanted != "softbuffer" {
            match Self::gpu(window, wanted == "pixels") {
                Ok(presenter) => return Ok(presenter),
                Err(why) => tracing::info!(why, "not presenting through pixels"),
            }
        }
        Self::cpu(window)
    }

    fn gpu(window: &Arc<Window>, takes_any_adapter: bool) -> Result<Self, String> {
        let size = window.inner_size();
        let size = PhysicalSize::new(size.width.max(1), size.height.max(1));
        let surface = SurfaceTexture::new(size.width, size.height, window.clone());
        let pixels = PixelsBuilder::new(WIDTH, HEIGHT, surface).clear_color(Color::BLACK).build();
        let pixels = pixels.map_err(|error| error.to_string())?;
        let adapter = pixels.adapter().get_info();
        // A graphics card that is emulated takes many times as long as plain copying.
        if adapter.device_type == DeviceType::Cpu && !takes_any_adapter {
            return Err(format!("{} is no graphics card", adapter.name));
        }
        // By default wgpu panics.
        pixels
            .device()
            .on_uncaptured_error(Arc::new(|error| tracing::warn!(%error, "graphics error")));
        tracing::info!(adapter = adapter.name, "presenting through pixels");
        Ok(Self::Gpu(Box::new(pixels), size))
    }

    pub(super) fn cpu(window: &Arc<Window>) -> Result<Self, String> {
        let surface = softbuffer::Context::new(window.clone())
            .and_then(|context| softbuffer::Surface::new(&context, window.clone()));
        tracing::info!("presenting through softbuffer");
        surface.map(Self::Cpu).map_err(|error| error.to_string())
    }

    /// Whether presenting waits for the screen's refresh.
    pub(super) fn is_synchronised(&self) -> bool {
        matches!(self, Self::Gpu(..))
    }

    pub(super) fn present(&mut self, window: &Window, rgba: &[u8]) -> Result<(), String> {
        let size = window.inner_size();
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        match self {
            Self::Gpu(pixels, current) => {
                if *current != size {
                    pixels::check_texture_size(pixels.device(), size.width, size.height)
                        .and_then(|()| pixels.resize_surface(size.width, size.height))
                        .map_err(|error| error.to_string())?;
                    *current = size;
                }
                pixels.frame_mut().copy_from_slice(rgba);
                pixels.render().map_err(|error| error.to_string())
            }
            Self::Cpu(surface) => (surface.resize(width, height))
                .and_then(|()| surface.buffer_mut())
                .and_then(|mut buffer| {
                    enlarge(rgba, &mut buffer, size);
                    buffer.present()
                })
                .map_err(|error| error.to_string()),
        }
    }
}

/// Scales `rgba` into `target`, whose pixels are `0x00RRGGBB`, with black around it.
fn enlarge(rgba: &[u8], target: &mut [u32], size: PhysicalSize<u32>) {
    let Placement { scale, left, top } = Placement::of(size);
    let mut line = vec![0; size.width as usize];
    let mut built = None;
    for (y, row) in (0..).zip(target.chunks_exact_mut(size.width as usize)) {
        let source = usize::try_from((y - top).div_euclid(scale)).ok();
        let Some(pixels) =
            source.and_then(|y| rgba.as_chunks::<4>().0.chunks(WIDTH as usize).nth(y))
        else {
            row.fill(0);
            continue;
        };
        if std::mem::replace(&mut built, source) != source {
            let runs = line[left.max(0) as usize..].chunks_mut(scale as usize);
            for (run, &[r, g, b, _]) in runs.zip(&pixels[(-left).max(0) as usize..]) {
                run.fill(u32::from_be_bytes([0, r, g, b]));
            }
        }
        row.copy_from_slice(&line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_window_size_shows_square_pixels_where_the_pointer_finds_them() {
        let color = |x: i32, y: i32| (1 << 22 | y << 10 | x) as u32;
        let rgba: Vec<u8> = (0..HEIGHT as i32)
            .flat_map(|y| {
                (0..WIDTH as i32).flat_map(move |x| color(x, y).rotate_left(8).to_be_bytes())
            })
            .collect();
        for (width, height, scale) in
            [(1, 1, 1), (301, 900, 1), (640, 360, 1), (1281, 777, 2), (1999, 1080, 3)]
        {
            let size = PhysicalSize::new(width, height);
            let (mut target, placement) = (vec![7; (width * height) as usize], Placement::of(size));
            enlarge(&rgba, &mut target, size);
            assert_eq!(placement.scale, scale);
            for (index, &pixel) in (0..).zip(&target) {
                let (x, y) = placement
                    .to_picture(PhysicalPosition::new(index % width, index / width).cast());
                assert_eq!(pixel, if crate::draw::SCREEN.contains(x, y) { color(x, y) } else { 0 });
            }
        }
    }
}
