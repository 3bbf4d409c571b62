//! Runs the program on a pseudo-terminal, and answers its menus.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::world::{Run, World};

const DOWN: &str = "j";
const MOST_ITEMS: usize = 30;

pub struct Terminal {
    child: Child,
    screen: File,
    /// What has been drawn since the last key.
    drawn: String,
}

impl Terminal {
    /// Standard output stays a pipe.
    pub fn start(world: &World, line: &str) -> Self {
        let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen).and(pty::unlockpt(&screen)).unwrap();
        let name = pty::ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
        let device = File::options().read(true).write(true).open(name).unwrap();
        termios::tcsetwinsize(
            &device,
            Winsize { ws_row: 40, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 },
        )
        .unwrap();
        let mut command = world.command(&line.split(' ').collect::<Vec<_>>());
        let child = command.stdin(device.try_clone().unwrap()).stderr(device).spawn().unwrap();
        Self { child, screen: screen.into(), drawn: String::new() }
    }

    /// Waits until a menu is drawn and wants a key, and gives what has been drawn.
    pub fn menu(&mut self) -> &str {
        let pause = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        loop {
            let is_raw =
                !termios::tcgetattr(&self.screen).unwrap().local_modes.contains(LocalModes::ICANON);
            if poll(&mut [PollFd::new(&self.screen, PollFlags::IN)], Some(&pause)).unwrap() > 0 {
                let mut chunk = [0; 4096];
                let length = self.screen.read(&mut chunk).unwrap_or_default();
                assert!(length > 0, "it ended after:\n{}", self.drawn);
                self.drawn += &String::from_utf8_lossy(&chunk[..length]);
            } else if is_raw && self.drawn.contains("> ") {
                return &self.drawn;
            }
        }
    }

    pub fn press(&mut self, key: &str) -> &mut Self {
        self.menu();
        self.drawn.clear();
        self.screen.write_all(key.as_bytes()).unwrap();
        self
    }

    /// Moves to the item that starts with `text`, and presses Enter.
    #[track_caller]
    pub fn pick(&mut self, text: &str) -> &mut Self {
        for _ in 0..MOST_ITEMS {
            if self.menu().contains(&format!("> {text}")) {
                return self.press("\n");
            }
            self.press(DOWN);
        }
        panic!("no item `{text}` in:\n{}", self.menu())
    }

    /// Leaves the menu. The run's `err` is what was drawn from then on.
    pub fn quit(mut self, world: &World) -> Run {
        self.press("q");
        let mut rest = Vec::new();
        // Linux ends the stream of a closed terminal with an error.
        _ = self.screen.read_to_end(&mut rest);
        let mut run = self.finish(world);
        run.err = String::from_utf8_lossy(&rest).into_owned();
        run
    }

    pub fn finish(self, world: &World) -> Run {
        world.finish(self.child.wait_with_output().unwrap())
    }
}
