//! The reading half of a WebSocket, and its control frames.
//!
//! Writing never waits here, so this drives the library's state machine itself. Its async wrapper
//! would add two wakers to each connection, and to each message.

use std::future::poll_fn;
use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;
use tokio_tungstenite::tungstenite::protocol::{
    CloseFrame, Role, WebSocketConfig, WebSocketContext,
};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::sender::Sender;

/// The library's default is 128 KiB for each connection, and most messages are a few bytes.
const READ_BUFFER_BYTES: usize = 128;

pub(super) struct Frames {
    state: WebSocketContext,
    tcp: OwnedReadHalf,
    sender: Arc<Sender>,
}

impl Frames {
    /// Goes on after what has been `read` already, and takes messages of up to `limit` bytes.
    pub(super) fn new(
        tcp: OwnedReadHalf,
        read: Vec<u8>,
        sender: Arc<Sender>,
        limit: usize,
    ) -> Self {
        let config = (WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES))
            .max_message_size(Some(limit))
            .max_frame_size(Some(limit));
        let state = WebSocketContext::from_partially_read(read, Role::Server, Some(config));
        Self { state, tcp, sender }
    }

    /// The next message. The library answers a ping by itself.
    pub(super) fn next(&mut self) -> impl Future<Output = Result<Message, Error>> {
        poll_fn(|cx| match self.drive(cx, |state, io| state.read(io)) {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
            read => Poll::Ready(read),
        })
    }

    pub(super) fn ping(&mut self) -> Result<(), Error> {
        self.drive(&mut Context::from_waker(Waker::noop()), |state, io| {
            state.write(io, Message::Ping(Default::default()))?;
            state.flush(io)
        })
    }

    /// Sends `frame`, or the library's answer if the client has closed first.
    pub(super) fn close(&mut self, frame: CloseFrame) {
        let cx = &mut Context::from_waker(Waker::noop());
        self.drive(cx, |state, io| state.close(io, Some(frame))).ok();
    }

    /// Reads until the client closes, and looks at nothing.
    pub(super) async fn discard(&mut self) -> io::Result<()> {
        tokio::io::copy(&mut self.tcp, &mut tokio::io::sink()).await.map(drop)
    }

    fn drive<T>(
        &mut self,
        cx: &mut Context,
        act: impl FnOnce(&mut WebSocketContext, &mut Io) -> T,
    ) -> T {
        act(&mut self.state, &mut Io { tcp: &mut self.tcp, sender: &self.sender, cx })
    }
}

/// The socket as the library expects it.
struct Io<'a, 'b> {
    tcp: &'a mut OwnedReadHalf,
    sender: &'a Sender,
    cx: &'a mut Context<'b>,
}

impl Read for Io<'_, '_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(bytes);
        match Pin::new(&mut *self.tcp).poll_read(self.cx, &mut buffer) {
            Poll::Ready(read) => read.map(|()| buffer.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

impl Write for Io<'_, '_> {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        self.sender.send_control(frame).map(|()| frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
