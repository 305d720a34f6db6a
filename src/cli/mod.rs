//! The command line: arguments in, an exit status out.

mod arguments;
mod info;
#[cfg(test)]
mod packaged;
mod render;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::{app, bench};
use arguments::{Arguments, Command, Window};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The whole program. Wrong usage exits with 2, and any other failure with 1.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    crate::platform::attach_to_terminal();
    // The graphics libraries' own complaints reach people as liquide's errors.
    env_logger::init_from_env(env_logger::Env::default().default_filter_or("off,liquide=warn"));
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "liquide: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { command, window }: Arguments) -> Outcome {
    match command {
        None => open_window(window, None),
        Some(Command::Play { scene, window }) => {
            let scene = Scene::open(&scene, &window.flags())?;
            open_window(window, Some(scene))
        }
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Bench { filming, json }) => {
            let (scene, size) = filming.open()?;
            let report = bench::run(&Gpu::headless(scene.settings.machine.gpu)?, &scene, size)?;
            print(&report, json)
        }
        Some(Command::Info { json }) => print(&info::gather(), json),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "liquide", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn open_window(window: Window, scene: Option<Scene>) -> Outcome {
    let flags = window.flags();
    let Window { size, fullscreen, seed, image, config, .. } = window;
    Ok(app::run(app::Launch { config, flags, size, fullscreen, seed, image, scene })?)
}

fn print(report: &(impl serde::Serialize + std::fmt::Display), json: bool) -> Outcome {
    let text = if json { serde_json::to_string_pretty(report)? } else { report.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}
