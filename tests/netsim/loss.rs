//! The model of TCP's recovery, and play over a line that loses packets.

use std::time::Duration;

use arcade_games::Dice;

use crate::measure::Trial;
use crate::world::{Quality, Tcp, ms, secs};

/// The extra delay of each message, at a round trip of 100 ms. Each write has `batch` messages.
fn delays(loss: f64, writes_per_second: u32, batch: usize) -> Vec<Duration> {
    const WRITES: u32 = 30_000;
    let mut tcp = Tcp::new(ms(100), loss, Dice::new(1));
    let writes = (1..=WRITES).map(|write| secs(write.into()) / writes_per_second);
    let written: Vec<_> = writes.flat_map(|at| std::iter::repeat_n(at, batch)).collect();
    for (number, &at) in written.iter().enumerate() {
        tcp.send(number, at);
    }
    let left: Vec<_> = std::iter::from_fn(|| tcp.poll(Duration::MAX)).collect();
    assert!(left.iter().map(|&(_, number)| number).eq(0..written.len()), "once each, in order");
    left.into_iter().map(|(at, number)| at - written[number]).collect()
}

#[test]
fn thin_and_dense_streams_are_delayed_about_as_by_linux() {
    // The kernel's figures in `docs/contributors/netcode.md`.
    let measured = [
        (3, [2.7, 9.6, 330.0]),
        (10, [4.1, 7.1, 201.0]),
        (30, [6.6, 9.2, 135.0]),
        (60, [11.4, 16.3, 135.0]),
    ];
    for (rate, kernel) in measured {
        let mut delays = delays(0.02, rate, 1);
        delays.sort_unstable();
        let count = delays.len();
        let late = delays.iter().filter(|&&delay| delay > ms(50)).count();
        let model = [
            100.0 * late as f64 / count as f64,
            1000.0 * delays.iter().sum::<Duration>().as_secs_f64() / count as f64,
            1000.0 * delays[count * 99 / 100].as_secs_f64(),
        ];
        let is_near = |(model, kernel): (&f64, f64)| (0.7..1.3).contains(&(model / kernel));
        assert!(model.iter().zip(kernel).all(is_near), "{model:?} against {kernel:?} at {rate}");
    }
}

#[test]
fn messages_written_together_share_a_packet() {
    let doubled: Vec<_> = delays(0.02, 30, 1).into_iter().flat_map(|delay| [delay; 2]).collect();
    assert!(delays(0.02, 30, 2) == doubled);
}

#[test]
fn lost_retransmissions_double_the_time_out() {
    let mut dice = Dice::new(1);
    let mut waits: Vec<_> = (0..1000)
        .map(|_| {
            let mut tcp = Tcp::new(ms(100), 0.2, dice.luck().dice());
            tcp.send((), Duration::ZERO);
            tcp.poll(Duration::MAX).unwrap().0
        })
        .collect();
    waits.sort_unstable();
    waits.dedup();
    // The first copy, the probe, and two time-outs.
    assert_eq!(waits[..4], [0, 320, 640, 1248].map(ms));
}

#[test]
fn loss_makes_some_turns_late_and_causes_no_desync() {
    for (loss, on_cell) in [(0.02, 0.9..0.99), (0.2, 0.2..0.9)] {
        let line = Quality { jitter: ms(20), loss, ..Quality::steady(100) };
        let duels = Trial::on(line, 500).play().all();
        assert!(on_cell.contains(&duels.per_turn(duels.on_cell)), "{} at {loss}", duels.on_cell);
        assert_eq!(duels.desyncs, 0);
    }
}
