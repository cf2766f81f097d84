//! One run of a ranking, and what can be done with it. A challenge's link leads here.

use std::rc::Rc;

use arcade_protocol::{BoardId, Destination, NamedRun, RunId, printable};

use crate::draw::{DIM, Rect, Style};
use crate::ui::screens::download::ReplayDownload;
use crate::ui::screens::share::Share;
use crate::ui::widgets::{Hints, Item, Menu, answer_or_notice, figure, page};
use crate::ui::{Query, Route, Screen, Server, Ui, requests};

#[derive(Clone, Copy, Hash)]
enum Choice {
    Watch,
    Race,
    Challenge,
    Player,
}

pub(crate) struct RunPage {
    server: Rc<Server>,
    /// Whether a friend has sent it.
    is_challenge: bool,
    run: Query<NamedRun>,
    menu: Menu,
}

impl RunPage {
    pub(crate) fn new(server: Rc<Server>, run: RunId) -> Self {
        Self {
            run: server.ask(requests::run(run)),
            server,
            is_challenge: false,
            menu: Menu::default(),
        }
    }

    /// A run that a friend has sent.
    pub(crate) fn challenge(server: Rc<Server>, run: RunId) -> Self {
        Self { is_challenge: true, ..Self::new(server, run) }
    }

    fn items(&self, ui: &Ui, run: &NamedRun, board: Option<BoardId>) -> Vec<Item<Choice>> {
        let (is_home, can_race) =
            (self.server.address == ui.home, board.and_then(BoardId::course).is_some());
        let race = Item::new(Choice::Race, "RACE THE GHOST")
            .about("The same course, with this run beside yours. It counts for no ranking.");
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

    for (index, column) in (0..).zip(columns) {
        let (x, cell) =
            (middle + (2 * index + 1 - columns.len() as i32) * 60, column.cell(&run.record));
        figure(canvas, (x, area.y + 54), column.heading(), &cell, 3);
    }
}

fn challenge(server: &Rc<Server>, run: &NamedRun, board: Option<BoardId>) -> Share {
    let (name, title) = (printable(&run.nickname), board.map(BoardId::title).unwrap_or_default());
    let message =
        format!("{name} scored {} in {title}. Can you beat the ghost?\n", run.record.score);
    let about = "Whoever opens the link plays the same course against this run, for as long as the \
                 server keeps its replay. In the program, JOIN under PLAY TOGETHER takes it.";
    Share::new(
        server.clone(),
        "CHALLENGE A FRIEND",
        about,
        message,
        Destination::Race(run.id).query(),
    )
}

impl Screen for RunPage {
    fn show(&mut self, ui: &mut Ui) {
        let gold = ui.hues().gold;
        let area = page(ui, if self.is_challenge { "A CHALLENGE" } else { "A RUN" }, gold);
        answer_or_notice(ui, area, &mut self.run);
        let Some(run) = self.run.answer() else { return Hints::bar(ui).back(ui) };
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
        let style = Style::small(DIM).centred();
        ui.canvas.paragraph(
            area.below(220),
            note,
            if run.has_replay { style.decoration() } else { style },
        );
        let (server, name) = (&self.server, printable(&run.nickname));
        match chosen {
            Some(Choice::Watch) => ui.push(ReplayDownload::of_run(server, run.id, Some(name))),
            Some(Choice::Race) => ui.push(ReplayDownload::to_race(server, run)),
            Some(Choice::Challenge) => ui.push(challenge(server, run, board)),
            Some(Choice::Player) => ui.go(Route::Player(run.nickname.clone())),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}
