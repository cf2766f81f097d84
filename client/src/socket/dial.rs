//! Reaching a server and shaking hands, and saying in a player's words why that failed.

use std::error::Error as _;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::limits::SERVER_MESSAGE_BYTES;
use arcade_protocol::{
    Greeting, Hello, Invite, Password, ServerAddress, Welcome, codec, printable,
};
use futures_util::{SinkExt, StreamExt};
use hyper_util::client::legacy::connect::HttpConnector;
use rustls::ClientConfig;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::handshake::client::Response;
use tokio_tungstenite::tungstenite::http::{Uri, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};
use tower_service::Service;

use crate::keyring::Keyring;
use crate::session::{ConnectionError, welcome_in};

const DIAL_TIMEOUT: Duration = Duration::from_secs(6);
const READ_BUFFER_BYTES: usize = 4096;
/// The most of a refusal's words that is shown.
const QUOTED_CHARACTERS: usize = 200;
const NOT_ARCADE: &str = "what answers there is no Arcade server";

pub(super) type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Tries each port that the address may mean, and also gives the `host:port` that answered.
pub(super) async fn open(
    address: &ServerAddress,
    keyring: &Keyring,
    pass: Option<&Password>,
) -> Result<(Stream, Welcome, String), ConnectionError> {
    let mut causes = Vec::new();
    for port in address.ports() {
        let url = address.socket_url(port);
        let hello = Hello::new(keyring.get(&url).or(pass.cloned()));
        match timeout(DIAL_TIMEOUT, shake_hands(&url, hello)).await {
            Ok(Ok((stream, answer))) => {
                return Ok((stream, welcome_in(answer, &url)?, address.authority(port)));
            }
            Ok(Err(cause)) => causes.push(cause),
            Err(_) => causes.push("no answer came. Check the address, and any firewall".into()),
        }
    }
    causes.dedup();
    let mut cause = match (&causes[..], &address.ports()[..]) {
        ([first, second], [one, other]) => {
            format!("on port {one} {first}. On port {other} {second}")
        }
        _ => causes.concat(),
    };
    let address = address.to_string();
    if cause.contains(NOT_ARCADE) && address.parse::<Invite>().is_ok_and(|i| i.server.is_some()) {
        cause += ". If that is an invite, its server is the part before the code";
    }
    Err(ConnectionError::Unreachable { address, cause })
}

async fn shake_hands(url: &str, hello: Hello) -> Result<(Stream, Greeting), String> {
    let url: Uri = url.parse().map_err(|_| "that is no address")?;
    let config = (WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES))
        .max_message_size(Some(SERVER_MESSAGE_BYTES))
        .max_frame_size(Some(SERVER_MESSAGE_BYTES));
    let (tcp, tls) = (connect(url.clone()).await?, tls_for(&url)?);
    let greet = async {
        let (mut stream, _) = client_async_tls_with_config(url, tcp, Some(config), tls).await?;
        stream.send(Message::text(codec::encode_json(&hello))).await?;
        loop {
            match stream.next().await.transpose()? {
                Some(Message::Ping(_) | Message::Pong(_)) => {}
                answer => return Ok((stream, answer)),
            }
        }
    };
    match greet.await {
        Ok((stream, Some(Message::Text(text)))) => {
            Ok((stream, codec::decode_json(&text).map_err(|_| NOT_ARCADE)?))
        }
        Ok((mut stream, Some(Message::Close(frame)))) => {
            Err(super::closed(&mut stream, frame).await)
        }
        Ok(_) | Err(Error::Protocol(_) | Error::HttpFormat(_)) => Err(NOT_ARCADE.into()),
        Err(error) => Err(cause(&error)),
    }
}

/// Races a name's IPv6 and IPv4 addresses, as RFC 8305 has it, so that a dead one costs little.
async fn connect(url: Uri) -> Result<TcpStream, String> {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    // Within a family, the addresses share this time.
    connector.set_connect_timeout(Some(DIAL_TIMEOUT * 2));
    connector.call(url).await.map(|stream| stream.into_inner()).map_err(|error| {
        match error.source().and_then(|source| source.downcast_ref()) {
            // The library has no error kind for a failed look-up.
            _ if error.to_string().starts_with("dns") => {
                "no computer of that name was found. Check the spelling".into()
            }
            Some(source) => io_cause(source),
            None => error.to_string(),
        }
    })
}

/// The system judges certificates itself, since Windows fetches most roots only when it is asked.
fn tls_for(url: &Uri) -> Result<Option<Connector>, String> {
    let config = (url.scheme_str() == Some("wss")).then(ClientConfig::with_platform_verifier);
    let config =
        config.transpose().map_err(|e| format!("certificates cannot be checked here ({e})"));
    Ok(config?.map(|config| Connector::Rustls(Arc::new(config))))
}

/// What went wrong, as the end of a sentence.
pub(super) fn cause(error: &Error) -> String {
    match error {
        Error::Io(error) => io_cause(error),
        Error::Http(response) => http_cause(response),
        Error::Protocol(_) => "it broke off".into(),
        other => printable(&other.to_string()),
    }
}

fn io_cause(error: &io::Error) -> String {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(why)) => {
            format!("its certificate is not trusted ({why})")
        }
        Some(_) => "it does not speak TLS. Try ws:// in place of wss://".into(),
        None if error.kind() == io::ErrorKind::ConnectionRefused => {
            "no server is listening there. Check the address and the port".into()
        }
        None => error.to_string(),
    }
}

fn http_cause(response: &Response) -> String {
    let quote = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim().trim_end_matches('.').chars().take(QUOTED_CHARACTERS);
        printable(&text.collect::<String>())
    };
    let (status, location) = (response.status(), response.headers().get(header::LOCATION));
    match (status.as_u16(), location) {
        (401 | 407, _) => {
            format!("a proxy there wants a password, which Arcade cannot give (HTTP {status})")
        }
        (403, _) => format!("a proxy there does not let you in (HTTP {status})"),
        (502 | 504, _) => {
            format!("a proxy answers, but the server behind it does not (HTTP {status})")
        }
        (429 | 503, _) => {
            format!("it is busy ({})", quote(response.body().as_deref().unwrap_or_default()))
        }
        (301..=308, Some(to)) => {
            format!("it redirects to {}. Try that address", quote(to.as_bytes()))
        }
        _ => format!("{NOT_ARCADE} (HTTP {status})"),
    }
}
