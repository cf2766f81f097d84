//! The log, on standard error.

use std::io::{self, IsTerminal};

use tracing::{Level, Metadata};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

use crate::args::LogFormat;

/// The lines that may wait for a slow reader. Any more are dropped, since no match may wait for one.
const WAITING_LINES: usize = 4096;

/// Dropping what it gives writes the last lines.
pub(crate) fn start(level: Level, format: LogFormat) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(io::stderr());
    // A log that cannot be written, as on a full disk, must not stop the server.
    let log = tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(writer)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => {
            log.with_ansi(io::stderr().is_terminal()).finish().with(filter_fn(is_safe)).init()
        }
        LogFormat::Json => log.json().flatten_event(true).finish().with(filter_fn(is_safe)).init(),
    }
    guard
}

/// sqlx repeats a line of `.pgpass` that it cannot read, with its password.
fn is_safe(event: &Metadata) -> bool {
    !(event.target().starts_with("sqlx_postgres") && event.fields().field("line").is_some())
}
