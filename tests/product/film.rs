//! `liquide render`.

use std::fs;
use std::process::Command;

use crate::music::drums;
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
    let [slow, ordinary, fast] = [10, 60, 150].map(|fps| {
        let arguments = format!("render scene.toml --fps {fps} --out {fps}/%d.png --fields fields");
        succeed(&mut home.liquide(&arguments));
        assert_eq!(home.list(&fps.to_string()).len(), fps * 4 / 10);
        let tenths =
            [1, 2, 3, 4].map(|tenth| home.picture(&format!("{fps}/{}.png", tenth * fps / 10)));
        (tenths, field(&home, "fields/velocity.npy"), field(&home, "fields/dye.npy"))
    });
    assert!(slow == ordinary && fast == ordinary);
    let (tenths, velocity, dye) = ordinary;
    assert!(tenths.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!([velocity.0, dye.0], ["96, 144, 2", "512, 768, 3"]);
    assert!(dye.1.iter().sum::<f32>() > 1000.0);
    // These two fall between the same two steps, and must still show motion.
    assert!(home.picture("150/28.png") != home.picture("150/29.png"));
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
fn numbered_frames_replace_a_longer_sequence_only_when_asked_and_nothing_else() {
    let home = Home::new();
    let others = ["f-005.png", "f-05.jpg", "f-5.png", "g-05.png"];
    let old = (1..=6).map(|number| format!("f-{number:02}.png"));
    old.chain(others.map(String::from)).for_each(|name| home.write(&name, "old"));
    let before = home.list("");
    let mut unasked = home.liquide("render scene.toml --fps 5 --out f-%02d.png");
    assert_fails(&mut unasked, 1, "f-01.png exists already");
    assert_eq!(home.list(""), before);
    // These would not be replaced, but deleted.
    fs::remove_file(home.path("f-01.png")).unwrap();
    fs::remove_file(home.path("f-02.png")).unwrap();
    assert_fails(&mut unasked, 1, "--overwrite");
    home.write("f-01.png", "old");

    let render = || home.liquide("render scene.toml --fps 5 --overwrite --out f-%02d.png");

    home.write("f-2024.png", "no frame");
    assert_fails(&mut render(), 1, "f-2024.png matches the pattern");
    assert_eq!(fs::read(home.path("f-01.png")).unwrap(), b"old");

    fs::remove_file(home.path("f-2024.png")).unwrap();
    succeed(&mut render());
    let mut expected = [&["f-01.png", "f-02.png", "scene.toml"][..], &others].concat();
    expected.sort();
    assert_eq!(home.list(""), expected);
    assert_eq!(home.picture("f-02.png").dimensions(), (96, 64));
}

#[test]
fn no_input_is_replaced_or_deleted_under_any_name() {
    let home = Home::new();
    let picture = include_bytes!("../cases/card.png");
    for name in ["photo.png", "logo.png", "behind.png", "dye.npy", "a-1.png", "b-2.png"] {
        fs::write(home.path(name), picture).unwrap();
    }
    fs::write(home.path("font.png"), epaint_default_fonts::UBUNTU_LIGHT).unwrap();
    drums(&home, "holiday.mp4", 0.4, "");
    home.write(
        "svg.png",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle r='1'/></svg>",
    );
    home.write("look.png", "glow = 0");
    home.write(
        "story.png",
        "version = 4\nsize = [32, 32]\nduration = 0.1\nsettings.background = 'behind.png'\n\
         event = [{ at = 0, photo = 'photo.png' }, { at = 0, stamp = 'logo.png' },\
         { at = 0, text = 'a', font = 'font.png' }, { at = 0, stamp = 'svg.png' }]",
    );
    fs::hard_link(home.path("photo.png"), home.path("hard.png")).unwrap();
    fs::create_dir(home.path("folder")).unwrap();
    let mut cases = vec![
        ("--audio holiday.mp4 --out holiday.mp4", "holiday.mp4"),
        ("--out story.png", "story.png"),
        ("--preset look.png --out look.png", "look.png"),
        ("--out hard.png", "photo.png"),
        ("--out ./logo.png", "logo.png"),
        ("--out folder/new/../../behind.png", "behind.png"),
        ("--out svg.png", "svg.png"),
        ("--out font.png", "font.png"),
        ("--set background=dye.npy --fields . --out new.png", "dye.npy"),
        ("--set background=a-1.png --fps 10 --out a-%d.png", "a-1.png"),
        ("--set background=b-2.png --fps 10 --out b-%d.png", "b-2.png"),
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink("dye.npy", home.path("link.png")).unwrap();
    if cfg!(unix) {
        cases.push(("--set background=dye.npy --out link.png", "dye.npy"));
        cases.push(("--set background=link.png --fields . --out new.png", "dye.npy"));
    }
    let files =
        || home.list("").iter().map(|name| fs::read(home.path(name)).ok()).collect::<Vec<_>>();
    let before = files();
    for (arguments, input) in cases {
        let mut render = home.liquide(&format!("render story.png --overwrite {arguments}"));
        assert_fails(&mut render, 1, &format!("{input}): choose another name"));
        assert!(files() == before, "{arguments}");
    }
}

#[test]
fn a_logo_on_a_transparent_background_is_shown_on_black() {
    let home = Home::new();
    fs::write(home.path("logo.png"), include_bytes!("../cases/logo-on-clear.png")).unwrap();
    home.write("logo.toml", "version = 1\nsize = [160, 90]\nduration = 0\n");
    succeed(&mut home.liquide("render logo.toml --set background=logo.png --out a.png"));
    let (shown, logo) = (home.picture("a.png"), home.picture("logo.png"));
    assert!(shown.pixels().zip(logo.pixels()).all(|(shown, logo)| shown[0].abs_diff(logo[3]) <= 1));
}

#[test]
fn films_have_the_right_length_tags_and_colours_under_any_name_and_size() {
    let home = Home::new();
    succeed(&mut home.liquide("render scene.toml --size 95x63 --out still.png"));
    let still = home.picture("still.png");
    // Windows allows no colon in a name.
    let like_a_protocol = if cfg!(windows) { "a b.webm" } else { "a:b c.webm" };
    for name in ["-é b.mp4", like_a_protocol, "-x.gif"] {
        let mut render = home.liquide("render scene.toml --size 95x63 --fps 30 --out");
        succeed(render.arg(name));
        let entries = "-v error -show_entries format=duration:stream=color_space,color_transfer,color_primaries".split(' ');
        let facts = succeed(Command::new("ffprobe").args(entries).arg(home.path(name)));
        assert!(facts.contains("duration=0.400"), "{name}: {facts}");
        for tag in ["space=bt709", "transfer=iec61966-2-1", "primaries=bt709"] {
            assert_eq!(facts.contains(tag), !name.ends_with("gif"), "{name}: {facts}");
        }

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
fn a_fractional_frame_rate_is_exact_in_the_video_with_and_without_ffmpeg() {
    let home = Home::new();
    let usual_path = std::env::var_os("PATH").unwrap();
    for (name, path) in [("a.mp4", &*usual_path), ("a.mov", &usual_path), ("b.mp4", "".as_ref())] {
        let mut render = home.liquide("render scene.toml --fps 29.97 --out");
        let output = render.arg(name).env("PATH", path).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let mut probe = Command::new("ffprobe");
        let facts = succeed(probe.args(["-count_frames", "-show_streams"]).arg(home.path(name)));
        for fact in ["avg_frame_rate=30000/1001", "nb_read_frames=12", "duration=0.400400"] {
            assert!(facts.contains(fact), "{name}: {facts}");
        }
    }
    let film = fs::read(home.path("b.mp4")).unwrap();
    let position = |name: &[u8]| film.windows(4).position(|bytes| bytes == name).unwrap();
    assert!(position(b"moov") < position(b"mdat"), "the index must come first");
}

#[test]
fn what_needs_a_missing_ffmpeg_is_refused_and_the_old_film_is_kept() {
    let home = Home::new();
    home.write("a.mp4", "old");
    drums(&home, "a.opus", 0.4, "");
    for (arguments, cause) in [
        ("--out a.webm", "ffmpeg was not found on the PATH, and this format needs it"),
        ("--out a.gif --audio a.opus", "its sound is Opus, and ffmpeg was not found"),
        ("--out a.mp4 --size 3842x64", "to 3840x2160"),
        ("--out a.mp4 --size 3840x2160 --fps 120", "4K at 60"),
        ("--out a.mp4 --size 96x14", "from 16x16"),
    ] {
        assert_fails(
            home.liquide(&format!("render scene.toml {arguments}")).env("PATH", ""),
            1,
            cause,
        );
    }
    assert_eq!(fs::read(home.path("a.mp4")).unwrap(), b"old");
    assert_eq!(home.list(""), ["a.mp4", "a.opus", "scene.toml"]);
}

#[test]
fn an_svg_stamp_is_drawn_at_the_size_of_the_output() {
    let home = Home::new();
    home.write("logo.svg", include_str!("../cases/logo.svg"));
    home.write(
        "logo.toml",
        "version = 4\nsize = [40, 40]\nduration = 0.1\nsettings.glow = 0\n\
         [[event]]\nat = 0\nstamp = 'logo.svg'\nheight = 0.8\nhold = inf",
    );
    succeed(&mut home.liquide("render logo.toml --size 400x400 --out a.png"));
    let picture = home.picture("a.png");
    let blues: Vec<_> = (0..400).map(|x| picture[(x, 200)][2]).collect();
    let ring = blues.iter().filter(|&&blue| blue > 240).count();
    let edges = blues.iter().filter(|blue| (30..=240).contains(*blue)).count();
    assert!((84..=92).contains(&ring) && edges <= 8, "{ring} {edges}");
}

/// On Windows no variable moves the user's folders, so this would write among their own canvases.
#[cfg(unix)]
#[test]
fn the_kept_canvas_is_printed_in_its_own_shape_and_filmed_as_it_was_made() {
    let home = Home::new();
    assert_fails(&mut home.liquide("render --canvas --out a.png"), 1, "has no lasting picture");
    assert_fails(&mut home.liquide("render scene.toml --canvas --out a.png"), 2, "cannot be used");
    let slot = home.path(home.json("info --json")["canvases_folder"].as_str().unwrap()).join("1");
    fs::create_dir_all(&slot).unwrap();
    fs::write(slot.join("canvas.gz"), include_bytes!("../fixtures/canvas-v1.gz")).unwrap();

    succeed(&mut home.liquide("render --canvas --size 960x960 --out print.png"));
    let print = home.picture("print.png");
    let [red, green, ..] = print[(775, 135)].0;
    assert!(print.dimensions() == (960, 640) && red < 30 && green > 130, "the green word");

    succeed(&mut home.liquide("render --canvas --fps 20 --out film/%02d.png"));
    let frames = home.list("film");
    let [first, last] =
        [0, frames.len() - 1].map(|index| home.picture(&format!("film/{}", frames[index])));
    assert!(first != last && last.dimensions() == (96, 64));
}
