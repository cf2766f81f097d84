//! What a hub gives the store of its rooms.

use super::*;
use crate::{Checkpoint, Persistence, StoredRoom};

/// One image of each kind. Later releases must read these.
const IMAGES: &str = include_str!("images.jsonl");

fn keeping() -> Bench {
    let config = HubConfig { persistence: Persistence::Full, ..HubConfig::generous() };
    Bench { hub: Hub::new(config, Secret([0; 32])), clients: 0 }
}

fn changes(bench: &mut Bench) -> Vec<Change> {
    bench.hub.batch(Timestamp(0), 128).iter().map(|(_, write)| write.change.clone()).collect()
}

fn checkpoints(bench: &mut Bench) -> Vec<Checkpoint> {
    let kept = |change| if let Change::Checkpoint(kept) = change { Some(kept) } else { None };
    let kept = changes(bench).into_iter().filter_map(kept).collect();
    bench.hub.batch_committed(&[]);
    kept
}

#[test]
fn an_image_keeps_its_form() {
    for line in IMAGES.lines() {
        assert_eq!(arcade_protocol::codec::encode_json(&StoredRoom::parse(line).unwrap().0), line);
    }
    assert!(
        ["solo", "duel", "party"]
            .iter()
            .all(|kind| IMAGES.contains(&format!(r#""mode":{{"{kind}""#)))
    );
}

#[test]
fn an_image_in_a_later_format_is_refused_by_name() {
    let later = IMAGES.lines().next().unwrap().replacen('{', r#"{"format":2,"#, 1);
    let error = StoredRoom::parse(&later).unwrap_err().to_string();
    assert!(error.ends_with("a newer Arcade wrote it, in format 2"), "{error}");
}

#[test]
fn a_room_is_stored_as_it_opens_and_then_only_when_it_has_changed() {
    let mut bench = keeping();
    let id = bench.fly(1, 0);
    assert_eq!(checkpoints(&mut bench).len(), 1);
    bench.pass(61);
    assert!(!bench.hub.has_batch());

    bench.hub.take_inputs(id, Inputs { epoch: 1, through: Tick(1), events: vec![] });
    bench.hub.play_solo();
    bench.pass(4);
    assert!(matches!(checkpoints(&mut bench)[..], [Checkpoint { head: None, .. }]));
}

#[test]
fn a_result_shares_its_batch_with_its_rooms_checkpoint_however_many_wait() {
    let mut bench = keeping();
    for _ in 0..300 {
        let id = bench.fly(1, 1);
        checkpoints(&mut bench);
        bench.pass(1);
        bench.hub.play_solo();
        bench.hub.disconnect(id);
    }
    while bench.hub.cut_off_dropped_game(PlayerKey([1; 32])) {}
    let (mut games, mut closed) = (0, BTreeSet::new());
    while bench.hub.has_batch() {
        for change in changes(&mut bench) {
            match change {
                Change::Closed { code } => _ = closed.insert(code),
                _ => games += 1,
            }
        }
        assert_eq!(games, closed.len(), "each game goes with the deleting of its checkpoint");
        bench.hub.batch_committed(&[]);
    }
    assert!(games > 100);
}

#[test]
fn a_failed_batch_does_not_pile_up_and_a_room_that_panics_is_not_kept() {
    let mut bench = keeping();
    let id = bench.fly(1, 0);
    for _ in 0..3 {
        assert!(matches!(changes(&mut bench)[..], [Change::Checkpoint(_)]));
        bench.hub.batch_failed(&Refusal::Storage(String::new()));
    }
    bench.hub.in_room_of::<()>(id, |_, _| panic!("on purpose"));
    assert!(matches!(changes(&mut bench)[..], [Change::Closed { .. }]));
}

#[test]
fn a_hub_that_has_lost_its_rooms_hands_on_only_the_results_that_were_seen() {
    // After how long the server runs again, after how much more a player is heard, and whether it counts.
    for (stall, silence, is_seen) in [(1, 1, true), (1, 4, false), (9, 0, false)] {
        let mut bench = keeping();
        let duel = Entry::Quick(Setup::Snake(snake::Setup::standard(snake::Mode::Dual)));
        let ids = [1, 2].map(|address| bench.enter(address, duel.clone()).0);
        while bench.hub.unstored() == 0 {
            bench.hub.set_time(bench.hub.cx.now + Duration::from_secs(stall));
            ids.iter().for_each(|&id| bench.hub.probe(id, 0));
            bench.pass(0);
        }
        bench.pass(silence);
        bench.hub.probe(ids[0], 0);

        let mut next = keeping();
        next.hub.inherit_unstored(&mut bench.hub);
        let matches = changes(&mut next).into_iter().filter(|it| matches!(it, Change::Match(_)));
        assert_eq!(matches.count(), usize::from(is_seen), "{stall} s and {silence} s");
    }
}
