//! What every handler needs of the server and of its request.

use std::convert::Infallible;
use std::sync::Arc;

use arcade_protocol::Timestamp;
use arcade_rooms::Peer;
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;

use crate::engine::Engine;
use crate::store::Reader;

pub(crate) struct Context {
    pub(crate) engine: Arc<Engine>,
    pub(crate) peer: Peer,
    pub(crate) headers: HeaderMap,
}

impl FromRequestParts<Arc<Engine>> for Context {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        engine: &Arc<Engine>,
    ) -> Result<Self, Infallible> {
        let peer = *parts.extensions.get().expect("the listener notes each request's peer");
        Ok(Self { engine: engine.clone(), peer, headers: parts.headers.clone() })
    }
}

impl Context {
    pub(super) async fn reader(&self) -> Reader {
        self.engine.store.reader(self.peer).await
    }

    pub(super) fn now(&self) -> Timestamp {
        self.engine.clock.wall()
    }
}
