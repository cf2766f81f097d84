//! Snake's menu, and that of dual play.

use arcade_games::snake::{Mode, Speed};
use arcade_games::{Setup, Simulation, Skill, snake};

use super::CABINET;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::{InvitePrompt, QUICK_MATCH, Ranking, Saves, quick_match};
use crate::ui::widgets::{GameMenu, Item, cycled};
use crate::ui::{Device, Screen, Ui};

pub(super) const SPEEDS: [Speed; 3] = [Speed::Slow, Speed::Normal, Speed::Fast];

pub(super) const fn speed_name(speed: Speed) -> &'static str {
    match speed {
        Speed::Slow => "SLOW",
        Speed::Normal => "NORMAL",
        Speed::Fast => "FAST",
    }
}

#[derive(Clone, Copy, Hash)]
enum Main {
    Single,
    Dual,
    Auto,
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
            Speed::Normal => format!("The run counts for the ranking on {}.", ui.home_name()),
            _ => "Only the normal speed counts for the ranking.".into(),
        };
        let single = format!("Steal as many A+ as you can. {ranking}");
        let items = [
            Item::new(Main::Single, "SINGLE PLAY").about(single),
            Item::new(Main::Dual, "DUAL PLAY")
                .about("Outlive a friend, a stranger or the computer."),
            Item::new(Main::Auto, "AUTO PLAY")
                .about("The snake steers itself, and fills the board."),
            Item::new(Main::Load, "LOAD").about("Continue a saved game exactly where it stood."),
            Item::new(Main::Ranking, "RANKING").about("The top five of single play."),
            Item::new(Main::Speed, "SPEED").value(speed_name(speed)).about(format!(
                "Single play at {} steps a second. {ranking}",
                speed.steps_per_second()
            )),
            Item::new(Main::Exit, "EXIT"),
        ];
        let pick = self.menu.show(ui, CABINET.name, ["SNAKE", "Nobody suspects a thing."], &items);
        let Some((choice, step)) = pick else { return };
        let setup =
            |mode, speed| Setup::Snake(snake::Setup { speed, ..snake::Setup::standard(mode) });
        match choice {
            Main::Single => ui.push(MatchScreen::new(Launch::solo(setup(Mode::Single, speed)))),
            Main::Dual => ui.push(DualMenu::default()),
            Main::Auto => ui.push(MatchScreen::new(Launch::solo(setup(Mode::Auto, Speed::Normal)))),
            Main::Speed => self.speed = cycled(&SPEEDS, speed, step),
            Main::Load => ui.open(|ui| Saves::new(ui, setup(Mode::Single, speed))),
            Main::Ranking => ui.push(Ranking::of(snake::Game::BOARDS)),
            Main::Exit => ui.pop(),
        }
    }
}

#[derive(Clone, Copy, Hash)]
enum Dual {
    SameKeyboard,
    Host,
    Join,
    Quick,
    Computer(Skill),
    Speed,
}

#[derive(Default)]
struct DualMenu {
    menu: GameMenu,
    speed: Speed,
}

impl Screen for DualMenu {
    fn show(&mut self, ui: &mut Ui) {
        let speed = self.speed;
        let side_by_side =
            if ui.device == Device::Keyboard { "SAME KEYBOARD" } else { "SAME SCREEN" };
        let mut items = vec![
            Item::new(Dual::SameKeyboard, side_by_side).about("Two players, side by side."),
            Item::new(Dual::Host, "HOST")
                .about("Open a room, and get an invite to give to a friend."),
            Item::new(Dual::Join, "JOIN").about("Enter the invite that a friend gave you."),
            Item::new(Dual::Quick, "QUICK MATCH").about(QUICK_MATCH),
            Item::new(Dual::Computer(Skill::Easy), "COMPUTER: EASY")
                .about("It only has eyes for the A+."),
            Item::new(Dual::Computer(Skill::Hard), "COMPUTER: HARD")
                .about("It fights for room, and will cut you off."),
            Item::new(Dual::Speed, "SPEED")
                .value(speed_name(speed))
                .about(format!("{} steps a second.", speed.steps_per_second())),
        ];
        items.retain(|item| ui.home.is_some() || !matches!(item.id, Dual::Quick));
        let pick =
            self.menu.show(ui, CABINET.name, ["DUAL PLAY", "The last snake alive wins."], &items);
        let Some((choice, step)) = pick else { return };
        let setup = Setup::Snake(snake::Setup { speed, ..snake::Setup::standard(Mode::Dual) });
        match choice {
            Dual::SameKeyboard => ui.push(MatchScreen::new(Launch::solo(setup))),
            Dual::Host => ui.push(MatchScreen::new(Launch::host(setup))),
            Dual::Join => ui.push(InvitePrompt::join()),
            Dual::Quick => ui.push(quick_match()),
            Dual::Computer(skill) => ui.push(MatchScreen::new(Launch::against(setup, skill))),
            Dual::Speed => self.speed = cycled(&SPEEDS, speed, step),
        }
    }
}
