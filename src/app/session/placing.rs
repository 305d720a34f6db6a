//! Words and pictures on their way to the canvas: as a title, a photo or the background.

use std::sync::Arc;

use super::action::{Placement, TitleAction};
use super::host::Host;
use crate::app::jobs::{Draft, Outcome, PictureFile, TitleSource};
use crate::engine::Event;
use crate::media::picture::Picture;
use crate::player::{Player, UndoPoint};
use crate::settings::Colour;

/// Where a typed word goes.
const WORD: Placement = Placement { position: [0.5, 0.48], height: 0.28, pinned: false };

#[derive(Default)]
pub(crate) struct Placing {
    /// The title that the user is placing.
    pub draft: Option<Draft>,
    /// The last picture that was dropped and laid as a photo, and the player's number for it.
    photo: Option<(PictureFile, u64)>,
}

impl Placing {
    pub(crate) fn perform(&mut self, action: TitleAction, player: &mut Player, host: &mut Host) {
        match (action, &self.draft) {
            (TitleAction::PlaceWord(word), _) => {
                draw_title(TitleSource::Word(word), Some(Colour([255; 3])), player, host)
            }
            (TitleAction::SetColour(colour), Some(draft)) => {
                draw_title(draft.source.clone(), colour, player, host)
            }
            (TitleAction::Lay(placement), Some(draft)) => {
                lay(draft.picture.clone(), placement, true, player, host);
                self.draft = None;
            }
            (_, None) => {}
        }
    }

    pub(crate) fn lay_photo(&mut self, file: PictureFile, player: &mut Player) {
        player.send(Event::Photo(file.picture.clone()));
        self.photo = Some((file, player.picture()));
    }

    /// The dropped photo, for as long as one undo would take it back.
    pub(crate) fn photo(&self, player: &Player) -> Option<&PictureFile> {
        let (file, picture) = self.photo.as_ref()?;
        (*picture == player.picture() && player.journal().next_undo() == Some(UndoPoint::Photo))
            .then_some(file)
    }

    /// Takes back the logo that is being placed, or else the dropped photo, to be used in another way.
    pub(crate) fn take_back(&mut self, player: &mut Player) -> Option<PictureFile> {
        if let Some(Draft { source: TitleSource::Logo(file), .. }) = self.draft.take() {
            return Some(file);
        }
        let file = self.photo(player)?.clone();
        player.undo();
        Some(file)
    }
}

pub(crate) fn draw_title(
    source: TitleSource,
    colour: Option<Colour>,
    player: &Player,
    host: &Host,
) {
    let palette = player.settings_in_force().palette.clone();
    host.jobs.make(move || Draft::draw(source, colour, &palette).map(Outcome::Title));
}

pub(crate) fn lay_word(picture: Arc<Picture>, player: &mut Player, host: &mut Host) {
    lay(picture, WORD, false, player, host);
}

fn lay(
    picture: Arc<Picture>,
    placement: Placement,
    solid: bool,
    player: &mut Player,
    host: &mut Host,
) {
    let Placement { position, height, pinned } = placement;
    player.send(Event::Title { picture, position, height, hold: f32::INFINITY, solid, pinned });
    host.brief(if pinned { "Pinned until you undo or clear" } else { "Drag to blow it away" });
}
