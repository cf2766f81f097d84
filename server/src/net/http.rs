//! The server's one port: who gets in, for how long, and the routes.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::ServerAddress;
use arcade_rooms::{Limit, Peer};
use axum::body::Body;
use axum::extract::State;
use axum::http::{Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::accept::{Acceptor, reject};
use super::connection_limits::Slot;
use super::websocket::{self, Upgraded};
use super::{Server, event_source};
use crate::access::proxy;
use crate::web::{Context, Cookie, Failure, Navigation};

/// The largest head of a request.
const HEAD_BYTES: usize = 32 * 1024;
/// How long a connection past a limit has to ask, and to read the answer.
const OVERFLOW_TIME: Duration = Duration::from_secs(2);
const RETRY_AFTER_SECONDS: &str = "5";
const HEALTH_PATH: &str = "/healthz";
const API_PATH: &str = "/api/";

#[derive(Clone)]
struct Site {
    server: Server,
    /// How the local network reaches a listener on every interface.
    lan: Option<ServerAddress>,
}

/// A TCP connection, which may be a proxy's.
struct Accepted {
    from: IpAddr,
    is_proxy: bool,
    /// The limit that it is past, if it is kept only to be told.
    past: Option<Limit>,
    _slots: (Slot, Option<Slot>),
}

/// Who made a request. It holds their slots, which a WebSocket keeps for its whole life.
#[derive(Clone)]
struct Caller {
    ip: IpAddr,
    _accepted: Arc<Accepted>,
    _forwarded: Option<Arc<Slot>>,
}

/// What keeps an HTTP connection open: a new request, or a stream that is still being read.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Notify>);

impl Progress {
    pub(crate) fn report(&self) {
        self.0.notify_one();
    }
}

pub(super) async fn serve(socket: TcpListener, lan: Option<ServerAddress>, server: Server) {
    let site = Site { server: server.clone(), lan };
    let web = crate::web::routes(server.engine.clone());
    // Somebody may give the desktop program the link to `/play` as its server.
    let sockets = Router::new().route("/ws", get(upgrade)).route("/play/ws", get(upgrade));
    let routes = sockets.with_state(site).merge(web);
    let mut acceptor = Acceptor::new(socket, server.engine.metrics.clone());
    loop {
        let (stream, from) = acceptor.next().await;
        match admit(&server, from) {
            Ok(accepted) => {
                drop(tokio::spawn(serve_http(stream, accepted, server.clone(), routes.clone())))
            }
            Err(limit) => reject(stream, server.engine.log.reached(from.into(), limit)),
        }
    }
}

fn admit(server: &Server, from: IpAddr) -> Result<Arc<Accepted>, Limit> {
    let limits = &server.limits;
    let is_proxy = proxy::is_among(&server.engine.config.trusted_proxies, from);
    // Behind a proxy the client's address is only known, and counted, with each request.
    let own = (!is_proxy).then(|| limits.enter_from(from.into())).transpose();
    let (past, _slots) = match own.and_then(|own| Ok((limits.enter()?, own))) {
        Ok(slots) => (None, slots),
        Err(limit) => {
            (Some(limit), (limits.overflow(from.into(), from.is_loopback()).ok_or(limit)?, None))
        }
    };
    Ok(Arc::new(Accepted { from, is_proxy, past, _slots }))
}

/// Answers HTTP requests until the connection ends or becomes a WebSocket.
async fn serve_http(stream: TcpStream, accepted: Arc<Accepted>, server: Server, routes: Router) {
    let (limits, progress) = (&server.engine.config.limits, Progress::default());
    let routes = TowerToHyperService::new(routes);
    let answer = async |mut request: Request<Incoming>| -> Result<Response, Infallible> {
        progress.report();
        let forwarded =
            request.headers().get_all("x-forwarded-for").iter().map(|line| line.as_bytes());
        let ip = proxy::client(accepted.from, forwarded, &server.engine.config.trusted_proxies);
        let accept = request.headers().get(header::ACCEPT);
        let is_event_source = accept.is_some_and(|it| event_source::is_named_in(it.as_bytes()));
        let navigation = Navigation::of(&request);
        let response = match identify(&server, &accepted, ip, &request) {
            Ok(caller) => {
                request.extensions_mut().insert(Peer::from(caller.ip));
                request.extensions_mut().insert(caller);
                request.extensions_mut().insert(progress.clone());
                routes.call(request).await?
            }
            Err(limit) => refuse(server.engine.log.reached(ip.into(), limit), request.uri().path()),
        };
        Ok(match navigation {
            _ if is_event_source => event_source::as_retry(response),
            Some(navigation) => navigation.explain(response),
            None => response,
        })
    };
    let connection = (http1::Builder::new().timer(TokioTimer::new()))
        .header_read_timeout(limits.handshake)
        .max_buf_size(HEAD_BYTES)
        .keep_alive(accepted.past.is_none())
        .serve_connection(TokioIo::new(stream), service_fn(answer))
        .with_upgrades();
    let mut connection = pin!(connection);
    // The library times a request's head, but not a client that never reads the answer.
    let stall_limit = accepted.past.map_or(limits.handshake + limits.idle, |_| OVERFLOW_TIME);
    loop {
        tokio::select! {
            ended = &mut connection => {
                if ended.is_err_and(|error| error.is_timeout()) {
                    server.engine.metrics.reached(Limit::Handshake);
                }
                return;
            }
            next = timeout(stall_limit, progress.0.notified()) => if next.is_err() {
                server.engine.metrics.reached(accepted.past.unwrap_or(Limit::Idle));
                return;
            },
        }
    }
}

fn identify(
    server: &Server,
    accepted: &Arc<Accepted>,
    ip: IpAddr,
    request: &Request<Incoming>,
) -> Result<Caller, Limit> {
    let is_health_check = request.uri().path() == HEALTH_PATH;
    if let Some(limit) = accepted.past.filter(|_| !is_health_check) {
        return Err(limit);
    }
    server.limits.count_request(ip.into(), is_health_check)?;
    let is_uncounted = accepted.is_proxy && !is_health_check;
    let forwarded = is_uncounted.then(|| server.limits.enter_from(ip.into())).transpose()?;
    Ok(Caller { ip, _accepted: accepted.clone(), _forwarded: forwarded.map(Arc::new) })
}

pub(super) fn status_of(limit: Limit) -> StatusCode {
    match limit {
        Limit::Connections | Limit::Descriptors => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::TOO_MANY_REQUESTS,
    }
}

fn refuse(limit: Limit, path: &str) -> Response {
    let (status, retry) = (status_of(limit), [(header::RETRY_AFTER, RETRY_AFTER_SECONDS)]);
    if !path.starts_with(API_PATH) {
        let failure = Extension(Failure::Because(limit.reason().into()));
        return (status, retry, failure, limit.reason()).into_response();
    }
    let cors = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    (status, retry, cors, Json(serde_json::json!({ "error": limit.reason() }))).into_response()
}

async fn upgrade(
    State(Site { server, lan }): State<Site>,
    Extension(caller): Extension<Caller>,
    mut request: Request<Body>,
) -> Response {
    let accepted = match create_response_with_body(&request, Body::empty) {
        Ok(accepted) => accepted,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    // A player on the server's own machine dialled loopback, which is no use to a friend.
    let lan = lan.filter(|_| caller.ip.is_loopback());
    let invite_address =
        server.engine.config.public_url.clone().or(lan).map(|address| address.to_string());
    let (engine, headers) = (server.engine.clone(), request.headers().clone());
    let cookie = Cookie::of(&Context { engine, peer: caller.ip.into(), headers });
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        // Taking the bare stream back frees the buffers of HTTP.
        let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
        let (read, tcp) = (parts.read_buf.to_vec(), parts.io.into_inner());
        let (local, peer) = (tcp.local_addr().ok()?, caller.ip.into());
        let upgraded = Box::new(Upgraded { tcp, read, local, peer, invite_address, cookie });
        let open = server.connections.subscribe();
        // A task of its own carries none of this one's state.
        Some(tokio::spawn(async move {
            websocket::run(server.engine.clone(), upgraded).await;
            drop((caller, open, server));
        }))
    });
    accepted
}
