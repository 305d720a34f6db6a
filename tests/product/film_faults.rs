//! `liquide render` when it is signalled, or when ffmpeg is not the usual one.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::{env, fs};

use crate::process::{signal, wait_until};
use crate::support::{Home, SCENE, assert_fails, succeed};

/// Renders a.webm with a shell script in place of ffmpeg. In the script, `ffmpeg` is the real one.
fn render_with_ffmpeg(home: &Home, script: &str) -> Command {
    let path = env::var("PATH").unwrap();
    fs::create_dir_all(home.path("bin")).unwrap();
    home.write("bin/ffmpeg", &format!("#!/bin/sh\nPATH=$REAL_PATH\n{script}\n"));
    fs::set_permissions(home.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut render = home.liquide("render scene.toml --fps 10 --out a.webm");
    render.env("PATH", home.path("bin")).env("REAL_PATH", path);
    render
}

fn start_and_wait_for_staging(home: &Home, render: &mut Command, name: &str) -> Child {
    let render = render.spawn().unwrap();
    wait_until("the film is begun", || {
        home.list("").iter().any(|folder| home.list(folder).contains(&name.into()))
    });
    render
}

fn home_with_endless_scene() -> Home {
    let home = Home::new();
    home.write("scene.toml", &SCENE.replace("duration = 0.4", "duration = 3600"));
    home
}

#[test]
fn a_warning_from_ffmpeg_keeps_the_film_and_a_failure_keeps_the_old_one() {
    let home = Home::new();
    home.write("a.webm", "old");
    for (ending, cause) in [
        ("echo Out of cheese >&2; exit 1", "Out of cheese"),
        ("echo Error writing trailer: No space left on device >&2", "No space left"),
    ] {
        assert_fails(&mut render_with_ffmpeg(&home, &format!("ffmpeg \"$@\"; {ending}")), 1, cause);
        assert_eq!(fs::read(home.path("a.webm")).unwrap(), b"old");
    }
    succeed(&mut render_with_ffmpeg(&home, "echo no version information >&2; ffmpeg \"$@\""));
    assert_eq!(&fs::read(home.path("a.webm")).unwrap()[..4], b"\x1a\x45\xdf\xa3");
    assert_eq!(home.list(""), ["a.webm", "bin", "scene.toml"]);
}

#[test]
fn an_mp4_comes_from_ffmpeg_only_past_the_built_in_limits() {
    let home = Home::new();
    crate::music::drums(&home, "a.wav", 0.4, "");
    for (size, profile) in [("96x64", "Constrained Baseline"), ("96x14", "High")] {
        let render = format!("render scene.toml --fps 10 --audio a.wav --size {size} --out a.mp4");
        succeed(&mut home.liquide(&render));
        let facts = succeed(Command::new("ffprobe").arg("-show_streams").arg(home.path("a.mp4")));
        for fact in [&format!("profile={profile}"), "nb_frames=4", "space=bt709", "name=aac"] {
            assert!(facts.contains(fact), "{facts}");
        }
    }
}

#[test]
fn a_signal_leaves_no_partial_file_and_keeps_the_old_one() {
    for (name, sent) in [("a.gif", "INT"), ("a.mp4", "TERM")] {
        let home = home_with_endless_scene();
        home.write(name, "old");
        let mut render = home.liquide(&format!("render scene.toml --out {name}"));
        let mut render = start_and_wait_for_staging(&home, &mut render, name);
        signal(&render, sent);
        assert_eq!(render.wait().unwrap().code(), Some(1));
        assert_eq!(fs::read(home.path(name)).unwrap(), b"old");
        assert_eq!(home.list(""), [name, "scene.toml"]);
    }
}

#[test]
fn a_signal_does_not_wait_for_ffmpeg() {
    let home = Home::new();
    let script = "case \"$*\" in *-version*) exec ffmpeg \"$@\";; esac\n\
                  cat >/dev/null; touch bin/finishing; exec sleep 600";
    let mut render = render_with_ffmpeg(&home, script).spawn().unwrap();
    wait_until("ffmpeg has all the frames", || home.path("bin/finishing").exists());
    signal(&render, "TERM");
    wait_until("the render ends", || render.try_wait().unwrap().is_some());
    assert_eq!(home.list(""), ["bin", "scene.toml"]);
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let home = Home::new();
    let plain = render_with_ffmpeg(&home, "kill -s HUP $PPID; ffmpeg \"$@\"");
    let mut nohup = Command::new("/usr/bin/nohup");
    nohup.arg(plain.get_program()).args(plain.get_args()).current_dir(home.path(""));
    succeed(nohup.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))));
    assert!(home.path("a.webm").exists());
}

#[test]
fn the_next_render_removes_what_a_killed_one_left() {
    let home = home_with_endless_scene();
    let mut render = home.liquide("render scene.toml --out a.gif");
    let mut render = start_and_wait_for_staging(&home, &mut render, "a.gif");
    render.kill().unwrap();
    render.wait().unwrap();
    assert!(home.list("")[0].starts_with(".liquide-"));
    home.write("scene.toml", SCENE);
    succeed(&mut home.liquide("render scene.toml --out b.png"));
    assert_eq!(home.list(""), ["b.png", "scene.toml"]);
}
