//! Where a browser's request comes from.
//!
//! A browser adds its cookies to what any page of the same domain asks, on any port or subdomain.
//! Only `Origin` tells those pages from the arcade's own.

use arcade_protocol::ServerAddress;
use axum::http::header;
use url::Url;

use super::Context;

pub(crate) const FOREIGN: &str = "This page is not at the server's own address. If it should be, \
    ask the server's host to set --public-url.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// One of this server's pages, or no browser.
    Own,
    /// A page of another of this arcade's nodes.
    Node,
    Foreign,
}

impl Origin {
    pub(crate) fn of(cx: &Context) -> Self {
        if !cx.headers.contains_key(header::ORIGIN) || text(cx, "sec-fetch-site") == "same-origin" {
            return Self::Own;
        }
        let Ok(page) = Url::parse(text(cx, "origin")) else { return Self::Foreign };
        let is_page = |site: &str| Url::parse(site).is_ok_and(|it| it.origin() == page.origin());
        if public_site(cx).is_some_and(|site| site.origin() == page.origin()) || is_host(cx, &page)
        {
            Self::Own
        } else if super::other_nodes(cx).split(' ').any(is_page) {
            Self::Node
        } else {
            Self::Foreign
        }
    }
}

/// Whether `page` is at the address that the request went to.
fn is_host(cx: &Context, page: &Url) -> bool {
    let scheme = if is_secure(cx) { "https" } else { "http" };
    let Ok(mut host) = Url::parse(&format!("{scheme}://{}", text(cx, "host"))) else {
        return false;
    };
    // nginx's `$host` lacks the port, and only a public address could tell it.
    let is_proxied = cx.headers.contains_key("x-forwarded-for");
    if is_proxied && host.port().is_none() && public_site(cx).is_none() {
        host.set_port(page.port()).ok();
    }
    host.origin() == page.origin()
}

/// Whether the browser came over TLS. A proxy need not say so.
pub(super) fn is_secure(cx: &Context) -> bool {
    let host = Url::parse(&format!("https://{}", text(cx, "host")));
    let is_public_host = public_site(cx).zip(host.ok()).is_some_and(|(site, host)| {
        site.scheme() == "https"
            && site.host() == host.host()
            && host.port().is_none_or(|port| site.port() == Some(port))
    });
    is_public_host
        || text(cx, "x-forwarded-proto") == "https"
        || text(cx, "origin").starts_with("https://")
}

fn public_site(cx: &Context) -> Option<Url> {
    Url::parse(&cx.engine.config.public_url.as_ref().map(ServerAddress::site_url)?).ok()
}

fn text<'a>(cx: &'a Context, name: &str) -> &'a str {
    cx.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
