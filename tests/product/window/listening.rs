//! Listening, through a real PulseAudio server with null sinks.

use std::process::Stdio;

use super::*;
use crate::music::drums;
use crate::support::succeed;

/// A program that reaches only the server in this home.
fn client(home: &Home, words: &str) -> Command {
    let mut words = words.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(home.path("")).stderr(Stdio::null());
    command.env("HOME", home.path("")).env("XDG_RUNTIME_DIR", home.path(""));
    command.env_remove("DISPLAY").env_remove("PULSE_SERVER").env_remove("DBUS_SESSION_BUS_ADDRESS");
    command
}

fn start_server(home: &Home) -> Server {
    let mut command =
        client(home, "pulseaudio -n --exit-idle-time=-1 -L module-native-protocol-unix");
    for sink in ["speakers", "headphones"] {
        command.args(["-L", &format!("module-null-sink sink_name={sink}")]);
    }
    let server = Server(command.spawn().unwrap());
    wait_until("the sound server runs", || {
        client(home, "pactl set-default-sink speakers").status().unwrap().success()
    });
    server
}

/// The sinks whose monitors are being recorded.
fn recorded(home: &Home) -> Vec<String> {
    let column = |kind: &str| {
        let rows = succeed(&mut client(home, &format!("pactl list short {kind}")));
        Vec::from_iter(rows.lines().map(|row| row.split('\t').nth(1).unwrap().to_owned()))
    };
    let sources = column("sources");
    Vec::from_iter(
        column("source-outputs")
            .iter()
            .map(|index| sources[index.parse::<usize>().unwrap()].clone()),
    )
}

/// Clears the canvas, and sees it dance to drums on the default sink.
fn assert_dances(toy: &Toy, home: &Home) {
    toy.press("c");
    toy.wait_to_see("a clear canvas", |screen| dyed(screen, 130..320) == 0.0);
    let _player = Server(client(home, "paplay drums.wav").spawn().unwrap());
    toy.wait_to_see("it dance", |screen| dyed(screen, 130..320) > 0.05);
}

#[test]
fn it_dances_to_the_default_sink_follows_headphones_and_a_restart_and_closes_the_device() {
    let home = Home::new();
    drums(&home, "drums.wav", 120.0, "-ar 8000");
    let server = start_server(&home);
    let toy = Toy::open(&home, "--set idle_after=0");
    assert_eq!(recorded(&home), [""; 0]);
    toy.press("u");
    wait_until("it listens", || recorded(&home) == ["speakers.monitor"]);
    assert_dances(&toy, &home);
    wait_until("silence gives no frames", || toy.process.main_thread_sleeps_for(5));

    succeed(&mut client(&home, "pactl set-default-sink headphones"));
    wait_until("it follows", || recorded(&home) == ["headphones.monitor"]);
    drop(server);
    let _server = start_server(&home);
    wait_until("it comes back", || recorded(&home) == ["speakers.monitor"]);
    assert_dances(&toy, &home);

    toy.press("u");
    wait_until("it stops listening", || recorded(&home).is_empty());
    toy.rest();
}

#[test]
fn with_no_sound_server_it_says_so_once_and_the_toy_goes_on() {
    let home = Home::new();
    let log = fs::File::create(home.path("log")).unwrap();
    let toy = Toy::launch(Display::plain(), home.liquide("--set audio=microphone").stderr(log));
    let reports =
        || fs::read_to_string(home.path("log")).unwrap().matches("start PulseAudio").count();
    wait_until("it says so", || reports() > 0);
    toy.drag(200);
    toy.wait_to_see("the stroke", |screen| dyed(screen, 150..250) > 0.1);
    wait_until("it rests", || toy.process.main_thread_sleeps_for(3));
    assert_eq!(reports(), 1);
}

/// A home whose settings file asks for the microphone, and a server that has one.
fn with_a_saved_microphone() -> (Home, Server) {
    let home = Home::new();
    let server = start_server(&home);
    succeed(&mut client(&home, "pactl load-module module-null-source source_name=room"));
    succeed(&mut client(&home, "pactl set-default-source room"));
    fs::create_dir_all(home.path(".config/liquide")).unwrap();
    home.write(".config/liquide/settings.toml", "audio = \"microphone\"\n");
    (home, server)
}

#[test]
fn the_screensaver_and_the_wallpaper_open_the_microphone_only_for_their_own_flag() {
    let (home, _server) = with_a_saved_microphone();
    for role in ["screensaver", "wallpaper"] {
        let display = Display::plain();
        let start = |flag: &str| {
            let mut command = home.liquide(&format!("{role} --set max_fps=5 {flag}"));
            Server(command.env("DISPLAY", &display.name).spawn().unwrap())
        };
        let unasked = start("");
        wait_until("it plays", || dyed(&display.screenshot(), 0..SIZE[1]) > 0.02);
        assert_eq!(recorded(&home), [""; 0], "{role}");
        drop(unasked);

        let asked = start("--set audio=microphone");
        wait_until("it listens", || recorded(&home) == ["room"]);
        let streams = succeed(&mut client(&home, "pactl list source-outputs"));
        for key in ["application.name", "media.name"] {
            assert!(streams.contains(&format!("{key} = \"liquide\"")), "{streams}");
        }
        drop(asked);
        wait_until("it has closed the device", || recorded(&home).is_empty());
    }
}

#[test]
fn a_window_that_starts_locked_opens_the_microphone_only_for_its_own_flag_and_shows_it() {
    let (home, _server) = with_a_saved_microphone();
    // Left of the padlock, and above the notice of the lock.
    let shows_sign = |screen: &RgbImage| {
        (420..555).any(|x| (30..55).any(|y| screen[(x, y)].0.iter().all(|&it| it > 150)))
    };
    let toy = Toy::open(&home, "--lock");
    assert!(!shows_sign(&toy.rest()));
    assert_eq!(recorded(&home), [""; 0]);
    drop(toy);
    let saved = fs::read_to_string(home.path(".config/liquide/settings.toml")).unwrap();
    assert!(saved.contains("audio = \"microphone\""));

    let toy = Toy::open(&home, "--lock --set audio=microphone");
    wait_until("it listens", || recorded(&home) == ["room"]);
    toy.wait_to_see("the sign", shows_sign);
}

#[test]
fn it_listens_when_the_cookie_is_under_another_config_home() {
    let home = Home::new();
    let _server = start_server(&home);
    fs::rename(home.path(".config"), home.path("elsewhere")).unwrap();
    assert!(home.path("elsewhere/pulse/cookie").exists());
    let mut command = home.liquide("--set audio=system");
    let _toy =
        Toy::launch(Display::plain(), command.env("XDG_CONFIG_HOME", home.path("elsewhere")));
    wait_until("it listens", || recorded(&home) == ["speakers.monitor"]);
}

#[test]
fn a_song_plays_aloud_and_at_a_pause_and_at_its_end_the_device_closes() {
    let home = Home::new();
    drums(&home, "drums.mp3", 12.0, "");
    let _server = start_server(&home);
    let mut recorder = client(
        &home,
        "parec -d speakers.monitor --format=s16le --rate=8000 --channels=1 --latency-msec=50",
    );
    let recorder =
        Server(recorder.stdout(fs::File::create(home.path("heard")).unwrap()).spawn().unwrap());
    let is_playing = || !succeed(&mut client(&home, "pactl list short sink-inputs")).is_empty();
    let toy = Toy::open(&home, "drums.mp3 --set idle_after=0");
    wait_until("it plays", is_playing);
    toy.press("p");
    wait_until("it pauses", || !is_playing());
    toy.press("p");
    wait_until("it goes on", is_playing);
    toy.wait_to_see("it dance", |screen| dyed(screen, 130..320) > 0.05);
    wait_until("it ends", || !is_playing());
    wait_until("it rests", || toy.process.sleeps_for(2));

    drop(recorder);
    let heard = fs::read(home.path("heard")).unwrap();
    let samples = heard.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    let loud = Vec::from_iter(
        samples.enumerate().filter(|(_, it)| it.unsigned_abs() > 8000).map(|(at, _)| at),
    );
    let kicks = loud.chunk_by(|a, b| b - a < 1500).count();
    assert!((22..=26).contains(&kicks), "{kicks} of 24");
}
