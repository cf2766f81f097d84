//! Refusing an `EventSource` for now. It gives up for good at any status but 200, and comes back
//! after a stream that ends.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const KIND: &str = "text/event-stream";

/// Whether a request's head, or its `Accept` alone, asks for a stream.
pub(super) fn is_named_in(head: &[u8]) -> bool {
    head.windows(KIND.len()).any(|part| part.eq_ignore_ascii_case(KIND.as_bytes()))
}

fn empty_stream(status: StatusCode) -> String {
    format!(": {status}\nretry: 5000\n\n")
}

/// `response`, or an empty stream if that is a refusal which will pass.
pub(super) fn as_retry(response: Response) -> Response {
    let status = response.status();
    if !matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
        return response;
    }
    let headers = [
        (header::CONTENT_TYPE, KIND),
        (header::CACHE_CONTROL, "no-store"),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    (headers, empty_stream(status)).into_response()
}

/// The same as a whole answer, for a connection that is closed at once.
pub(super) fn raw_retry(status: StatusCode) -> String {
    format!(
        "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: {KIND}\r\n\
         cache-control: no-store\r\naccess-control-allow-origin: *\r\n\r\n{}",
        empty_stream(status)
    )
}
