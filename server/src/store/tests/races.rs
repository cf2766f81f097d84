//! Two servers try the same at once, and what happens once does.

use arcade_protocol::{Day, PairingCode, Refusal};
use tokio::join;

use super::*;
use crate::store::StoreError;

const ROUNDS: u8 = 20;

on_both!(
    a_migration,
    a_nickname,
    a_saves_ranked_continuation,
    a_cut_off_game_with_a_newer_checkpoint,
    a_daily_try,
    a_rating_change,
    a_runs_row_and_its_place_in_the_feed,
    a_pairing_code,
);

async fn two(db: &Database) -> (Store, Store) {
    join!(db.open(), db.open())
}

async fn a_migration(db: Database) {
    let stores = futures_util::future::join_all([(); 4].map(|()| db.open())).await;
    assert!(stores.iter().all(|store| store.salt == stores[0].salt));
    let salts = sqlx::query("SELECT bytes FROM salt").fetch_all(&stores[0].readers).await.unwrap();
    assert_eq!(salts.len(), 1);
}

async fn a_nickname(db: Database) {
    let (a, b) = two(&db).await;
    for round in 0..ROUNDS {
        let (upper, lower) = (format!("ADA{round}"), format!("ada{round}"));
        for _ in ["new", "released"] {
            let claims: [_; 2] = join!(a.claim(1, &upper), b.claim(2, &lower)).into();
            let is_taken =
                |it: &&Result<()>| matches!(it, Err(StoreError::Refused(Refusal::Nickname(_))));
            assert_eq!(claims.iter().filter(is_taken).count(), 1, "{claims:?}");
            assert!(claims.iter().any(Result::is_ok));
            crate::admin::Operator { store: &a, now: arcade_protocol::Timestamp::now() }
                .release(&name(&upper))
                .await
                .unwrap();
        }
        let own = format!("Bo{round}");
        assert!(matches!(join!(a.claim(3, &own), b.claim(3, &own)), (Ok(()), Ok(()))));
    }
}

async fn a_saves_ranked_continuation(db: Database) {
    let (a, b) = two(&db).await;
    for player in 0..ROUNDS {
        a.put(Some(player), game(player, false)).await.unwrap();
        a.put(Some(player), game(player + 100, true)).await.unwrap();
        let shelf = a.read().await.shelf(key(player), |_| true).await.unwrap();
        for id in [shelf.saves[0].id, shelf.cut_off[0].id] {
            let go_on = async |store: &Store| {
                let fresh = Secret::random().token();
                matches!(
                    store.write().await.continue_game(key(player), id, fresh, |_| true).await,
                    Ok((true, _))
                )
            };
            let (first, second) = join!(go_on(&a), go_on(&b));
            assert_ne!(first, second);
        }
        let offered =
            async |store: &Store| store.read().await.shelf(key(player), |_| true).await.unwrap();
        assert_eq!(offered(&a).await.cut_off.len() + offered(&b).await.cut_off.len(), 2);
    }
}

async fn a_cut_off_game_with_a_newer_checkpoint(db: Database) {
    let ((a, b), code) = (two(&db).await, "AAAAA".parse().unwrap());
    let offered = async || b.read().await.shelf(key(1), |_| true).await.unwrap().cut_off;
    a.put(Some(1), game(7, true)).await.unwrap();
    let save = offered().await[0].id;
    let go_on =
        async || b.write().await.continue_game(key(1), save, Token([9; 16]), |_| true).await;

    a.put(None, checkpoint(code, false)).await.unwrap();
    a.put(Some(1), game(8, true)).await.unwrap();
    assert!(matches!(&offered().await[..], [other] if other.id != save));
    assert!(go_on().await.is_err());

    a.put(None, Change::Closed { code }).await.unwrap();
    assert_eq!(go_on().await.unwrap(), (true, Some(Token([7; 16]))));
}

async fn a_daily_try(db: Database) {
    let (a, b) = two(&db).await;
    let layout = arcade_games::courses().next().unwrap().1;
    for round in 0..ROUNDS {
        let board = BoardId { layout, daily: Some(Day::of(NOW).plus(-i32::from(round))) };
        // The other gets no practice while the try is open.
        let (secret, token) = match join!(a.begin_attempt(board), b.begin_attempt(board)) {
            (Ok(begun), Err(why)) | (Err(why), Ok(begun))
                if why.to_string().contains("is open") =>
            {
                begun
            }
            other => panic!("{other:?}"),
        };
        a.put(Some(1), Change::Discard { token: token.unwrap() }).await.unwrap();
        assert_eq!(b.begin_attempt(board).await.unwrap(), (secret, None));

        let board = board.to_string();
        let (first, second) = join!(a.score(1, "Ada", &board, 1), b.score(1, "Ada", &board, 2));
        assert_ne!(first.is_ok(), second.is_ok());
    }
    assert_eq!(
        a.read().await.daily(None, Some(key(1)), NOW).await.unwrap().streak,
        u32::from(ROUNDS)
    );
}

async fn a_rating_change(db: Database) {
    let ((a, b), players) = (two(&db).await, [(1, "Ada"), (2, "Bo")]);
    for (player, nickname) in players {
        a.claim(player, nickname).await.unwrap();
    }
    for round in 0..ROUNDS {
        let same = join!(a.put(None, duel(round, players)), b.put(None, duel(round, players)));
        assert_ne!(same.0.unwrap() == Receipt::Nothing, same.1.unwrap() == Receipt::Nothing);
        let (won, lost) = (duel(100 + round, players), duel(200 + round, [players[1], players[0]]));
        assert!(matches!(
            join!(a.put(None, won), b.put(None, lost)),
            (Ok(Receipt::Rated(_)), Ok(Receipt::Rated(_)))
        ));
    }
    let career = a.read().await.career("Ada", None, NOW).await.unwrap();
    let (standing, rival) = (career.standing.unwrap(), &career.rivals[0]);
    assert_eq!((standing.games, career.matches, rival.wins, rival.losses), (60, 60, 40, 20));
    // Each change began where the one before had ended.
    let changes = sqlx::query_scalar("SELECT sum(change) FROM match_players WHERE player_id = 1");
    let moved: i16 = changes.fetch_one(&a.readers).await.unwrap();
    assert_eq!(standing.rating.points, 1500 + moved);
}

async fn a_runs_row_and_its_place_in_the_feed(db: Database) {
    let (a, b) = two(&db).await;
    for round in 0..ROUNDS {
        let token = Token([round; 16]);
        let enter = async |store: &Store, nickname: String| {
            store.put(Some(1), run(token, "snake", 1)).await.unwrap();
            store
                .write()
                .await
                .name_run(key(1), token, &name(&nickname), &|_| Ok(()))
                .await
                .unwrap()
        };
        let (first, second) = join!(enter(&a, format!("A{round}")), enter(&b, format!("B{round}")));
        assert_eq!((first.rank, &first), (u32::from(round) + 1, &second));
    }
    assert_eq!(a.read().await.latest().await.unwrap().result, i64::from(ROUNDS));
}

async fn a_pairing_code(db: Database) {
    let (a, b) = two(&db).await;
    for round in 0..ROUNDS {
        let code = PairingCode::draw(&mut Secret::random());
        a.write().await.offer_pairing(&owner(round), None, code, NOW).await.unwrap();
        let pair =
            async |store: &Store, player| store.write().await.pair(&owner(player), code, NOW).await;
        let (first, second) = join!(pair(&a, 100 + round), pair(&b, 200 + round));
        assert_ne!(first.is_ok(), second.is_ok());
    }
}
