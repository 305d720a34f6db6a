use std::time::Duration;

use super::*;
use crate::app::jobs::{Draft, FilmSize, TitleSource};
use crate::app::session::{SongAction, SongStatus, TitleAction};
use crate::settings::Palette;

fn with_a_song(size: Vec2) -> Rig {
    let mut rig = rig(size, 1.0);
    let song = SongStatus { name: "Owls".into(), position: 62, length: 200.0, is_playing: true };
    rig.state_mut().status.song = Some(song);
    rig.run();
    rig
}

#[test]
fn a_song_is_paused_moved_and_filmed_from_where_it_stands_in_any_window() {
    for size in [SMALLEST_WINDOW, vec2(1280.0, 800.0)] {
        let mut rig = with_a_song(size);
        assert_usable(&rig, size);
        rig.get_by_role_and_label(Role::Slider, "Owls").click();
        rig.run();
        press_all(&mut rig, &["Pause", "Film"]);
        assert_usable(&rig, size);
        press_all(&mut rig, &["Vertical", "Film"]);
        let choice = FilmChoice { size: FilmSize::Vertical, ..FilmChoice::default() };
        let [middle, start, end] = [100, 62, 82].map(Duration::from_secs);
        for action in
            [SongAction::Seek(middle), SongAction::Pause, SongAction::Film(start..end, choice)]
        {
            assert!(
                rig.state().triggered.contains(&Action::Song(action)),
                "{:?}",
                rig.state().triggered
            );
        }
    }
}

#[test]
fn a_film_that_will_be_silent_says_so_beforehand() {
    let mut rig = with_a_song(vec2(1280.0, 800.0));
    press_all(&mut rig, &["More", "Export", "Film take"]);
    assert!(shows(&rig, "no sound"));
    rig.state_mut().status.take_has_song = true;
    rig.run();
    assert!(!shows(&rig, "no sound"));
    rig.state_mut().status.has_ffmpeg = false;
    rig.run();
    assert!(shows(&rig, "no sound, because ffmpeg"));
}

#[test]
fn a_word_is_dragged_coloured_and_pinned_and_stays_on_the_canvas() {
    let mut rig = laptop();
    let draft = Draft::draw(TitleSource::Word("Owls".into()), None, &Palette::default()).unwrap();
    let status = &mut rig.state_mut().status;
    status.draft = Some(draft);
    status.canvas_share = [0.5, 1.0];
    rig.run();
    rig.hover_at(pos2(100.0, 100.0));
    rig.drag_at(pos2(100.0, 100.0));
    rig.run();
    for place in [pos2(200.0, 200.0), pos2(1100.0, 500.0)] {
        rig.hover_at(place);
        rig.run();
    }
    rig.drop_at(pos2(1100.0, 500.0));
    rig.run();
    press_all(&mut rig, &["White", "Done"]);
    let [Action::Title(TitleAction::SetColour(Some(_))), Action::Title(TitleAction::Lay(placed))] =
        rig.state().triggered[..]
    else {
        panic!("{:?}", rig.state().triggered)
    };
    assert!(
        placed.pinned && (Vec2::from(placed.position) - vec2(0.7, 0.75)).length() < 0.01,
        "{placed:?}"
    );
}
