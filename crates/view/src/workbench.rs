//! The workbench's page, and the scripts and styles that it loads. Its map and charts are those of the replays.

use crate::page::{WEB, document, modules};
use maud::{PreEscaped, html};

fn all_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    modules(&WEB).chain(WEB.dirs().flat_map(modules))
}

/// The nonce lets its one inline script run. All that it loads is asked for with the token.
pub fn workbench_page(nonce: &str, token: &str) -> String {
    let address = |name: &str| format!("/web/{name}?token={token}");
    let imports = all_modules().map(|(name, _)| (format!("sparrer/{name}"), address(name).into()));
    let imports = serde_json::json!({ "imports": serde_json::Map::from_iter(imports) });
    let head = html! {
        link rel="stylesheet" href=(address("workbench/style.css"));
        script type="importmap" nonce=(nonce) { (PreEscaped(imports.to_string())) }
        script type="module" src=(address("workbench/main")) {}
    };
    document("Workbench", head, html! { noscript { "The workbench needs JavaScript." } })
}

/// The media type and text of what the page loads from `/web/NAME`.
pub fn asset(name: &str) -> Option<(&'static str, &'static str)> {
    if name == "workbench/style.css" {
        return Some(("text/css; charset=utf-8", include_str!("../web/workbench/style.css")));
    }
    let module = all_modules().find(|module| module.0 == name);
    module.map(|module| ("text/javascript; charset=utf-8", module.1))
}
