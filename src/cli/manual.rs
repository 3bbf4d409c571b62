//! The man page: one page for the program and all its commands.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

const CLOSING_SECTIONS: &str = r#".SH "EXIT STATUS"
.IP 0
Fine, a preview included.
.IP 1
Drift, an error finding of doctor, or a tool that the agent cannot use.
.IP 2
Bad usage or a hard error. Nothing was written.
.IP 3
A write failed and was rolled back.
.IP 4
The commit failed, and the write was rolled back.
.IP 5
A write failed, and could not be rolled back. The next write tries again.
.SH ENVIRONMENT
.IP AGENT_DOCTOR_STORE
The store, unless \-\-store names one. The default is ~/.copilot/agent\-doctor.
.IP NO_COLOR
Turns colour off.
"#;

pub fn page(root: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    commands(&mut page, root, root.get_name())?;
    page.extend_from_slice(CLOSING_SECTIONS.as_bytes());
    Ok(page)
}

fn commands(page: &mut Vec<u8>, parent: &Command, path: &str) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let path = format!("{path} {}", command.get_name());
        let man = Man::new(command.clone().bin_name(&path).disable_help_flag(true));
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        writeln!(page, ".SS \"{path}\"")?;
        // What would be the sections of a page of its own are paragraphs here.
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        if let Some(examples) = command.get_after_help() {
            writeln!(page, ".PP\n.nf\n{}\n.fi", examples.to_string().replace('-', r"\-"))?;
        }
        commands(page, command, &path)?;
    }
    Ok(())
}
