//! A take holds only the pixels that it shows, and still replays to the same picture.

use std::sync::Arc;

use image::RgbaImage;

use super::*;
use crate::engine::{Checkpoint, Engine, Recording, SavedCanvas, StoredPicture};
use crate::export::Camera;
use crate::gpu::test_gpu;
use crate::media::picture::Picture;
use crate::settings::Background;

const SIZE: [u32; 2] = [64, 32];
const STEP: Command = Command::Step(0.05);

/// 40 by 100 pixels. It is light as a whole, and dark in the middle that a wide canvas shows.
fn picture() -> Arc<Picture> {
    let pixel = |x: u32, y: u32| match y {
        38..62 => [5 * x as u8, y as u8, 30, 255].into(),
        _ => [255; 4].into(),
    };
    Arc::new(Picture::of(RgbaImage::from_fn(40, 100, pixel)))
}

fn stamp(hold: f32) -> Command {
    Event::Stamp { picture: picture(), position: [0.5; 2], height: 0.5, hold }.into()
}

fn set(values: &[(&str, &str)]) -> Command {
    let mut settings = Settings::default();
    settings.apply(&Patch::of_flags(values));
    Event::Settings(Box::new(settings)).into()
}

/// A recording of `commands`, from the canvas that `before` leaves.
fn recording(before: &[Command], commands: &[Command]) -> Recording {
    let gpu = test_gpu();
    let mut engine = Engine::new(&gpu, SIZE, Settings::default(), 0);
    before.iter().for_each(|command| engine.run(command.clone()));
    let mut start = engine.checkpoint();
    start.move_to_ram(&gpu).unwrap();
    Recording { start, commands: [&[Command::Restart(7)], commands].concat() }
}

fn last_frame(text: &str) -> Vec<u8> {
    let scene = Scene::from_text(text);
    let size = scene.size;
    let mut camera = Camera::new(&test_gpu(), scene, size).unwrap();
    while camera.take_step() {}
    camera.shoot(false).read().wait().unwrap()
}

/// The size of each picture or photo field in a take that is not blank.
fn stored_sizes(text: &str) -> Vec<[u32; 2]> {
    let mut pictures = Vec::new();
    let mut sizes = Vec::new();
    for command in Scene::from_text(text).play() {
        match command {
            Command::Event(
                Event::Photo(picture) | Event::Backdrop(picture) | Event::Stamp { picture, .. },
            ) => pictures.push(picture),
            Command::Load(saved) => {
                pictures
                    .extend(saved.0.canvas.stamps.0.iter().map(|laid| laid.stamp.picture.clone()));
                let photo = saved.0.fields.fields[5].iter();
                let photo =
                    photo.filter(|field| field.texels().unwrap().iter().any(|&byte| byte > 0));
                sizes.extend(photo.map(|field| field.size().to_array()));
            }
            _ => {}
        }
    }
    pictures.retain(|picture| picture.pixels().iter().any(|&level| level > 0));
    sizes.extend(pictures.iter().map(|picture| <[u32; 2]>::from(picture.pixels().dimensions())));
    sizes
}

fn assert_stores(before: &[Command], commands: &[Command], sizes: &[[u32; 2]]) {
    let commands = [commands, &[Event::Burst.into(), STEP, STEP]].concat();
    let recording = recording(before, &commands);
    let take = take_text(&recording);
    assert_eq!(stored_sizes(&take), sizes);
    assert_eq!(take_holds_picture(&take), !sizes.is_empty());
    assert!(last_frame(&take) == last_frame(&take::history_text(&recording)));
}

#[test]
fn a_photo_or_a_stamp_is_stored_only_if_a_frame_shows_it() {
    let photo = || Command::from(Event::Photo(picture()));
    let clear = || Command::from(Event::ClearDye);
    let classic = set(&[("flame", "blue"), ("flame_view", "classic")]);
    assert_stores(&[], &[photo(), stamp(9.0), clear()], &[]);
    assert_stores(&[photo(), stamp(9.0)], &[clear()], &[]);
    assert_stores(&[photo(), classic], &[STEP, photo(), STEP, clear(), set(&[])], &[]);
    assert_stores(&[photo()], &[photo(), photo()], &[[40, 100]]);
    assert_stores(&[], &[stamp(9.0), STEP, clear()], &[[40, 100]]);
    // A journal holds a scene's undo as a load of the canvas that came back.
    let with_stamp = Command::load(recording(&[stamp(9.0)], &[]).start.saved);
    assert_stores(&[], &[stamp(9.0), clear(), with_stamp], &[[40, 100]]);
}

#[test]
fn a_stamp_that_dissolved_before_the_take_is_not_stored() {
    let before = [vec![stamp(0.0)], vec![Command::Step(0.1); 27]].concat();
    assert_eq!(recording(&before, &[]).start.saved.canvas.stamps.0.len(), 1);
    assert_stores(&before, &[], &[]);
}

#[test]
fn only_the_part_of_a_background_that_shows_is_stored() {
    let backdrop = || Command::from(Event::Backdrop(picture()));
    let on_image = || set(&[("background", "sea.png")]);
    assert_stores(&[], &[backdrop()], &[]);
    assert_stores(&[on_image(), backdrop()], &[set(&[])], &[]);
    assert_stores(&[on_image(), backdrop()], &[backdrop()], &[[40, 22]]);
    assert_stores(&[on_image(), backdrop()], &[STEP, Event::Resize([32, 32]).into()], &[[40, 42]]);
}

#[test]
fn the_gallery_keeps_the_mean_of_a_cropped_background() {
    let settings =
        Settings { background: Background::Image("sea.png".into()), ..Settings::default() };
    let mut checkpoint = Checkpoint::of(SIZE, settings, SavedCanvas::default());
    checkpoint.backdrop = picture().cropped_to_cover(&[SIZE]).map(Arc::new);
    let file = StoredPicture { checkpoint, history: None }.encode();
    let reopened = canvas_file::decode_picture(&file).unwrap().0.backdrop.unwrap();
    assert_eq!(reopened.mean(), picture().mean());
}

/// The crop is light and its whole picture was dark, so the dye shines, and is not drawn as ink.
#[test]
fn a_stored_take_with_a_cropped_background_keeps_the_whole_pictures_mean() {
    let text = include_str!("../../../tests/fixtures/take-v3-cropped-background.toml");
    let last_frame = |text: &str| {
        let mut camera = Camera::new(&test_gpu(), Scene::from_text(text), [96, 64]).unwrap();
        while camera.take_step() {}
        let pixels = camera.shoot(false).read().wait().unwrap();
        assert_eq!(pixels[4 * (96 * 60 + 90)..][..3], [240, 224, 192]);
        pixels
    };
    assert!(last_frame(text) != last_frame(&text.replace("color = \"#454152\"", "")));
}

#[test]
fn a_take_of_the_fourth_version_opens_with_its_look() {
    let take = Scene::from_text(include_str!("../../../tests/fixtures/take-v4.toml"));
    let Settings { detail, veil, ref palette, .. } = take.settings;
    assert_eq!([detail, veil, take.settings.physics().turbulence], [1.0; 3]);
    assert_eq!((palette.name(), take.is_take()), (Some("nebula"), true));
}
