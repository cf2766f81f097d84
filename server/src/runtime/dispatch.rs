//! Carrying out what the hub asks for.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{Cipher, Encoding, Refusal, Response, ServerMessage};
use arcade_rooms::{Client, ConnectionId, Hub, Limit, Output, Peer};
use rustc_hash::FxHashMap;

use super::{Frame, Runtime};

/// Where one connection's frames go. No method waits.
pub(crate) trait Sink: Send + Sync {
    /// Adds a frame to those that the next flush sends. False if too much waits for the client.
    fn push(&self, frame: &Frame) -> bool;

    fn flush(&self);

    /// Ends the connection, after what was pushed.
    fn close(&self);
}

#[derive(Default)]
pub(super) struct Dispatcher {
    connections: FxHashMap<ConnectionId, (Encoding, Peer, Arc<dyn Sink>)>,
    /// Of the connections that are sealed.
    ciphers: FxHashMap<ConnectionId, Cipher>,
    // The rest is empty between calls, and kept for its capacity.
    outputs: Vec<Output>,
    /// One message in each encoding that it has been needed in.
    frames: Vec<Frame>,
    unflushed: Vec<Arc<dyn Sink>>,
    /// The due times of the steps that are unflushed.
    due: Vec<Duration>,
}

impl Dispatcher {
    pub(super) fn add(&mut self, client: &Client, encoding: Encoding, sink: Arc<dyn Sink>) {
        self.connections.insert(client.id, (encoding, client.peer, sink));
    }

    pub(super) fn seal(&mut self, id: ConnectionId, cipher: Cipher) {
        self.ciphers.extend(self.connections.contains_key(&id).then_some((id, cipher)));
    }

    pub(super) fn close(&mut self, id: ConnectionId, hub: &mut Hub) {
        self.ciphers.remove(&id);
        if let Some((.., sink)) = self.connections.remove(&id) {
            sink.close();
            hub.disconnect(id);
        }
    }

    pub(super) fn close_all(&mut self) {
        self.connections.drain().for_each(|(_, (.., sink))| sink.close());
    }

    /// Carries out the hub's outputs, and those that follow from them.
    pub(super) fn dispatch(&mut self, hub: &mut Hub, runtime: &Runtime) {
        let (mut outputs, metrics) = (std::mem::take(&mut self.outputs), &runtime.metrics);
        hub.take_outputs(&mut outputs);
        while !outputs.is_empty() {
            outputs.drain(..).for_each(|output| self.carry_out(output, hub, runtime));
            hub.take_outputs(&mut outputs);
        }
        self.outputs = outputs;
        // Last, so that all of a connection's messages leave in one write.
        self.unflushed.drain(..).for_each(|sink| sink.flush());
        metrics.rooms.set(hub.room_count() as i64);
        metrics.backlog.set(hub.unstored() as i64);
        if !self.due.is_empty() {
            let now = runtime.clock.now();
            let lateness = self.due.drain(..).map(|due| now.saturating_sub(due).as_secs_f64());
            lateness.for_each(|seconds| metrics.lateness.observe(seconds));
        }
    }

    fn carry_out(&mut self, output: Output, hub: &mut Hub, runtime: &Runtime) {
        let metrics = &runtime.metrics;
        match output {
            Output::Send(to, message) => {
                self.note_refusal(&to, &message, runtime);
                for id in to {
                    if !self.send(id, &message, hub, runtime) {
                        metrics.reached(Limit::OutgoingQueue);
                        tracing::debug!(connection = id.0, "dropped a client that does not read");
                        self.close(id, hub);
                    }
                }
                self.frames.clear();
            }
            Output::Close(id) => self.close(id, hub),
            Output::Commit => runtime.wrote.notify_one(),
            Output::Stepped(due) if metrics.is_watched() => {
                metrics.steps.inc();
                self.due.extend(due);
            }
            Output::Stepped(_) => {}
            Output::Reached(limit) => _ = metrics.reached(limit),
        }
    }

    fn note_refusal(&self, to: &[ConnectionId], message: &ServerMessage, runtime: &Runtime) {
        let why = match message {
            ServerMessage::Refused(why)
            | ServerMessage::Reply { response: Response::Refused(why), .. } => {
                runtime.metrics.refused(why);
                let (Refusal::Limit(why) | Refusal::SignIn(why) | Refusal::Nickname(why)) = why
                else {
                    return;
                };
                why
            }
            ServerMessage::Warning(why) => why,
            _ => return,
        };
        for (_, peer, _) in to.iter().filter_map(|id| self.connections.get(id)) {
            runtime.log.refusal(*peer, why);
        }
    }

    /// False if too much waits for the client.
    fn send(
        &mut self,
        id: ConnectionId,
        message: &ServerMessage,
        hub: &mut Hub,
        runtime: &Runtime,
    ) -> bool {
        let Some((encoding, peer, sink)) = self.connections.get(&id) else { return true };
        let mut download = None;
        if let ServerMessage::Reply { id: call, response: Response::Replay(file) } = message {
            match runtime.downloads.begin(*peer, file) {
                Ok(granted) => download = Some(granted),
                Err(limit) => {
                    hub.reply(id, *call, Response::Refused(limit.refusal()));
                    return true;
                }
            }
        }
        let known = self.frames.iter().position(|frame| frame.encoding == *encoding);
        let index = known.unwrap_or_else(|| {
            self.frames.push(Frame::new(message, *encoding));
            self.frames.len() - 1
        });
        if !self.unflushed.last().is_some_and(|last| Arc::ptr_eq(last, sink)) {
            self.unflushed.push(sink.clone());
        }
        let mut frame = Cow::Borrowed(&self.frames[index]);
        if let Some(cipher) = self.ciphers.get_mut(&id) {
            let sealed = ServerMessage::Sealed(cipher.encrypt(&frame.payload));
            frame = Cow::Owned(Frame::new(&sealed, *encoding));
        }
        if let Some(download) = download {
            frame.to_mut().payload = download.carry(frame.payload.clone());
        }
        sink.push(&frame)
    }
}
