//! X servers of the tests' own: a plain one, and one with a touchscreen.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};

use image::{Rgb, RgbImage};
use x11rb::connection::Connection;
use x11rb::protocol::screensaver;
use x11rb::protocol::xproto::{Blanking, ConnectionExt, Exposures, ImageFormat};

use crate::process::{signal, wait_until};
use crate::support::{Home, succeed};

pub(super) const SIZE: [u32; 2] = [640, 400];

/// XInput's event numbers.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Down = 18,
    Move = 19,
    Up = 20,
}

/// A process that is asked to end with the test.
pub(super) struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            signal(&self.0, "TERM");
            self.0.wait().unwrap();
        }
    }
}

pub(super) struct Display {
    pub name: String,
    /// To Xorg's inputtest driver.
    touchscreen: Option<UnixStream>,
    server: Server,
}

fn start(command: &mut Command) -> Server {
    let command = command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp"]);
    Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
}

/// Sends one message of the inputtest protocol: its length, then `words`.
fn send(socket: &mut UnixStream, words: &[u32]) {
    let message = [&[4 + 4 * words.len() as u32], words].concat();
    socket.write_all(bytemuck::cast_slice(&message)).unwrap();
}

impl Display {
    pub(super) fn plain() -> Self {
        let screen = format!("{}x{}x24", SIZE[0], SIZE[1]);
        Self::once_ready(start(Command::new("Xvfb").args(["-screen", "0", &screen])), None)
    }

    /// Xorg takes a configuration of one's own only from root.
    pub(super) fn with_touchscreen(home: &Home) -> Self {
        let path = home.path("touch");
        home.write(
            "xorg.conf",
            &include_str!("xorg.conf").replace("SOCKET", path.to_str().unwrap()),
        );
        let is_root = home.path("").metadata().unwrap().uid() == 0;
        if !is_root {
            // Tests run side by side, and only one of them may ask for the password.
            static ASKED: std::sync::Once = std::sync::Once::new();
            let prompt = "The touch tests start an X server as root. Password for %p: ";
            ASKED.call_once(|| _ = succeed(Command::new("sudo").args(["-p", prompt, "true"])));
        }
        let mut xorg = Command::new(if is_root { "env" } else { "sudo" });
        xorg.args(["sh", "-c", "umask 0; exec Xorg \"$@\"", "sh", "-config"])
            .arg(home.path("xorg.conf"));
        let server = start(xorg.arg("-logfile").arg(home.path("xorg.log")));

        // The server finishes starting only once the driver has been greeted, in version 1.1.
        let mut socket = None;
        wait_until("Xorg listens for touches", || {
            socket = UnixStream::connect(&path).ok();
            socket.is_some()
        });
        let mut socket = socket.unwrap();
        send(&mut socket, &[0, 0x0001_0001]);
        socket.read_exact(&mut [0; 12]).unwrap();
        Self::once_ready(server, Some(socket))
    }

    fn once_ready(mut server: Server, touchscreen: Option<UnixStream>) -> Self {
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        Self { name: format!(":{}", number.unwrap().unwrap()), touchscreen, server }
    }

    pub(super) fn kill(&mut self) {
        signal(&self.server.0, "TERM");
        self.server.0.wait().unwrap();
    }

    /// `place` is in pixels.
    pub(super) fn touch(&mut self, finger: u32, phase: Phase, place: [u32; 2]) {
        let mut axes = [0.0; 128];
        (0..2).for_each(|axis| axes[axis] = f64::from(place[axis] * 0xffff / SIZE[axis]));
        let (touch, x_and_y, wait_for_sync) = (6, 0b11, 1);
        let header = [touch, finger + 1, phase as u32, 0, x_and_y, 0, 0];
        let socket = self.touchscreen.as_mut().unwrap();
        send(socket, &[&header, bytemuck::cast_slice(&axes)].concat());
        send(socket, &[wait_for_sync]);
        socket.read_exact(&mut [0; 8]).unwrap();
    }

    pub(super) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name);
        command
    }

    /// `words` are split at spaces. Returns what was printed.
    pub(super) fn xdotool(&self, words: &str) -> String {
        succeed(self.command("xdotool").args(words.split(' '))).trim().into()
    }

    /// Makes the server blank the screen after a second with no input.
    pub(super) fn blank_quickly(&self) {
        let (connection, _) = x11rb::connect(Some(&self.name)).unwrap();
        let request = connection.set_screen_saver(1, 0, Blanking::DEFAULT, Exposures::DEFAULT);
        request.unwrap().check().unwrap();
    }

    pub(super) fn is_blanked(&self) -> bool {
        let (connection, screen) = x11rb::connect(Some(&self.name)).unwrap();
        let request = screensaver::query_info(&connection, connection.setup().roots[screen].root);
        request.unwrap().reply().unwrap().state == u8::from(screensaver::State::ON)
    }

    pub(super) fn screenshot(&self) -> RgbImage {
        let (connection, screen) = x11rb::connect(Some(&self.name)).unwrap();
        let (root, [width, height]) = (connection.setup().roots[screen].root, SIZE);
        let request = connection.get_image(
            ImageFormat::Z_PIXMAP,
            root,
            0,
            0,
            width as u16,
            height as u16,
            !0,
        );
        let bgrx = request.unwrap().reply().unwrap().data;
        let pixel =
            |x, y| Rgb([2, 1, 0].map(|channel| bgrx[4 * (y * width + x) as usize + channel]));
        RgbImage::from_fn(width, height, pixel)
    }
}
