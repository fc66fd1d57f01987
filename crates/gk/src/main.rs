fn main() -> std::process::ExitCode {
    gk::cli::main()
}
