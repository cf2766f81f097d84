//! A server that is far away, or on a line that fails.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep_until};

/// A proxy on loopback that holds every byte back for `delay` in each direction.
pub(crate) fn delaying_proxy(server: String, delay: Duration) -> String {
    proxy(server, delay, Arc::default())
}

/// How a line behaves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Line {
    #[default]
    Sound,
    /// Each connection ends at its next byte.
    Cut,
    /// The connection that next carries this text ends once it has carried a `COMMIT` too.
    #[cfg_attr(not(unix), allow(dead_code))]
    LosesAnswerTo(&'static str),
}

/// The same over a `line` that the caller can change.
pub(crate) fn proxy(server: String, delay: Duration, line: Arc<Mutex<Line>>) -> String {
    let pipe = move |mut from: OwnedReadHalf, mut to: OwnedWriteHalf, is_lost: Arc<Mutex<bool>>| {
        let (line, mut is_doomed) = (line.clone(), false);
        let (held, mut due) = tokio::sync::mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = from.read(&mut bytes).await {
                let (mut line, text) =
                    (line.lock().unwrap(), String::from_utf8_lossy(&bytes[..count]));
                if *line == Line::Cut || *is_lost.lock().unwrap() {
                    break;
                } else if matches!(*line, Line::LosesAnswerTo(sought) if text.contains(sought)) {
                    (*line, is_doomed) = (Line::Sound, true);
                }
                *is_lost.lock().unwrap() |= is_doomed && text.contains("COMMIT");
                held.send((Instant::now() + delay, bytes[..count].to_vec())).ok();
            }
        });
        tokio::spawn(async move {
            while let Some((at, bytes)) = due.recv().await {
                sleep_until(at).await;
                to.write_all(&bytes).await.ok();
            }
        });
    };
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    listener.set_nonblocking(true).unwrap();
    let relay = async move {
        let listener = TcpListener::from_std(listener).unwrap();
        while let Ok((near, _)) = listener.accept().await {
            let Ok(far) = TcpStream::connect(&server).await else { continue };
            let [near, far] = [near, far].map(|stream| {
                stream.set_nodelay(true).unwrap();
                stream.into_split()
            });
            let is_lost = Arc::new(Mutex::new(false));
            pipe(near.0, far.1, is_lost.clone());
            pipe(far.0, near.1, is_lost);
        }
    };
    // A thread of its own, since a test may block while it waits for a program.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(relay));
    address
}
