fn main() -> std::process::ExitCode {
    sparrer::command_line(std::env::args_os()).into()
}
