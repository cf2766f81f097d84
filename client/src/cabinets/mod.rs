//! How each game looks, sounds and is steered. A game is one folder here, and one entry in
//! [`CABINETS`].

mod common;
#[cfg(test)]
mod content_tests;
mod legend;
mod nightmare;
mod snake;
mod team;
#[cfg(test)]
mod testing;
mod trek;

#[cfg(feature = "window")]
pub(crate) use self::nightmare::decode;
pub use self::snake::icon;
use crate::sound::Soundtrack;
use crate::ui::{Cabinets, GameScreens, sounds};

pub(crate) const CABINETS: Cabinets =
    Cabinets { all: &[&snake::CABINET, &trek::CABINET, &nightmare::CABINET] };

pub(crate) const GAME_SCREENS: GameScreens = GameScreens {
    menu: |rules| {
        snake::menu(rules).or_else(|| trek::menu(rules)).or_else(|| nightmare::menu(rules))
    },
    open_link: nightmare::open_link,
};

/// The menus' sounds, and every game's.
pub(crate) fn soundtracks() -> Vec<Soundtrack> {
    CABINETS.all.iter().map(|cabinet| cabinet.soundtrack).chain([sounds::SOUNDTRACK]).collect()
}

/// The names by which the settings bind keys.
pub(crate) fn actions() -> Vec<&'static str> {
    CABINETS
        .all
        .iter()
        .flat_map(|cabinet| cabinet.all_controls())
        .map(|control| control.id)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::CABINETS;
    use crate::ui::Keymap;

    #[test]
    fn all_rules_have_a_cabinet() {
        for (rules, _) in arcade_games::RULES {
            assert!(CABINETS.named(rules).is_some(), "{rules}");
        }
    }

    #[test]
    fn what_a_mode_is_about_fits_its_card() {
        for (_, mode) in CABINETS.modes().filter(|(_, mode)| !mode.is_party) {
            let height = crate::draw::Canvas::new().paragraph_height(
                180,
                mode.about,
                crate::draw::Style::small(crate::draw::TEXT),
            );
            assert!(height <= 36, "{}", mode.title);
        }
    }

    #[test]
    fn every_ranking_is_listed_and_can_be_played() {
        assert_eq!(CABINETS.boards().len(), arcade_games::boards().count());
        assert!(arcade_games::boards().all(|board| CABINETS.setup_for(board).is_some()));
    }

    #[test]
    fn every_achievement_has_a_badge_of_its_own() {
        let pixels = |id: &str| {
            let badge = CABINETS.named(id.split('-').next().unwrap()).unwrap().badges.get(id);
            assert_eq!(badge.size(), (9, 9), "{id}");
            (0..81).map(|index| badge.pixel(index % 9, index / 9)).collect::<Vec<_>>()
        };
        let badges: std::collections::HashSet<_> =
            arcade_games::achievements().map(|it| pixels(it.id)).collect();
        assert_eq!(badges.len(), arcade_games::achievements().count());
    }

    #[test]
    fn no_game_has_two_actions_on_one_key_by_default() {
        let keymap = Keymap::default();
        for cabinet in CABINETS.all {
            for control in cabinet.all_controls() {
                assert!(keymap.conflict(control, cabinet.all_controls()).is_none(), "{control:?}");
            }
        }
    }
}
