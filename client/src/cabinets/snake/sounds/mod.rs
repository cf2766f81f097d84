//! Snake's sounds.

crate::sound::soundtrack! {
    tunes: [THEME = "theme.txt"],
    effects: [STEAL, RIVAL_STEAL, ALARM],
}
