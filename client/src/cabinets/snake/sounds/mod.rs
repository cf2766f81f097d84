//! Snake's sounds.

crate::sound::soundtrack! {
    tunes: [THEME = "theme.txt", TERM = "term.txt"],
    effects: [STEAL, RIVAL_STEAL, ALARM, BOOST, VENT, POWER_UP, BELL, RIVAL_CRASH, LIGHTS_OUT, EXAM, DARE, COMBO_LOST, DOOR, HURRY],
}
