//! What the operating system allows this process.

use std::path::Path;

/// The machine's memory, or its control group's limit if that is less. In bytes.
pub(crate) fn memory() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let known = [Some(system.total_memory()), cgroup_limit(Path::new("/sys/fs/cgroup"), &groups)];
    let least = known.into_iter().flatten().filter(|bytes| *bytes > 0).min();
    least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// The least limit of this process's group and of those above it. `groups` has a line for each hierarchy.
fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (folder, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("", "memory.max", group),
            [_, names, group] if names.split(',').any(|name| name == "memory") => {
                ("memory", "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = std::fs::read_to_string(root.join(folder).join(group).join(file)).unwrap_or_default();
            limits.extend(text.trim().parse::<u64>().ok());
        }
    }
    limits.into_iter().min()
}

/// Lets every other thread go first. Only Linux gives each thread a niceness of its own.
pub(crate) fn lower_this_threads_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::debug!("cannot lower a thread's priority: {error}");
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_least_limit_above_the_process_counts_in_either_version() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("system.slice/lifeboard.service/memory.max", "max"),
            ("system.slice/memory.max", "5000"),
            ("memory/memory.limit_in_bytes", "7000"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), format!("{limit}\n")).unwrap();
        }
        let limit = |groups| cgroup_limit(root.path(), groups);
        assert_eq!(limit("0::/system.slice/lifeboard.service\n"), Some(5_000));
        assert_eq!(limit("5:cpu:/other\n4:memory:/docker/abc\n"), Some(7_000));
        assert_eq!(limit("0::/user.slice\n"), None);
    }
}
