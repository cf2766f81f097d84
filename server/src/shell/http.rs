//! The routes of the server's one port.

use std::net::SocketAddr;

use arcade_protocol::ServerAddress;
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use axum::Router;
use axum::extract::{ConnectInfo, State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use super::{Server, connection, lan};

/// The library's default is 128 KiB for each connection, and most messages are a few bytes.
const READ_BUFFER_BYTES: usize = 1024;
const WRITE_BUFFER_BYTES: usize = 4096;

#[derive(Clone)]
struct Site {
    server: Server,
    /// How the local network reaches a listener on every interface.
    lan: Option<ServerAddress>,
}

pub(super) async fn serve(socket: TcpListener, listening: SocketAddr, server: Server) {
    let site = Site { server, lan: lan::address(listening).map(ServerAddress::from) };
    let web = crate::web::routes(site.server.clone());
    let routes = Router::new().route("/ws", get(upgrade)).with_state(site).merge(web);
    let socket = socket.tap_io(|stream| drop(stream.set_nodelay(true)));
    let service = routes.into_make_service_with_connect_info::<SocketAddr>();
    if let Err(error) = axum::serve(socket, service).await {
        tracing::error!(%error, %listening, "stopped listening");
    }
}

async fn upgrade(
    State(site): State<Site>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    upgrade: WebSocketUpgrade,
) -> Response {
    // A player on the server's own machine dialled loopback, which is no use to a friend.
    let lan = site.lan.filter(|_| peer.ip().to_canonical().is_loopback());
    let invite = site.server.config.public_url.clone().or(lan);
    (upgrade.read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(WRITE_BUFFER_BYTES))
        .max_message_size(CLIENT_MESSAGE_BYTES)
        .max_frame_size(CLIENT_MESSAGE_BYTES)
        .on_upgrade(|socket| connection::run(socket, site.server, invite))
}
