//! The links to the browser client that the desktop program takes too.

use super::paste;
use crate::{RunId, ServerAddress, TournamentId};

/// A link to something on a server other than a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayLink {
    /// The server whose browser client it opens.
    pub server: ServerAddress,
    /// What it opens there.
    pub to: Destination,
}

/// What a [`PlayLink`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A challenge to race this run's ghost.
    Race(RunId),
    /// This tournament's bracket.
    Tournament(TournamentId),
}

impl Destination {
    /// What follows the address of the browser client.
    pub fn query(self) -> String {
        match self {
            Self::Race(run) => format!("?race={}", run.0),
            Self::Tournament(id) => format!("?tournament={}", id.0),
        }
    }
}

impl PlayLink {
    /// The link as text, which [`Self::find`] reads back.
    pub fn url(&self) -> String {
        format!("{}play{}", self.server.site_url(), self.to.query())
    }

    /// The link in a pasted text: `None` if it has none, and an error if it is broken, not alone, or
    /// for the daily challenge.
    pub fn find(text: &str) -> Option<Result<Self, String>> {
        if text.contains("/play?daily") {
            let why =
                "That link is for a daily. Open it in a browser, or choose DAILY on that server.";
            return Some(Err(why.into()));
        }
        let read = |word: &String| {
            let (page, query) = word.split('#').next()?.split_once('?')?;
            let (site, name) = page.rsplit_once('/')?;
            let mut pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
            let to = pairs.find_map(|(key, id)| match (name, key) {
                ("play", "race") => Some(id.parse().map(RunId).map(Destination::Race)),
                // The second is the bracket's own page.
                ("play", "tournament") | ("tournament", "id") => {
                    Some(id.parse().map(TournamentId).map(Destination::Tournament))
                }
                _ => None,
            })?;
            let server = ServerAddress::parse_whole(site).ok();
            Some(server.zip(to.ok()).map(|(server, to)| Self { server, to }))
        };
        let mut links: Vec<_> = paste::words(text).iter().filter_map(read).collect();
        links.dedup();
        Some(match (links.pop()?, links.is_empty()) {
            (Some(link), true) => Ok(link),
            (None, _) => Err("The link is broken. Ask your friend for it again.".into()),
            (_, false) => Err("The text has more than one link. Give only one.".into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_found_as_people_paste_it() {
        for link in ["https://a.org/arcade/play?race=12", "http://[::1]:9/play?tournament=3"] {
            let clean = PlayLink::find(link).unwrap().unwrap();
            assert_eq!(clean.url(), link);
            for paste in ["Beat it!\r\n_.", "<_>", "“_”", "[_](_)", "_&from=x#top", "\u{feff}_ "]
            {
                let found = PlayLink::find(&paste.replace('_', link));
                assert_eq!(found, Some(Ok(clean.clone())), "{paste}");
            }
        }
        assert_eq!(
            PlayLink::find("a.org/tournament?id=3"),
            PlayLink::find("a.org/play?tournament=3")
        );
        assert_eq!(PlayLink::find("a.org/K7M3X"), None);
        for broken in
            ["a.org/play?daily", "a.org/play?race=", "a.org/play?race=1 a.org/play?race=2"]
        {
            assert!(PlayLink::find(broken).unwrap().is_err(), "{broken}");
        }
    }
}
