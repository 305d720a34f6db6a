//! What a program that embeds a player adds: obstacles, and saved canvases.

use std::io::Read;

use super::*;
use crate::engine::stored::CanvasError;

/// An obstacle that cuts the window in two, from top to bottom.
const COLUMN: Obstacle = Obstacle { position: [0.6, 0.5], size: [0.1, 2.0], corner_radius: 0.0 };

impl Harness {
    /// A hard stroke from the left, which stops short of [`COLUMN`].
    fn push_right(&mut self) -> &mut Self {
        self.touch(0, TouchPhase::Started, [0.1, 0.5]).frames(1, FRAME);
        self.touch(0, TouchPhase::Moved, [0.54, 0.5]).frames(4, FRAME);
        self.touch(0, TouchPhase::Ended, [0.54, 0.5]).rest()
    }

    /// How many pixels are not black, in these columns.
    fn lit(&mut self, columns: std::ops::Range<usize>) -> usize {
        let pixels = self.pixels();
        let rows = pixels.as_chunks::<4>().0.chunks(self.player.window[0] as usize);
        rows.flat_map(|row| &row[columns.clone()])
            .filter(|pixel| pixel[..3].iter().any(|&level| level > 8))
            .count()
    }

    fn saved(&mut self) -> Option<Vec<u8>> {
        let download = self.player.save_canvas()?;
        self.player.engine().gpu().finish().unwrap();
        Some(download.bytes().unwrap())
    }
}

#[test]
fn an_obstacle_stops_dye_unseen_wakes_nothing_and_outlasts_a_clear_and_an_undo() {
    let look = [("glow", "0"), ("sparks", "0"), ("idle_after", "0")];
    let mut harness = Harness::new(&test_gpu(), WINDOW, &look);
    assert!(harness.push_right().lit(39..64) > 30);

    let unusable = Obstacle { corner_radius: f32::NAN, ..COLUMN };
    harness.send(Event::Obstacles(vec![unusable, COLUMN]));
    assert!(!harness.player.is_running());
    harness.send(Event::Clear).push_right().undo().push_right();
    assert!(harness.lit(0..35) > 100 && !harness.player.engine().is_lasting());
    assert_eq!(harness.lit(39..64), 0);

    harness.player.start_take();
    let pixels = harness.push_right().pixels();
    let take = crate::scene::take_text(&harness.player.journal().take().unwrap().wait().unwrap());
    assert!(take.contains("obstacles = [[0.6, 0.5, 0.1, 2.0, 0.0]]"));
    assert!(last_frame(Scene::from_text(&take)) == pixels);
    assert!(harness.send(Event::Obstacles(Vec::new())).push_right().lit(39..64) > 30);
}

#[test]
fn dye_that_an_obstacle_has_moved_over_drains_away_and_the_rest_stays() {
    let mut harness = Harness::new(
        &test_gpu(),
        WINDOW,
        &[
            ("preset", "draw"),
            ("background", "black"),
            ("idle_after", "5"),
            ("glow", "0"),
            ("sparks", "0"),
        ],
    );
    harness.touch(0, TouchPhase::Started, [0.1, 0.5]).frames(1, FRAME);
    harness.touch(0, TouchPhase::Ended, [0.9, 0.5]).frames(2, FRAME);
    let [beside, inside] = [0..33, 37..40].map(|columns| harness.lit(columns));
    harness.send(Event::Obstacles(vec![COLUMN])).frames(120, FRAME);
    assert!(inside > 0 && harness.lit(0..33) >= beside);
    assert_eq!(harness.lit(37..40), 0);
}

#[test]
fn an_obstacle_keeps_its_place_in_a_window_that_has_margins() {
    let mut harness = Harness::new(&test_gpu(), [128, 64], &[("shape", "1:1")]);
    harness.send(Event::Obstacles(vec![COLUMN])).send(Event::Burst).frames(1, FRAME);
    let [Obstacle { position, size, .. }] = harness.player.engine().obstacles() else { panic!() };
    assert!((position[0] - 0.7).abs() < 1e-6 && *size == [0.2, 2.0]);
}

#[test]
fn a_saved_canvas_comes_back_with_its_look_and_its_pictures_and_a_passing_one_is_not_saved() {
    let mut other = Harness::new(&test_gpu(), WINDOW, &[("idle_after", "0")]);
    assert!(other.stroke(1).saved().is_none());

    let picture =
        Arc::new(Picture::from_rgba([2, 1], vec![200, 9, 9, 255, 9, 9, 200, 255]).unwrap());
    let mut harness = Harness::paper();
    harness.stroke(1).send(Event::Stamp {
        picture,
        position: [0.7; 2],
        height: 0.2,
        hold: f32::INFINITY,
    });
    let bytes = harness.rest().saved().unwrap();

    let (before, revision) = (other.pixels(), other.player.revision());
    let cut = other.player.load_canvas(&bytes[..bytes.len() - 1]);
    assert!(matches!(cut, Err(CanvasError::Damaged(_))));
    assert!(matches!(other.player.load_canvas(b"\x01\0\0\x002"), Err(CanvasError::Newer)));
    assert!(other.pixels() == before && other.player.revision() == revision);

    other.player.load_canvas(&bytes).unwrap();
    assert!(other.pixels() == harness.pixels() && other.player.revision() != revision);
    assert!(other.player.settings().preset == "ink" && !other.player.is_running());
}

#[test]
fn a_drawing_is_still_saved_while_a_look_that_fades_is_only_tried_on_it() {
    let mut harness = Harness::paper();
    assert!(harness.stroke(1).set("preset", "lava").rest().saved().is_some());
    assert!(harness.set("idle_after", "0").stroke(2).saved().is_none());
    assert!(harness.undo().saved().is_some());
    assert!(harness.send(Event::Clear).saved().is_none());
}

/// The fixture is gzipped only to be small.
#[test]
fn the_first_versions_saved_canvas_shows_its_stroke_and_its_stamp() {
    let (file, mut bytes) =
        (include_bytes!("../../../tests/fixtures/canvas-v1-pixels.gz"), Vec::new());
    flate2::read::GzDecoder::new(&file[..]).read_to_end(&mut bytes).unwrap();
    let mut harness = Harness::new(&test_gpu(), WINDOW, &[]);
    harness.player.load_canvas(&bytes).unwrap();
    let pixels = harness.pixels();
    let [paper, stroke, stamp] =
        [[2, 2], [25, 25], [35, 45]].map(|[x, y]| pixels.as_chunks::<4>().0[64 * y + x]);
    assert!(paper[1] > 220 && stroke[1] < 130 && stroke[2] > stroke[1], "{paper:?} {stroke:?}");
    assert!(stamp[0] > 180 && stamp[2] < 40, "{stamp:?}");
}
