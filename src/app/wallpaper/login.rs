//! Starting the wallpaper at login: a launch agent on macOS, and an autostart entry on Linux.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn path() -> Option<PathBuf> {
    match cfg!(target_os = "macos") {
        true => Some(dirs::home_dir()?.join("Library/LaunchAgents/rs.liquide.wallpaper.plist")),
        false => Some(dirs::config_dir()?.join("autostart/liquide-wallpaper.desktop")),
    }
}

pub(crate) fn is_set() -> bool {
    path().is_some_and(|path| path.exists())
}

pub(crate) fn set(on: bool) -> io::Result<()> {
    let path = path().ok_or_else(|| io::Error::other("there is no home folder"))?;
    if !on {
        return if is_set() { fs::remove_file(path) } else { Ok(()) };
    }
    let program = lasting_path(&env::current_exe()?)?;
    let text = if cfg!(target_os = "macos") { launch_agent } else { desktop_entry }(&program);
    crate::files::replace(&path, text.as_bytes())
}

/// Until a downloaded app is moved, macOS runs it from a random path that ends with the process.
fn lasting_path(program: &Path) -> io::Result<String> {
    if program.iter().any(|folder| folder == "AppTranslocation") {
        return Err(io::Error::other("move liquide to Applications, and open it from there"));
    }
    Ok(program.to_string_lossy().into())
}

fn launch_agent(program: &str) -> String {
    let program = program.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n\
         <key>Label</key><string>rs.liquide.wallpaper</string>\n\
         <key>ProgramArguments</key><array><string>{program}</string><string>wallpaper</string></array>\n\
         <key>RunAtLoad</key><true/>\n</dict></plist>\n"
    )
}

/// The Desktop Entry Specification escapes an argument twice: in its quotes, and as a string.
fn desktop_entry(program: &str) -> String {
    let escape = |character: char| match character {
        '"' | '`' | '$' => format!(r"\\{character}"),
        '\\' => r"\\\\".into(),
        '%' => "%%".into(),
        '\n' => r"\n".into(),
        _ => character.into(),
    };
    let program: String = program.chars().map(escape).collect();
    format!(
        "[Desktop Entry]\nType=Application\nName=liquide wallpaper\nIcon=liquide\n\
         Exec=\"{program}\" wallpaper\n"
    )
}

#[test]
fn a_translocated_path_is_never_stored() {
    let inside = |folder| lasting_path(&Path::new(folder).join("liquide.app/Contents/liquide"));
    assert!(inside("/private/var/folders/x/T/AppTranslocation/0F3A/d").is_err());
    assert_eq!(inside("/Applications").unwrap(), "/Applications/liquide.app/Contents/liquide");
}

#[test]
fn a_programs_path_stays_one_argument_whatever_it_holds() {
    let path = "/my toys/100% \"$a\" & <b>/liquide";
    let exec = r#"Exec="/my toys/100%% \\"\\$a\\" & <b>/liquide" wallpaper"#;
    assert!(desktop_entry(path).lines().any(|line| line == exec));
    assert!(launch_agent(path).contains("<string>/my toys/100% \"$a\" &amp; &lt;b>/liquide<"));
}
