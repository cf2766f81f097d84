//! Putting the picture in a window: through `pixels` where there is a graphics card, and else
//! through softbuffer.

use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pixels::wgpu::{DeviceType, PresentMode, SurfaceError, TextureFormat};
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture};
use winit::window::Window;

use super::scaling::Placement;
use crate::draw::{HEIGHT, WIDTH};

pub(super) enum Presenter {
    /// With the placement that it is set up for.
    Gpu(Box<Pixels<'static>>, Option<Placement>),
    Cpu(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    pub(super) fn gpu(window: &Arc<Window>, takes_any_adapter: bool) -> Result<Self, String> {
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), window.clone());
        let builder = PixelsBuilder::new(WIDTH, HEIGHT, surface)
            // The newest frame is shown, and none queues. Without this mode it falls back to Fifo.
            .present_mode(PresentMode::Mailbox)
            // With no conversion of colours, edges are mixed as `Placement::enlarge` mixes them.
            .texture_format(TextureFormat::Rgba8Unorm)
            .surface_texture_format(TextureFormat::Bgra8Unorm);
        let pixels = without_panic(|| builder.build().map_err(|error| error.to_string()))?;
        let adapter = pixels.adapter().get_info();
        // A graphics card that is emulated takes many times as long as plain copying.
        if adapter.device_type == DeviceType::Cpu && !takes_any_adapter {
            return Err(format!("{} is no graphics card", adapter.name));
        }
        pixels
            .device()
            .on_uncaptured_error(Arc::new(|error| tracing::warn!(%error, "graphics error")));
        tracing::info!(adapter = adapter.name, mode = ?pixels.present_mode(), "presenting through pixels");
        Ok(Self::Gpu(Box::new(pixels), None))
    }

    pub(super) fn cpu(window: &Arc<Window>) -> Result<Self, String> {
        let surface = softbuffer::Context::new(window.clone())
            .and_then(|context| softbuffer::Surface::new(&context, window.clone()));
        tracing::info!("presenting through softbuffer");
        surface.map(Self::Cpu).map_err(|error| error.to_string())
    }

    /// Shows `rgba`, or skips it if the window is not ready for it. An error is permanent.
    pub(super) fn present(
        &mut self,
        window: &Window,
        rgba: &[u8],
        placement: Placement,
    ) -> Result<(), String> {
        let (Some(width), Some(height)) =
            (NonZeroU32::new(placement.window.width), NonZeroU32::new(placement.window.height))
        else {
            return Ok(());
        };
        match self {
            Self::Gpu(pixels, current) => without_panic(|| {
                if current.replace(placement) != Some(placement) {
                    let is_integer = placement.is_integer();
                    pixels.set_scaling_mode(match is_integer {
                        true => ScalingMode::PixelPerfect,
                        false => ScalingMode::Fill,
                    });
                    pixels.resize_surface(width.get(), height.get()).map_err(|e| e.to_string())?;
                }
                render(pixels, window, rgba)
            }),
            Self::Cpu(surface) => (surface.resize(width, height))
                .and_then(|()| surface.buffer_mut())
                .and_then(|mut buffer| {
                    placement.enlarge(rgba, &mut buffer);
                    window.pre_present_notify();
                    buffer.present()
                })
                .map_err(|error| error.to_string()),
        }
    }
}

fn render(pixels: &mut Pixels, window: &Window, rgba: &[u8]) -> Result<(), String> {
    pixels.frame_mut().copy_from_slice(rgba);
    let rendered = pixels.render_with(|encoder, target, context| {
        context.scaling_renderer.render(encoder, target);
        // Wayland then holds back the next redraw until it is wanted, so that none blocks.
        window.pre_present_notify();
        Ok(())
    });
    match rendered {
        // A resize has come in between, or the window is hidden.
        Ok(()) | Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => {
            Ok(())
        }
        Err(error) => Err(error.to_string()),
    }
}

/// wgpu panics at a driver's error until it has a handler, which `build` gives no chance to set,
/// and at some errors even then.
fn without_panic<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("the graphics driver failed".into()))
}
