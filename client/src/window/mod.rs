//! The window: winit's events in, the app's picture out.

mod display;
mod keyboard;
mod layout;
mod present;
mod shell;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arcade_protocol::Secret;
use tokio::runtime::Runtime;
use winit::event_loop::EventLoop;

pub use self::display::WindowError;
use self::shell::Shell;
use crate::driver::{Driver, Start};
use crate::socket::Network;

/// What other threads tell the window.
#[derive(Clone, Copy, Debug)]
enum UserEvent {
    /// A socket has something new.
    Network,
    Close,
}

/// A connection to the desktop, on which the window can open.
pub struct Desktop(EventLoop<UserEvent>);

impl Desktop {
    /// Connects to the desktop, or says why there is none. It must be called on the main thread.
    pub fn connect() -> Result<Self, WindowError> {
        display::check()?;
        EventLoop::with_user_event().build().map(Self).map_err(display::explain)
    }

    /// Shows the window until the player leaves, or `stop` resolves. Its sockets run on `runtime`.
    pub fn run(
        self,
        start: Start,
        runtime: &Runtime,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> Result<(), WindowError> {
        let (closer, waker) = (self.0.create_proxy(), self.0.create_proxy());
        runtime.spawn(async move {
            stop.await;
            closer.send_event(UserEvent::Close).ok();
        });
        // One wake-up does for all the messages that come before the next frame.
        let is_woken = Arc::new(AtomicBool::new(false));
        let flag = is_woken.clone();
        let network = Network::new(runtime.handle().clone(), move || {
            if !flag.swap(true, Ordering::AcqRel) {
                waker.send_event(UserEvent::Network).ok();
            }
        });
        let (sockets, seed) =
            (network.clone(), u128::from_le_bytes(Secret::random().token().0) as u64);
        let driver = Driver::new(start, move || Box::new(sockets.socket()), seed);
        let mut shell = Shell::new(driver, is_woken);
        let ended = self.0.run_app(&mut shell).map_err(display::explain);
        let closed = shell.finish();
        runtime.block_on(network.drain());
        ended.and(closed)
    }
}
