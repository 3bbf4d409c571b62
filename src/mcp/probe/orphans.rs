//! Processes that a server started and that left its process group, as daemons and browsers do.
//!
//! On Linux they are reparented to us as subreaper. A Windows job cannot be left, and other systems
//! offer no way to find them.

pub use system::Orphans;

#[cfg(target_os = "linux")]
mod system {
    use std::fs;

    use rustix::process::{self, Pid, Signal, WaitOptions};

    /// Kills the orphans when it is dropped.
    pub struct Orphans {
        /// Children inherited from a shell that ran us with `exec`.
        earlier: Vec<Pid>,
    }

    impl Orphans {
        pub fn adopt() -> Self {
            _ = process::set_child_subreaper(Some(process::getpid()));
            Self { earlier: children() }
        }

        /// Kills `child` if it is an orphan of a server, and says whether it did.
        fn end(&self, child: Pid) -> bool {
            !self.earlier.contains(&child)
                && process::getpgid(Some(child)) != Ok(process::getpgrp())
                && process::kill_process(child, Signal::KILL).is_ok()
                && process::waitpid(Some(child), WaitOptions::empty()).is_ok()
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            // The children of each one that ends become ours in turn.
            while children().into_iter().filter(|&child| self.end(child)).count() > 0 {}
            _ = process::set_child_subreaper(None);
        }
    }

    fn children() -> Vec<Pid> {
        let us = process::getpid();
        let all = crate::machine::read::entries("/proc".as_ref());
        all.filter_map(|entry| parse(entry.file_name().to_str()?))
            .filter(|&pid| parent_of(pid) == Some(us))
            .collect()
    }

    fn parent_of(pid: Pid) -> Option<Pid> {
        // The line is `pid (name) state parent ...`, and the name can hold anything.
        let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
        parse(String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?)
    }

    fn parse(number: &str) -> Option<Pid> {
        Pid::from_raw(number.parse().ok()?)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub struct Orphans;

    impl Orphans {
        pub fn adopt() -> Self {
            Self
        }
    }
}
