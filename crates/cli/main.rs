//! The program, with the built-in games.

fn main() -> std::process::ExitCode {
    parlour::main(parlour::Registry::default())
}
