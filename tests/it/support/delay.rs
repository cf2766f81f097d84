//! A server that is far away.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep_until};

/// A proxy on loopback that holds every byte back for `delay` in each direction.
pub(crate) fn delaying_proxy(server: String, delay: Duration) -> String {
    let pipe = move |mut from: OwnedReadHalf, mut to: OwnedWriteHalf| {
        let (held, mut due) = tokio::sync::mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = from.read(&mut bytes).await {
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
            pipe(near.0, far.1);
            pipe(far.0, near.1);
        }
    };
    // A thread of its own, since a test may block while it waits for a program.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(relay));
    address
}
