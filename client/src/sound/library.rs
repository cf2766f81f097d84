//! The names of the tunes and effects, and the scores that they stand for.

use super::score::{Clip, Score, ScoreError};

/// Declares an enum and the list of its variants, so that the two cannot drift apart.
macro_rules! listed {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant),* }

        impl $name {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

listed! {
    /// A piece of music that loops.
    Tune { Menu, Snake, Trek, TrekBattle, Nightmare }
}

listed! {
    /// A short sound: the part of that name in `data/effects.txt`.
    Effect {
        MenuMove, MenuChoose, MenuBack, Refuse, Type, Count, Go, Win, Lose, Draw, NewBest,
        Achievement, Steal, RivalSteal, Alarm, Crash, Laser, Blast, Click, Explosion, Ram, Uncloak,
        Rescue, LevelUp, PowerLow, PowerOut, Step, Bump, Push, Coin, Pickup, Shot, Hit, Kill,
        Crumble, Hurt, Shield, Aim, EnemyShot,
    }
}

impl Tune {
    fn text(self) -> &'static str {
        match self {
            Self::Menu => include_str!("data/menu.txt"),
            Self::Snake => include_str!("data/snake.txt"),
            Self::Trek => include_str!("data/trek.txt"),
            Self::TrekBattle => include_str!("data/trek_battle.txt"),
            Self::Nightmare => include_str!("data/nightmare.txt"),
        }
    }
}

/// Every clip, in the order of [`Tune::ALL`] and [`Effect::ALL`].
pub(super) struct Library {
    pub(super) tunes: Vec<Clip>,
    pub(super) effects: Vec<Clip>,
}

impl Library {
    pub(super) fn load() -> Result<Self, ScoreError> {
        let drums = Score::default().read("drums", include_str!("data/drums.txt"))?;
        let tunes = Tune::ALL
            .iter()
            .map(|tune| Ok(drums.clone().read(&format!("{tune:?}"), tune.text())?.tune()))
            .collect::<Result<_, _>>()?;
        let score = Score::default().read("effects", include_str!("data/effects.txt"))?;
        let effects = Effect::ALL
            .iter()
            .map(|effect| score.effect(&format!("{effect:?}")))
            .collect::<Result<_, _>>()?;
        Ok(Self { tunes, effects })
    }
}
