//! One run of a table, and what can be done with it. A challenge's link leads here.

use arcade_protocol::{
    BoardId, Destination, NamedRun, Request, Response, RunId, ServerAddress, printable,
};

use super::career::CareerPage;
use super::{ReplayDownload, Share};
use crate::draw::{DIM, Rect, Style, TEXT};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, Item, Menu, notice, page};
use crate::ui::{Screen, Ui};

#[derive(Clone, Copy)]
enum Choice {
    Watch,
    Race,
    Challenge,
    Player,
}

pub(crate) struct RunPage {
    /// `None` is this computer.
    server: Option<ServerAddress>,
    /// Whether a friend has sent it.
    is_challenge: bool,
    query: Query,
    run: Option<NamedRun>,
    menu: Menu,
}

impl RunPage {
    /// A run on the home server.
    pub(super) fn new(ui: &mut Ui, run: RunId) -> Self {
        Self { is_challenge: false, ..Self::challenge(ui, None, run) }
    }

    /// A run that a friend has sent, on `server` or else on the home server.
    pub(crate) fn challenge(ui: &mut Ui, server: Option<ServerAddress>, run: RunId) -> Self {
        let server = server.or(ui.home.clone());
        let query = Query::at(ui, server.clone(), &[Request::Run(run)]);
        Self { server, is_challenge: true, query, run: None, menu: Menu::default() }
    }

    fn items(&self, ui: &Ui, run: &NamedRun, board: Option<BoardId>) -> Vec<Item<Choice>> {
        let (is_home, can_race) =
            (self.server == ui.home, board.and_then(BoardId::course).is_some());
        let race = Item::new(Choice::Race, "RACE THE GHOST")
            .about("The same course, with this run beside yours. It counts for no table.");
        let mut items = Vec::new();
        items.extend(run.has_replay.then(|| Item::new(Choice::Watch, "WATCH THE REPLAY")));
        if run.has_replay && can_race {
            items.insert(usize::from(!self.is_challenge), race);
            let challenge = Item::new(Choice::Challenge, "CHALLENGE A FRIEND");
            items.extend(is_home.then(|| challenge.about("A link that lets them race this run.")));
        }
        items.extend(is_home.then(|| Item::new(Choice::Player, "THE PLAYER'S PAGE")));
        items
    }
}

fn draw_run(ui: &mut Ui, area: Rect, run: &NamedRun, board: Option<BoardId>) {
    let (gold, canvas, middle) = (ui.hues().gold, &mut ui.canvas, area.middle());
    let title = board.map_or(printable(&run.board), BoardId::title);
    let name = printable(&run.nickname);
    canvas.text(middle, area.y + 6, &name, Style::name(gold).centred());
    let dated = match board.and_then(|board| board.daily) {
        Some(_) => title.clone(),
        None => format!("{title} · {}", run.finished.date()),
    };
    canvas.text(middle, area.y + 28, &dated, Style::small(DIM).centred());
    let columns = board.map_or(&[][..], |board| board.layout.columns);
    let mut words = format!("{name}\n{title}");
    for (index, column) in (0..).zip(columns) {
        let (x, cell) =
            (middle + (2 * index + 1 - columns.len() as i32) * 60, column.cell(&run.record));
        canvas.text(x, area.y + 54, &column.heading().to_uppercase(), Style::small(DIM).centred());
        canvas.text(x, area.y + 66, &cell, Style::heading(TEXT, 3).centred());
        words += &format!(" · {} {cell}", column.heading());
    }
    canvas.content.describe((0, 0), &words);
}

fn challenge(ui: &Ui, run: &NamedRun, board: Option<BoardId>) -> Share {
    let (name, title) = (printable(&run.nickname), board.map(BoardId::title).unwrap_or_default());
    let message =
        format!("{name} scored {} in {title}. Can you beat the ghost?\n", run.record.score);
    let about = "Whoever opens the link plays the same course against this run, for as long as the \
                 server keeps its replay. In the program, JOIN under DUAL PLAY takes it.";
    Share::new(ui, "CHALLENGE A FRIEND", about, message, Destination::Race(run.id).query())
}

impl Screen for RunPage {
    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Run(run)) = self.query.answer(ui) {
            self.run = Some(run);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let gold = ui.hues().gold;
        let area = page(ui, if self.is_challenge { "A CHALLENGE" } else { "A RUN" }, gold);
        let Some(run) = &self.run else {
            notice(ui, area, &self.query, "");
            return Hints::bar(ui).back(ui);
        };
        let board = BoardId::find(&run.board);
        draw_run(ui, area, run, board);
        let (items, list) =
            (self.items(ui, run, board), Rect { y: area.y + 116, ..area.centred(270, 100) });
        let chosen = self.menu.choose(ui, list, &items, gold);
        let note = match board.and_then(|board| board.daily) {
            _ if run.has_replay => self.menu.about(&items),
            Some(_) => {
                "A daily's replay is secret until its day is over, and is not kept for ever."
            }
            None => "The server no longer keeps this run's replay.",
        };
        ui.canvas.paragraph(area.below(220), note, Style::small(DIM).centred());
        let (server, name) = (self.server.clone(), printable(&run.nickname));
        match chosen {
            Some(Choice::Watch) => {
                ui.open(|ui| ReplayDownload::of_run(ui, server, run.id, Some(name)))
            }
            Some(Choice::Race) => ui.open(|ui| ReplayDownload::to_race(ui, server, run)),
            Some(Choice::Challenge) => ui.push(challenge(ui, run, board)),
            Some(Choice::Player) => ui.open(|ui| CareerPage::new(ui, run.nickname.clone())),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}
