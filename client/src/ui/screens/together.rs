//! PLAY TOGETHER: every way to play with others that the home server has.

use arcade_games::Skill;
use arcade_protocol::{About, Tournament};

use super::invite::InvitePrompt;
use super::live::LiveMatches;
use super::server::ServerChoice;
use super::tournament::Tournaments;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{GameMenu, Item};
use crate::ui::{Mode, Query, Screen, Ui, requests};

#[derive(Clone, Copy, Hash)]
enum Choice {
    Host,
    Join,
    /// The co-op game with the rules of this name.
    Coop(&'static str),
    Duel,
    QuickMatch,
    PublicParty,
    Watch,
    Tournaments,
    Server,
}

#[derive(Default)]
pub(crate) struct Together {
    menu: GameMenu,
    about: Query<Box<About>>,
    tournaments: Query<Vec<Tournament>>,
}

impl Together {
    fn items(&self, ui: &Ui, party: &Mode) -> Vec<Item<Choice>> {
        let game = ui.cabinets.of_rules(party.rules).title;
        let mut items = vec![
            Item::new(Choice::Host, "HOST").about(format!(
                "Start a {game} party, and get an invite for your friends. {}",
                party.about
            )),
            Item::new(Choice::Join, "JOIN").about(if ui.home.is_some() {
                "Enter the room code or the invite that a friend gave you."
            } else {
                "Enter the invite that a friend gave you."
            }),
        ];
        let coop =
            ui.cabinets.modes().filter(|(_, mode)| mode.is_party && mode.rules != party.rules);
        items.extend(coop.map(|(cabinet, mode)| {
            let about = format!("Host {}, for a team of two to eight. {}", mode.title, mode.about);
            Item::new(Choice::Coop(mode.rules), format!("CO-OP {}", cabinet.title.to_uppercase()))
                .about(about)
        }));
        items.push(
            Item::new(Choice::Duel, "DUEL A FRIEND")
                .about(format!("{game} for two, by invite. The last one alive wins.")),
        );
        if ui.home.is_some() {
            items.extend([
                Item::new(Choice::QuickMatch, "QUICK MATCH").about(QUICK_MATCH),
                Item::new(Choice::PublicParty, "PUBLIC PARTY")
                    .about("Play whoever is on this server. Computer players fill the free seats."),
            ]);
        }
        items.push(Item::new(Choice::Watch, "WATCH").about("See somebody else's match, live."));
        let may_organise = self.about.answer().is_some_and(|about| about.may_organise);
        if may_organise || self.tournaments.answer().is_some_and(|all| !all.is_empty()) {
            items.push(
                Item::new(Choice::Tournaments, "TOURNAMENTS")
                    .about("Knockouts of duels, for up to 64."),
            );
        }
        if ui.home.is_none() {
            let about = "With a shared server, invites work across the internet, and you can meet strangers.";
            items.push(Item::new(Choice::Server, "SERVER").about(about));
        }
        items
    }
}

pub(crate) const QUICK_MATCH: &str = "Duel whoever waits on this server. It is rated if you both have a nickname, and anyone can watch.";

/// A duel with a stranger. It has one set-up for all, so that the few who wait are not split.
pub(crate) fn quick_match() -> MatchScreen {
    let duel = arcade_games::duel;
    MatchScreen::new(Launch::quick(duel(), Some(Launch::against(duel(), Skill::Hard))))
}

impl Screen for Together {
    fn appear(&mut self, ui: &mut Ui) {
        (self.about, self.tournaments) =
            (ui.ask(requests::about()), ui.ask(requests::tournaments()));
    }

    fn show(&mut self, ui: &mut Ui) {
        let (_, party) = ui.cabinets.party();
        let items = self.items(ui, party);
        let backdrop = match items.get(self.menu.menu.index()).map(|item| item.id) {
            Some(Choice::Coop(rules)) => rules,
            _ => party.rules,
        };
        let pick = self.menu.show(
            ui,
            backdrop,
            ["PLAY TOGETHER", "Friends need only a browser, on a phone or a laptop."],
            &items,
        );
        ui.output.title = "play together".into();
        let Some((choice, _)) = pick else { return };
        let rules = if let Choice::Coop(rules) = choice { rules } else { party.rules };
        let Some(multiplayer) = ui.cabinets.of_rules(rules).multiplayer else { return };
        match choice {
            Choice::Host | Choice::Coop(_) => {
                ui.push(MatchScreen::new(Launch::host((multiplayer.party)())))
            }
            Choice::Join => ui.push(InvitePrompt::join()),
            Choice::Duel => ui.push(MatchScreen::new(Launch::host(arcade_games::duel()))),
            Choice::QuickMatch => ui.push(quick_match()),
            Choice::PublicParty => {
                ui.push(MatchScreen::new(Launch::quick((multiplayer.party)(), None)))
            }
            Choice::Watch if ui.home.is_some() => ui.open(LiveMatches::new),
            Choice::Watch => ui.push(InvitePrompt::watch()),
            Choice::Tournaments => ui.push(Tournaments::default()),
            Choice::Server => ui.push(ServerChoice::new(ui)),
        }
    }
}
