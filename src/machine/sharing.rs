//! Windows refuses to replace, remove or even read a file that another program holds open. Editors,
//! indexers and virus scanners mostly let go within a moment, so we wait for that.

use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);

/// Tries `action` again while another program holds one of `paths`.
pub fn patiently<T>(paths: &[&Path], mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    if !cfg!(windows) {
        return action();
    }
    let deadline = Instant::now() + PATIENCE;
    loop {
        match action() {
            Err(error) if is_violation(&error) => {}
            // A rename says "access denied" whether the file is held or forbidden.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                if !paths.iter().any(|path| is_held(path, Sharing::Nothing)) {
                    // It may have been let go since.
                    return action();
                }
            }
            done => return done,
        }
        if Instant::now() > deadline {
            let cause = "another program has it open; close it there and try again";
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, cause));
        }
        thread::sleep(PAUSE);
    }
}

/// What other programs may be doing with a file that we open.
#[derive(Clone, Copy)]
pub enum Sharing {
    Nothing = 0,
    ReadAndDelete = 1 | 4,
}

/// Whether a program does more with the file than `sharing` allows. Only Windows tells.
#[cfg_attr(not(windows), expect(unused_variables))]
pub fn is_held(path: &Path, sharing: Sharing) -> bool {
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        let file = std::fs::File::options().read(true).share_mode(sharing as u32).open(path);
        file.is_err_and(|error| is_violation(&error))
    }
    #[cfg(not(windows))]
    false
}

/// Whether an operation failed for another program's hold on the file.
pub fn is_violation(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}
