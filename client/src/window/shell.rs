//! The event loop's handler: it feeds the app, and paces its frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{Ime, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window, WindowId};

use super::keyboard::{self, Meaning};
use super::present::{Placement, Presenter};
use super::{UserEvent, WindowError, layout};
use crate::cabinets;
use crate::draw::{HEIGHT, Rect, WIDTH};
use crate::driver::Driver;
use crate::settings::Volume;
use crate::sound::Speaker;
use crate::ui::{App, Effect, Event};

/// How often a still picture is looked at again, for the clocks on it and for the heartbeat.
const IDLE_FRAME: Duration = Duration::from_millis(250);
/// How often a match is advanced in a window that cannot be seen.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);
const DEFAULT_MILLIHERTZ: u32 = 60_000;
/// A touchpad's pixels for one row of a menu.
const WHEEL_PIXELS: f64 = 40.0;

/// The window, and what it was last told.
struct Surface {
    window: Arc<Window>,
    /// `None` only while it is being replaced.
    presenter: Option<Presenter>,
    shown: Vec<u8>,
    title: String,
    text_field: Option<Rect>,
    is_fullscreen: bool,
    refresh: Duration,
}

pub(super) struct Shell {
    driver: Driver,
    speaker: Speaker,
    surface: Option<Surface>,
    clipboard: Option<arboard::Clipboard>,
    started: Instant,
    next_frame: Instant,
    is_woken: Arc<AtomicBool>,
    is_occluded: bool,
    has_had_focus: bool,
    modifiers: ModifiersState,
    pointer: Option<(i32, i32)>,
    wheel: f64,
    failure: Option<String>,
}

impl Shell {
    pub(super) fn new(driver: Driver, is_woken: Arc<AtomicBool>) -> Self {
        let now = Instant::now();
        Self {
            driver,
            speaker: Speaker::open(cabinets::soundtracks()),
            surface: None,
            clipboard: None,
            started: now,
            next_frame: now,
            is_woken,
            is_occluded: false,
            has_had_focus: false,
            modifiers: ModifiersState::empty(),
            pointer: None,
            wheel: 0.0,
            failure: None,
        }
    }

    pub(super) fn finish(mut self) -> Result<(), WindowError> {
        self.driver.close();
        self.failure.map_or(Ok(()), |why| Err(WindowError::Failed(why)))
    }

    fn event(&mut self, event: Event) {
        self.driver.event(event, self.started.elapsed());
        self.carry_out_effects();
        self.hurry();
    }

    fn carry_out_effects(&mut self) {
        for effect in std::mem::take(&mut self.driver.for_window) {
            match effect {
                Effect::Play(sound) => self.speaker.effect(sound),
                Effect::Music(tune, volumes) => {
                    let [music, effects] = volumes.map(|v| f32::from(v.0) / f32::from(Volume::MAX));
                    self.speaker.volumes(music, effects);
                    self.speaker.music(tune);
                }
                Effect::Copy(text) => self.copy(text),
                _ => {}
            }
        }
    }

    /// A moving picture has its next frame coming anyway.
    fn hurry(&mut self) {
        if !self.driver.app.ui.output.is_animating {
            self.next_frame = self.next_frame.min(Instant::now());
        }
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        // On X11, copied text is lost when the clipboard is closed, so it stays open.
        let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }

    fn paste(&mut self) {
        if self.driver.app.ui.output.text_field.is_some() {
            match self.clipboard().and_then(arboard::Clipboard::get_text) {
                Ok(text) => self.event(Event::Text(text)),
                Err(_) => self.driver.app.ui.warn("The clipboard holds no text."),
            }
        }
    }

    fn copy(&mut self, text: String) {
        match self.clipboard().and_then(|clipboard| clipboard.set_text(text)) {
            Ok(()) => self.driver.app.ui.tell("Copied. Paste it to your friend."),
            Err(error) => self.driver.app.ui.warn(format!("Cannot copy: {error}")),
        }
    }

    fn learn_layout(&mut self) {
        for (position, symbol) in layout::current().unwrap_or_default() {
            self.driver.app.learn_key(position, symbol);
        }
    }

    fn frame(&mut self) -> Result<(), String> {
        let (began, is_visible) = (Instant::now(), !self.is_occluded);
        self.is_woken.store(false, Ordering::Release);
        self.driver.frame(began - self.started, is_visible);
        self.carry_out_effects();
        let Some(surface) = &mut self.surface else { return Ok(()) };
        surface.follow(&self.driver.app);
        let has_changed = is_visible && surface.shown != self.driver.app.rgba();
        if has_changed {
            surface.shown.clear();
            surface.shown.extend_from_slice(self.driver.app.rgba());
            surface.present()?;
        }
        self.next_frame = match (self.driver.app.ui.output.is_animating, is_visible) {
            (false, _) => began + IDLE_FRAME,
            (true, false) => began + HIDDEN_FRAME,
            // Vsync sets the pace. This only limits a graphics driver that ignores it.
            (true, true)
                if has_changed
                    && surface.presenter.as_ref().is_some_and(Presenter::is_synchronised) =>
            {
                began + surface.refresh / 2
            }
            (true, true) => (self.next_frame + surface.refresh)
                .clamp(began + surface.refresh / 2, began + surface.refresh),
        };
        Ok(())
    }

    fn turn_wheel(&mut self, delta: MouseScrollDelta) {
        self.wheel -= match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / WHEEL_PIXELS,
        };
        if self.wheel.abs() >= 1.0 {
            let turn = std::mem::take(&mut self.wheel).signum() as i32;
            self.event(Event::Wheel(turn));
        }
    }

    fn check(&mut self, event_loop: &ActiveEventLoop, result: Result<(), String>) {
        self.failure = self.failure.take().or(result.err());
        if self.failure.is_some() || self.driver.app.has_quit() {
            event_loop.exit();
        }
    }
}

impl Surface {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self, String> {
        // The largest whole scale that leaves room around the window.
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fitting = monitor
            .map(|m| (m.size().width * 9 / 10 / WIDTH).min(m.size().height * 9 / 10 / HEIGHT));
        let (rgba, side) = cabinets::icon();
        let attributes = Window::default_attributes()
            .with_title("Arcade")
            .with_window_icon(Icon::from_rgba(rgba, side, side).ok());
        let attributes = match fitting.filter(|&scale| scale > 0) {
            Some(scale) => {
                attributes.with_inner_size(PhysicalSize::new(WIDTH * scale, HEIGHT * scale))
            }
            None => attributes.with_inner_size(LogicalSize::new(WIDTH, HEIGHT)),
        };
        let attributes = attributes.with_min_inner_size(PhysicalSize::new(WIDTH, HEIGHT));
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|error| error.to_string())?);
        let (presenter, refresh) = (Some(Presenter::new(&window)?), refresh_period(&window));
        Ok(Self {
            window,
            presenter,
            shown: Vec::new(),
            title: String::new(),
            text_field: None,
            is_fullscreen: false,
            refresh,
        })
    }

    /// Makes the window what the app wants it to be.
    fn follow(&mut self, app: &App) {
        let title = app.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let (text_field, is_fullscreen) = (app.ui.output.text_field, app.ui.settings().fullscreen);
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            self.window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        // An input method would swallow the keys of a game.
        if std::mem::replace(&mut self.text_field, text_field) != text_field {
            self.window.set_ime_allowed(text_field.is_some());
            if let Some(field) = text_field {
                let corner =
                    Placement::of(self.window.inner_size()).to_window(field.x, field.bottom());
                self.window.set_ime_cursor_area(corner, PhysicalSize::new(1, 1));
            }
        }
    }

    /// A presenter that fails, as when its surface or its device is lost, gives way to a new one
    /// that needs no graphics card.
    fn present(&mut self) -> Result<(), String> {
        let Some(presenter) = self.presenter.as_mut().filter(|_| !self.shown.is_empty()) else {
            return Ok(());
        };
        let Err(why) = presenter.present(&self.window, &self.shown) else { return Ok(()) };
        tracing::warn!(why, "presenting failed");
        self.presenter = None;
        self.presenter.insert(Presenter::cpu(&self.window)?).present(&self.window, &self.shown)
    }
}

fn refresh_period(window: &Window) -> Duration {
    let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(1000)
        / rate.filter(|&rate| rate >= DEFAULT_MILLIHERTZ / 3).unwrap_or(DEFAULT_MILLIHERTZ)
}

impl ApplicationHandler<UserEvent> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.learn_layout();
            let opened = Surface::open(event_loop).map(|surface| self.surface = Some(surface));
            self.check(event_loop, opened);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        match event {
            UserEvent::Network => self.hurry(),
            UserEvent::Close => event_loop.exit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(surface) = &mut self.surface else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let presented = surface.present();
                self.check(event_loop, presented);
            }
            WindowEvent::Resized(size) => {
                // Windows tells of minimising only in this way.
                self.is_occluded = size.width == 0 || size.height == 0;
                surface.window.request_redraw();
            }
            WindowEvent::Moved(_) => surface.refresh = refresh_period(&surface.window),
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.next_frame) = (is_occluded, Instant::now());
            }
            // A window that opens without the focus has not lost it.
            WindowEvent::Focused(has_focus) if has_focus || self.has_had_focus => {
                self.has_had_focus = true;
                if has_focus {
                    self.learn_layout();
                }
                self.event(Event::Focus(has_focus));
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Synthetic presses are keys that were already down when the focus came.
            WindowEvent::KeyboardInput { event, is_synthetic, .. }
                if !(is_synthetic && event.state.is_pressed()) =>
            {
                match keyboard::read(&event, self.modifiers) {
                    Some(Meaning::Event(event)) => self.event(event),
                    Some(Meaning::Paste) => self.paste(),
                    None => {}
                }
            }
            WindowEvent::Ime(Ime::Commit(text)) => self.event(Event::Text(text)),
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.event(Event::Composing(text)),
            WindowEvent::CursorMoved { position, .. } => {
                let at = Placement::of(surface.window.inner_size()).to_picture(position);
                // The first report is of where the pointer happened to lie, and selects nothing.
                if self.pointer.replace(at).is_some_and(|before| before != at) {
                    self.event(Event::Pointer(at.0, at.1));
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. }
                if state.is_pressed() =>
            {
                if let Some((x, y)) = self.pointer {
                    self.event(Event::Click(x, y));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.turn_wheel(delta),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if Instant::now() >= self.next_frame && self.surface.is_some() && !event_loop.exiting() {
            let framed = self.frame();
            self.check(event_loop, framed);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    /// The window and its presenter must go while the connection to the desktop is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }
}
