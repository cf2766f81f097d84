//! The event loop's handler: it passes input to the app, and asks it for frames.

use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalPosition;
use winit::event::{Ime, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::WindowId;

use super::app_thread::{AppThread, Request, UserEvent};
use super::keyboard::{Keystroke, Meaning};
use super::layout;
use super::pacer::Pacer;
use super::surface::Surface;
use crate::ui::Event;

/// How often the screen's refresh rate is read. No event tells every desktop of a change of screen.
const REFRESH_RATE_PERIOD: Duration = Duration::from_secs(1);
/// A touchpad's pixels for one row of a menu.
const WHEEL_PIXELS: f64 = 40.0;

#[derive(Default)]
pub(super) struct Shell {
    surface: Option<Surface>,
    /// `None` once the program is ending.
    app: Option<AppThread>,
    rgba: Vec<u8>,
    pacer: Pacer,
    next_rate_check: Option<Instant>,
    is_frame_wanted: bool,
    is_occluded: bool,
    has_had_focus: bool,
    clipboard: Option<arboard::Clipboard>,
    modifiers: ModifiersState,
    pointer: Option<PhysicalPosition<f64>>,
    is_button_down: bool,
    wheel: f64,
    pub(super) failure: Option<String>,
}

impl Shell {
    pub(super) fn new(app: AppThread) -> Self {
        Self { app: Some(app), is_frame_wanted: true, ..Self::default() }
    }

    fn send(&self, request: Request) {
        if let Some(app) = &self.app {
            app.send(request);
        }
    }

    fn event(&self, event: Event) {
        self.send(Request::Event(event));
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        // On X11, copied text is lost when the clipboard is closed, so it stays open.
        let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }

    fn paste(&mut self) {
        match self.clipboard().and_then(arboard::Clipboard::get_text) {
            Ok(text) => self.event(Event::Text(text)),
            Err(_) => self.send(Request::Toast(Err("The clipboard holds no text.".into()))),
        }
    }

    fn copy(&mut self, text: String) {
        let news = match self.clipboard().and_then(|clipboard| clipboard.set_text(text)) {
            Ok(()) => Ok("Copied. Paste it to your friend.".into()),
            Err(error) => Err(format!("Cannot copy: {error}")),
        };
        self.send(Request::Toast(news));
    }

    fn learn_layout(&self) {
        self.send(Request::Layout(layout::current().unwrap_or_default()));
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), String> {
        let (Some(surface), Some(app)) = (&mut self.surface, &self.app) else { return Ok(()) };
        let now = Instant::now();
        if self.next_rate_check.is_none_or(|due| now >= due) {
            self.next_rate_check = Some(now + REFRESH_RATE_PERIOD);
            let monitor = surface.window.current_monitor();
            self.pacer.set_refresh_rate(monitor.and_then(|m| m.refresh_rate_millihertz()));
        }
        self.pacer.count_frame(now);
        let Some(frame) = app.draw(std::mem::take(&mut self.rgba)) else { return Ok(()) };
        (self.rgba, self.is_frame_wanted) = (frame.rgba, frame.is_animating);
        surface.present(event_loop, &self.rgba)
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
        if let Err(why) = result {
            self.failure.get_or_insert(why);
            event_loop.exit();
        }
    }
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
            UserEvent::Redraw => self.is_frame_wanted = true,
            UserEvent::State(state) => {
                if let Some(surface) = &mut self.surface {
                    surface.set_state(state);
                }
            }
            UserEvent::Copy(text) => self.copy(text),
            UserEvent::Quit => event_loop.exit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // A window that has been replaced still reports its end.
        let Some(surface) = self.surface.as_ref().filter(|s| s.window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let presented = self.redraw(event_loop);
                self.check(event_loop, presented);
            }
            WindowEvent::Resized(size) => {
                // Windows tells of minimising only in this way.
                (self.is_occluded, self.is_frame_wanted) = (size.width.min(size.height) == 0, true);
            }
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.is_frame_wanted) = (is_occluded, true);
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
                match Keystroke::from(event).meaning(self.modifiers) {
                    Some(Meaning::Event(event)) => self.event(event),
                    Some(Meaning::Paste) if surface.state.text_field.is_some() => self.paste(),
                    Some(Meaning::Paste) | None => {}
                }
            }
            WindowEvent::Ime(Ime::Commit(text)) => self.event(Event::Text(text)),
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.event(Event::Composing(text)),
            WindowEvent::CursorMoved { position, .. } => {
                let (x, y) = surface.placement().to_picture(position);
                // The first report is of where the pointer happened to lie, and selects nothing.
                if self.pointer.replace(position).is_some_and(|before| before != position) {
                    self.event(Event::Pointer(x, y));
                    if self.is_button_down {
                        self.event(Event::Drag(x, y));
                    }
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.is_button_down = state.is_pressed();
                let pointer = self.pointer.filter(|_| self.is_button_down);
                if let Some((x, y)) = pointer.map(|at| surface.placement().to_picture(at)) {
                    self.event(Event::Grab(x, y));
                    self.event(Event::Click(x, y));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.turn_wheel(delta),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let wanting = self.surface.as_ref().filter(|_| self.is_frame_wanted && !self.is_occluded);
        event_loop.set_control_flow(match wanting {
            Some(_) if Instant::now() < self.pacer.next => ControlFlow::WaitUntil(self.pacer.next),
            Some(surface) => {
                surface.window.request_redraw();
                self.is_frame_wanted = false;
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
    }

    /// After Cmd+Q on macOS nothing runs but this. The window must go while the connection to the
    /// desktop is still there, and the app stores its games as it goes.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.send(Request::Close);
        (self.surface, self.app) = (None, None);
    }
}
