//! The ways in which a system asks the program to stop. Each leads to a clean shutdown.

use std::io;

/// Catches Ctrl+C, SIGTERM and the closing of the terminal from now on, and resolves at the first.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = (!ignores_hangup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// Whether the program was started to outlast its terminal, as by `nohup`. Asking the system takes
/// unsafe code, but a child inherits the answer.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    child.is_ok_and(|child| child.status.success())
}

/// Catches Ctrl+C, Ctrl+Break, the closing of the console, a log-off and a shutdown from now on,
/// and resolves at the first.
#[cfg(windows)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut broken) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    let session_end = session_end();
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = broken.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
            () = session_end.notified() => {}
        }
    })
}

/// A program that can open windows hears of a log-off or a shutdown only through one, and winit
/// passes neither on. So this opens a hidden window to hear them.
#[cfg(windows)]
fn session_end() -> std::sync::Arc<tokio::sync::Notify> {
    use winsafe::gui::{WindowMain, WindowMainOpts};
    use winsafe::prelude::*;
    let ended = std::sync::Arc::new(tokio::sync::Notify::new());
    let (notifier, closed) = (ended.clone(), ended.clone());
    std::thread::spawn(move || {
        let style = winsafe::co::WS::OVERLAPPED;
        let window = WindowMain::new(WindowMainOpts { style, ..Default::default() });
        window.on().wm_end_session(move |message| {
            if message.is_session_being_ended {
                notifier.notify_one();
                // Windows kills the program once this returns, so it waits for the program's end.
                loop {
                    std::thread::park();
                }
            }
            Ok(())
        });
        match window.run_main(Some(winsafe::co::SW::HIDE)) {
            // `taskkill` asks a program to stop by closing its windows.
            Ok(_) => closed.notify_one(),
            Err(error) => tracing::warn!(%error, "cannot listen for a shutdown"),
        }
    });
    ended
}
