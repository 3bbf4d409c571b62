//! Findings beside a command's result: errors in full, the rest in a line or two.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::page::{BOLD, CAUTION, DIM, Page, clean};
use super::{Redaction, Report, View};
use crate::model::{Finding, Severity, words};

/// More findings of one code than this are counted, not shown, unless they fail the command.
const MOST_PER_CODE: usize = 3;

pub fn diagnostics(page: &mut Page, view: &View<'_>, report: &dyn Report) {
    let View { context, redaction, .. } = view;
    let mut codes: Vec<_> =
        report.unrelated_faults().iter().map(|finding| finding.code.id).collect();
    if !codes.is_empty() {
        let faults = words::count(codes.len(), "fault");
        codes.dedup();
        page.styled(CAUTION, "elsewhere")
            .plain(format_args!(": {faults} ({}); ", words::some_of(codes, 3)));
        page.next_step("see", context.verb("doctor"));
    }
    let mut findings = report.problems();
    Finding::sort(&mut findings);
    for alike in findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
        if alike[0].fails(context.strict) {
            alike.iter().for_each(|finding| in_full(page, redaction, finding));
            continue;
        }
        alike.iter().take(MOST_PER_CODE).for_each(|finding| in_brief(page, redaction, finding));
        if alike.len() > MOST_PER_CODE {
            let rest = alike.len() - MOST_PER_CODE;
            page.styled(DIM, format_args!("  and {rest} more like this; --json lists them all"))
                .end();
        }
    }
}

fn in_full(page: &mut Page, redaction: &Redaction<'_>, finding: &Finding) {
    let finding = redaction.for_terminal(finding);
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.primary_title(clean(&finding.message)).id(finding.code.id));
    let path = finding.path.as_ref().map(|path| clean(&redaction.shown(path)).into_owned());
    match (path, finding.line, &finding.snippet) {
        (Some(path), Some(line), Some(snippet)) => {
            let upto = |end: usize| clean(&snippet.text[..end]).len();
            let mark =
                AnnotationKind::Primary.span(upto(snippet.mark.start)..upto(snippet.mark.end));
            group = group.element(
                Snippet::source(clean(&snippet.text)).path(path).line_start(line).annotation(mark),
            );
        }
        (Some(path), Some(line), None) => group = group.element(Origin::path(path).line(line)),
        (Some(path), None, _) => group = group.element(Origin::path(path)),
        (None, ..) => {}
    }
    group = group.element(Level::HELP.message(clean(&finding.remedy)));
    let renderer = if page.has_colour() { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.term_width(page.width().max(40)).render(&[group]);
    // With no place to point at, the gutter above the help is a stray bar.
    let rendered = if finding.path.is_some() { rendered } else { without_line(&rendered, 1) };
    page.gap().prerendered(&rendered).gap();
}

fn without_line(text: &str, index: usize) -> String {
    let lines = text.lines().enumerate().filter(|(at, _)| *at != index);
    lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}

fn in_brief(page: &mut Page, redaction: &Redaction<'_>, finding: &Finding) {
    let finding = redaction.for_terminal(finding);
    let (style, label) =
        if finding.severity == Severity::Info { (BOLD, "note") } else { (CAUTION, "warning") };
    page.styled(style, format_args!("{label}[{}]", finding.code.id))
        .plain(": ")
        .plain(&finding.message)
        .end();
    page.plain("  ");
    if let Some(place) = redaction.place(&finding) {
        page.styled(DIM, format_args!("{place}: "));
    }
    page.plain(&finding.remedy).end();
}
