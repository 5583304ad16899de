//! The web page, built from clients/web and embedded so that installing needs no Node.

use axum::{
    Router,
    http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS},
    routing::get,
};

const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html; charset=utf-8", include_str!("../../clients/web/dist/index.html")),
    ("/app.js", "text/javascript; charset=utf-8", include_str!("../../clients/web/dist/app.js")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../clients/web/dist/style.css")),
];
/// The page loads nothing from another host, and no other page may frame it.
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn routes() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, body)| {
        let headers = [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (REFERRER_POLICY, "no-referrer"),
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(move || async move { (headers, body) }))
    })
}
