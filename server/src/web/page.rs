//! The page at `/`: the tables, the live matches and how to join. Its links are relative, so that
//! a proxy can serve it from a folder.

use arcade_games::{Board, Contest, Target};
use arcade_protocol::{LiveMatch, Nickname, Period, Player, ServerAddress, Table};
use arcade_rooms::{Hub, Peer};
use askama::Template;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};

use super::art::Picture;
use super::error::HttpError;
use super::play::BUILD;
use super::view::{Parameters, View};
use crate::Server;

const STYLE: &str = include_str!("style.css");
const ASSET_CACHING: &str = "max-age=3600";
/// The rows of a page that shows one board.
const PAGE_ROWS: u32 = 25;
/// Stands in a command when the server does not know its own address.
const UNKNOWN_ADDRESS: &str = "ADDRESS";

pub(super) fn routes() -> Router<Server> {
    let asset = |kind, body: String| {
        get(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, ASSET_CACHING)], body))
    };
    Router::new()
        .route("/", get(page))
        .route("/style.css", asset("text/css; charset=utf-8", STYLE.into()))
        .route("/icon.svg", asset("image/svg+xml", Picture::sprite("cabinet").to_string()))
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    address: Option<ServerAddress>,
    download_url: Option<String>,
    view: View,
    cards: Vec<Card>,
    matches: Vec<LiveMatch>,
    /// Why there are no tables.
    notice: Option<String>,
}

/// A table, and how its game lays it out.
struct Card {
    board: &'static Board,
    table: Table,
}

async fn page(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    parameters: Parameters,
) -> impl IntoResponse {
    let mut page = Page {
        address: super::address(&server, &headers),
        download_url: server.engine.config.download_url.clone(),
        view: View::default(),
        cards: Vec::new(),
        matches: server.engine.with_hub(Hub::live_matches),
        notice: None,
    };
    let error = page.fill(&server, peer, parameters).await.err();
    let status = error.as_ref().map_or(StatusCode::OK, |error| error.status);
    page.notice = error.map(|error| error.message);
    (status, Html(page.to_string()))
}

impl Page {
    /// Unknown parameters pass, since other sites add their own to links.
    async fn fill(
        &mut self,
        server: &Server,
        peer: Peer,
        mut parameters: Parameters,
    ) -> Result<(), HttpError> {
        self.view = View::read(parameters.take("board")?, &mut parameters)?;
        if self.view.board.is_some() {
            self.view.rows.limit.get_or_insert(PAGE_ROWS);
        }
        let card = |table: Table| Some(Card { board: table.layout()?, table });
        self.cards = self.view.tables(server, peer).await?.into_iter().filter_map(card).collect();
        Ok(())
    }

    /// The server's address, as one word for a shell.
    fn argument(&self) -> String {
        let address = self.address.as_ref().map_or(UNKNOWN_ADDRESS.into(), ToString::to_string);
        // A shell may take the brackets of an IPv6 address for a pattern.
        let quote = if address.contains('[') { "\"" } else { "" };
        format!("{quote}{address}{quote}")
    }

    fn title(&self) -> String {
        format!("Arcade - {}", self.board().map_or("High scores", |board| board.title))
    }

    /// The board that the page is about, if it is about one that exists.
    fn board(&self) -> Option<&'static Board> {
        arcade_games::boards().find(|board| self.view.board.as_deref() == Some(board.id))
    }

    fn period_link(&self, period: &Period) -> String {
        let board = self.board().map(|board| format!("board={}&", board.id)).unwrap_or_default();
        format!("?{board}period={}#scores", period.name())
    }

    /// The links to the rows above and below those of `card`.
    fn neighbours(&self, card: &Card) -> (Option<String>, Option<String>) {
        let limit = self.view.rows.limit.unwrap_or(PAGE_ROWS);
        let above = card.table.rows.first().map_or(self.view.rows.offset, |row| row.rank - 1);
        let link = |offset: u32| {
            let (board, period) = (card.board.id, card.table.period.name());
            format!("?board={board}&period={period}&limit={limit}&offset={offset}#scores")
        };
        let below = card.table.rows.last().filter(|_| card.table.more);
        ((above > 0).then(|| link(above.saturating_sub(limit))), below.map(|row| link(row.rank)))
    }

    /// Whether this is the row that the visitor looked for.
    fn is_sought(&self, nickname: &str) -> bool {
        let likenesses = |name: &str| Some(name.parse::<Nickname>().ok()?.likenesses());
        let sought = self.view.rows.around.as_deref().and_then(likenesses);
        sought.is_some_and(|[a, b]| likenesses(nickname).is_some_and(|[c, d]| a == c || b == d))
    }
}

impl Card {
    fn game(&self) -> &'static str {
        game_of(self.board)
    }

    fn targets(&self) -> Vec<Target> {
        Contest(self.board.id).targets()
    }

    /// The game's title, and the rest of the board's.
    fn titles(&self) -> (&'static str, &'static str) {
        titles(self.board)
    }
}

/// A board's id is its game's name, and after a hyphen what tells it from the game's others.
fn game_of(board: &Board) -> &'static str {
    board.id.split('-').next().unwrap_or_default()
}

/// The game whose picture and colour a match has.
fn game(live: &LiveMatch) -> &str {
    arcade_games::boards_of(&live.game).first().map_or(&live.game, |board| game_of(board))
}

fn titles(board: &Board) -> (&'static str, &'static str) {
    board.title.split_once(": ").unwrap_or((board.title, ""))
}

/// A game with no table goes by the name of its rules.
fn game_title(live: &LiveMatch) -> String {
    let (initial, rest) = live.game.split_at_checked(1).unwrap_or_default();
    match arcade_games::boards_of(&live.game) {
        [] => initial.to_uppercase() + rest,
        [board] => board.title.into(),
        [board, ..] => titles(board).0.into(),
    }
}

fn labels(live: &LiveMatch) -> Vec<String> {
    live.players.iter().map(Player::label).collect()
}

fn clock(live: &LiveMatch) -> String {
    format!("{}:{:02}", live.seconds / 60, live.seconds % 60)
}
