//! What `liquide render` gives an editor: alpha, depth, reverse and small GIFs.

use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};

use crate::support::{Home, assert_fails, succeed};

const TITLE: &str = "version = 2\nsize = [160, 90]\nduration = 0.1\nsettings = { quality = 'light', glow = 0 }\n\
                     event = [{ at = 0, text = 'HO', color = '#ffe060', height = 0.7, hold = 9 }]";

fn last_frame(home: &Home, decoder: &str, film: &str) -> RgbaImage {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-c:v", decoder, "-i"]).arg(home.path(film));
    succeed(ffmpeg.args(["-y", "-update", "1", "-pix_fmt", "rgba"]).arg(home.path("last.png")));
    home.picture("last.png")
}

#[test]
fn transparent_video_has_alpha_and_no_dark_fringe() {
    let home = Home::new();
    home.write("title.toml", TITLE);
    succeed(&mut home.liquide("render title.toml --transparent --out still.png"));
    let still = home.picture("still.png");
    for (film, decoder) in [("a.webm", "libvpx-vp9"), ("a.mov", "prores")] {
        succeed(home.liquide("render title.toml --transparent --out").arg(film));
        let last = last_frame(&home, decoder, film);
        assert!(last.pixels().zip(still.pixels()).all(|(a, b)| a[3].abs_diff(b[3]) < 30), "{film}");
        let edges: Vec<_> = last.pixels().filter(|pixel| (30..220).contains(&pixel[3])).collect();
        assert!(
            edges.len() > 100 && edges.iter().all(|pixel| pixel[0] > 225 && pixel[2] < 125),
            "{film}"
        );
    }
}

#[test]
fn sixteen_bits_are_the_same_picture_with_far_more_levels() {
    let home = Home::new();
    succeed(&mut home.liquide("render scene.toml --out 8.png"));
    succeed(&mut home.liquide("render scene.toml --depth 16 --out 16.png"));
    let [shallow, deep] = ["8.png", "16.png"].map(|name| home.picture(name));
    let error: usize =
        shallow.iter().zip(deep.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(error < shallow.len() / 3);
    let deep = image::open(home.path("16.png")).unwrap();
    let shadows =
        deep.as_rgba16().unwrap().pixels().map(|pixel| pixel[0]).filter(|&red| red < 16 * 257);
    assert!(std::collections::BTreeSet::from_iter(shadows).len() > 200);
}

#[test]
fn reverse_gives_the_same_frames_in_the_other_order() {
    let home = Home::new();
    for depth in ["8", "16"] {
        succeed(
            home.liquide("render scene.toml --fps 10 --overwrite --out f/%d.png --depth")
                .arg(depth),
        );
        succeed(
            home.liquide("render scene.toml --fps 10 --reverse --overwrite --out r/%d.png --depth")
                .arg(depth),
        );
        assert_eq!(home.list("r"), ["1.png", "2.png", "3.png", "4.png"]);
        let file = |folder: &str, number: u32| {
            fs::read(home.path(&format!("{folder}/{number}.png"))).unwrap()
        };
        assert!((1..=4).all(|number| file("f", number) == file("r", 5 - number)));
    }
}

#[test]
fn a_gifs_still_background_stays_still_and_is_stored_once() {
    let home = Home::new();
    fs::write(home.path("behind.jpg"), include_bytes!("../cases/still-background.jpg")).unwrap();
    succeed(&mut home.liquide("render scene.toml --size 320x180 --duration 0.6 --fps 25 --set background=behind.jpg --out a.gif"));
    assert!(home.path("a.gif").metadata().unwrap().len() < 250_000);
    let decoder = GifDecoder::new(BufReader::new(File::open(home.path("a.gif")).unwrap())).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    let corner =
        |frame: &image::Frame| image::imageops::crop_imm(frame.buffer(), 280, 0, 40, 30).to_image();
    assert!(frames.len() == 15 && frames.iter().all(|frame| corner(frame) == corner(&frames[0])));
    assert!(frames[14].buffer() != frames[0].buffer());
}

#[test]
fn what_cannot_be_filmed_is_named_and_nothing_is_written() {
    let home = Home::new();
    assert_fails(
        &mut home.liquide("render scene.toml --duration 2 --loop --preset draw --out a.gif"),
        1,
        "dye_dissipation",
    );
    home.write("title.toml", &TITLE.replace("hold", "font = 'gone.ttf', hold"));
    assert_fails(&mut home.liquide("render title.toml --out a.gif"), 1, "gone.ttf");
    assert_eq!(home.list(""), ["scene.toml", "title.toml"]);
}
