//! What surrounds the picture in a page. `browser/src/types.d.ts` has the same fields.

use arcade_protocol::codec;
use serde::Serialize;

use super::opening;
use crate::draw::Block;
use crate::ui::{App, Steering};

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    title: String,
    has_quit: bool,
    /// What to keep over a reload, and the link for the address bar meanwhile.
    bookmark: Option<String>,
    link: String,
    blocks: Vec<Block>,
    /// How fingers steer, while they do.
    steering: Option<Steering>,
    buttons: Vec<&'static str>,
    keeps_awake: bool,
    is_fullscreen: bool,
    has_integer_scaling: bool,
}

impl View {
    /// A frame that drew nothing has only some of the blocks, so it keeps those `shown`.
    pub(super) fn of(app: &App, shown: Option<&Self>) -> Self {
        let (output, settings, bookmark) = (&app.ui.output, app.ui.settings(), app.bookmark());
        let kept = shown.filter(|_| !app.ui.canvas.is_on());
        Self {
            title: app.title(),
            has_quit: app.has_quit(),
            link: opening::link_to(bookmark.as_ref()),
            bookmark: bookmark.as_ref().map(codec::encode_json),
            blocks: kept.map_or(&app.ui.canvas.content.blocks, |shown| &shown.blocks).clone(),
            steering: output.pad.map(|pad| pad.steering),
            buttons: output.pad.iter().flat_map(|pad| pad.buttons).map(|button| button.0).collect(),
            keeps_awake: output.keeps_awake,
            is_fullscreen: settings.fullscreen,
            has_integer_scaling: settings.integer_scaling,
        }
    }
}
