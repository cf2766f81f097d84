//! A game's opening story.

use crate::sound::Tune;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::Story;
use crate::ui::{Cabinet, Screen, StoryPage, Ui};

pub(crate) struct Prologue {
    cabinet: &'static Cabinet,
    story: Story,
    tune: Tune,
    then: Option<Launch>,
}

impl Prologue {
    pub(crate) fn new(cabinet: &'static Cabinet, pages: &'static [StoryPage], tune: Tune) -> Self {
        Self { cabinet, story: Story::new(pages), tune, then: None }
    }

    /// Starts `launch`: after the story, if the player has never been told it.
    pub(crate) fn start_after(self, ui: &mut Ui, launch: Launch) {
        if ui.settings().stories_told.contains(self.cabinet.name) {
            ui.push(MatchScreen::new(launch));
        } else {
            ui.push(Self { then: Some(launch), ..self });
        }
    }
}

impl Screen for Prologue {
    fn show(&mut self, ui: &mut Ui) {
        ui.output.title = format!("{} - story", self.cabinet.title);
        ui.output.tune = Some(self.tune);
        if self.story.show(ui) {
            let name = self.cabinet.name;
            ui.change_settings(|settings| _ = settings.stories_told.insert(name.into()));
            match self.then.take() {
                Some(launch) => ui.replace(MatchScreen::new(launch)),
                None => ui.pop(),
            }
        }
    }
}
