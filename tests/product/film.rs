//! `liquide render`.

use std::fs;
use std::process::Command;

use crate::support::{Home, assert_fails, succeed};

/// A NumPy file's shape, as it is written, and its numbers.
fn field(home: &Home, name: &str) -> (String, Vec<f32>) {
    let bytes = fs::read(home.path(name)).unwrap();
    let (header, numbers) = bytes.split_at(128);
    let shape = String::from_utf8_lossy(header).split(['(', ')']).nth(1).unwrap().into();
    (shape, numbers.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

#[test]
fn the_frame_rate_never_changes_the_fluid() {
    let home = Home::new();
    home.write("swipe.toml", include_str!("../../scenes/swipe.toml"));
    let [reference, others @ ..] = [60, 30, 144, 240].map(|fps| {
        succeed(
            &mut home.liquide(&format!("render swipe.toml --out a.png --fps {fps} --fields f")),
        );
        [field(&home, "f/velocity.npy"), field(&home, "f/dye.npy")]
    });
    assert_eq!([&reference[0].0, &reference[1].0], ["128, 224, 2", "768, 1364, 3"]);
    assert!(reference[1].1.iter().sum::<f32>() > 1000.0);
    assert!(others.iter().all(|other| *other == reference));
}

#[test]
fn a_larger_size_is_the_same_motion_on_finer_dye() {
    let home = Home::new();
    succeed(&mut home.liquide("render scene.toml --out a.png --fields small"));
    succeed(&mut home.liquide("render scene.toml --out a.png --fields large --size 960x640"));
    assert!(field(&home, "small/velocity.npy") == field(&home, "large/velocity.npy"));
    assert_eq!(field(&home, "small/dye.npy").0, "512, 768, 3");
    assert_eq!(field(&home, "large/dye.npy").0, "640, 960, 3");
    assert_eq!(home.picture("a.png").dimensions(), (960, 640));
}

#[test]
fn numbered_frames_end_on_the_still_and_a_pipe_hears_nothing() {
    let home = Home::new();
    let output = home.liquide("render scene.toml --fps 10 --out f/%02d.png").output().unwrap();
    assert_eq!((output.stdout.len(), output.stderr.len()), (0, 0));
    assert_eq!(home.list("f"), ["01.png", "02.png", "03.png", "04.png"]);
    succeed(&mut home.liquide("render scene.toml --out still.png"));
    assert!(home.picture("f/04.png") == home.picture("still.png"));
    assert!(home.picture("f/03.png") != home.picture("still.png"));
}

#[test]
fn films_have_the_right_length_tags_and_colours_under_any_name_and_size() {
    let home = Home::new();
    succeed(&mut home.liquide("render scene.toml --size 95x63 --out still.png"));
    let still = home.picture("still.png");
    for name in ["-é b.mp4", "a:b c.webm", "-x.gif"] {
        succeed(home.liquide("render scene.toml --size 95x63 --fps 30 --out").arg(name));
        let entries = "-v error -show_entries format=duration:stream=color_space".split(' ');
        let facts = succeed(Command::new("ffprobe").args(entries).arg(home.path(name)));
        assert!(facts.contains("duration=0.400"), "{name}: {facts}");
        assert_eq!(facts.contains("bt709"), !name.ends_with("gif"), "{name}: {facts}");

        let mut decode = Command::new("ffmpeg");
        succeed(
            decode
                .arg("-i")
                .arg(home.path(name))
                .args(["-y", "-update", "1"])
                .arg(home.path("last.png")),
        );
        let last = home.picture("last.png");
        let errors = still.enumerate_pixels().map(|(x, y, pixel)| {
            (0..3)
                .map(|channel| u32::from(pixel[channel].abs_diff(last[(x, y)][channel])))
                .sum::<u32>()
        });
        assert!(errors.sum::<u32>() < 3 * 3 * 95 * 63, "{name}");
    }
}

#[test]
fn a_missing_ffmpeg_is_reported_and_the_old_film_is_kept() {
    let home = Home::new();
    home.write("a.mp4", "old");
    assert_fails(home.liquide("render --out a.mp4").env("PATH", ""), 1, "ffmpeg was not found");
    assert_eq!(fs::read(home.path("a.mp4")).unwrap(), b"old");
    assert_eq!(home.list(""), ["a.mp4", "scene.toml"]);
}

#[test]
#[cfg(unix)]
fn an_interruption_leaves_no_partial_file_and_keeps_the_old_one() {
    use crate::process::{signal, wait_until};
    use crate::support::SCENE;

    for name in ["a.gif", "a.mp4"] {
        let home = Home::new();
        home.write("scene.toml", &SCENE.replace("duration = 0.4", "duration = 3600"));
        home.write(name, "old");
        let mut render = home.liquide(&format!("render scene.toml --out {name}")).spawn().unwrap();
        wait_until("the film is begun", || home.list(&home.list("")[0]) == [name]);
        signal(&render, "INT");
        assert_eq!(render.wait().unwrap().code(), Some(1));
        assert_eq!(fs::read(home.path(name)).unwrap(), b"old");
        assert_eq!(home.list(""), [name, "scene.toml"]);
    }
}
