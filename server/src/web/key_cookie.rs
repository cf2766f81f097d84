//! A copy of a browser's key and settings, in a cookie. The server stores none of it.
//!
//! Safari deletes what scripts have stored, but not a cookie that the server has set. And each node
//! has a storage of its own, but its page may ask the others. `browser/src/key-cookie.js` asks.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::post;
use data_encoding::BASE64URL_NOPAD;

use super::Context;
use super::origin::{self, Origin};
use crate::engine::Engine;

const COOKIE: &str = "arcade-key";
/// A proxy has 4 KiB for an answer's head.
const COPY_BYTES: usize = 1536;

/// These are posts so that they bear an `Origin`, and no cache or address holds the key.
pub(super) fn routes(engine: &Arc<Engine>) -> Router<Arc<Engine>> {
    (Router::new().route("/play/key/{arcade}/keep", post(keep)))
        .route("/play/key/{arcade}/recall", post(recall))
        .route_layer(from_fn_with_state(engine.clone(), guard))
}

/// What tells this arcade from others on the host, since cookies do not tell ports apart. It is
/// part of the cookie's path, so no other request carries the cookie.
pub(super) fn arcade_id(cx: &Context) -> String {
    blake3::keyed_hash(&cx.engine.store.salt, b"\0key cookie").to_hex()[..16].into()
}

async fn guard(cx: Context, Path(arcade): Path<String>, request: Request, next: Next) -> Response {
    if arcade != arcade_id(&cx) {
        return (StatusCode::NOT_FOUND, "That is another arcade's path.").into_response();
    } else if Origin::of(&cx) == Origin::Foreign {
        return (StatusCode::FORBIDDEN, origin::FOREIGN).into_response();
    }
    let page = cx.headers.get(header::ORIGIN).cloned();
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.extend(page.map(|page| (header::ACCESS_CONTROL_ALLOW_ORIGIN, page)));
    headers.insert(header::ACCESS_CONTROL_ALLOW_CREDENTIALS, HeaderValue::from_static("true"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

/// Takes the key's line, and then the settings.
async fn keep(cx: Context, copy: Bytes) -> Response {
    if copy.len() > COPY_BYTES {
        let why = format!("A cookie has room for {COPY_BYTES} bytes.");
        return (StatusCode::PAYLOAD_TOO_LARGE, why).into_response();
    }
    let key = |copy: &[u8]| copy.split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec);
    // A browser can be one player here, and another on the node that asks.
    let is_taken =
        Origin::of(&cx) == Origin::Node && kept(&cx).is_some_and(|kept| key(&kept) != key(&copy));
    if is_taken {
        return StatusCode::NO_CONTENT.into_response();
    }
    let attributes = super::cookie_attributes(&cx);
    let mut cookies = vec![format!("{COOKIE}={}{attributes}", BASE64URL_NOPAD.encode(&copy))];
    if origin::is_secure(&cx) {
        cookies.push(format!("{}; Path=/{attributes}", checksum_cookie(&cx, &copy)));
    }
    let cookies = AppendHeaders(cookies.into_iter().map(|cookie| (header::SET_COOKIE, cookie)));
    (StatusCode::NO_CONTENT, cookies).into_response()
}

async fn recall(cx: Context) -> Vec<u8> {
    kept(&cx).unwrap_or_default()
}

fn kept(cx: &Context) -> Option<Vec<u8>> {
    let lines = cx.headers.get_all(header::COOKIE).iter();
    let lines: Vec<_> = lines.map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    let cookies: Vec<_> = lines.iter().flat_map(|line| line.split(';')).map(str::trim).collect();
    let is_secure = origin::is_secure(cx);
    (cookies.iter().filter_map(|cookie| cookie.strip_prefix(COOKIE)?.strip_prefix('=')))
        .filter_map(|value| BASE64URL_NOPAD.decode(value.as_bytes()).ok())
        .find(|copy| !is_secure || cookies.contains(&checksum_cookie(cx, copy).as_str()))
}

/// A sibling subdomain can set cookies for this host, and so could plant a key that it knows. It
/// cannot set one with this prefix. That must go with every request, so it holds only a hash.
fn checksum_cookie(cx: &Context, copy: &[u8]) -> String {
    format!("__Host-arcade-{}={}", arcade_id(cx), blake3::hash(copy))
}
