//! Why a request fails: a status and a sentence, which the API gives as JSON.

use arcade_protocol::{Refusal, printable};
use arcade_rooms::Limit;
use axum::extract::rejection::PathRejection;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use super::Failure;
use crate::store::StoreError;

#[derive(Debug)]
pub(super) struct HttpError {
    pub(super) status: StatusCode,
    pub(super) message: String,
}

impl HttpError {
    fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: printable(&message.to_string()) }
    }

    pub(super) fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(super) fn no_route(uri: &Uri) -> Self {
        let path = uri.path();
        let message = format!("There is nothing at {path}. /api/v1/openapi.json lists the routes.");
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub(super) async fn wrong_method(method: Method) -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("{method} is not allowed here. Use GET."))
    }
}

impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Refused(Refusal::NotFound(what)) => Self::new(StatusCode::NOT_FOUND, what),
            error => {
                tracing::error!(%error, "cannot read the database for an HTTP request");
                let message = format!("The server could not read its database: {error}.");
                Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
            }
        }
    }
}

impl From<Limit> for HttpError {
    fn from(limit: Limit) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, limit.reason())
    }
}

impl From<PathRejection> for HttpError {
    fn from(rejection: PathRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let json = Json(serde_json::json!({ "error": self.message }));
        (self.status, Extension(Failure::Because(self.message)), json).into_response()
    }
}
