//! The metrics' own port.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::accept::Acceptor;
use crate::engine::Engine;

const SCRAPES_AT_ONCE: usize = 8;
const SCRAPE_TIME: Duration = Duration::from_secs(5);

pub(super) async fn serve(socket: TcpListener, engine: Arc<Engine>) {
    let mut acceptor = Acceptor::new(socket, engine.metrics.clone());
    let text = async move || {
        engine.metrics.players.set(engine.with_hub(|hub| hub.player_count()) as i64);
        let text = engine.metrics.to_text().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text)
    };
    let routes = TowerToHyperService::new(Router::new().route("/metrics", get(text)));
    let mut scrapes = JoinSet::new();
    loop {
        if scrapes.len() >= SCRAPES_AT_ONCE {
            scrapes.join_next().await;
        }
        let stream = TokioIo::new(acceptor.next().await.0);
        let scrape =
            http1::Builder::new().keep_alive(false).serve_connection(stream, routes.clone());
        scrapes.spawn(timeout(SCRAPE_TIME, scrape));
    }
}
