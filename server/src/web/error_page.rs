//! What a browser shows when a request fails: why, what to check, and a way on.

use arcade_protocol::{Invite, RoomCode, ServerAddress, printable};
use askama::Template;
use axum::http::{HeaderValue, Request, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};

use super::error::HttpError;
use super::play::BUILD;

/// The most characters of a path's end that are taken for a mistyped room code.
const LONGEST_SLIP: usize = 10;

/// Marks an answer as one that a browser gets as a page.
#[derive(Clone)]
pub(crate) enum Failure {
    /// No route has the path, which may be a mistyped invite.
    UnknownPath,
    Because(String),
}

/// A browser's request for a page.
pub(crate) struct Navigation(Uri);

impl Navigation {
    pub(crate) fn of<B>(request: &Request<B>) -> Option<Self> {
        let is_api = request.uri().path().split('/').nth(1) == Some("api");
        let lines = request.headers().get_all(header::ACCEPT).iter();
        let mut ranges = lines.flat_map(HeaderValue::to_str).flat_map(|line| line.split(','));
        (!is_api && ranges.any(accepts_html)).then(|| Self(request.uri().clone()))
    }

    /// `response`, with a page for its body if it is a [`Failure`].
    pub(crate) fn explain(&self, mut response: Response) -> Response {
        let page = match response.extensions_mut().remove() {
            None => return response,
            Some(Failure::UnknownPath) => ErrorPage::unknown_path(&self.0),
            Some(Failure::Because(why)) => ErrorPage::new(&self.0, response.status(), why),
        };
        let (mut head, _) = response.into_parts();
        head.headers.remove(header::CONTENT_LENGTH);
        head.headers.remove(header::CONTENT_TYPE);
        head.headers.append(header::VARY, HeaderValue::from_static("accept"));
        // A refusal at a limit has passed none of the routes' layers.
        super::protect(&mut head.headers, super::content_security_policy(false));
        let mut page = page.into_response();
        page.headers_mut().extend(head.headers);
        page
    }
}

/// Whether one item of `Accept` names HTML. `*/*` does not, since programs send that.
fn accepts_html(range: &str) -> bool {
    let mut parts = range.split(';').map(str::trim);
    parts.next().is_some_and(|kind| kind.eq_ignore_ascii_case("text/html"))
        && !parts.any(|part| part.strip_prefix("q=").is_some_and(|q| q.parse() == Ok(0.0)))
}

/// It follows from the request alone, and so tells nothing of the rooms that are open.
#[derive(Template)]
#[template(path = "error.html")]
pub(super) struct ErrorPage {
    /// None: a chat has no use for a preview.
    address: Option<ServerAddress>,
    root: String,
    status: StatusCode,
    heading: &'static str,
    reason: String,
    advice: String,
    /// What the field for a room code starts with.
    code: String,
}

impl ErrorPage {
    fn new(uri: &Uri, status: StatusCode, reason: String) -> Self {
        let (heading, advice) = match status {
            StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND => {
                ("Check this link", "Check its spelling, and that it was copied whole.")
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                ("Try again soon", "This should pass, so keep your link.")
            }
            _ => ("That did not work", "Open the page afresh, or go on from here."),
        };
        let (root, advice) = (super::root(uri), advice.into());
        Self { address: None, root, status, heading, reason, advice, code: String::new() }
    }

    /// For the routes that give nothing but pages.
    pub(super) fn of(uri: &Uri, error: HttpError) -> Self {
        Self::new(uri, error.status, error.message)
    }

    /// For what was typed into the form, and is no room code.
    pub(super) fn wrong_code(uri: &Uri, typed: &str, why: impl ToString) -> Self {
        Self {
            heading: "Check the room code",
            advice: "Correct it below, or ask your friend for the invite again.".into(),
            code: printable(typed),
            ..Self::of(uri, HttpError::bad_request(why))
        }
    }

    fn unknown_path(uri: &Uri) -> Self {
        // A query's `&` also ends a path whose `?` was lost.
        let decoded = url::form_urlencoded::parse(uri.path().as_bytes()).next();
        let path = printable(&decoded.unwrap_or_default().0);
        let page = Self::new(uri, StatusCode::NOT_FOUND, format!("There is no page at {path}"));
        let mut parts =
            path.rsplit('/').map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
        let end = parts.find(|part| !part.is_empty()).unwrap_or_default();
        let first_word = end.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let found = end.parse::<RoomCode>().or_else(|why| match end.parse() {
            Ok(Invite { code, .. }) => Ok(code),
            Err(_) => first_word.parse().map_err(|_| why),
        });
        let (advice, code) = match found {
            Ok(code) => (
                format!("If this is an invite, its room code may be {code}. Press JOIN to try it."),
                code.to_string(),
            ),
            Err(_) if end.contains('.') || !(1..=LONGEST_SLIP).contains(&end.chars().count()) => {
                return page;
            }
            Err(why) => (format!("If this is an invite, check its end. {why}"), end.into()),
        };
        Self { advice, code, ..page }
    }

    fn can_retry(&self) -> bool {
        !matches!(self.status, StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND)
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        (self.status, Html(self.to_string())).into_response()
    }
}
