//! The sound thread of a target that has no sound library: it ends at once.

use std::sync::mpsc::Receiver;

use super::library::Soundtrack;
use super::mixer::Command;

pub(super) fn run(_: &[Soundtrack], _: &Receiver<Command>) {
    tracing::info!("no sound: this build has no sound library");
}
