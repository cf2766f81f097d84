//! The window itself, with its presenter.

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
        let attributes = attributes(first_size(event_loop));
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

/// The largest whole scale that leaves room around the window.
fn first_size(event_loop: &ActiveEventLoop) -> Size {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let fitting =
        monitor.map(|m| (m.size().width * 9 / 10 / WIDTH).min(m.size().height * 9 / 10 / HEIGHT));
    match fitting.filter(|&scale| scale > 0) {
        Some(scale) => PhysicalSize::new(WIDTH * scale, HEIGHT * scale).into(),
        None => LogicalSize::new(WIDTH, HEIGHT).into(),
    }
}

fn attributes(size: Size) -> WindowAttributes {
    let (rgba, side) = cabinets::icon();
    Window::default_attributes()
        .with_title("Arcade")
        .with_window_icon(Icon::from_rgba(rgba, side, side).ok())
        .with_inner_size(size)
        .with_min_inner_size(PhysicalSize::new(WIDTH, HEIGHT))
}
