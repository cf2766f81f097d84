use arcade_games::party::{self, Computer};
use arcade_games::{Agent, Dice, Input, Simulation};

use super::*;
use crate::draw::{Hues, Look, TEXT};
use crate::ui::{Scene, Tag, View};

#[test]
fn every_seat_has_its_own_colour_hat_and_markings() {
    let shape = |name: String| {
        let sprite = SPRITES.get(&name);
        let (width, height) = sprite.size();
        let is_drawn = |index: i32| {
            Look::tinted(TEXT)
                .color(sprite.pixel(index % width, index / width), &Hues::STANDARD)
                .is_some()
        };
        (0..width * height).map(is_drawn).collect::<Vec<_>>()
    };
    for (a, b) in
        SeatId::all().flat_map(|a| SeatId::all().map(move |b| (a, b))).filter(|(a, b)| a < b)
    {
        for kind in ["hat", "mark"] {
            let [first, second] = [a, b].map(|seat| shape(format!("{kind}-{}", seat.index())));
            let differing = first.iter().zip(&second).filter(|(x, y)| x != y).count();
            assert!(differing >= 4, "{kind}s {a:?} and {b:?}");
        }
        for hues in [Hues::STANDARD, Hues::COLOUR_BLIND] {
            assert_ne!(crate::ui::seat_color(a, &hues), crate::ui::seat_color(b, &hues));
        }
    }
}

/// A correction can put any two states side by side.
#[test]
fn any_states_of_a_party_can_be_drawn_together() {
    let (mut dice, mut computer) = (Dice::new(3), Computer::new(Skill::Easy, 3));
    let mut game = Game::Party(party::Game::start(&party::Setup::default(), dice.luck()));
    let mut states = vec![game.clone()];
    for _ in 0..1500 {
        let mut inputs: Vec<_> = SeatId::all().flat_map(|it| computer.inputs(&game, it)).collect();
        let seat = SeatId::new(dice.roll(8) as usize).unwrap();
        inputs.extend((dice.roll(60) == 0).then_some(Input::press(seat, Key::Seat)));
        if states.len() == 1 {
            inputs = SeatId::all().take(2).map(|seat| Input::press(seat, Key::Seat)).collect();
        }
        game.advance(&inputs, dice.luck(), &mut |_| {});
        states.push(game.clone());
    }
    let (mut view, mut canvas) = (super::party::PartyView::default(), Canvas::new());
    for at in (0..states.len()).step_by(5) {
        let [previous, confirmed] =
            [(); 2].map(|()| &states[at.saturating_sub(dice.roll(40) as usize)]);
        let tags = vec![Tag { keys: Some("keys".into()), ..Tag::default() }];
        let progress = dice.roll(11) as f32 / 10.0;
        let scene = Scene {
            confirmed,
            progress,
            tags,
            guessed_ticks: 3,
            ..Scene::plain(previous, &states[at], at as f32)
        };
        canvas.fill(SCREEN, TEXT);
        view.follow(&scene);
        view.draw(&mut canvas, &scene);
        assert_ne!(canvas.rgba()[..4], opaque(TEXT), "tick {at} was not drawn");
    }
}
