//! Words and pictures on their way to the canvas: as a title, a photo or the background.

use super::{Notice, PictureUse, Placement, Session, TitleAction};
use crate::app::jobs::{Draft, PictureFile, Request, TitleSource};
use crate::engine::Event;
use crate::settings::{Background, Colour, Settings};

#[derive(Default)]
pub struct Placing {
    /// The title that the user is placing.
    pub draft: Option<Draft>,
    /// A dropped picture that was laid as a photo, while that is still the last step of undo.
    pub photo: Option<PictureFile>,
}

impl Session {
    pub(super) fn perform_on_title(&mut self, action: TitleAction) {
        match action {
            TitleAction::PlaceWord(word) => {
                self.draw_title(TitleSource::Word(word), Some(Colour([255; 3])))
            }
            TitleAction::ChooseLogo => self.request(Request::ChooseLogo),
            TitleAction::SetColour(colour) => {
                if let Some(draft) = &self.placing.draft {
                    self.draw_title(draft.source.clone(), colour);
                }
            }
            TitleAction::Lay(Placement { position, height, pinned }) => {
                let Some(Draft { picture, .. }) = self.placing.draft.take() else { return };
                self.leave_ended_replay();
                let hold = f32::INFINITY;
                self.player.send(Event::Title {
                    picture,
                    position,
                    height,
                    hold,
                    solid: true,
                    pinned,
                });
                let hint =
                    if pinned { "Pinned until you undo or clear" } else { "Drag to blow it away" };
                self.show(Notice::Brief(hint.into()));
            }
        }
    }

    fn draw_title(&mut self, source: TitleSource, colour: Option<Colour>) {
        self.request(Request::DrawTitle(source, colour, self.settings().palette.clone()));
    }

    pub(super) fn lay_dropped_photo(&mut self, file: PictureFile) {
        self.leave_ended_replay();
        self.player.send(Event::Photo(file.picture.clone()));
        self.placing.photo = Some(file);
    }

    /// Uses the logo that is being placed in another way, or else takes back `photo` and uses that.
    pub(super) fn use_picture_as(&mut self, photo: Option<PictureFile>, wanted: PictureUse) {
        let file = match (self.placing.draft.take(), photo) {
            (Some(Draft { source: TitleSource::Logo(file), .. }), _) => file,
            (_, Some(file)) => {
                self.undo();
                file
            }
            _ => return,
        };
        match wanted {
            PictureUse::Photo => self.lay_dropped_photo(file),
            PictureUse::Logo => self.draw_title(TitleSource::Logo(file), None),
            PictureUse::Background => {
                let background = Background::Image(file.path);
                self.set_settings(Settings { background, ..self.settings().clone() });
            }
        }
    }
}
