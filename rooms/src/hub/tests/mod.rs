mod checkpoints;
mod party;
mod steps;

use std::net::IpAddr;

use arcade_games::{Setup, snake, trek};
use arcade_protocol::{Entered, Stage, Tick, Timestamp};

use super::*;
use crate::{Limit, Owner};

struct Bench {
    hub: Hub,
    clients: u64,
}

impl Bench {
    fn new() -> Self {
        Self { hub: Hub::new(HubConfig::generous(), Secret([0; 32])), clients: 0 }
    }

    /// A signed-in client at 192.0.2.`address`, and the response to its entry.
    fn enter(&mut self, address: u8, entry: Entry) -> (ConnectionId, Response) {
        self.clients += 1;
        let (id, peer) = (ConnectionId(self.clients), IpAddr::from([192, 0, 2, address]).into());
        let owner =
            Some(Owner { key: PlayerKey([address; 32]), dialled: String::new(), last_erasure: 0 });
        let account = Account { owner, ..Account::default() }.into();
        let (has_rules, missing_rules) = (true, [].into());
        self.hub.connect(Client { id, peer, has_rules, missing_rules, one_seat: false, account });
        self.hub.enter(id, CallId(0), entry);
        match self.sent().pop() {
            Some((_, ServerMessage::Reply { response, .. })) => (id, response),
            other => panic!("no reply: {other:?}"),
        }
    }

    /// A game of Star Trek whose inputs are complete for `ticks`.
    fn fly(&mut self, address: u8, ticks: u32) -> ConnectionId {
        let (id, _) = self.enter(address, Entry::Start(Setup::Trek(trek::Setup {})));
        let through = Tick(ticks);
        self.hub.take_inputs(id, Inputs { epoch: 1, through, events: vec![] });
        id
    }

    fn sent(&mut self) -> Vec<(Vec<ConnectionId>, ServerMessage)> {
        let sent =
            |output| if let Output::Send(to, m) = output { Some((to.to_vec(), m)) } else { None };
        self.hub.cx.outputs.drain(..).filter_map(sent).collect()
    }

    fn pass(&mut self, seconds: u64) {
        self.hub.set_time(self.hub.cx.now + Duration::from_secs(seconds));
        while self.hub.advance() {}
    }
}

fn entered(response: Response) -> Entered {
    let Response::Entered(entered) = response else { panic!("{response:?}") };
    *entered
}

#[test]
fn a_countdown_is_whole_wherever_it_starts_on_the_clocks_grid() {
    for microseconds in [0, 500, 19_999] {
        let mut bench = Bench::new();
        bench.hub.set_time(Duration::from_micros(microseconds));
        let duel = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
        let [_, (_, response)] =
            [1, 2].map(|address| bench.enter(address, Entry::Quick(duel.clone())));
        let stage = entered(response).state.stage;
        assert!(matches!(stage, Stage::Playing { countdown_ms: 3000..3020, .. }), "{stage:?}");
    }
}

#[test]
fn a_panic_in_one_room_ends_only_that_room() {
    let mut bench = Bench::new();
    let duel = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
    let [(first, _), _] = [1, 2].map(|address| bench.enter(address, Entry::Host(duel.clone())));

    bench.hub.in_room_of::<()>(first, |_, _| panic!("on purpose"));

    assert_eq!(bench.hub.room_count(), 1);
    let sent = bench.sent();
    assert!(
        matches!(&sent[..], [(to, ServerMessage::Refused(Refusal::RoomClosed(_)))] if *to == [first])
    );
}

#[test]
fn a_solo_game_waits_for_one_turn_of_an_address_with_many() {
    let mut bench = Bench::new();
    (0..100).for_each(|_| _ = bench.fly(1, 120));
    bench.pass(2);
    let bystander = bench.fly(2, 1);
    bench.pass(1);
    (0..2).for_each(|_| bench.hub.play_solo());
    let sent = bench.sent();
    assert!(sent.len() < 10 && sent.iter().any(|(to, _)| *to == [bystander]), "{sent:?}");
}

#[test]
fn dropped_games_are_stored_one_a_turn_and_never_in_the_way_of_a_duels_step() {
    let mut bench = Bench::new();
    let ids = [(); 4].map(|()| bench.fly(1, 1));
    bench.pass(1);
    ids.into_iter().for_each(|id| bench.hub.disconnect(id));
    assert!(bench.hub.cut_off_dropped_game(PlayerKey([1; 32])));
    bench.pass(120);
    for stored in 1..=4 {
        assert_eq!(bench.hub.unstored(), stored);
        while bench.hub.unstored() == stored && bench.hub.has_solo_steps() {
            bench.hub.play_solo();
        }
    }
    assert_eq!(bench.hub.room_count(), 0);
}

#[test]
fn a_player_who_comes_back_to_the_queue_meets_one_who_came_meanwhile() {
    let mut bench = Bench::new();
    let quick = Entry::Quick(Setup::Snake(snake::Setup::standard(snake::Mode::Dual)));
    let (crashed, _) = bench.enter(1, quick.clone());
    bench.hub.disconnect(crashed);
    let [other, back] = [2, 1].map(|address| entered(bench.enter(address, quick.clone()).1));
    assert_eq!(back.code, other.code);
}

#[test]
fn a_backlog_refuses_its_own_addresss_new_games_and_holds_no_other_write_up() {
    let mut bench = Bench::new();
    let cut_off_a_game = |bench: &mut Bench, address| {
        let id = bench.fly(address, 1);
        bench.pass(1);
        bench.hub.leave(id, true);
    };
    (0..1000).for_each(|_| cut_off_a_game(&mut bench, 1));
    let (_, refused) = bench.enter(1, Entry::Start(Setup::Trek(trek::Setup {})));
    assert_eq!(refused, Response::Refused(Limit::UnstoredResults.refusal()));

    cut_off_a_game(&mut bench, 2);
    assert!(bench.hub.batch(Timestamp(0), 128)[1].1.concerns(PlayerKey([2; 32])));
    bench.hub.batch_failed(&Refusal::Storage("full".into()));
    assert_eq!(bench.hub.take_unstored(Timestamp(0)).len(), 1001);
}
