//! `arcade serve`: a dedicated server.

use std::io::{self, Write};

use anyhow::Result;
use arcade_server::{Config, Server, Store};

use crate::args::Options;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) async fn run(options: &Options, Args {}: Args) -> Result<()> {
    let stop = stop_signal()?;
    let mut config = Config::default();
    config.public_url = options.public_url.clone();
    let server = Server::start(config, Store::open(&options.data_dir()?).await?);
    let listener = server.listen(options.listen()).await?;
    // A server whose output nobody reads still serves.
    writeln!(io::stdout(), "listening on {}", listener.address()).ok();
    stop.await;
    tracing::info!("shutting down");
    drop(listener);
    server.shut_down().await;
    Ok(())
}

/// Catches Ctrl+C and SIGTERM from now on, and resolves at the first.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Catches Ctrl+C and the closing of the console from now on, and resolves at the first.
#[cfg(windows)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
