//! `explain`: what a finding's code means.

use crate::fleet::Context;
use crate::model::{Code, Failure, Finding, codes, words};

pub enum Explanation {
    One(&'static Code),
    List(Vec<&'static Code>),
}

/// `name` is a code, its part after the dot, or its part before the dot for all that share it.
pub fn run(context: &Context, name: Option<&str>) -> Result<Explanation, Failure> {
    let mut all: Vec<_> = codes::all().collect();
    all.sort_by_key(|code| code.id);
    let Some(name) = name else { return Ok(Explanation::List(all)) };
    let wanted = name.trim().to_lowercase().replace('-', "_");
    all.retain(|code| code.id == wanted || code.id.split('.').any(|part| part == wanted));
    match all[..] {
        [] => Err(unknown(context, name, &wanted).into()),
        [code] => Ok(Explanation::One(code)),
        _ => Ok(Explanation::List(all)),
    }
}

fn unknown(context: &Context, name: &str, wanted: &str) -> Finding {
    let ids = || codes::all().map(|code| code.id);
    let last_part = |id: &'static str| id.rsplit('.').next().unwrap_or(id);
    let meant = words::closest(wanted, ids()).or_else(|| {
        let part = words::closest(wanted, ids().map(last_part))?;
        ids().find(|id| last_part(id) == part)
    });
    let remedy = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("`{}` lists the codes", context.verb("explain")),
    };
    Finding::new(codes::usage::INVALID, format!("no finding has the code `{name}`"))
        .with_remedy(remedy)
}
