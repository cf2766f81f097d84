//! The opening story and the two endings. Their pictures are made of parts from `pictures.txt`.

use super::pictures::paint;
use crate::ui::StoryPage;

macro_rules! page {
    ($parts:expr, $words:literal) => {
        StoryPage { picture: |canvas, area, age| paint(canvas, area, age, &$parts), words: $words }
    };
}

pub(super) const OPENING: &[StoryPage] = &[
    page!(
        ["bedroom", "night"],
        "It is three in the morning. You have been\n\
         asleep for hours, and the clock beside your\n\
         bed has just stopped ticking."
    ),
    page!(
        ["house"],
        "You dream of the house where you grew up.\n\
         It has more rooms than it used to.\n\
         Behind you, the front door locks itself."
    ),
    page!(
        ["eyes", "beast"],
        "Everything that you were ever afraid of\n\
         still lives here. It paces the halls, round\n\
         and round, and it has missed you."
    ),
    page!(
        ["hall", "door"],
        "But somewhere, someone has left a light on.\n\
         Reach it, and you will wake.\n\
         In your pocket: a toy gun, and six bullets."
    ),
];

pub(super) const WINNING: &[StoryPage] = &[
    page!(
        ["hall", "light"],
        "The door is warm, and it opens at a touch.\n\
         Behind you the footsteps slow down, and stop.\n\
         You do not look back."
    ),
    page!(
        ["bedroom", "morning"],
        "Sunlight. Birds. The clock is ticking again.\n\
         It was only a dream, you tell yourself,\n\
         and shake the coins out of your pillow."
    ),
];

pub(super) const LOSING: &[StoryPage] = &[
    page!(
        ["eyes", "jaws"],
        "Your little light gutters, and goes out.\n\
         Something tucks the dark in around you,\n\
         very gently."
    ),
    page!(
        ["house", "lodger"],
        "The house has one more room tonight, and one\n\
         more face at the window.\n\
         It is still three in the morning."
    ),
];
