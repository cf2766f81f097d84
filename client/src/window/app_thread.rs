//! The thread that runs the screens and their sessions.
//!
//! A desktop can hold the window's thread up for as long as it likes, as Windows does while the
//! window is dragged. The app draws when the window asks, and goes on undrawn when it does not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use arcade_protocol::Secret;
use tokio::runtime::Handle;
use winit::event_loop::EventLoopProxy;

use super::scaling::Scaling;
use super::surface::WindowState;
use crate::cabinets;
use crate::driver::{Driver, Start};
use crate::keys::Position;
use crate::socket::Network;
use crate::sound::Speaker;
use crate::ui::{App, Effect, Event};

/// How often a still picture is looked at again, for the clocks on it and for the heartbeat.
const IDLE_FRAME: Duration = Duration::from_millis(250);
/// How long a frame that is due waits for the window, before it runs undrawn.
const DRAW_TIMEOUT: Duration = Duration::from_millis(50);

/// What the app tells the window.
#[derive(Debug)]
pub(super) enum UserEvent {
    /// A still picture may have changed.
    Redraw,
    State(WindowState),
    Copy(String),
    /// The app has ended.
    Quit,
}

/// What the app is told.
pub(super) enum Request {
    Event(Event),
    /// What the keyboard's layout puts on each key.
    Layout(Vec<(Position, char)>),
    /// News for the player, good or bad.
    Toast(Result<String, String>),
    /// A socket has something new.
    Network,
    /// Draws a frame into this buffer, and sends it back.
    Draw(Vec<u8>, Sender<Frame>),
    Close,
}

pub(super) struct Frame {
    pub(super) rgba: Vec<u8>,
    /// Whether the picture moves. If so the window asks for the next frame by itself.
    pub(super) is_animating: bool,
}

/// The window's handle on the app. Dropping it closes the app, and waits for that.
pub(super) struct AppThread {
    requests: Sender<Request>,
    thread: Option<JoinHandle<()>>,
}

impl AppThread {
    pub(super) fn start(
        window: EventLoopProxy<UserEvent>,
        runtime: Handle,
        start: Start,
        stop: impl Future<Output = ()> + Send + 'static,
        finish: impl Future<Output = ()> + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (closer, waker) = (requests.clone(), requests.clone());
        runtime.spawn(async move {
            stop.await;
            closer.send(Request::Close).ok();
        });
        // One wake-up does for all the messages that come before the next frame.
        let is_woken = Arc::new(AtomicBool::new(false));
        let flag = is_woken.clone();
        let wake = move || {
            if !flag.swap(true, Ordering::AcqRel) {
                waker.send(Request::Network).ok();
            }
        };
        let thread = thread::spawn(move || {
            let network = Network::new(runtime.clone(), start.keyring(), wake);
            let sockets = network.clone();
            let driver =
                Driver::new(start, move || Box::new(sockets.socket()), Secret::random_seed());
            Runner::new(driver, window, is_woken).run(inbox);
            runtime.block_on(async {
                network.drain().await;
                finish.await;
            });
        });
        Self { requests, thread: Some(thread) }
    }

    pub(super) fn send(&self, request: Request) {
        // An app that has ended has told the window so.
        self.requests.send(request).ok();
    }

    /// The frame of this moment, in `buffer`. `None` once the app has ended.
    pub(super) fn draw(&self, buffer: Vec<u8>) -> Option<Frame> {
        let (reply, frame) = mpsc::channel();
        self.send(Request::Draw(buffer, reply));
        frame.recv().ok()
    }
}

impl Drop for AppThread {
    fn drop(&mut self) {
        self.send(Request::Close);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
    }
}

struct Runner {
    driver: Driver,
    speaker: Speaker,
    window: EventLoopProxy<UserEvent>,
    /// What the window was last told to be.
    state: WindowState,
    started: Instant,
    /// When the next frame should run.
    due: Instant,
    /// Whether the window knows that a frame is due.
    is_draw_expected: bool,
    is_woken: Arc<AtomicBool>,
}

impl Runner {
    fn new(driver: Driver, window: EventLoopProxy<UserEvent>, is_woken: Arc<AtomicBool>) -> Self {
        let (speaker, started) = (Speaker::open(cabinets::soundtracks()), Instant::now());
        let state = WindowState::default();
        Self {
            driver,
            speaker,
            window,
            state,
            started,
            due: started,
            is_draw_expected: false,
            is_woken,
        }
    }

    fn run(mut self, inbox: Receiver<Request>) {
        while !self.driver.app.has_quit() {
            let deadline = if self.is_draw_expected { self.due + DRAW_TIMEOUT } else { self.due };
            match inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Request::Close) | Err(RecvTimeoutError::Disconnected) => break,
                Ok(request) => self.serve(request),
                Err(_) if self.is_draw_expected => self.frame(false),
                Err(_) => {
                    self.is_draw_expected = true;
                    self.tell(UserEvent::Redraw);
                }
            }
            self.carry_out_effects();
        }
        self.driver.close();
    }

    fn serve(&mut self, request: Request) {
        self.due = self.due.min(Instant::now());
        let app = &mut self.driver.app;
        match request {
            Request::Event(event) => self.driver.event(event, self.started.elapsed()),
            Request::Layout(keys) => keys.into_iter().for_each(|(at, c)| app.learn_key(at, c)),
            Request::Toast(Ok(news)) => app.ui.tell(news),
            Request::Toast(Err(error)) => app.ui.warn(error),
            Request::Draw(mut rgba, reply) => {
                self.frame(true);
                self.driver.app.rgba().clone_into(&mut rgba);
                self.is_draw_expected = self.driver.app.ui.output.is_animating;
                reply.send(Frame { rgba, is_animating: self.is_draw_expected }).ok();
            }
            Request::Network | Request::Close => {}
        }
    }

    fn frame(&mut self, draws: bool) {
        let now = Instant::now();
        self.is_woken.store(false, Ordering::Release);
        self.driver.frame(now - self.started, draws);
        self.due = if self.driver.app.ui.output.is_animating { now } else { now + IDLE_FRAME };
        let state = window_state(&self.driver.app);
        if state != self.state {
            self.tell(UserEvent::State(state.clone()));
            self.state = state;
        }
    }

    fn carry_out_effects(&mut self) {
        for effect in std::mem::take(&mut self.driver.for_window) {
            match effect {
                Effect::Sound(command) => self.speaker.send(command),
                Effect::Copy(text) => self.tell(UserEvent::Copy(text)),
                _ => {}
            }
        }
    }

    fn tell(&self, event: UserEvent) {
        self.window.send_event(event).ok();
    }
}

/// Closes the window however the app ends, by a panic too.
impl Drop for Runner {
    fn drop(&mut self) {
        self.tell(UserEvent::Quit);
    }
}

fn window_state(app: &App) -> WindowState {
    let settings = app.ui.settings();
    WindowState {
        title: app.title(),
        text_field: app.ui.canvas.content.field(),
        is_fullscreen: settings.fullscreen,
        scaling: if settings.integer_scaling { Scaling::Integer } else { Scaling::Fill },
    }
}
