//! The sending half of a WebSocket, with a count of every byte that waits in it.
//!
//! Whoever holds the hub writes small frames straight to the socket, so a step wakes no task.
//! `docs/contributors/performance.md` has what that gains. Large frames, and all that the socket
//! will not take at once, are left to the connection's own task.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use arcade_protocol::Encoding;
use socket2::SockRef;
use tokio::io::AsyncWrite;
use tokio::net::tcp::OwnedWriteHalf;
use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::lock;
use crate::runtime::{Frame, Sink};

/// A frame of this size is shared between its recipients, and a smaller one is copied.
const LARGE_BYTES: usize = 4096;
/// What is allocated for the frames of one write. None is kept while nothing waits.
const USUAL_BYTES: usize = 128;
/// The system's own send buffer is one part in this many of the limit.
const SYSTEM_SHARE: usize = 4;

pub(super) struct Sender {
    tcp: OwnedWriteHalf,
    limit: usize,
    queue: Mutex<Queue>,
    /// Notified when the connection's task has to write, or to close.
    work: Notify,
    /// Notified when that task has written.
    progress: Notify,
}

#[derive(Default)]
struct Queue {
    chunks: VecDeque<Chunk>,
    /// Small frames that follow the chunks.
    tail: Vec<u8>,
    /// Whether the writing is left to the connection's task.
    is_behind: bool,
    is_closed: bool,
}

struct Chunk {
    head: Vec<u8>,
    body: Bytes,
    written: usize,
    is_replaceable: bool,
}

impl Chunk {
    fn new(head: Vec<u8>, body: Bytes, is_replaceable: bool) -> Self {
        Self { head, body, written: 0, is_replaceable }
    }

    fn len(&self) -> usize {
        self.head.len() + self.body.len()
    }
}

impl Queue {
    fn seal_tail(&mut self) {
        if !self.tail.is_empty() {
            let head = std::mem::take(&mut self.tail).into_boxed_slice().into_vec();
            self.chunks.push_back(Chunk::new(head, Bytes::new(), false));
        }
    }

    /// Whether no more than `limit` waits. One larger message, such as a replay, may wait besides.
    fn fits(&self, limit: usize) -> bool {
        let lengths = self.chunks.iter().map(Chunk::len);
        let oversized = lengths.clone().max().filter(|&largest| largest > limit / 2);
        self.tail.len() + lengths.sum::<usize>() - oversized.unwrap_or(0) <= limit
    }

    /// Drops the replaceable frames that have not begun to leave, but for the newest.
    fn drop_replaced(&mut self) {
        let mut later = self.chunks.iter().filter(|chunk| chunk.is_replaceable).count();
        self.chunks.retain(|chunk| {
            later -= usize::from(chunk.is_replaceable);
            !chunk.is_replaceable || chunk.written > 0 || later == 0
        });
    }
}

impl Sender {
    /// A sender for which `limit` bytes may wait, here and in the system's buffer together.
    pub(super) fn new(tcp: OwnedWriteHalf, limit: usize) -> Arc<Self> {
        let system = limit / SYSTEM_SHARE;
        // Linux doubles the size that it is given.
        SockRef::from(tcp.as_ref()).set_send_buffer_size(system / 2).ok();
        let (queue, work, progress) = Default::default();
        Arc::new(Self { tcp, limit: limit - system, queue, work, progress })
    }

    pub(super) fn is_behind(&self) -> bool {
        lock(&self.queue).is_behind
    }

    /// Waits until the connection's task has to write. False once the engine has closed it.
    pub(super) async fn has_work(&self) -> bool {
        loop {
            let (is_behind, is_closed) = {
                let queue = lock(&self.queue);
                (queue.is_behind, queue.is_closed)
            };
            if is_behind || is_closed {
                return !is_closed;
            }
            self.work.notified().await;
        }
    }

    /// Waits until the socket takes bytes, or the engine closes the connection.
    pub(super) async fn writable(&self) -> io::Result<()> {
        tokio::select! {
            ready = self.tcp.writable() => ready,
            () = self.work.notified() => Ok(()),
        }
    }

    /// Writes as much of the oldest chunk as the socket takes.
    pub(super) fn write_some(&self) -> io::Result<()> {
        let queue = &mut *lock(&self.queue);
        if queue.chunks.is_empty() {
            queue.seal_tail();
        }
        if let Some(chunk) = queue.chunks.front_mut() {
            let in_head = chunk.written.min(chunk.head.len());
            let rest = [&chunk.head[in_head..], &chunk.body[chunk.written - in_head..]];
            chunk.written += match self.tcp.try_write_vectored(&rest.map(IoSlice::new)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
                written => written?,
            };
        }
        queue.chunks.pop_front_if(|chunk| chunk.written == chunk.len());
        if queue.chunks.is_empty() && queue.tail.is_empty() {
            (queue.chunks, queue.is_behind) = (VecDeque::new(), false);
        }
        self.progress.notify_waiters();
        Ok(())
    }

    /// Waits until there is room for the answer to another call.
    pub(super) async fn has_room(&self) {
        let is_full = || {
            let queue = lock(&self.queue);
            let kept = queue.chunks.iter().filter(|chunk| !chunk.is_replaceable).map(Chunk::len);
            queue.is_behind && queue.tail.len() + kept.sum::<usize>() > self.limit / 4
        };
        loop {
            let progress = self.progress.notified();
            if !is_full() {
                return;
            }
            progress.await;
        }
    }
}

/// Where the WebSocket library writes its own frames, such as a pong. Each is taken whole, so it
/// cannot land inside a message.
pub(super) struct ControlWriter(pub(super) Arc<Sender>);

impl AsyncWrite for ControlWriter {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frame: &[u8]) -> Poll<io::Result<usize>> {
        let mut queue = lock(&self.0.queue);
        if queue.is_behind && !queue.is_closed && !queue.fits(self.0.limit) {
            return Poll::Ready(Err(io::ErrorKind::OutOfMemory.into()));
        }
        queue.tail.extend_from_slice(frame);
        drop(queue);
        self.0.flush();
        Poll::Ready(Ok(frame.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

impl Sink for Sender {
    fn push(&self, frame: &Frame) -> bool {
        let Frame { payload, encoding, is_replaceable } = frame;
        let data = if *encoding == Encoding::Json { Data::Text } else { Data::Binary };
        let header = FrameHeader { opcode: OpCode::Data(data), ..FrameHeader::default() };
        let write_header = |to: &mut Vec<u8>| header.format(payload.len() as u64, to).is_ok();
        let queue = &mut *lock(&self.queue);
        if queue.tail.len() + payload.len() >= LARGE_BYTES {
            queue.seal_tail();
        }
        if payload.len() < LARGE_BYTES {
            queue.tail.reserve(USUAL_BYTES.saturating_sub(queue.tail.len()));
            write_header(&mut queue.tail);
            queue.tail.extend_from_slice(payload);
        } else {
            let mut head = Vec::new();
            write_header(&mut head);
            queue.chunks.push_back(Chunk::new(head, payload.clone(), *is_replaceable));
        }
        if !queue.fits(self.limit) {
            queue.drop_replaced();
        }
        queue.fits(self.limit)
    }

    fn flush(&self) {
        let queue = &mut *lock(&self.queue);
        if queue.is_behind {
            return;
        }
        if queue.chunks.is_empty() && !queue.tail.is_empty() {
            // After a failure the connection's task tries again, and meets the same one.
            // The runtime's record of whether the socket is ready would only be a cache miss.
            queue.tail.drain(..SockRef::from(self.tcp.as_ref()).send(&queue.tail).unwrap_or(0));
            queue.tail.shrink_to_fit();
        }
        if !(queue.chunks.is_empty() && queue.tail.is_empty()) {
            queue.is_behind = true;
            self.work.notify_one();
        }
    }

    fn close(&self) {
        lock(&self.queue).is_closed = true;
        self.work.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpListener;
    use tokio_tungstenite::tungstenite::WebSocket;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    const LIMIT: usize = 256 * 1024;

    type Client = WebSocket<std::net::TcpStream>;

    async fn pair() -> (Arc<Sender>, Client) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let tcp = listener.accept().await.unwrap().0;
        tcp.writable().await.unwrap();
        let client = WebSocket::from_raw_socket(client, Role::Client, None);
        (Sender::new(tcp.into_split().1, LIMIT), client)
    }

    fn frame(number: usize, bytes: usize, is_replaceable: bool) -> Frame {
        let payload = (" ".repeat(bytes - 10) + &format!("{number:10}")).into();
        Frame { payload, encoding: Encoding::Json, is_replaceable }
    }

    fn send(sender: &Sender, frame: &Frame) -> bool {
        let fits = sender.push(frame);
        sender.flush();
        fits
    }

    /// The numbers that `client` reads up to `last`, while the connection's task writes.
    async fn read(sender: &Sender, mut client: Client, last: usize) -> Vec<usize> {
        let reading = tokio::task::spawn_blocking(move || {
            let mut numbers = Vec::new();
            while numbers.last() != Some(&last) {
                numbers.push(client.read().unwrap().to_text().unwrap().trim().parse().unwrap());
            }
            numbers
        });
        while sender.is_behind() {
            sender.writable().await.unwrap();
            sender.write_some().unwrap();
        }
        reading.await.unwrap()
    }

    #[tokio::test]
    async fn every_waiting_byte_counts_and_a_client_that_catches_up_gets_all_in_order() {
        for sizes in [&[10][..], &[1000], &[10, 30_000, 3000]] {
            let (sender, client) = pair().await;
            let size = |number: usize| sizes[number % sizes.len()];
            let last = (0..).find(|&n| !send(&sender, &frame(n, size(n), false))).unwrap();
            let taken: usize = (0..last).map(size).sum();
            // The client's own buffer holds some too.
            assert!((LIMIT / 2..2 * LIMIT).contains(&taken), "{taken} bytes of {sizes:?}");
            assert_eq!(read(&sender, client, last).await, Vec::from_iter(0..=last));
        }
    }

    #[tokio::test]
    async fn one_message_may_be_larger_than_the_limit_and_two_may_not() {
        let (sender, _client) = pair().await;
        let fits = [4 * LIMIT, 10, 4 * LIMIT].map(|bytes| send(&sender, &frame(0, bytes, false)));
        assert_eq!(fits, [true, true, false]);
    }

    #[tokio::test]
    async fn a_client_that_is_far_behind_skips_to_the_newest_snapshot_and_misses_nothing_else() {
        let (sender, client) = pair().await;
        for number in 0..100 {
            let bytes = if number % 10 == 0 { 10 } else { 60_000 };
            assert!(send(&sender, &frame(number, bytes, number % 10 > 0)));
        }
        let numbers = read(&sender, client, 99).await;
        assert!(numbers.is_sorted() && numbers.len() < 20, "{numbers:?}");
        assert_eq!(numbers.iter().filter(|number| *number % 10 == 0).count(), 10);
    }
}
