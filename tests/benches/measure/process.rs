//! What Linux says about a process.

use std::process::Command;

fn field(file: &str, name: &str) -> String {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.split_once(':'));
    value.map_or("unknown", |(_, value)| value.trim()).into()
}

pub fn cpu_name() -> String {
    let about = |name| field("/proc/cpuinfo", name);
    format!(
        "{} (family {}, {} cores)",
        about("model name"),
        about("cpu family"),
        std::thread::available_parallelism().unwrap()
    )
}

pub fn resident_kib(pid: u32) -> f64 {
    field(&format!("/proc/{pid}/status"), "VmRSS").trim_end_matches(" kB").parse().unwrap()
}

/// User and system time together.
pub fn cpu_seconds(pid: u32) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let after_name = stat.rsplit_once(')').unwrap().1;
    after_name.split_whitespace().skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
        / TICKS_PER_SECOND
}

/// A command that runs a program on the first core alone.
pub fn on_first_core(program: std::path::PathBuf) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", "0"]).arg(program);
    command
}

/// Runs `work` on a thread that has the second core to itself.
pub fn on_second_core<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pinned = || {
        let thread = std::fs::read_link("/proc/thread-self").unwrap();
        assert!(
            Command::new("taskset")
                .args(["-pc", "1"])
                .arg(thread.file_name().unwrap())
                .output()
                .unwrap()
                .status
                .success()
        );
        work()
    };
    std::thread::scope(|scope| scope.spawn(pinned).join().unwrap())
}
