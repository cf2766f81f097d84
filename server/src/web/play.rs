//! The browser client: its page at `/play` and `/CODE`, and the files that it loads.

use std::sync::Arc;

use arcade_games::nightmare::MazeFile;
use arcade_protocol::{Invite, ServerAddress};
use askama::Template;
use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, RawQuery};
use axum::http::{Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use data_encoding::HEXUPPER;
use unifont_bitmap::{MAX_UNICODE_PAGE, Unifont};

use super::Context;
use super::art::Picture;
use super::error::HttpError;
use super::error_page::ErrorPage;
use super::parameters::Parameters;
use crate::engine::Engine;

macro_rules! generated {
    ($name:literal) => {
        include_bytes!(concat!("../../generated/", $name))
    };
}

/// Names the build in its files' URLs, so that a browser may keep them for good.
pub(super) const BUILD: &str = include_str!("../../generated/fingerprint").split_at(16).0;
const FOR_GOOD: &str = "public, max-age=31536000, immutable";
const SCRIPT: &str = "text/javascript; charset=utf-8";
/// Each with its type. They are sent as they are stored, in gzip, which every browser takes.
const FILES: [(&str, &str, &[u8]); 5] = [
    ("client.wasm", "application/wasm", generated!("client.wasm.gz")),
    ("main.js", SCRIPT, generated!("main.js.gz")),
    ("heartbeat.js", SCRIPT, generated!("heartbeat.js.gz")),
    ("front.js", SCRIPT, generated!("front.js.gz")),
    ("play.css", "text/css; charset=utf-8", generated!("play.css.gz")),
];

pub(super) fn routes() -> Router<Arc<Engine>> {
    let kept = |kind| [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, FOR_GOOD)];
    let files = FILES.into_iter().fold(Router::new(), |files, (name, kind, bytes)| {
        let gzip = [(header::CONTENT_ENCODING, "gzip")];
        files.route(&format!("/{name}"), get((kept(kind), gzip, bytes)))
    });
    let files = (files.route("/font/{page}", get(font)))
        .route("/preview.png", get((kept("image/png"), generated!("preview.png").as_slice())));
    Router::new()
        .route("/play", get(async |cx: Context| Page::of(&cx, false)))
        .route("/play/", get(async |RawQuery(query)| up_to("play", query)))
        .route("/join", get(join))
        .nest(&format!("/client/{BUILD}"), files)
}

#[derive(Template)]
#[template(path = "play.html")]
struct Page {
    address: Option<ServerAddress>,
    is_invite: bool,
    arcade: String,
    other_nodes: String,
}

impl Page {
    fn of(cx: &Context, is_invite: bool) -> Html<String> {
        let (address, other_nodes) = (super::address(cx), super::other_nodes(cx));
        let arcade = super::key_cookie::arcade_id(cx);
        Html(Self { address, is_invite, arcade, other_nodes }.to_string())
    }

    fn about(&self) -> &'static str {
        match self.is_invite {
            true => "A friend has invited you. Tap to join, on a laptop or a phone.",
            false => "Snake, Star Trek and NIGHTMARE, in your browser. There is no sign-up.",
        }
    }
}

/// The answer for a path that holds a room code, if `uri` is one. It never looks for the room, so
/// it is of no use for guessing codes.
pub(super) fn invite(cx: &Context, uri: &Uri) -> Option<Response> {
    let path = uri.path().strip_prefix('/')?;
    // A desktop program that was given `/play` as its server puts that into its invites.
    let name = path.strip_prefix("play/").or(path.strip_suffix('/')).unwrap_or(path);
    let Ok(Invite { server: None, code }) = name.parse() else { return None };
    Some(if name == path {
        Page::of(cx, true).into_response()
    } else {
        up_to(&code.to_string(), uri.query().map(Into::into)).into_response()
    })
}

/// Takes the form for a room code, or for a whole invite. It never looks for the room either.
async fn join(uri: Uri, mut parameters: Parameters) -> Response {
    let typed = parameters.take("code").ok().flatten().unwrap_or_default();
    match typed.parse() {
        Ok(Invite { code, .. }) => Redirect::to(&code.to_string()).into_response(),
        Err(why) => ErrorPage::wrong_code(&uri, &typed, why).into_response(),
    }
}

/// The answer for a maze's link whose `#` was escaped on its way, if `uri` is one.
pub(super) fn maze(uri: &Uri) -> Option<Response> {
    let fragment = MazeFile::fragment_in(uri.path().strip_prefix("/play")?)?;
    (uri.path().matches('/').count() == 1)
        .then(|| Redirect::temporary(&format!("play{fragment}")).into_response())
}

/// The page's links are relative, so it must not seem to be in a folder of its own.
fn up_to(name: &str, query: Option<String>) -> Redirect {
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("../{name}{query}"))
}

/// 256 characters of GNU Unifont, each as a line of hexadecimal digits.
async fn font(page: Result<Path<u32>, PathRejection>) -> Result<impl IntoResponse, HttpError> {
    let Path(page) = page?;
    if page > MAX_UNICODE_PAGE {
        return Err(HttpError::bad_request(format!("The font ends at page {MAX_UNICODE_PAGE}.")));
    }
    let mut font = Unifont::open();
    let line = |index| HEXUPPER.encode(font.load_bitmap(page << 8 | index).get_bytes()) + "\n";
    Ok(([(header::CACHE_CONTROL, FOR_GOOD)], (0..256).map(line).collect::<String>()))
}
