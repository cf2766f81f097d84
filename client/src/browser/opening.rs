//! What a page's URL asks for: `play`, `play?replay=ID`, `play#maze=…`, `CODE` or `CODE?watch`.

use arcade_games::nightmare::MazeFile;
use arcade_protocol::{Invite, RunId, codec, printable};

use crate::ui::{Bookmark, Opening};

/// Unknown parameters pass, since other sites add their own to links.
pub(super) fn of(link: &str, bookmark: Option<&str>, errors: &mut Vec<String>) -> Opening {
    if let Some(bookmark) = bookmark.and_then(|json| codec::decode_json(json).ok()) {
        return Opening::Resume(bookmark);
    }
    if link.contains(MazeFile::LINK_MARK) {
        return Opening::Link(link.into());
    }
    let link = link.split('#').next().unwrap_or_default();
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let value = |name| pairs.clone().find(|pair| pair.0 == name).map(|pair| pair.1);
    match (path.parse::<Invite>(), value("replay").map(|id| (id, id.parse()))) {
        (Ok(invite), _) if value("watch").is_some() => Opening::Watch(invite),
        (Ok(invite), _) => Opening::Join(invite),
        (_, Some((_, Ok(id)))) => Opening::Run(RunId(id)),
        (_, Some((id, Err(_)))) => {
            errors.push(format!("The link is broken: \"{}\" is no run's number.", printable(id)));
            Opening::Menu
        }
        (_, None) => Opening::Menu,
    }
}

/// The link for the address bar.
pub(super) fn link_to(bookmark: Option<&Bookmark>) -> String {
    match bookmark.and_then(Bookmark::shared_room) {
        Some((code, true)) => format!("{code}?watch"),
        Some((code, false)) => code.to_string(),
        None => "play".into(),
    }
}
