//! The hint bar of a running match: the game's controls, and the state of the connection.

use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::Occasion;

use super::occasion;
use crate::draw::{DIM, Style};
use crate::session::Play;
use crate::ui::widgets::Hints;
use crate::ui::{Action, BUTTON_LABELS, Control, Device, Server, Ui};

pub(super) struct ConnectionStatus<'a> {
    pub(super) server: &'a Rc<Server>,
    pub(super) round_trip: Option<Duration>,
    pub(super) is_bad: bool,
}

/// Names every control of the `players` at this keyboard. A touch screen has labelled buttons.
pub(super) fn tell_controls(ui: &mut Ui, hints: &mut Hints, play: &Play, players: usize) {
    let cabinet = ui.cabinets.of(play.setup());
    if ui.device == Device::Gamepad && players > 0 {
        for ((label, _), button) in (cabinet.pad)(play.setup()).buttons.iter().zip(BUTTON_LABELS) {
            hints.tell(ui, button, &label.to_lowercase());
        }
        return;
    }
    let is_used = |control: &&Control| match control.action {
        Action::Key(set, _) => set.index() < players,
        _ => players > 0,
    };
    let controls: Vec<&Control> = cabinet.live_controls(play).filter(is_used).collect();
    let set =
        |control: &Control| if let Action::Key(set, _) = control.action { Some(set) } else { None };
    let label = |ui: &Ui, of_one_set: &[&Control]| {
        let keys: Vec<String> = of_one_set.iter().map(|control| ui.keymap.label(control)).collect();
        let are_letters = keys.len() > 2 && keys.iter().all(|key| key.chars().count() == 1);
        keys.join(if are_letters { "" } else { "/" })
    };
    for group in controls.chunk_by(|a, b| a.hint == b.hint) {
        let Some(hint) = group[0].hint else { continue };
        let sets: Vec<_> =
            group.chunk_by(|a, b| set(a) == set(b)).map(|it| label(ui, it)).collect();
        hints.tell(ui, &sets.join("/"), hint);
    }
}

/// Ends the bar with what the match is played for, and where.
pub(super) fn draw_status(ui: &mut Ui, hints: Hints, play: &Play, connection: &ConnectionStatus) {
    let is_networked = connection.server.address.is_some() || play.real_time_seat().is_some();
    if is_networked && connection.is_bad {
        return hints.warning(ui, "! BAD CONNECTION");
    }
    let mut parts = Vec::new();
    parts.extend(play.spec().demo.then(|| format!("speed {}x", play.pace())));
    parts.extend(play.seat_ids().is_empty().then(|| "watching".to_owned()));
    parts.extend(match (&play.state().occasion, play.state().ranked) {
        (Occasion::Daily(_), true) => Some("DAILY: this try counts".to_owned()),
        (Occasion::Daily(_), false) => Some("daily: practice".into()),
        (Occasion::Race, _) => Some("race: unranked".into()),
        (Occasion::Duel(agreement), _) => agreement.is_rated.then(|| "rated".into()),
        (Occasion::Tournament(_), _) => occasion::tournament_score(play),
        (Occasion::Plain | Occasion::Lockstep, _) => None,
    });
    if is_networked {
        parts.extend(connection.round_trip.map(|time| format!("{} ms", time.as_millis())));
        parts.push(format!("room {}", play.code()));
    }
    parts.push(format!("server: {}", connection.server.name()));
    while parts.len() > 1
        && ui.canvas.text_width(&parts.join(" · "), Style::small(DIM)) > hints.room()
    {
        parts.pop();
    }
    hints.aside(ui, &parts.join(" · "));
}
