//! The stream of public results, as server-sent events.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use arcade_rooms::Limit;
use axum::Extension;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::stream::unfold;
use tokio::sync::watch;
use tokio::time::timeout;

use super::Context;
use super::error::HttpError;
use super::json::Links;
use super::parameters::Parameters;
use crate::net::Progress;
use crate::semaphore::Permit;
use crate::store::Outcome;

/// How often a quiet stream says something, so that no proxy drops it.
const HEARTBEAT: Duration = Duration::from_secs(15);

struct Feed {
    cx: Context,
    news: watch::Receiver<()>,
    progress: Progress,
    /// The number of the last result that was read.
    last: i64,
    unsent: VecDeque<Event>,
    _permit: Permit,
}

pub(super) async fn events(
    cx: Context,
    Extension(progress): Extension<Progress>,
    mut parameters: Parameters,
) -> Result<impl IntoResponse, HttpError> {
    let after = parameters.number("after", 0..=i64::MAX)?;
    parameters.finish()?;
    let resumed = cx.headers.get("last-event-id").map(|id| {
        let id = id.to_str().ok().and_then(|id| id.parse().ok());
        id.ok_or_else(|| HttpError::bad_request("Last-Event-ID is not the id of an event."))
    });
    let Context { engine, peer, .. } = &cx;
    let _permit = engine.workers.streams.try_acquire(*peer);
    let _permit = _permit.ok_or_else(|| engine.metrics.reached(Limit::Streams))?;
    let (news, newest) =
        (engine.committer.new_results.subscribe(), cx.reader().await.latest().await?.result);
    // An id from the future is that of a database which has since been restored.
    let last = resumed.transpose()?.or(after).unwrap_or(newest).min(newest);
    // A reader who is cut off before the first result then misses none.
    let unsent = [Event::default().id(last.to_string()).comment("results follow")].into();
    let feed = Feed { cx, news, progress, last, unsent, _permit };
    let next = async |mut feed: Feed| Some((Ok::<_, Infallible>(feed.next().await?), feed));
    Ok(([("x-accel-buffering", "no")], Sse::new(unfold(feed, next))))
}

impl Feed {
    /// `None` at a shutdown, or if the database fails. A reader then connects again.
    async fn next(&mut self) -> Option<Event> {
        self.progress.report();
        while self.unsent.is_empty() && !self.cx.engine.runtime.is_shut_down() {
            let reader = self.cx.reader().await;
            let results = reader.results_after(self.last, self.cx.now()).await.ok()?;
            drop(reader);
            if results.is_empty() && timeout(HEARTBEAT, self.news.changed()).await.is_err() {
                return Some(Event::default().comment("quiet"));
            }
            for (id, outcome) in results {
                self.last = id;
                self.unsent.extend(outcome.map(|outcome| event(id, &outcome)));
            }
        }
        self.unsent.pop_front()
    }
}

fn event(id: i64, outcome: &Outcome) -> Event {
    let (name, json) = match outcome {
        Outcome::Match(played) => ("match", Links::OF_LIST.past_match(played)),
        Outcome::Run(run) => ("run", Links::OF_LIST.run(run)),
    };
    Event::default().id(id.to_string()).event(name).data(json.to_string())
}
