//! The workbench's page, and the scripts and styles that it loads. Its map and charts are those of the replays.

use crate::page::{MODULES, document, modules};
use maud::{PreEscaped, html};

const OWN_MODULES: &[(&str, &str)] = &modules![
    "workbench/api",
    "workbench/blind",
    "workbench/breakpoints",
    "workbench/changes",
    "workbench/code",
    "workbench/curve",
    "workbench/editor",
    "workbench/evolve",
    "workbench/feed",
    "workbench/main",
    "workbench/play",
    "workbench/result",
    "workbench/staging",
    "workbench/terms",
    "workbench/theatre",
    "workbench/tune",
    "workbench/watch",
    "workbench/why",
    "workbench/widgets"
];

/// The nonce lets its one inline script run.
pub fn workbench_page(nonce: &str) -> String {
    let head = html! {
        link rel="stylesheet" href="/web/workbench/style.css";
        script type="importmap" nonce=(nonce) { (PreEscaped(r#"{"imports":{"sparrer/":"/web/"}}"#)) }
        script type="module" src="/web/workbench/main" {}
    };
    document("Workbench", head, html! { noscript { "The workbench needs JavaScript." } })
}

/// The media type and text of what the page loads from `/web/NAME`.
pub fn asset(name: &str) -> Option<(&'static str, &'static str)> {
    if name == "workbench/style.css" {
        return Some(("text/css; charset=utf-8", include_str!("../web/workbench/style.css")));
    }
    let module = MODULES.iter().chain(OWN_MODULES).find(|module| module.0 == name);
    module.map(|module| ("text/javascript; charset=utf-8", module.1))
}
