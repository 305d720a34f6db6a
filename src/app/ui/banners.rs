//! Banners along the top. Each names a lasting state, such as recording, and has buttons for it.

use std::path::PathBuf;

use egui::{Align, Align2, Layout, Rangef, RichText, ScrollArea, Ui, vec2};

use super::style::{self, ALERT, GAP, TEXT, TOUCH_TARGET};
use super::timeout::Timeout;
use super::{Frame, Popup, icons, widgets};
use crate::app::jobs::Export;
use crate::app::session::{Action, Job, PictureUse, PlaybackPhase, Progress, Status, WindowAction};
use crate::engine::{Tool, WALL_RADIUS};
use crate::settings::Audio;

/// Seconds for which an offer is shown.
const OFFER_SECONDS: f64 = 12.0;

/// The banners that go away by themselves: to film a take, to use a dropped photo otherwise, to open
/// the bin, and to open an exported file.
#[derive(Default)]
pub(crate) struct Offers {
    film: Timeout,
    picture: Timeout,
    pub bin: Timeout,
    film_is_accepted: bool,
    file: Option<(Export, PathBuf, Timeout)>,
}

impl Offers {
    pub(crate) fn offer_file(&mut self, kind: Export, path: PathBuf) {
        self.file = Some((kind, path, Timeout::Starting));
    }

    /// Call in every frame.
    pub(crate) fn update(&mut self, frame: &mut Frame<'_>, popup: Option<Popup>) {
        self.film_is_accepted = popup == Some(Popup::Film);
        // After an undo the picture is no longer in the bin, and a new stroke needs the room.
        let has_moved_on = frame.status.can_redo || frame.status.drawing;
        if has_moved_on
            || matches!(popup, Some(Popup::Gallery | Popup::Bin))
            || !self.bin.runs(frame, OFFER_SECONDS)
        {
            self.bin = Timeout::Over;
        }
        self.file.take_if(|(.., timeout)| !timeout.runs(frame, OFFER_SECONDS));
        match frame.status.offers_picture_uses {
            true => _ = self.picture.runs(frame, OFFER_SECONDS),
            false => self.picture = Timeout::Starting,
        }
        if !frame.status.offers_film {
            self.film = Timeout::Over;
            return;
        }
        if self.film == Timeout::Over {
            self.film = Timeout::Starting;
        }
        if !self.film.runs(frame, OFFER_SECONDS) {
            frame.actions.push(Action::DeclineFilm);
        }
    }
}

struct Banner {
    text: String,
    /// An icon, which also turns the text red.
    alert: Option<icons::Icon>,
    /// A level meter in place of an icon.
    meter: Option<[f32; 3]>,
    /// Each button's text, whether it is on, and its action.
    buttons: Vec<(&'static str, Option<bool>, Action)>,
}

impl Banner {
    fn new<const N: usize>(text: impl Into<String>, buttons: [(&'static str, Action); N]) -> Self {
        let buttons = buttons.map(|(text, action)| (text, None, action)).into();
        Self { text: text.into(), alert: None, meter: None, buttons }
    }

    fn show(self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.allocate_space(vec2(12.0, TOUCH_TARGET));
        if let Some(icon) = self.alert {
            let (_, spot) = ui.allocate_space(vec2(22.0, TOUCH_TARGET));
            icons::paint(ui.painter(), icon, spot.center() - vec2(3.0, 0.0), ALERT);
        }
        if let Some(levels) = self.meter {
            let (_, spot) = ui.allocate_space(vec2(26.0, TOUCH_TARGET));
            widgets::paint_meter(ui.painter(), levels, spot.center() - vec2(4.0, 0.0));
        }
        let colour = if self.alert.is_some() { ALERT } else { TEXT };
        ui.add(egui::Label::new(RichText::new(self.text).color(colour)).extend());
        ui.add_space(GAP);
        for (text, chosen, action) in self.buttons {
            if widgets::text_button(ui, text, 0.0, chosen).clicked() {
                actions.push(action);
            }
        }
    }
}

fn banners(
    &Status {
        recorded, replay, paused, tool, offers_film, ref exports, unsaved, is_quitting, ..
    }: &Status,
    offers: &Offers,
) -> Vec<Banner> {
    let unsaved = (unsaved > 0).then(|| {
        let buttons = [
            ("Retry", Action::Job(Job::RetrySaving)),
            ("Save elsewhere", Action::Job(Job::SaveElsewhere)),
            ("Discard", Action::Job(Job::DiscardUnsaved)),
        ];
        Banner { alert: Some(icons::SAVE), ..Banner::new(format!("{unsaved} not saved"), buttons) }
    });
    let recording = recorded.map(|seconds| {
        let text = format!("Recording  {}:{:02}", seconds / 60, seconds % 60);
        Banner {
            alert: Some(icons::RECORD),
            ..Banner::new(text, [("Stop", Action::ToggleRecording)])
        }
    });
    let replay = replay.map(|phase| match phase {
        PlaybackPhase::Playing => Banner::new("Replaying", [("Stop", Action::LeaveReplay)]),
        PlaybackPhase::Ended => Banner::new("Replay ended", [("Done", Action::LeaveReplay)]),
    });
    let paused = paused.then(|| Banner::new("Paused", [("Resume", Action::TogglePause)]));
    let walls = (!tool.stirs()).then(|| {
        let wall = Tool::Wall { radius: WALL_RADIUS };
        let buttons = vec![
            ("Draw", Some(tool != Tool::Erase), Action::SetTool(wall)),
            ("Erase", Some(tool == Tool::Erase), Action::SetTool(Tool::Erase)),
            ("Done", None, Action::ToggleWalls),
        ];
        Banner { buttons, ..Banner::new("Walls", []) }
    });
    let film = (offers_film && !offers.film_is_accepted).then(|| {
        let yes = Action::Window(WindowAction::Open(Popup::Film));
        Banner::new("Film it?", [("Yes", yes), ("Not now", Action::DeclineFilm)])
    });
    let file = offers.file.as_ref().map(|(kind, path, _)| {
        let folder = path.parent().unwrap_or(path).into();
        let buttons = [
            ("Open", Action::Job(Job::OpenOutside(path.clone()))),
            ("Show in folder", Action::Job(Job::OpenOutside(folder))),
        ];
        let noun = noun(*kind);
        let name = path.file_name().unwrap_or_default().display();
        Banner::new(format!("Saved the {noun} {name}"), buttons)
    });
    let bin = (offers.bin != Timeout::Over).then(|| {
        let open = Action::Window(WindowAction::Open(Popup::Bin));
        Banner::new("Your picture is in the gallery's bin", [("Open the bin", open)])
    });
    let quitting = is_quitting.then(|| {
        let buttons = [("Quit now", Action::Window(WindowAction::Quit)), ("Stay", Action::Stay)];
        Banner::new("Quitting once it is saved", buttons)
    });
    let states =
        [quitting, unsaved, recording, replay, paused, walls, film, bin].into_iter().flatten();
    states
        .chain(exports.iter().map(|(&kind, &progress)| underway(kind, progress)))
        .chain(file)
        .collect()
}

fn noun(kind: Export) -> &'static str {
    match kind {
        Export::Film => "film",
        Export::Clip => "video",
        Export::Print => "print",
    }
}

fn underway(kind: Export, Progress { percent, offers_quick_version }: Progress) -> Banner {
    let text = format!("Making the {}  {percent}%", noun(kind));
    let mut banner = Banner::new(text, [("Cancel", Action::Job(Job::CancelExport(kind)))]);
    if offers_quick_version {
        banner.buttons.insert(0, ("Quick version", None, Action::Job(Job::HurryPrint)));
    }
    banner
}

/// The banner that names the sound device, and shows its level.
fn listening(Status { settings, hearing, .. }: &Status) -> Option<Banner> {
    let text = match (settings.machine.audio, &hearing.device, hearing.meter) {
        (Audio::Off, ..) => return None,
        (_, None, _) => "No sound device yet".into(),
        (Audio::Microphone, _, None) => "The microphone hears no music".into(),
        (Audio::Microphone, ..) => "Hearing the microphone".into(),
        (Audio::System, Some(_), None) => "Play some music".into(),
        (Audio::System, Some(device), _) => format!("Hearing {}", widgets::shortened(device, 22)),
    };
    Some(Banner {
        meter: Some(hearing.meter.unwrap_or_default()),
        ..Banner::new(text, [("Stop", Action::ToggleMusic)])
    })
}

/// Shows the banners as rows of one card, which scrolls if they do not fit in `room`, a range of y.
/// Returns the y below the card.
pub(crate) fn show(frame: &mut Frame<'_>, room: Rangef, offers: &Offers, with_bar: bool) -> f32 {
    let mut banners = banners(frame.status, offers);
    if frame.status.offers_picture_uses && offers.picture != Timeout::Over {
        let logo = ("Logo", Action::UsePictureAs(PictureUse::Logo));
        let background = ("Background", Action::UsePictureAs(PictureUse::Background));
        banners.push(Banner::new("Or use it as", [logo, background]));
    }
    // Music plays for hours, so its banner comes and goes with the bar.
    if with_bar {
        banners.extend(listening(frame.status));
    }
    if banners.is_empty() {
        return room.min;
    }
    let width = frame.card_width(f32::INFINITY);
    let layer = frame.centred_layer("Banners", Align2::CENTER_TOP, room.min);
    frame.card(layer, |ui, actions| {
        ui.set_max_size(vec2(width, style::height_inside_card(room)));
        ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
            for banner in banners {
                let row = Layout::left_to_right(Align::Center).with_main_wrap(true);
                ui.allocate_ui_with_layout(vec2(width, TOUCH_TARGET), row, |ui| {
                    banner.show(ui, actions)
                });
            }
        });
    });
    frame.covered.last().map_or(room.min, |card| card.bottom() + GAP)
}
