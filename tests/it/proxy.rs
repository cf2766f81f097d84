//! The server behind a proxy.

use crate::support::*;

#[tokio::test]
async fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
    for (proxies, is_believed) in [("192.0.2.0/24", false), ("192.0.2.0/24,127.0.0.0/8", true)] {
        let server =
            Served::with(&format!("--max-connections-per-address 1 --trusted-proxy {proxies}"));
        let dial = async |forwarded| Wire::dial(&server.address, Some(forwarded)).await;
        let _first = dial("198.51.100.1").await.unwrap();
        assert_eq!(dial("198.51.100.2").await.is_ok(), is_believed);
        // What the client claims stands before what the proxy saw.
        let forged = dial("198.51.100.3, 198.51.100.1").await;
        assert_eq!(forged.err().map(|(status, _)| status), Some(429));
    }
}

#[cfg(target_os = "linux")]
mod nginx {
    use std::fs;
    use std::path::Path;
    use std::process::Command;
    use std::time::Duration;

    use serde_json::json;
    use tokio::net::{TcpSocket, TcpStream};

    use super::*;

    /// Far under nginx's default of a minute, so that a short wait outlasts it twice.
    const READ_TIMEOUT_SECONDS: u64 = 4;

    fn make_certificates(folder: &Path) {
        let new = "req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
        for rest in [
            "-subj /CN=authority -keyout ca.key -out ca.pem",
            "-subj /CN=stranger -keyout stranger.key -out stranger.pem",
            "-subj /CN=localhost -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key \
             -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1",
        ] {
            let args = new.split(' ').chain(rest.split_whitespace());
            succeeds(Command::new("openssl").args(args).current_dir(folder));
        }
    }

    fn free_addresses() -> [String; 2] {
        let sockets = [(); 2].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        sockets.each_ref().map(|socket| socket.local_addr().unwrap().to_string())
    }

    /// nginx, with the manual's own `location` block for `path`.
    async fn start(folder: &Path, [tls, plain]: [&str; 2], path: &str, upstream: &str) -> Running {
        let (manual, head) =
            (include_str!("../../docs/hosts/proxy.md"), format!("location {path} {{"));
        let location = manual.split(&head).nth(1).unwrap().split('}').next().unwrap();
        let location = location.replace("127.0.0.1:7878", upstream);
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ {temporary} access_log access.log; server {{
                 listen {tls} ssl; listen {plain}; proxy_read_timeout {READ_TIMEOUT_SECONDS}s;
                 ssl_certificate site.pem; ssl_certificate_key site.key;
                 {head} {location} }} }} }}"
        );
        fs::write(folder.join("nginx.conf"), config).unwrap();
        let mut nginx = Command::new("nginx");
        let nginx =
            Running::start(nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder));
        eventually(async || TcpStream::connect(plain).await.is_ok()).await;
        nginx
    }

    #[tokio::test]
    #[ignore = "needs nginx and openssl"]
    async fn a_duel_is_played_through_nginx_with_tls_after_an_idle_lobby() {
        let (folder, [tls, plain]) = (tempfile::tempdir().unwrap(), free_addresses());
        let (folder, url) = (folder.path(), format!("wss://{tls}"));
        let server = Served::with(&format!(
            "--public-url {url} --trusted-proxy 127.0.0.1 --max-match-seconds 2 \
             --http-requests-per-minute 2"
        ));
        make_certificates(folder);
        let _nginx = start(folder, [&tls, &plain], "/", &server.host).await;
        let bot = |authority: &str, args: &[&str]| {
            let mut bot = arcade(folder, &[&["bot"], args].concat());
            bot.env("SSL_CERT_FILE", folder.join(authority)).env_remove("SSL_CERT_DIR");
            bot
        };
        let complaint = fails(&mut bot("stranger.pem", &["host", "--server", &url]));
        assert!(complaint.contains("certificate is not trusted"), "{complaint}");

        let mut host = Running::start(&mut bot("ca.pem", &["host", "--server", &url]));
        let (_code, invite) = (host.line("room "), host.line("invite "));
        tokio::time::sleep(Duration::from_secs(2 * READ_TIMEOUT_SECONDS + 1)).await;
        // nginx logs a WebSocket as it ends.
        let log = fs::read_to_string(folder.join("access.log")).unwrap();
        assert!(!log.contains("/ws"), "the lobby's line dropped: {log}");
        assert_eq!(succeeds(&mut bot("ca.pem", &["join", &invite])), "result: draw\n");
        assert_eq!(host.line("result: "), "draw");

        // Each client of the proxy has its own limit, whatever it claims.
        let mut statuses = vec![];
        for (source, claimed) in [(2, 1), (2, 2), (2, 3), (3, 1)] {
            let socket = TcpSocket::new_v4().unwrap();
            socket.bind(([127, 0, 0, source], 0).into()).unwrap();
            let stream = socket.connect(plain.parse().unwrap()).await.unwrap();
            let forged = format!("x-forwarded-for: 192.0.2.{claimed}\r\n");
            statuses.push(http_get_on(stream, "/nothing", &forged).await.0);
        }
        assert_eq!(statuses, [404, 404, 429, 404]);
    }

    #[tokio::test]
    #[ignore = "needs nginx, openssl and Chromium"]
    async fn a_browser_plays_and_hosts_behind_tls_under_a_sub_path() {
        let (folder, [tls, plain]) = (tempfile::tempdir().unwrap(), free_addresses());
        let (folder, url) = (folder.path(), format!("https://{tls}/arcade"));
        let server = Served::with(&format!("--public-url {url} --trusted-proxy 127.0.0.1"));
        make_certificates(folder);
        let _nginx = start(folder, [&tls, &plain], "/arcade/", &server.host).await;
        let mut browser = chromium::Chromium::start().await;
        browser.call("Security.setIgnoreCertificateErrors", json!({"ignore": true})).await;
        browser.open(&url).await;
        browser.click(".play").await;
        browser.title_with("welcome").await;
        browser.keys(&["Enter"]).await;
        browser.choose(visitor::SINGLE_PLAY).await;
        browser.end_screen("enter name").await;
        browser.keys(&["Enter"]).await;
        browser.title_with("game over").await;
        let follow = "fetch('api/v1/boards/snake').then(async table =>
            (await fetch(new URL((await table.json()).rows[0].replay_url, table.url))).status)";
        assert_eq!(browser.evaluate(follow).await, 200);

        // The key's cookie and the one that vouches for it bring the player back.
        let key = browser.evaluate("localStorage['arcade.key']").await;
        browser.evaluate("localStorage.clear()").await;
        browser.open(&format!("{url}/play/")).await;
        browser.title_with("Arcade - menu").await;
        assert_eq!(browser.evaluate("localStorage['arcade.key']").await, key);
        browser.choose(visitor::HOST_A_DUEL).await;
        browser.title_with("waiting - room").await;
        let link = browser.evaluate("location.href").await;
        let mut bot = arcade(folder, &["bot", "join", link.as_str().unwrap()]);
        let _bot = Running::start(bot.env("SSL_CERT_FILE", folder.join("ca.pem")));
        browser.title_with("playing").await;
        assert_eq!(browser.complaints(), json!([]));
    }
}
