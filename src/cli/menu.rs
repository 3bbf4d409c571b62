//! Menus that fit the terminal, and leave nothing behind on it.

use std::fmt;
use std::io::{self, IsTerminal};

use dialoguer::console::{Term, colors_enabled_stderr, style, truncate_str};
use dialoguer::theme::Theme;
use dialoguer::{FuzzySelect, MultiSelect, Select};

use crate::render::wrapped;
use crate::render::{Page, clean};

/// Whether a person is there to see a menu and to answer it.
pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Each question gives `None` for Esc.
pub struct Menu {
    term: Term,
}

impl Menu {
    pub fn new() -> Self {
        Self { term: Term::stderr() }
    }

    /// Text that stays above the menus.
    pub fn print(&self, write: impl FnOnce(&mut Page)) -> io::Result<()> {
        let mut page = Page::new(self.term.size().1.into(), colors_enabled_stderr());
        write(&mut page);
        page.gap();
        self.term.write_str(&page.into_text())
    }

    pub fn one(
        &self,
        title: &str,
        notes: &[String],
        items: &[String],
        start: usize,
        escape: &str,
    ) -> io::Result<Option<usize>> {
        let keys = self.keys(&format!("Arrows: move  Enter: choose  Esc: {escape}"));
        self.framed(title, notes, |rows| {
            let menu = Select::with_theme(self).with_prompt(keys).items(self.fit_all(items));
            menu.default(start).max_length(rows).report(false).interact_on_opt(&self.term)
        })
    }

    pub fn many(
        &self,
        title: &str,
        notes: &[String],
        items: &[String],
        ticked: &[bool],
    ) -> io::Result<Option<Vec<usize>>> {
        let keys = self.keys("Space: tick  a: all  Left/Right: page  Enter: done  Esc: leave");
        self.framed(title, notes, |rows| {
            let menu = MultiSelect::with_theme(self).with_prompt(keys).items(self.fit_all(items));
            menu.defaults(ticked).max_length(rows).report(false).interact_on_opt(&self.term)
        })
    }

    pub fn search(&self, title: &str, items: &[String]) -> io::Result<Option<usize>> {
        self.framed(title, &[], |rows| {
            let menu = FuzzySelect::with_theme(self).with_prompt("Type part of its name:");
            let menu = menu.items(self.fit_all(items)).default(0).highlight_matches(false);
            menu.max_length(rows).report(false).interact_on_opt(&self.term)
        })
    }

    /// The start of `text`, wrapped to the terminal.
    pub fn paragraph(&self, text: &str) -> Vec<String> {
        const LINES: usize = 4;
        let mut lines = wrapped(text, self.room());
        // The rest joins the last line, which is then cut like any that is too long.
        let rest = lines.split_off(lines.len().min(LINES - 1)).join(" ");
        if !rest.is_empty() {
            lines.push(rest);
        }
        lines
    }

    /// Shows a heading while `ask` runs, and passes it the number of rows left for items.
    fn framed<T>(
        &self,
        title: &str,
        notes: &[String],
        ask: impl FnOnce(usize) -> dialoguer::Result<T>,
    ) -> io::Result<T> {
        const MOST_ROWS: usize = 20;
        self.term.write_line(&style(self.fit(title)).for_stderr().bold().to_string())?;
        for note in notes {
            self.term.write_line(&self.fit(note))?;
        }
        let heading = 1 + notes.len();
        let rows = usize::from(self.term.size().0).saturating_sub(heading + 3);
        let answer = ask(rows.clamp(1, MOST_ROWS))?;
        self.term.clear_last_lines(heading)?;
        Ok(answer)
    }

    /// Truncates `text`, since a wrapped line would be miscounted when the menu is redrawn.
    fn fit(&self, text: &str) -> String {
        truncate_str(&clean(text).replace('\t', " "), self.room(), "...").into_owned()
    }

    /// The line of key hints, with room for the page number that dialoguer adds.
    fn keys(&self, text: &str) -> String {
        truncate_str(text, self.room().saturating_sub("[Page 1/9]".len()), "").into_owned()
    }

    fn fit_all(&self, items: &[String]) -> Vec<String> {
        items.iter().map(|item| self.fit(item)).collect()
    }

    fn room(&self) -> usize {
        const MARGIN: usize = "> [x] ".len() + 1;
        usize::from(self.term.size().1).saturating_sub(MARGIN).max(MARGIN)
    }

    fn item(&self, f: &mut dyn fmt::Write, text: &str, is_active: bool) -> fmt::Result {
        if is_active {
            write!(f, "{}", style(format!("> {text}")).for_stderr().cyan())
        } else {
            write!(f, "  {text}")
        }
    }
}

impl Theme for Menu {
    fn format_prompt(&self, f: &mut dyn fmt::Write, prompt: &str) -> fmt::Result {
        // dialoguer has just hidden the cursor, and Ctrl-C would end the program with it hidden.
        _ = self.term.show_cursor();
        write!(f, "{}", style(prompt).for_stderr().dim())
    }

    fn format_fuzzy_select_prompt(
        &self,
        f: &mut dyn fmt::Write,
        prompt: &str,
        typed: &str,
        _: usize,
    ) -> fmt::Result {
        self.format_prompt(f, prompt)?;
        write!(f, " {typed}")
    }

    fn format_select_prompt_item(
        &self,
        f: &mut dyn fmt::Write,
        text: &str,
        is_active: bool,
    ) -> fmt::Result {
        self.item(f, text, is_active)
    }

    fn format_multi_select_prompt_item(
        &self,
        f: &mut dyn fmt::Write,
        text: &str,
        is_ticked: bool,
        is_active: bool,
    ) -> fmt::Result {
        self.item(f, &format!("[{}] {text}", if is_ticked { 'x' } else { ' ' }), is_active)
    }
}
