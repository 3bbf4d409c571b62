//! One agent file under examination, and the hosts that read it.

use crate::fleet::Agent;
use crate::frontmatter::{Header, Mention};
use crate::hosts::spelling::Speller;
use crate::hosts::{Host, Quirks};
use crate::model::{Code, Finding, Severity, Span, ToolSet};

pub struct LintedFile<'a> {
    pub agent: &'a Agent,
    pub header: &'a Header,
    pub mentions: &'a [Mention],
    pub speller: Speller<'a>,
    pub owner: Reader,
    /// The other hosts that load the file.
    pub guests: Box<[Reader]>,
}

#[derive(Clone, Copy)]
pub struct Reader {
    pub host: &'static dyn Host,
    pub quirks: &'static Quirks,
    pub is_owner: bool,
}

impl<'a> LintedFile<'a> {
    pub fn now(agent: &'a Agent) -> Option<Self> {
        let file = agent.readable().filter(|_| agent.path.is_some())?;
        Some(Self {
            agent,
            header: &file.header,
            mentions: &file.mentions,
            speller: agent.local_speller(),
            owner: Reader::of(agent, agent.host),
            guests: agent.guests().map(|host| Reader::of(agent, host)).collect(),
        })
    }

    /// The file as it would be with another header.
    pub fn with(agent: &'a Agent, header: &'a Header) -> Option<Self> {
        Some(Self { header, ..Self::now(agent)? })
    }

    pub fn readers(&self) -> impl Iterator<Item = &Reader> {
        std::iter::once(&self.owner).chain(&self.guests)
    }

    pub fn listed(&self) -> Option<&ToolSet> {
        self.header.tools().listed()
    }

    pub fn is_restricted(&self) -> bool {
        self.listed().is_some()
    }

    /// A finding at `span` of the header or, without one, on the first line.
    pub fn finding(&self, code: &'static Code, span: Option<Span>, message: String) -> Finding {
        let (finding, source) = (Finding::new(code, message), self.header.source());
        let finding = match span {
            Some(span) => finding.at(source, &span),
            None => finding.in_file(&source.path).on_line(1),
        };
        finding.about(&self.agent.id)
    }
}

impl Reader {
    pub fn of(agent: &Agent, host: &'static dyn Host) -> Self {
        let is_owner = host == agent.host;
        Self { host, quirks: host.quirks(), is_owner }
    }

    /// Lowers the finding to info unless this host owns the file.
    pub fn weigh(&self, finding: Finding) -> Finding {
        if self.is_owner { finding } else { finding.with_severity(Severity::Info) }
    }

    /// The host as the subject of a sentence.
    pub fn title(&self) -> String {
        let aside = if self.is_owner { "" } else { ", which also reads this file," };
        format!("{}{aside}", self.host.title())
    }
}
