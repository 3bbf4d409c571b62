//! The command that shows who may do what.

use std::path::PathBuf;

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::model::{Failure, Tier};
use crate::ops::audit::{self, Filter};
use crate::ops::doctor::{self, StageSet};
use crate::ops::export;
use crate::render::{self, AuditForm, AuditReport, DoctorReport, Exit, Extent};

#[derive(Args)]
pub struct Audit {
    /// Only the agents that have this tool, in any spelling, or a tool of this group
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Only the agents that have a tool of this tier or a higher one
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Show each agent, where those that are alike would share a block
    #[arg(long, short)]
    all: bool,
    /// Write the audit and the doctor's findings as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Audit {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let filter = Filter { tool: self.tool, tier: self.tier };
        let context = &terminal.context;
        let Some(path) = self.html.map(|path| context.machine.absolute(&path)) else {
            let form = if self.all { AuditForm::EachAgent } else { AuditForm::Folded };
            return Ok(terminal.show(&AuditReport { audit: audit::run(context, &filter)?, form }));
        };
        let diagnosis = doctor::run(context, StageSet::Everything);
        let audit = audit::of(&diagnosis.fleets, &filter)?;
        let doctor = DoctorReport { diagnosis, extent: Extent::Everything };
        let html = render::to_html(&audit, &doctor, context);
        export::page(context, doctor.diagnosis.fleets.first(), &path, &html)?;
        Ok(terminal.show(&AuditReport { audit, form: AuditForm::Page(path) }))
    }
}
