//! What stands in the place of a list that has not come, or is empty.

use arcade_protocol::Refusal;

use super::chrome::status;
use super::menu::button;
use crate::draw::{Color, DIM, Rect, Style};
use crate::session::Failure;
use crate::ui::{Query, Ui};

/// The answer to `query`. Until there is one it fills `area` with why, and offers to try again.
pub(crate) fn answer_or_notice<'a, T: 'static>(
    ui: &mut Ui,
    area: Rect,
    query: &'a mut Query<T>,
) -> Option<&'a T> {
    match query.failure().cloned() {
        Some(why) => {
            let way_on =
                (!matches!(why, Failure::Refused(Refusal::NotFound(_)))).then_some("TRY AGAIN");
            if show(ui, area, &why.to_string(), ui.hues().red.lighter(), way_on) {
                query.ask_again();
            }
        }
        None if query.is_open() => _ = notice(ui, area, "Asking the server…", None),
        None => {}
    }
    query.answer()
}

/// Says why `area` has nothing to show, over a button for the way on. True if that is chosen.
pub(crate) fn notice(ui: &mut Ui, area: Rect, words: &str, way_on: Option<&str>) -> bool {
    show(ui, area, words, DIM.lighter(), way_on)
}

fn show(ui: &mut Ui, area: Rect, words: &str, color: Color, way_on: Option<&str>) -> bool {
    let area = area.centred(420, 96);
    let height = status(ui, area, words, Style::small(color).centred());
    way_on.is_some_and(|label| button(ui, area.below(height + 12), label, ui.hues().gold))
}
