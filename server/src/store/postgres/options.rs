//! A PostgreSQL URL, read as `psql` reads it, except that a database elsewhere must prove who it is.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;
use std::{env, fmt, fs};

use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

/// sqlx would log any other with its value, which may be a misspelt password.
const PARAMETERS: &str = "host hostaddr port dbname user password sslmode sslrootcert sslcert sslkey \
                          connect_timeout application_name options";
/// Those that hosting services and `psql`'s users are likely to add. Only a name that is known is safe
/// to repeat, since any other may be a part of a password.
const UNSUPPORTED: &str = "channel_binding client_encoding gssencmode keepalives keepalives_count \
                           keepalives_idle keepalives_interval passfile pgbouncer schema service ssl \
                           sslcrl sslnegotiation sslpassword target_session_attrs tcp_user_timeout";
/// The variables that decide how a database is checked. sqlx reads the others.
const VARIABLES: [(&str, &str); 5] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(9);

type Parameters = BTreeMap<String, String>;

/// The URL of a PostgreSQL database. It shows as its host, port and name, and never with its password.
#[derive(Clone)]
pub struct DatabaseUrl {
    /// For sqlx, with everything in its query.
    pub(super) url: Url,
    /// How long the first connection may take.
    pub(super) connect_timeout: Duration,
    shown: String,
}

impl DatabaseUrl {
    /// No error repeats any of `text` that could be a password.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parameters = parameters(text.trim())?;
        for (name, variable) in VARIABLES {
            if let Some(value) = env::var(variable).ok().filter(|value| !value.is_empty()) {
                parameters.entry(name.into()).or_insert(value);
            }
        }
        // With no host sqlx would look for a socket, and pass the address by.
        if let Some(address) = parameters.get("hostaddr").cloned() {
            parameters.entry("host".into()).or_insert(address);
        }
        if parameters.get("host").is_some_and(|host| host.contains(',')) {
            return Err("The database's URL may name only one host.".into());
        }
        choose_tls(&mut parameters)?;
        let connect_timeout = match parameters.remove("connect_timeout").map(|it| it.parse()) {
            None => CONNECT_TIMEOUT,
            Some(Ok(0)) => Duration::MAX,
            Some(Ok(seconds)) => Duration::from_secs(seconds),
            Some(Err(_)) => return Err("The database's connect_timeout is whole seconds.".into()),
        };
        let url = Url::parse_with_params("postgres://", &parameters);
        let url = url.map_err(|_| malformed("cannot be read"))?;
        let options = PgConnectOptions::from_url(&url)
            .map_err(|_| malformed("has a port or a hostaddr that cannot be read"))?;
        let host = parameters.get("host").map_or(options.get_host(), String::as_str);
        let name = options.get_database().unwrap_or(options.get_username());
        let shown = arcade_protocol::printable(&format!("{host}:{}/{name}", options.get_port()));
        Ok(Self { url, connect_timeout, shown })
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

fn malformed(why: &str) -> String {
    format!(
        "The database's URL {why}. It looks like postgres://USER:PASSWORD@HOST/DATABASE, with any \
         of / ? # @ % in the password written as %2F %3F %23 %40 %25."
    )
}

/// All that a URL says. `Url` cannot read it: PostgreSQL allows a user or a port with no host, and
/// takes no `+` for a space.
fn parameters(text: &str) -> Result<Parameters, String> {
    let (scheme, rest) = text.split_once("://").unwrap_or_default();
    if !["postgres", "postgresql"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
        return Err(malformed("is not PostgreSQL's"));
    }
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    if rest.contains(['@', '#']) {
        return Err(malformed("has an @ or a # after its host"));
    }
    let (login, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let host_and_port = address.rsplit_once(':').filter(|_| !address.ends_with(']'));
    let (host, port) = host_and_port.unwrap_or((address, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    if bracketed.is_none() && host.contains(':') && !host.contains(',') {
        return Err(malformed("has a : in its host. An IPv6 address goes in brackets"));
    }
    let mut written = vec![
        ("user", user),
        ("password", password),
        ("host", bracketed.unwrap_or(host)),
        ("port", port),
        ("dbname", path.trim_start_matches('/')),
    ];
    let is_among = |names: &str, name| names.split_whitespace().any(|known| known == name);
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or(("", ""));
        if is_among(UNSUPPORTED, name) {
            return Err(format!("Arcade does not support {name} in the database's URL."));
        } else if !is_among(PARAMETERS, name) {
            return Err(format!(
                "The database's URL may have only these parameters: {PARAMETERS}."
            ));
        }
        written.push((name, value));
    }
    let decode = |(name, value): (&str, &str)| {
        // Libraries write the spaces between options so.
        let value = if name == "options" { value.replace('+', " ") } else { value.into() };
        let value = percent_decode_str(&value).decode_utf8();
        Ok((name.into(), value.map_err(|_| malformed("has a % that leads to no text"))?.into()))
    };
    written.into_iter().filter(|(_, value)| !value.is_empty()).map(decode).collect()
}

/// Sets the `sslmode` that sqlx is to follow.
fn choose_tls(parameters: &mut Parameters) -> Result<(), String> {
    let given = parameters.get("sslmode").map(|mode| mode.parse()).transpose().map_err(|_| {
        "The database's sslmode is one of verify-full, verify-ca, require, prefer, allow and disable."
    })?;
    let is_loopback = |host: &String| {
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
    };
    let is_local =
        ["host", "hostaddr"].iter().filter_map(|&name| parameters.get(name)).all(is_loopback);
    let is_socket = parameters.get("host").is_some_and(|host| host.starts_with('/'));
    let usual_root = env::home_dir().map(|home| home.join(".postgresql/root.crt"));
    let root = (parameters.remove("sslrootcert"))
        .or_else(|| Some(usual_root.filter(|path| path.exists())?.to_str()?.into()));
    let mode = match (given, root.as_deref()) {
        _ if is_socket => "disable",
        (Some(PgSslMode::Disable | PgSslMode::Allow), _) => "disable",
        (Some(PgSslMode::VerifyFull), _) | (_, Some("system")) => "verify-full",
        (Some(PgSslMode::VerifyCa), _) | (Some(PgSslMode::Require), Some(_)) => "verify-ca",
        (Some(PgSslMode::Require), None) => "require",
        (None, _) if !is_local => "verify-full",
        (None | Some(PgSslMode::Prefer), _) => "prefer",
    };
    parameters.insert("sslmode".into(), mode.into());
    // The system's authorities count anyway, and sqlx takes a certificate itself from the variable.
    let is_file = |root: &String| root != "system" && !root.contains("-----BEGIN");
    if let Some(root) = root.filter(|root| mode.starts_with("verify") && is_file(root)) {
        fs::File::open(&root)
            .map_err(|error| format!("The database's sslrootcert cannot be read: {error}."))?;
        parameters.insert("sslrootcert".into(), root);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_url_nor_its_fault_shows_the_password() {
        let shown = |text| DatabaseUrl::parse(text).map(|url| url.to_string());
        for good in [
            " postgres://ann:s3cret@db.example:6/club\n",
            "postgresql://ann:s3%2Fcret@db.example:6/club?sslmode=verify-full",
            "postgres://db.example:6/club?user=ann&password=s3cret",
        ] {
            assert_eq!(shown(good), Ok("db.example:6/club".into()));
        }
        for (bad, cause) in [
            ("ann:s3cret@db.example/club", "is not PostgreSQL's"),
            ("mysql://ann:s3cret@db.example/club", "is not PostgreSQL's"),
            ("postgres://ann:12/s3cret@db.example/club", "after its host"),
            ("postgres://ann:12?s3cret@db.example/club", "after its host"),
            ("postgres://ann:12#s3cret@db.example/club", "after its host"),
            ("postgres://ann:s3cret/club", "has a port"),
            ("postgres://ann:s3cret:5432/club", "a : in its host"),
            ("postgres://db.example/club?passwd=s3cret", "only these parameters"),
            ("postgres://db.example/club?password=a&s3cret", "only these parameters"),
            ("postgres://db.example/club?sslmode=s3cret", "sslmode is one of"),
            ("postgres://db.example/club?connect_timeout=s3cret", "whole seconds"),
            ("postgres://ann:s3cret@a:5,b:6/club", "only one host"),
            ("postgres://ann:s3cret@a/club?channel_binding=require", "support channel_binding"),
            ("postgres://ann:s3cret@a/club?sslrootcert=none.pem", "sslrootcert cannot be read"),
        ] {
            let said = shown(bad).unwrap_err();
            assert!(said.contains(cause) && !said.contains("s3cret"), "{bad}: {said}");
        }
    }

    #[test]
    fn a_url_is_read_in_the_forms_that_psql_takes() {
        for (text, read) in [
            ("postgres://ann@/club?host=/run/pg", "dbname=club host=/run/pg user=ann"),
            ("postgres://ann:p@ss@:6?host=%2Frun", "host=/run password=p@ss port=6 user=ann"),
            ("postgres://%2Frun%2Fpg/club", "dbname=club host=/run/pg"),
            ("POSTGRES://[::1]/?connect_timeout=5&", "connect_timeout=5 host=::1"),
            ("postgres://[::1]:6?password=a+b%20c", "host=::1 password=a+b c port=6"),
            ("postgres://?options=-c+a%3D1", "options=-c a=1"),
        ] {
            let pairs = parameters(text).unwrap().into_iter().map(|(k, v)| format!("{k}={v}"));
            assert_eq!(pairs.collect::<Vec<_>>().join(" "), read);
        }
    }

    #[test]
    fn only_a_database_on_this_machine_goes_unverified_unasked() {
        for (text, mode) in [
            ("postgres://db.example", "verify-full"),
            ("postgres://10.0.0.7", "verify-full"),
            ("postgres://localhost?hostaddr=192.0.2.1", "verify-full"),
            ("postgres://db.example?sslmode=require&sslrootcert=system", "verify-full"),
            ("postgres://db.example?sslmode=require&sslrootcert=Cargo.toml", "verify-ca"),
            ("postgres://db.example?sslmode=disable", "disable"),
            ("postgres://?host=/run/pg&sslmode=require", "disable"),
            ("postgres://localhost", "prefer"),
            ("postgres://[::1]", "prefer"),
            ("postgres:///club", "prefer"),
        ] {
            let mut parameters = parameters(text).unwrap();
            choose_tls(&mut parameters).unwrap();
            assert_eq!(parameters["sslmode"], mode, "{text}");
        }
    }
}
