//! A private server's pages and API: a browser gives the password once, and a program each time.

use arcade_protocol::ServerAddress;
use askama::Template;
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use data_encoding::BASE64;
use serde::Deserialize;

use super::art::Picture;
use super::error::HttpError;
use super::origin::{FOREIGN, Origin};
use super::play::BUILD;
use super::{Context, Failure};
use crate::access::{AuthError, PasswordGate};

/// The health check, and what the form itself needs.
const OPEN_PATHS: [&str; 3] = ["/healthz", "/style.css", "/icon.svg"];
/// Room for the longest password, with every byte escaped.
pub(super) const FORM_BYTES: usize = 4096;

#[derive(Template)]
#[template(path = "lock.html")]
struct Page<'a> {
    /// None: the picture for a chat's preview is private too.
    address: Option<ServerAddress>,
    root: String,
    name: &'a str,
    notice: Option<&'static str>,
}

#[derive(Deserialize)]
struct Entered {
    password: String,
}

/// What a browser that opens a WebSocket has shown of the password.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cookie {
    Missing,
    Valid,
    /// It is valid, but another site's page has had the browser send it.
    Foreign,
}

impl Cookie {
    pub(crate) fn of(cx: &Context) -> Self {
        if !has_cookie(cx) {
            Self::Missing
        } else if Origin::of(cx) == Origin::Foreign {
            Self::Foreign
        } else {
            Self::Valid
        }
    }
}

fn has_cookie(cx: &Context) -> bool {
    let mut lines = cx.headers.get_all(header::COOKIE).iter();
    let knows = |gate: &PasswordGate| {
        lines.any(|line| gate.is_in_cookies(&String::from_utf8_lossy(line.as_bytes())))
    };
    cx.engine.access.gate.as_ref().is_some_and(knows)
}

/// The password as a bearer token, or in Basic authentication under any user's name.
fn authorization(cx: &Context) -> Option<String> {
    let line = text(cx.headers.get(header::AUTHORIZATION)?.as_bytes());
    let (scheme, value) = line.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("basic") {
        return scheme.eq_ignore_ascii_case("bearer").then(|| value.into());
    }
    let pair = text(&BASE64.decode(value.trim().as_bytes()).ok()?);
    Some(pair.split_once(':')?.1.into())
}

/// curl sends a header in UTF-8. Python's requests and JavaScript's fetch send it in Latin-1.
fn text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into(), Into::into)
}

pub(super) async fn guard(cx: Context, request: Request, next: Next) -> Response {
    let (engine, path) = (&cx.engine, request.uri().path());
    // These only redirect, or hand a browser its own key. The form must not show there, since
    // its cookie would be for that folder.
    let is_detour =
        path.starts_with("/play/") || (path.ends_with('/') && path.matches('/').count() == 2);
    let is_open = OPEN_PATHS.contains(&path) || is_detour || request.method() == Method::OPTIONS;
    let Some(gate) = engine.access.gate.as_ref().filter(|_| !is_open) else {
        return next.run(request).await;
    };
    let (is_api, root) = (path.starts_with("/api/"), super::root(request.uri()));
    let error = if request.method() == Method::POST && !is_api {
        if Origin::of(&cx) == Origin::Foreign {
            let failure = Extension(Failure::Because(FOREIGN.into()));
            return (StatusCode::FORBIDDEN, failure, FOREIGN).into_response();
        }
        match enter(&cx, gate, request).await {
            Ok(response) => return response,
            Err(error) => error,
        }
    } else if has_cookie(&cx) {
        return next.run(request).await;
    } else {
        match engine.access.check_password(cx.peer, authorization(&cx).as_deref()) {
            Ok(()) => return next.run(request).await,
            Err(error) => error,
        }
    };
    let status = match error {
        AuthError::TooManyGuesses => StatusCode::TOO_MANY_REQUESTS,
        AuthError::Missing | AuthError::Wrong => StatusCode::UNAUTHORIZED,
    };
    // A browser would answer Basic with a dialog of its own.
    let challenge = [(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))];
    if is_api {
        let error = HttpError { status, message: error.reason().into() };
        return (challenge, [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], error).into_response();
    }
    let notice = (error != AuthError::Missing).then_some(error.reason());
    let page = Page { address: None, root, name: super::name(&cx), notice };
    (status, challenge, Html(page.to_string())).into_response()
}

/// Takes the form, which is sent to the page that was asked for, and leads back to that page.
async fn enter(cx: &Context, gate: &PasswordGate, request: Request) -> Result<Response, AuthError> {
    let uri = request.uri();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let back = format!("./{}{query}", uri.path().rsplit('/').next().unwrap_or_default());
    let cookie = gate.cookie() + &super::cookie_attributes(cx);
    let Form(Entered { password }) =
        Form::from_request(request, &()).await.map_err(|_| AuthError::Wrong)?;
    cx.engine.access.check_password(cx.peer, Some(&password))?;
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(&back)).into_response())
}
