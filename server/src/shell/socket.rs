//! A WebSocket that its connection's task reads, and that the hub's task writes to at once.
//!
//! A step then costs one system call for each player, and wakes no task. Only when a write would
//! have to wait does the connection's task take over, until it has caught up.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};

use arcade_protocol::{Encoding, ServerMessage, codec};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

/// The library's default is 128 KiB for each connection, and most messages are a few bytes.
const READ_BUFFER_BYTES: usize = 256;
const WRITE_BUFFER_BYTES: usize = 4096;
/// What a waiting message costs beyond its bytes, so that many small ones count too.
const OVERHEAD_BYTES: usize = 64;

/// The connection's end.
pub(super) struct Socket {
    shared: Arc<Mutex<Shared>>,
    /// Dropped with this end, which the hub's end can wait for.
    alive: Option<oneshot::Receiver<()>>,
}

/// The hub's end. Dropping it closes the connection.
pub(super) struct Outgoing {
    shared: Arc<Mutex<Shared>>,
    encoding: Encoding,
    limit: usize,
    alive: oneshot::Sender<()>,
}

struct Shared {
    socket: WebSocket<Stream>,
    /// Whether the writing is left to the connection's task.
    is_behind: bool,
    /// The messages that came while it was.
    backlog: VecDeque<Message>,
    backlog_bytes: usize,
    /// Counts the writes that got through, so that a slow line can be told from a stuck one.
    progress: u64,
    is_closing: bool,
    /// After a fault the library must not read on: it would take in a frame that it has refused.
    is_unreadable: bool,
}

/// A TCP stream that never waits.
struct Stream {
    tcp: TcpStream,
    /// The connection's task.
    waker: Waker,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Unlike `try_read`, this knows after a short read that another would find nothing.
        let (mut cx, mut buffer) = (Context::from_waker(&self.waker), ReadBuf::new(buffer));
        match Pin::new(&mut self.tcp).poll_read(&mut cx, &mut buffer) {
            Poll::Ready(read) => read.map(|()| buffer.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.try_write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn as_poll<T>(result: Result<T, Error>) -> Poll<Result<T, Error>> {
    match result {
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
        result => Poll::Ready(result),
    }
}

impl Shared {
    fn wake(&self) {
        self.socket.get_ref().waker.wake_by_ref();
    }

    /// Tries a write for the hub. The library keeps what does not get through, so the connection's
    /// task meets the same wait or fault when it tries again.
    fn attempt(&mut self, write: impl FnOnce(&mut WebSocket<Stream>) -> Result<(), Error>) {
        if !self.is_behind && write(&mut self.socket).is_err() {
            self.is_behind = true;
            self.wake();
        }
    }

    fn queue(&mut self, frame: Message) {
        self.backlog_bytes += OVERHEAD_BYTES + frame.len();
        self.backlog.push_back(frame);
        self.is_behind = true;
    }

    fn write_backlog(&mut self) -> Result<(), Error> {
        self.socket.flush()?;
        self.progress += 1;
        while let Some(frame) = self.backlog.pop_front() {
            self.backlog_bytes -= OVERHEAD_BYTES + frame.len();
            self.socket.write(frame)?;
        }
        self.backlog = VecDeque::new();
        self.socket.flush()
    }

    fn skip_input(&mut self) -> Result<(), Error> {
        while !self.is_unreadable {
            self.socket.read()?;
        }
        io::copy(self.socket.get_mut(), &mut io::sink())?;
        Ok(())
    }

    fn poll_caught_up(&mut self, cx: &mut Context) -> Poll<Result<(), Error>> {
        self.socket.get_mut().waker.clone_from(cx.waker());
        while self.is_behind {
            ready!(self.socket.get_ref().tcp.poll_write_ready(cx))?;
            self.is_behind = as_poll(self.write_backlog())?.is_pending();
        }
        Poll::Ready(Ok(()))
    }
}

impl Socket {
    /// The server's side of an upgraded connection, from which `read` has been read already.
    pub(super) fn new(tcp: TcpStream, read: Vec<u8>, message_bytes: usize) -> Self {
        let config = (WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES))
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_message_size(Some(message_bytes))
            .max_frame_size(Some(message_bytes));
        let stream = Stream { tcp, waker: Waker::noop().clone() };
        let shared = Shared {
            socket: WebSocket::from_partially_read(stream, read, Role::Server, Some(config)),
            is_behind: false,
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            progress: 0,
            is_closing: false,
            is_unreadable: false,
        };
        Self { shared: Arc::new(Mutex::new(shared)), alive: None }
    }

    /// The hub's end, for which `limit` bytes may wait.
    pub(super) fn outgoing(&mut self, encoding: Encoding, limit: usize) -> Outgoing {
        let (alive, receiver) = oneshot::channel();
        self.alive = Some(receiver);
        Outgoing { shared: self.shared.clone(), encoding, limit, alive }
    }

    /// Queues `frame`, which leaves during the next [`Self::next`] or [`Self::close`].
    pub(super) fn queue(&self, frame: Message) {
        lock(&self.shared).queue(frame);
    }

    /// The client's next frame, or `None` once a write has failed or the hub is done. A client is
    /// heard only when it has been sent all that waits for it.
    pub(super) async fn next(&self) -> Option<Result<Message, Error>> {
        poll_fn(|cx| {
            let mut shared = lock(&self.shared);
            if ready!(shared.poll_caught_up(cx)).is_err() || shared.is_closing {
                return Poll::Ready(None);
            }
            let frame = ready!(as_poll(shared.socket.read()));
            // The library has queued a pong.
            shared.is_behind = matches!(frame, Ok(Message::Ping(_)));
            shared.is_unreadable = frame.is_err();
            Poll::Ready(Some(frame))
        })
        .await
    }

    /// Sends `farewell` after all that waits, and reads until the client has closed too: closing
    /// with unread input would reset the connection, and lose what was just sent.
    pub(super) async fn close(&self, farewell: Message) {
        self.queue(farewell);
        poll_fn(|cx| lock(&self.shared).poll_caught_up(cx)).await.ok();
        poll_fn(|_| as_poll(lock(&self.shared).skip_input())).await.ok();
    }

    /// While writes have to wait: a number that grows as they get through.
    pub(super) fn progress_if_behind(&self) -> Option<u64> {
        let shared = lock(&self.shared);
        shared.is_behind.then_some(shared.progress)
    }

    /// Whether the hub has let go of the connection.
    pub(super) fn is_abandoned(&self) -> bool {
        lock(&self.shared).is_closing
    }
}

impl Outgoing {
    /// Adds `message` to those that the next [`Self::flush`] sends. False if too much was waiting
    /// already; one large message alone, such as a replay, is fine.
    pub(super) fn push(&self, message: &ServerMessage) -> bool {
        let frame = match self.encoding {
            Encoding::Bincode => Message::binary(codec::encode(message)),
            Encoding::Json => Message::text(codec::encode_json(message)),
        };
        let mut shared = lock(&self.shared);
        let has_room = shared.backlog_bytes <= self.limit;
        if shared.is_behind {
            shared.queue(frame);
        } else {
            shared.attempt(|socket| socket.write(frame));
        }
        has_room
    }

    pub(super) fn flush(&self) {
        lock(&self.shared).attempt(WebSocket::flush);
    }

    /// Closes the connection after what was pushed, and waits until its task has ended.
    pub(super) async fn close(&mut self) {
        self.let_go();
        self.alive.closed().await;
    }

    fn let_go(&self) {
        let mut shared = lock(&self.shared);
        shared.is_closing = true;
        shared.wake();
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        self.let_go();
    }
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpListener;

    use super::*;

    const MESSAGE_BYTES: usize = 1024;

    async fn pair() -> (Socket, WebSocket<std::net::TcpStream>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let tcp = listener.accept().await.unwrap().0;
        tcp.writable().await.unwrap();
        let client = WebSocket::from_raw_socket(client, Role::Client, None);
        (Socket::new(tcp, Vec::new(), MESSAGE_BYTES), client)
    }

    #[tokio::test]
    async fn a_client_that_falls_behind_gets_every_message_in_order_and_then_the_close() {
        let (mut socket, mut client) = pair().await;
        let outgoing = socket.outgoing(Encoding::Bincode, 100_000);
        let message = |number: usize| ServerMessage::Achieved(format!("{number:5000}"));
        let is_taken = |&number: &usize| {
            let has_room = outgoing.push(&message(number));
            outgoing.flush();
            has_room
        };
        let last = (0..).find(|number| !is_taken(number)).unwrap();
        assert!(socket.progress_if_behind().is_some());
        drop(outgoing);

        let reading = tokio::task::spawn_blocking(move || {
            for number in 0..=last {
                assert_eq!(client.read().unwrap().into_data(), codec::encode(&message(number)));
            }
            assert!(client.read().unwrap().is_close());
        });
        assert!(socket.next().await.is_none());
        socket.close(Message::Close(None)).await;
        reading.await.unwrap();
    }

    #[tokio::test]
    async fn an_oversized_message_is_skipped_so_that_its_sender_hears_the_farewell() {
        let (socket, mut client) = pair().await;
        let sending = tokio::task::spawn_blocking(move || {
            // More than the system's buffers hold.
            client.send(Message::binary(vec![0; 16 << 20])).unwrap();
            assert!(client.read().unwrap().is_close());
        });
        assert!(matches!(socket.next().await, Some(Err(Error::Capacity(_)))));
        socket.close(Message::Close(None)).await;
        drop(socket);
        sending.await.unwrap();
    }
}
