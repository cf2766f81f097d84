//! What a page's URL asks for: `CODE`, `CODE?watch`, or `play` with `?replay=ID`, `?match=ID`,
//! `?race=ID`, `?tournament=ID`, `?daily` or `#maze=…`.

use arcade_games::nightmare::MazeFile;
use arcade_protocol::{Destination, Invite, MatchId, RunId, TournamentId, codec, printable};

use crate::ui::{Bookmark, Opening};

/// Unknown parameters pass, since other sites add their own to links.
pub(super) fn of(link: &str, bookmark: Option<&str>, errors: &mut Vec<String>) -> Opening {
    if let Some(bookmark) = bookmark.and_then(|json| codec::decode_json(json).ok()) {
        return Opening::Resume(bookmark);
    }
    if MazeFile::fragment_in(link).is_some() {
        return Opening::Link(link.into());
    }
    let link = link.split('#').next().unwrap_or_default();
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let value = |name| pairs.clone().find(|pair| pair.0 == name).map(|pair| pair.1);
    if let Ok(invite) = path.parse::<Invite>() {
        return if value("watch").is_some() {
            Opening::Watch(invite)
        } else {
            Opening::Join(invite)
        };
    }
    let mut number = |name| {
        let id: &str = value(name)?;
        let broken =
            |_| errors.push(format!("The link is broken: \"{}\" is no number.", printable(id)));
        id.parse().map_err(broken).ok()
    };
    (number("replay").map(|id| Opening::Run(RunId(id))))
        .or_else(|| number("match").map(|id| Opening::Match(MatchId(id))))
        .or_else(|| number("race").map(|id| Opening::Linked(None, Destination::Race(RunId(id)))))
        .or_else(|| {
            number("tournament")
                .map(|id| Opening::Linked(None, Destination::Tournament(TournamentId(id))))
        })
        .or(value("daily").map(|_| Opening::Daily))
        .unwrap_or(Opening::Menu)
}

/// The link for the address bar.
pub(super) fn link_to(bookmark: Option<&Bookmark>) -> String {
    match bookmark.and_then(Bookmark::shared_room) {
        Some((code, true)) => format!("{code}?watch"),
        Some((code, false)) => code.to_string(),
        None => "play".into(),
    }
}
