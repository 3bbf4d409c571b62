//! The audit and the doctor's findings as one page that needs nothing else.

mod commands;
mod data;
mod findings;
mod tables;

use crate::fleet::Context;
use crate::ops::audit::Audit;
use crate::render::DoctorReport;

/// They run as one script, in this order.
const SCRIPTS: [&str; 12] = [
    include_str!("script/elements.js"),
    include_str!("script/data.js"),
    include_str!("script/address.js"),
    include_str!("script/search.js"),
    include_str!("script/copy.js"),
    include_str!("script/notice.js"),
    include_str!("script/matrix.js"),
    include_str!("script/findings.js"),
    include_str!("script/details.js"),
    include_str!("script/keyboard.js"),
    include_str!("script/frame.js"),
    include_str!("script/main.js"),
];

pub fn to_html(audit: &Audit, doctor: &DoctorReport, context: &Context) -> String {
    // Without `<`, no name can end the element that holds the data, or open a comment in it.
    let data = data::of(audit, doctor, context).to_string().replace('<', "\\u003c");
    // The data goes in last, so that a name which looks like a slot stays as it is.
    include_str!("page.html")
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{script}}", &SCRIPTS.join("\n"))
        .replace("{{data}}", &data)
}
