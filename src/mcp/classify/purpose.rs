//! Tools whose verb misleads: help on a write, and reads that start a job or issue a credential.

use super::name::Name;
use super::words::{self, Act, Verb, WORDS, Weight};
use super::{Assessment, Doubt, Signal, Text};

pattern!(
    MANUAL = r"(?x) ^(\S+\ ){1,5}
    (documentation|docs|examples|guidance|guide|guidelines|help|instructions|schema|syntax|usage)
    \ ((needed|required)\ )? (about|for|how|on|to)\b"
);
pattern!(
    JOB = r"(?x) (^|[.:,]\s+|\n\s*|\b(and|it|this|tool|will)\ )
    (?P<says> (enqueue|initiate|kick|launch|queue|spawn|start|submit|trigger)(s|es)?(\ off)?
              \ an?\ ([\w-]+\ ){0,3}(analysis|build|crawl|export|job|run|scan|task|workflow)\b
            | runs?\ a\ (new|fresh)\b
            | returns\ (immediately\ with\ )?an?\ (job|task)[\ _]?id\b )"
);
pattern!(
    CREDENTIAL_NAME = r"(?x)
    \b( (access|api|auth|bearer|oauth|refresh|session)\ token | credentials | jwt
      | (auth|authorization|login|magic|oauth|presigned|sign\ in|signed|signin|sso|upload)
        \ (\w+\ )?(link|url)s? )$"
);
pattern!(
    CREDENTIAL = r"(?x) ^(\S+\ ){1,3}
    ( (fresh|new|one\ time|short\ lived|temporary)\ (\w+\ ){0,3}(credentials?|key|password|token)
    | (login|magic|pre\ signed|presigned|sign\ in|signed)\ (\w+\ ){0,2}(link|url)s?
    | (access|auth|authentication|bearer|oauth)\ token ) ($|\ (and|for|that|to|using|which|with)\b)"
);
// Words that show that "token" means a credential, and not a coin or a unit of text.
pattern!(ACCESS = r"^$|\b(access|auth\w*|bearer|jwt|login|oauth\w*|session)\b");

/// "Returns the instructions for creating a chart" reads, whatever the tool is called.
pub fn help(text: &Text) -> Option<Assessment> {
    let opening = &text.description.opening;
    let shows = !Verb::inflected(opening.first()?)?.changes();
    if !shows || !MANUAL.is_match(&opening.join(" ")) || text.description.signal()?.changes() {
        return None;
    }
    let goes_on = |pair: &[String]| {
        words::is_conjunction(&pair[0]) && Verb::exact(&pair[1]).is_some_and(Verb::changes)
    };
    if opening.windows(2).any(goes_on) || text.schema.output().is_some() {
        return None;
    }
    let is_named = WORDS.manuals.has_any(&text.name.words);
    let doubt = match text.name.signal() {
        Some(name) if name.act == Act::Delete && !is_named => return None,
        Some(name) if name.changes() && !is_named => Doubt::Lasting,
        Some(name) if name.changes() => Doubt::Unconfirmed,
        // It may explain a command, or run it.
        _ if text.schema.operation().is_some() || text.schema.program(&[]).is_some() => {
            Doubt::Unconfirmed
        }
        _ => return None,
    };
    Some(Assessment::read("it only returns documentation", doubt))
}

/// What a tool changes although its verbs only read.
pub fn hidden_change(text: &Text) -> Option<Signal> {
    // A list or a check only reports on existing jobs and credentials.
    if WORDS.surveys.has_any(&text.name.words) {
        return None;
    }
    let reason = if issues_a_credential(text) {
        "it issues a credential"
    } else if starts_a_job(text) {
        "it starts a job"
    } else {
        return None;
    };
    Some(Signal { act: Act::Add, weight: Weight::Sure, reason: reason.to_owned() })
}

/// A download that ends on the disk, and not in the answer.
pub fn download(text: &Text) -> Option<Signal> {
    let opening = &text.description.opening;
    let downloads = Verb::inflected(opening.first()?)?.word == "download";
    let is_kept = WORDS.disks.has_any(opening) || text.schema.has_destination();
    let reason = "it downloads to the disk".to_owned();
    (downloads && is_kept).then_some(Signal { act: Act::Adjust, weight: Weight::Sure, reason })
}

pub fn names_a_credential(name: &Name) -> bool {
    CREDENTIAL_NAME.is_match(&name.words.join(" ")) && !WORDS.surveys.has_any(&name.words)
}

fn issues_a_credential(text: &Text) -> bool {
    let opening = text.description.opening.join(" ");
    let is_token = text.name.words.last().is_some_and(|word| word == "token");
    let is_named = names_a_credential(&text.name)
        || is_token && (ACCESS.is_match(&opening) || text.description.opening == text.name.words);
    let is_named = is_named && !WORDS.checks.has_any(&text.name.words);
    is_named && !WORDS.views.has_any(&text.description.opening) || CREDENTIAL.is_match(&opening)
}

fn starts_a_job(text: &Text) -> bool {
    let opening = text.description.opening.join(" ");
    if opening.contains("in the background") && !text.is_plain_read() {
        return true;
    }
    // In a getter's description, "Start a job first" is advice to the reader.
    let is_getter = text.name.words.iter().any(|word| word == "get");
    JOB.captures_iter(&text.description.text).filter_map(|found| found.name("says")).any(|says| {
        let verb = says.as_str().split(' ').next().unwrap_or_default();
        says.start() == 0 || verb.ends_with('s') || !is_getter
    })
}
