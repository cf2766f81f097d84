//! Help: the game's controls as the player's device shows them, beside the game's own notes.

use crate::draw::{EDGE, NIGHT, Rect, Role, SCREEN, Style, TEXT};
use crate::session::Play;
use crate::ui::widgets::{dialog, keycap};
use crate::ui::{Action, BUTTON_LABELS, Cabinet, Control, Device, Steering, Ui};

const KEYS_WIDTH: i32 = 196;
/// Where the labels start, unless the keys need more room.
const LABEL_X: i32 = 66;
const ROW: i32 = 17;

/// Some controls, and what they do.
type Row = (Vec<String>, &'static str);

fn keyboard_rows(ui: &Ui, play: &Play, cabinet: &Cabinet) -> Vec<Row> {
    let controls: Vec<&Control> = cabinet.live_controls(play).collect();
    let mut rows = Vec::new();
    for group in controls.chunk_by(|a, b| a.group == b.group) {
        let mut keys: Vec<_> = group.iter().map(|control| ui.keymap.label(control)).collect();
        keys.extend((group[0].action == Action::Help).then(|| "F1".into()));
        rows.push((keys, group[0].group));
    }
    rows.push((vec!["Esc".into()], "Menu"));
    rows.push((vec!["F11".into()], "Fullscreen"));
    rows
}

fn pad_rows(device: Device, play: &Play, cabinet: &Cabinet) -> Vec<Row> {
    let pad = (cabinet.pad)(play.setup());
    let steering = match (device, pad.steering) {
        (Device::Gamepad, _) => ("Stick", "Steer"),
        (_, Steering::Swipe) => ("Swipe", "Anywhere, to turn"),
        _ => ("Drag", "Anywhere, to steer"),
    };
    let buttons = pad.buttons.iter().zip(BUTTON_LABELS).filter_map(|(&(label, key), button)| {
        let presses_key = |c: &&Control| matches!(c.action, Action::Key(_, own) if own == key);
        let does = cabinet.live_controls(play).find(presses_key)?.group;
        // A button on the screen may say all that there is to say.
        let name = if device == Device::Gamepad { button } else { label };
        (!name.eq_ignore_ascii_case(does)).then_some((name, does))
    });
    [steering].into_iter().chain(buttons).map(|(name, does)| (vec![name.into()], does)).collect()
}

pub(super) fn draw(ui: &mut Ui, play: &Play) {
    let cabinet = ui.cabinets.of(play.setup());
    let accent = ui.accent(cabinet);
    ui.canvas.fill(SCREEN, NIGHT);
    let area = dialog(ui, "HELP", accent, 590, 266);
    let rows = match ui.device {
        Device::Keyboard => keyboard_rows(ui, play, cabinet),
        device => pad_rows(device, play, cabinet),
    };

    let canvas = &mut ui.canvas;
    let mut y = area.y + 4;
    for (keys, does) in rows {
        canvas.block(Role::Text, |canvas| {
            let mut x = area.x;
            keys.iter().for_each(|key| x += keycap(canvas, x, y, key) + 2);
            if x + canvas.text_width(does, Style::small(TEXT)) > area.x + KEYS_WIDTH {
                (x, y) = (area.x, y + ROW - 4);
            }
            canvas.text((x + 4).max(area.x + LABEL_X), y, does, Style::small(TEXT));
            y += ROW;
        });
    }
    canvas.fill(Rect::new(area.x + KEYS_WIDTH + 6, area.y, 1, area.h), EDGE);
    let notes =
        Rect::new(area.x + KEYS_WIDTH + 18, area.y + 4, area.w - KEYS_WIDTH - 18, area.h - 4);
    (cabinet.help)(canvas, notes, play.setup());
}
