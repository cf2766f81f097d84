//! The window: winit's events in, the app's picture out.

mod app_thread;
mod display;
mod keyboard;
mod layout;
mod pacer;
mod present;
mod scaling;
mod shell;
mod surface;

use tokio::runtime::Handle;
use winit::event_loop::EventLoop;

use self::app_thread::{AppThread, UserEvent};
pub use self::display::WindowError;
use self::shell::Shell;
use crate::driver::Start;

/// A connection to the desktop, on which the window can open.
pub struct Desktop(EventLoop<UserEvent>);

impl Desktop {
    /// Connects to the desktop, or says why there is none. It must be called on the main thread.
    pub fn connect() -> Result<Self, WindowError> {
        #[cfg(all(unix, not(target_os = "macos")))]
        display::check()?;
        EventLoop::with_user_event().build().map(Self).map_err(display::explain)
    }

    /// Shows the window until the player leaves, or `stop` resolves. Its sockets run on `runtime`.
    ///
    /// On macOS this may never return, so all that must happen before the program ends belongs in
    /// `finish`. That runs once the screens have closed and sent their last messages.
    pub fn run(
        self,
        runtime: &Handle,
        start: Start,
        stop: impl Future<Output = ()> + Send + 'static,
        finish: impl Future<Output = ()> + Send + 'static,
    ) -> Result<(), WindowError> {
        let app = AppThread::start(self.0.create_proxy(), runtime.clone(), start, stop, finish);
        let mut shell = Shell::new(app);
        self.0.run_app(&mut shell).map_err(display::explain)?;
        shell.failure.map_or(Ok(()), |why| Err(display::failed(&why)))
    }
}
