//! Taking TCP connections, also when the process has run out of file descriptors.

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use arcade_rooms::Limit;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Instant, sleep, timeout};

use super::event_source;
use crate::metrics::Metrics;

/// The wait after a failure, and for the request of a connection that is turned away for it.
const PAUSE: Duration = Duration::from_millis(50);
const WARNING_PERIOD: Duration = Duration::from_secs(60);
const REQUEST_BYTES: u64 = 4096;

pub(super) struct Acceptor {
    socket: TcpListener,
    metrics: Arc<Metrics>,
    /// A descriptor that is given up to take a connection and tell it that there are no more.
    spare: Option<TcpSocket>,
    next_warning: Instant,
}

impl Acceptor {
    pub(super) fn new(socket: TcpListener, metrics: Arc<Metrics>) -> Self {
        Self { socket, metrics, spare: TcpSocket::new_v4().ok(), next_warning: Instant::now() }
    }

    pub(super) async fn next(&mut self) -> (TcpStream, IpAddr) {
        loop {
            match self.socket.accept().await {
                Ok((stream, from)) => {
                    self.spare = self.spare.take().or_else(|| TcpSocket::new_v4().ok());
                    if self.spare.is_some() {
                        stream.set_nodelay(true).ok();
                        return (stream, from.ip().to_canonical());
                    }
                    timeout(PAUSE, stream.readable()).await.ok();
                    reject(stream, self.metrics.reached(Limit::Descriptors));
                }
                Err(error) if is_the_clients_fault(&error) => {}
                Err(error) => self.make_room(&error).await,
            }
        }
    }

    async fn make_room(&mut self, error: &io::Error) {
        if Instant::now() >= self.next_warning {
            self.next_warning = Instant::now() + WARNING_PERIOD;
            tracing::warn!(%error, "cannot take a connection");
        }
        if self.spare.take().is_none() {
            sleep(PAUSE).await;
        }
    }
}

fn is_the_clients_fault(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset)
}

/// Answers and closes without waiting for anything.
pub(super) fn reject(stream: TcpStream, limit: Limit) {
    let Ok(mut stream) = stream.into_std() else { return };
    let (status, reason) = (super::http::status_of(limit), limit.reason());
    // Closing with unread input would reset the connection, and lose the answer.
    let mut request = Vec::new();
    (&stream).take(REQUEST_BYTES).read_to_end(&mut request).ok();
    let answer = if event_source::is_named_in(&request) {
        event_source::raw_retry(status)
    } else {
        let length = reason.len();
        format!(
            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{reason}"
        )
    };
    stream.write_all(answer.as_bytes()).ok();
}
