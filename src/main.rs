// A double click on Windows then opens no console.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    liquide::main()
}
