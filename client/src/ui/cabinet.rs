//! What the screens need of a game. They know no game by name.

use std::sync::LazyLock;

use arcade_games::{Board, Game, SeatId, Setup, Skill};
use arcade_protocol::printable;

use super::controls::{Control, GLOBAL_CONTROLS};
use super::pad::Pad;
use super::scene::View;
use crate::draw::{Canvas, Color, Hues, Rect, Sheet};
use crate::session::Play;
use crate::sound::Soundtrack;

/// The games that the screens are given.
#[derive(Clone, Copy)]
pub(crate) struct Cabinets {
    /// In the menu's order.
    pub(crate) all: &'static [&'static Cabinet],
}

impl Cabinets {
    /// Every mode with its game, in the menus' order.
    pub(crate) fn modes(self) -> impl Iterator<Item = (&'static Cabinet, &'static Mode)> {
        self.all.iter().flat_map(|&cabinet| cabinet.modes.iter().map(move |mode| (cabinet, mode)))
    }

    /// The mode with the rules of this name, which a newer server may have and this build not.
    pub(crate) fn find(self, rules: &str) -> Option<(&'static Cabinet, &'static Mode)> {
        self.modes().find(|(_, mode)| mode.rules == rules)
    }

    pub(crate) fn named(self, rules: &str) -> Option<&'static Cabinet> {
        self.find(rules).map(|(cabinet, _)| cabinet)
    }

    /// What people call the rules of this name, as in "Snake: TERM".
    pub(crate) fn title_of(self, rules: &str) -> String {
        match self.find(rules) {
            Some((cabinet, _)) if cabinet.name == rules => cabinet.title.into(),
            Some((cabinet, mode)) => format!("{}: {}", cabinet.title, mode.title),
            None => printable(rules),
        }
    }

    /// The first mode that friends play from a lobby.
    pub(crate) fn party(self) -> (&'static Cabinet, &'static Mode) {
        self.modes().find(|(_, mode)| mode.is_party).expect("a test opens PLAY TOGETHER")
    }

    pub(crate) fn of_rules(self, rules: &str) -> &'static Cabinet {
        self.named(rules).expect("a test checks that all rules have a mode")
    }

    pub(crate) fn of(self, setup: &Setup) -> &'static Cabinet {
        self.of_rules(setup.rules().0)
    }

    pub(crate) fn mode_of(self, setup: &Setup) -> &'static Mode {
        self.find(setup.rules().0).expect("a test checks that all rules have a mode").1
    }

    /// Every ranking, in the modes' order.
    pub(crate) fn boards(self) -> Vec<&'static Board> {
        let versions = |(_, mode): (_, &'static Mode)| {
            arcade_games::RULES.iter().filter(move |it| it.0 == mode.rules)
        };
        self.modes().flat_map(versions).flat_map(|&rules| arcade_games::boards_of(rules)).collect()
    }

    /// What is played for a rank on `board`.
    pub(crate) fn setup_for(self, board: &Board) -> Option<Setup> {
        let presets = arcade_games::presets().map(|(_, setup)| setup);
        let mut all = presets.chain(self.all.iter().flat_map(|cabinet| (cabinet.more_setups)()));
        all.find(|setup| setup.spec().is_ok_and(|it| it.board.is_some_and(|it| it.id == board.id)))
    }
}

/// One game's part of the client.
pub(crate) struct Cabinet {
    /// What starts the ids of its boards, and the name of its classic rules.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The classic one first.
    pub(crate) modes: &'static [Mode],
    pub(crate) accent: fn(&Hues) -> Color,
    pub(crate) controls: &'static [Control],
    pub(crate) pad: fn(&Setup) -> &'static Pad,
    /// For a game of several seats.
    pub(crate) multiplayer: Option<&'static Multiplayer>,

    pub(crate) soundtrack: Soundtrack,
    pub(crate) view: fn(&Setup) -> Box<dyn View>,

    /// Draws the part of help that is not the list of keys.
    pub(crate) help: fn(&mut Canvas, Rect, &Setup),
    /// A sprite for each achievement, named by its id.
    pub(crate) badges: &'static LazyLock<Sheet>,
    /// What a win leads on to, and its label.
    pub(crate) next: fn(&Setup) -> Option<(&'static str, Setup)>,
    /// The ranked set-ups that are none of its rules' presets.
    pub(crate) more_setups: fn() -> Vec<Setup>,
}

/// One set of rules, as the menus show it.
pub(crate) struct Mode {
    pub(crate) rules: &'static str,
    pub(crate) title: &'static str,
    /// What the player does, in at most 90 characters.
    pub(crate) about: &'static str,
    /// Whether it is found under PLAY TOGETHER, and not under PLAY ALONE.
    pub(crate) is_party: bool,
    /// What plays behind its menu, for a seed.
    pub(crate) demo: fn(u64) -> DemoPlan,
    /// Its card shows the part of that around this pixel, so many times smaller.
    pub(crate) picture: ((i32, i32), i32),
}

impl Cabinet {
    /// The game's own controls, then those of every game.
    pub(crate) fn all_controls(&self) -> impl Iterator<Item = &'static Control> + use<> {
        self.controls.iter().chain(GLOBAL_CONTROLS)
    }

    /// See [`Multiplayer::stage`].
    pub(crate) fn stage(&self) -> &'static str {
        self.multiplayer.map_or("round", |it| it.stage)
    }

    /// Those that do something in `play`.
    pub(crate) fn live_controls(
        &self,
        play: &Play,
    ) -> impl Iterator<Item = &'static Control> + use<> {
        let (rules, is_demo) = (play.setup().rules().0, play.spec().demo);
        self.all_controls().filter(move |control| control.applies(is_demo) && control.is_in(rules))
    }
}

/// How a game shows its players outside a match, and what its lobby offers.
pub(crate) struct Multiplayer {
    /// The set-up that a new lobby has.
    pub(crate) party: fn() -> Setup,
    /// What a match is made of, and so when a latecomer joins: a round, a wave or a floor.
    pub(crate) stage: &'static str,
    /// In a co-op game: the headings of a player's kills, finds, rescues and assists.
    pub(crate) deeds: &'static [&'static str],
    /// The name of each seat's figure.
    pub(crate) looks: [&'static str; SeatId::MAX],
    /// Draws a seat's figure, standing on a point, at a scale. It is 26 pixels high at most.
    pub(crate) portrait: fn(&mut Canvas, (i32, i32), SeatId, i32),
    /// A seat's points, where they decide the match.
    pub(crate) points: fn(&Game, SeatId) -> Option<u16>,
    pub(crate) options: fn(&Setup) -> Vec<SetupOption>,
    /// A set-up in a few words, for so many players.
    pub(crate) summary: fn(&Setup, usize) -> String,
    /// Draws the rules in brief, for those who wait.
    pub(crate) brief_rules: fn(&mut Canvas, Rect),
}

/// A part of a set-up that a host can change.
pub(crate) struct SetupOption {
    pub(crate) label: &'static str,
    pub(crate) value: String,
    pub(crate) about: String,
    /// The set-ups with the value before, and the one after.
    pub(crate) neighbours: [Setup; 2],
}

pub(crate) struct DemoPlan {
    pub(crate) setup: Setup,
    /// How many seats are played, and how well.
    pub(crate) players: usize,
    pub(crate) skill: Skill,
    /// How far in the picture starts.
    pub(crate) skip_seconds: f32,
}
