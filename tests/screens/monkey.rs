//! Input at random, and what must hold on every frame that it leads to.

use std::collections::HashSet;
use std::time::Duration;

use arcade_client::desktop::Position::{self, *};
use arcade_client::desktop::{Device, Event, HEIGHT, Opening, Press, WIDTH};
use arcade_games::Dice;
use serde_json::{Value, json};

use crate::online::at_home_on_shared;
use crate::stage::{Stage, press};

const KEYS: [Position; 23] = [
    Enter, Enter, Enter, Enter, Space, Escape, Escape, ArrowUp, ArrowDown, ArrowDown, ArrowDown,
    ArrowLeft, ArrowRight, Tab, Backspace, Delete, Home, PageDown, KeyH, KeyQ, KeyF, KeyW, KeyR,
];
/// Only the last moment of a match offers nothing, and not for this long.
const LONGEST_WITHOUT_ACTION: Duration = Duration::from_secs(1);

fn pick<T: Clone>(dice: &mut Dice, all: &[T]) -> Option<T> {
    all.get(dice.roll(all.len().max(1) as u32) as usize).cloned()
}

/// `ids` are those of the screen's actions, and `seen` those of all that there have been.
fn event(dice: &mut Dice, ids: &[Value], seen: &[Value]) -> Event {
    let key = pick(dice, &KEYS).unwrap();
    let (x, y) = (dice.roll(WIDTH + 20) as i32 - 10, dice.roll(HEIGHT + 20) as i32 - 10);
    let among = if dice.roll(4) == 0 { seen } else { ids };
    let id = pick(dice, among).unwrap_or(json!(0));
    let step = pick(dice, &[1, 1, -1, 0, i32::MIN]);
    match dice.roll(30) {
        0 | 1 => Event::Click(x, y),
        2 => Event::Pointer(x, y),
        3 => Event::Wheel(1),
        4 => Event::Text("a\u{301}\u{202e}👩‍🚀ש".into()),
        5 => Event::Composing("ㅎ".into()),
        6 => Event::Focus(dice.roll(3) > 0),
        7 => Event::Release(key),
        8 => {
            Event::Device(pick(dice, &[Device::Keyboard, Device::Touch, Device::Gamepad]).unwrap())
        }
        9 => Event::Button(0, dice.roll(7) as usize, true),
        10 | 11 => serde_json::from_value(json!({"select": id})).unwrap(),
        12..18 => serde_json::from_value(json!({"tap": [id, step]})).unwrap(),
        roll => Event::Press(Press { repeat: roll == 18, ..press(key) }),
    }
}

#[test]
fn no_input_makes_a_screen_panic_lose_its_title_share_an_id_or_offer_nothing() {
    for seed in 0..6 {
        let (mut dice, mut seen) = (Dice::new(seed), Vec::new());
        let settings = if seed < 5 { at_home_on_shared("Monkey") } else { String::new() };
        let mut stage = Stage::new(Opening::Menu, &settings);
        let (mut ids, mut last_action) = (Vec::new(), stage.now);
        for _ in 0..1200 {
            stage.input(event(&mut dice, &ids, &seen));
            stage.server.borrow_mut().offline = (dice.roll(60) == 0).then_some(stage.front);
            if stage.window().driver.app.has_quit() {
                let folder = stage.window().folder.clone();
                stage.add_in(folder, Opening::Menu);
            }
            for frames_left in (0..=pick(&mut dice, &[0, 0, 2, 10, 60]).unwrap()).rev() {
                stage.frame(frames_left == 0 && dice.roll(10) == 0);
                if frames_left % 10 > 0 {
                    continue;
                }
                let (title, blocks) = (stage.title(), stage.blocks());
                assert!(title.len() > "Arcade - ".len(), "seed {seed}");
                ids = blocks.iter().filter_map(|block| block.get("id").cloned()).collect();
                let distinct: HashSet<_> = ids.iter().collect();
                assert_eq!(distinct.len(), ids.len(), "seed {seed}, {title}: {blocks:?}");
                last_action = if ids.is_empty() { last_action } else { stage.now };
                assert!(stage.now - last_action <= LONGEST_WITHOUT_ACTION, "seed {seed}, {title}");
            }
            seen.extend(pick(&mut dice, &ids));
        }
    }
}
