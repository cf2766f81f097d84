//! The window itself, with its presenter.

use std::ops::RangeInclusive;
use std::sync::Arc;

use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use super::present::Presenter;
use super::scaling::{Placement, Scaling};
use crate::cabinets;
use crate::draw::{HEIGHT, Rect, WIDTH};

/// `pixels` or `softbuffer` here takes the choice away from the program.
const OVERRIDE: &str = "ARCADE_RENDERER";
/// The share of the display's width or height that a new window takes.
const SHARE: f64 = 0.85;
/// The shares that it may take instead, to get a whole scale and so the sharpest picture.
const WHOLE_SCALE_SHARES: RangeInclusive<f64> = 0.75..=0.9;
/// The logical pixels that are left for a title bar and a task bar.
const BARS_HEIGHT: f64 = 80.0;

/// What the app wants the window to be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct WindowState {
    pub(super) title: String,
    pub(super) text_field: Option<Rect>,
    pub(super) is_fullscreen: bool,
    pub(super) scaling: Scaling,
}

pub(super) struct Surface {
    presenter: Presenter,
    pub(super) window: Arc<Window>,
    pub(super) state: WindowState,
}

impl Surface {
    pub(super) fn open(event_loop: &ActiveEventLoop) -> Result<Self, String> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let size = monitor.and_then(|it| first_size(it.size(), it.scale_factor()));
        let attributes = attributes(size.unwrap_or(LogicalSize::new(WIDTH, HEIGHT).cast()).into());
        let wanted = std::env::var(OVERRIDE).unwrap_or_default();
        if wanted != "softbuffer" {
            let gpu = |window: &Arc<Window>| Presenter::gpu(window, wanted == "pixels");
            match Self::create(event_loop, attributes.clone(), gpu) {
                Ok(surface) => return Ok(surface),
                Err(why) => tracing::info!(why, "not presenting through pixels"),
            }
        }
        Self::create(event_loop, attributes, Presenter::cpu)
    }

    /// Each presenter gets a new window: on Windows, one that has had a swap chain shows nothing else.
    fn create(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        presenter: impl FnOnce(&Arc<Window>) -> Result<Presenter, String>,
    ) -> Result<Self, String> {
        let window = event_loop.create_window(attributes.with_visible(false));
        let window = Arc::new(window.map_err(|error| error.to_string())?);
        let presenter = presenter(&window)?;
        window.set_visible(true);
        Ok(Self { presenter, window, state: WindowState::default() })
    }

    pub(super) fn set_state(&mut self, state: WindowState) {
        let before = std::mem::replace(&mut self.state, state);
        let WindowState { title, text_field, is_fullscreen, .. } = &self.state;
        if *title != before.title {
            self.window.set_title(title);
        }
        if *is_fullscreen != before.is_fullscreen {
            self.window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        // An input method would swallow the keys of a game.
        if *text_field != before.text_field {
            self.window.set_ime_allowed(text_field.is_some());
            if let Some(field) = text_field {
                let corner = self.placement().to_window(field.x, field.bottom());
                self.window.set_ime_cursor_area(corner, PhysicalSize::new(1, 1));
            }
        }
    }

    pub(super) fn placement(&self) -> Placement {
        Placement::new(self.window.inner_size(), self.state.scaling)
    }

    /// Shows `rgba`. If the graphics card fails, a window that needs none takes this one's place.
    pub(super) fn present(
        &mut self,
        event_loop: &ActiveEventLoop,
        rgba: &[u8],
    ) -> Result<(), String> {
        let placement = self.placement();
        match self.presenter.present(&self.window, rgba, placement) {
            Err(why) if matches!(self.presenter, Presenter::Gpu(..)) => {
                tracing::warn!(why, "presenting failed");
                let mut attributes = attributes(placement.window.into());
                attributes.position = self.window.outer_position().ok().map(Into::into);
                let old =
                    std::mem::replace(self, Self::create(event_loop, attributes, Presenter::cpu)?);
                self.set_state(old.state);
                Ok(())
            }
            presented => presented,
        }
    }
}

/// The size at which the window opens on a display, unless that is too small for the picture.
///
/// It is logical because Wayland tells a window its scale factor only after it has opened.
fn first_size(display: PhysicalSize<u32>, scale_factor: f64) -> Option<LogicalSize<f64>> {
    let (display, picture) =
        (display.cast::<f64>(), PhysicalSize::new(WIDTH, HEIGHT).cast::<f64>());
    let full = (display.width / picture.width).min(display.height / picture.height);
    let between_bars = (display.height - BARS_HEIGHT * scale_factor) / picture.height;
    let whole = (full * WHOLE_SCALE_SHARES.end()).min(between_bars).floor();
    let scale = match WHOLE_SCALE_SHARES.contains(&(whole / full)) {
        true => whole,
        // In fortieths, both sides are whole pixels.
        false => ((full * SHARE).min(between_bars) * 40.0).round() / 40.0,
    };
    let size = PhysicalSize::new(picture.width * scale, picture.height * scale);
    (scale >= 1.0).then(|| size.to_logical(scale_factor))
}

fn attributes(size: Size) -> WindowAttributes {
    let (rgba, side) = cabinets::icon();
    Window::default_attributes()
        .with_title("Arcade")
        .with_window_icon(Icon::from_rgba(rgba, side, side).ok())
        .with_inner_size(size)
        .with_min_inner_size(PhysicalSize::new(WIDTH, HEIGHT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_opens_at_most_of_the_display_and_at_a_whole_scale_if_one_is_near() {
        for (display, scale_factor, window) in [
            ((1366, 768), 1.0, Some((1168, 657))),
            ((1440, 900), 1.0, Some((1280, 720))),
            ((1920, 1080), 1.0, Some((1632, 918))),
            ((1920, 1080), 1.5, Some((1632, 918))),
            ((1920, 1080), 2.5, Some((1568, 882))),
            ((2560, 1440), 1.0, Some((1920, 1080))),
            ((2880, 1800), 2.0, Some((2560, 1440))),
            ((3840, 2160), 2.0, Some((3200, 1800))),
            ((1080, 1920), 1.0, Some((912, 513))),
            ((640, 480), 1.0, None),
            ((0, 0), 1.0, None),
        ] {
            let size = first_size(display.into(), scale_factor);
            let pixels = size.map(|it| <(u32, u32)>::from(it.to_physical::<u32>(scale_factor)));
            assert_eq!(pixels, window, "{display:?} at {scale_factor}");
        }
    }
}
