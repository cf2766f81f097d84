//! Which server a session dials next. It has a choice only once a node has named the others.

use arcade_protocol::{Nodes, Password, ServerAddress, Welcome};

use super::transport::DialTarget;

/// An arcade's nodes, as one of them has listed them.
#[derive(Clone, Default)]
pub(super) struct Roster {
    nodes: Vec<ServerAddress>,
    pass: Option<Password>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Preference {
    /// The one in [`Route::address`].
    Same,
    /// The nearest but for the one that has just failed.
    Another,
    Nearest,
}

pub(super) struct Route {
    /// The server that the session is with, or was sent to.
    pub(super) address: ServerAddress,
    pub(super) roster: Option<Roster>,
    preference: Preference,
    /// Whether it has looked for the nearest node, as it does once before it hosts a room.
    has_sought_nearest: bool,
}

impl Route {
    pub(super) fn to(address: ServerAddress) -> Self {
        Self { address, roster: None, preference: Preference::Same, has_sought_nearest: false }
    }

    pub(super) fn learn(&mut self, Nodes { addresses, pass }: Nodes) {
        let nodes = addresses.iter().take(Nodes::MAX).flat_map(|it| ServerAddress::parse_whole(it));
        self.roster = Some(Roster { nodes: nodes.collect(), pass });
    }

    fn nodes(&self) -> &[ServerAddress] {
        self.roster.as_ref().map_or(&[], |roster| &roster.nodes)
    }

    fn others(&self) -> Vec<ServerAddress> {
        let site = self.address.site_url();
        self.nodes().iter().filter(|node| node.site_url() != site).cloned().collect()
    }

    pub(super) fn target(&self) -> DialTarget {
        let mut nodes = match self.preference {
            Preference::Same => Vec::new(),
            Preference::Another => self.others(),
            Preference::Nearest => self.nodes().to_vec(),
        };
        nodes.extend(nodes.is_empty().then(|| self.address.clone()));
        DialTarget { nodes, pass: self.roster.as_ref().and_then(|roster| roster.pass.clone()) }
    }

    /// A server has answered. A node says which it is.
    pub(super) fn note_welcome(&mut self, welcome: &Welcome) {
        let is_it = |node: &&ServerAddress| welcome.invite_address == Some(node.to_string());
        if std::mem::replace(&mut self.preference, Preference::Same) != Preference::Same
            && let Some(node) = self.nodes().iter().find(is_it)
        {
            self.address = node.clone();
        }
    }

    /// No server has let the session in. Its own and the others are tried in turn, since only its own
    /// knows its room while the database is down.
    pub(super) fn note_failure(&mut self) {
        let moves_on = self.preference == Preference::Same && !self.others().is_empty();
        self.preference = if moves_on { Preference::Another } else { Preference::Same };
    }

    pub(super) fn may_have_nearer(&self) -> bool {
        self.nodes().len() > 1 && !self.has_sought_nearest
    }

    pub(super) fn follow(&mut self, node: ServerAddress) {
        (self.address, self.preference, self.has_sought_nearest) = (node, Preference::Same, false);
    }

    pub(super) fn seek_nearest(&mut self) {
        (self.preference, self.has_sought_nearest) = (Preference::Nearest, true);
    }
}
