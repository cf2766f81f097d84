//! Snake's menu, and those of dual play and parties.

use arcade_games::snake::{self, Mode, Speed};
use arcade_games::{Setup, Skill, duel, party};

use super::{CABINET, term};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::{InvitePrompt, Saves, ServerChoice, Tables};
use crate::ui::widgets::{GameMenu, Item, cycled};
use crate::ui::{Screen, Ui};

pub(super) const SPEEDS: [Speed; 3] = [Speed::Slow, Speed::Normal, Speed::Fast];

pub(super) const fn speed_name(speed: Speed) -> &'static str {
    match speed {
        Speed::Slow => "SLOW",
        Speed::Normal => "NORMAL",
        Speed::Fast => "FAST",
    }
}

#[derive(Clone, Copy)]
enum Main {
    Play(Mode),
    Party,
    Term,
    Speed,
    Load,
    Ranking,
    Exit,
}

#[derive(Default)]
pub(super) struct MainMenu {
    menu: GameMenu,
    /// Of single play.
    speed: Speed,
}

impl Screen for MainMenu {
    fn show(&mut self, ui: &mut Ui) {
        let speed = self.speed;
        let ranking = match speed {
            Speed::Normal => format!("The run counts for the table on {}.", ui.home_name()),
            _ => "Only the normal speed counts for the table.".into(),
        };
        let single = format!("Steal as many A+ as you can. {ranking}");
        let items = [
            Item::new(Main::Play(Mode::Single), "SINGLE PLAY").about(single),
            Item::new(Main::Play(Mode::Dual), "DUAL PLAY")
                .about("Outlive a friend, a stranger or the computer."),
            Item::new(Main::Play(Mode::Auto), "AUTO PLAY")
                .about("The snake steers itself, and fills the board."),
            Item::new(Main::Load, "LOAD").about("Continue a saved game exactly where it stood."),
            Item::new(Main::Ranking, "RANKING").about("The top five of single play."),
            Item::new(Main::Party, "PARTY").about(
                "Up to eight on one board, round after round: friends, strangers or the computer.",
            ),
            Item::new(Main::Term, "TERM").about(
                "Twelve levels of desks, vents and teachers, and a two-minute score attack.",
            ),
            Item::new(Main::Speed, "SPEED").value(speed_name(speed)).about(format!(
                "Single play at {} steps a second. {ranking}",
                speed.steps_per_second()
            )),
            Item::new(Main::Exit, "EXIT"),
        ];
        let pick = self.menu.show(ui, &CABINET, "Nobody suspects a thing.", &items);
        let Some((choice, step)) = pick else { return };
        match choice {
            Main::Play(Mode::Dual) => ui.push(DualMenu::default()),
            Main::Play(mode) => {
                let speed = if mode == Mode::Single { speed } else { Speed::Normal };
                let setup = snake::Setup { speed, ..snake::Setup::standard(mode) };
                ui.push(MatchScreen::new(Launch::solo(Setup::Snake(setup))));
            }
            Main::Party => ui.push(PartyMenu(GameMenu::default())),
            Main::Term => ui.push(term::Campaign::default()),
            Main::Speed => self.speed = cycled(&SPEEDS, speed, step),
            Main::Load => ui.push(Saves::new(&CABINET)),
            Main::Ranking => ui.push(Tables::only(CABINET.name)),
            Main::Exit => ui.pop(),
        }
    }
}

#[derive(Clone, Copy)]
enum Dual {
    SameKeyboard,
    Host,
    Join,
    Quick,
    Computer(Skill),
    Speed,
    Back,
}

#[derive(Default)]
struct DualMenu {
    menu: GameMenu,
    speed: Speed,
}

impl Screen for DualMenu {
    fn show(&mut self, ui: &mut Ui) {
        let speed = self.speed;
        let items = [
            Item::new(Dual::SameKeyboard, "SAME KEYBOARD").about("Two players, side by side."),
            Item::new(Dual::Host, "HOST")
                .about("Open a room, and get an invite to give to a friend."),
            Item::new(Dual::Join, "JOIN").about("Enter the invite that a friend gave you."),
            Item::new(Dual::Quick, "QUICK MATCH").about(
                "Duel whoever waits on your shared server, at normal speed. It is rated if you both have a nickname, and anyone can watch.",
            ),
            Item::new(Dual::Computer(Skill::Easy), "COMPUTER: EASY")
                .about("It only has eyes for the A+."),
            Item::new(Dual::Computer(Skill::Hard), "COMPUTER: HARD")
                .about("It fights for room, and will cut you off."),
            Item::new(Dual::Speed, "SPEED")
                .value(speed_name(speed))
                .about(format!("{} steps a second.", speed.steps_per_second())),
            Item::new(Dual::Back, "BACK"),
        ];
        let pick = self.menu.show(ui, &CABINET, "Dual play: the last snake alive wins.", &items);
        let Some((choice, step)) = pick else { return };
        let setup = Setup::Snake(snake::Setup { speed, ..snake::Setup::standard(Mode::Dual) });
        match choice {
            Dual::SameKeyboard => ui.push(MatchScreen::new(Launch::solo(setup))),
            Dual::Host => ui.push(MatchScreen::new(Launch::host(setup))),
            Dual::Join => ui.push(InvitePrompt::join()),
            // One speed for all, so that the few who wait are not split three ways.
            Dual::Quick => {
                meet_strangers(ui, Launch::quick(duel(), Some(Launch::against(setup, Skill::Hard))))
            }
            Dual::Computer(skill) => ui.push(MatchScreen::new(Launch::against(setup, skill))),
            Dual::Speed => self.speed = cycled(&SPEEDS, speed, step),
            Dual::Back => ui.pop(),
        }
    }
}

/// Strangers meet on a shared server, so a player with none is asked for one.
fn meet_strangers(ui: &mut Ui, launch: Launch) {
    match ui.home {
        Some(_) => ui.push(MatchScreen::new(launch)),
        None => ui.push(ServerChoice::needed_for(ui, launch)),
    }
}

#[derive(Clone, Copy)]
enum Party {
    Host,
    Join,
    Public,
    Back,
}

struct PartyMenu(GameMenu);

impl Screen for PartyMenu {
    fn show(&mut self, ui: &mut Ui) {
        let items = [
            Item::new(Party::Host, "HOST").about("Open a lobby. Send friends its link, share your keyboard, or add computer players."),
            Item::new(Party::Join, "JOIN").about("Enter the invite that a friend gave you."),
            Item::new(Party::Public, "PUBLIC PARTY").about("Play whoever is on your shared server. Computer players fill the free seats."),
            Item::new(Party::Back, "BACK"),
        ];
        let setup = Setup::Party(party::Setup::default());
        let pick =
            self.0.show(ui, &CABINET, "Party: a point for each player that you outlive.", &items);
        let Some((choice, _)) = pick else { return };
        match choice {
            Party::Host => ui.push(MatchScreen::new(Launch::host(setup))),
            Party::Join => ui.push(InvitePrompt::join()),
            Party::Public => meet_strangers(ui, Launch::quick(setup, None)),
            Party::Back => ui.pop(),
        }
    }
}
