fn main() -> std::process::ExitCode {
    liquide::main()
}
