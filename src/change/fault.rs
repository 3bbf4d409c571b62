//! Faults for tests to inject at each step of a write. Release builds have none of this.
//!
//! `AGENT_DOCTOR_FAULT=STEP[:N]:fail|kill|pause[,...]` strikes the Nth time that STEP is reached.
//! `pause` creates `paused` in the folder of local state, and goes on once that file is removed.

pub use switch::Faults;

#[cfg(not(debug_assertions))]
mod switch {
    pub struct Faults;

    impl Faults {
        pub fn new(_: &crate::store::Layout, _: &crate::machine::Machine) -> Self {
            Self
        }

        pub fn reach(&self, _step: &str) -> std::io::Result<()> {
            Ok(())
        }
    }
}

#[cfg(debug_assertions)]
mod switch {
    use std::ffi::OsStr;
    use std::path::PathBuf;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::{Duration, Instant};
    use std::{fs, io, process, thread};

    use crate::machine::Machine;
    use crate::store::{Layout, local};

    pub struct Faults {
        armed: Vec<Fault>,
        paused: PathBuf,
    }

    struct Fault {
        step: String,
        action: String,
        nth: usize,
        reached: AtomicUsize,
    }

    impl Faults {
        pub fn new(layout: &Layout, machine: &Machine) -> Self {
            let text =
                machine.vars.get(OsStr::new("AGENT_DOCTOR_FAULT")).and_then(|it| it.to_str());
            let armed = text.unwrap_or_default().split(',').filter_map(Fault::parse).collect();
            Self { armed, paused: local::folder(layout).join("paused") }
        }

        pub fn reach(&self, step: &str) -> io::Result<()> {
            for fault in self.armed.iter().filter(|fault| fault.step == step) {
                if fault.reached.fetch_add(1, Ordering::Relaxed) + 1 != fault.nth {
                    continue;
                }
                match fault.action.as_str() {
                    // No destructor runs, as after SIGKILL.
                    "kill" => process::exit(137),
                    "pause" => self.pause()?,
                    _ => return Err(io::Error::other(format!("injected fault at `{step}`"))),
                }
            }
            Ok(())
        }

        fn pause(&self) -> io::Result<()> {
            fs::write(&self.paused, "")?;
            let deadline = Instant::now() + Duration::from_secs(60);
            while self.paused.exists() && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(5));
            }
            Ok(())
        }
    }

    impl Fault {
        fn parse(text: &str) -> Option<Self> {
            let (place, action) = text.rsplit_once(':')?;
            let (step, nth) = place.split_once(':').unwrap_or((place, "1"));
            let (step, action) = (step.to_owned(), action.to_owned());
            Some(Self { step, action, nth: nth.parse().ok()?, reached: AtomicUsize::new(0) })
        }
    }
}
