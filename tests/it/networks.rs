//! Networks that loopback cannot stand in for, each in a namespace of the test's own.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

/// A computer with its own interfaces and its own `/etc/hosts`.
struct Host {
    holder: Running,
    folder: TempDir,
}

impl Host {
    /// Sets it up with the shell commands in `script`.
    fn new(hosts: &str, script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("hosts"), hosts).unwrap();
        let script = format!(
            "mount --bind hosts /etc/hosts; ip link set lo up\n{script}\necho up; exec sleep 600"
        );
        let mut unshare = Command::new("unshare");
        unshare.args(["--net", "--mount", "sh", "-ec", &script]).current_dir(&folder);
        let mut holder = Running::start(&mut unshare);
        holder.line("up");
        Self { holder, folder }
    }

    fn command(&self, program: &str, args: &str) -> Command {
        let mut command = isolated("nsenter", self.folder.path());
        let holder = self.holder.child.id().to_string();
        command.args(["--net", "--mount", "--target", &holder, program]).args(args.split(' '));
        command
    }

    fn arcade(&self, args: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_arcade"), args)
    }

    fn serve(&self, args: &str) -> Running {
        let mut server = Running::start(&mut self.arcade(&format!("serve --log error {args}")));
        server.line("listening on ");
        server
    }
}

/// Commands that make an interface with `address`, on which nothing ever answers.
fn interface(name: &str, address: &str) -> String {
    format!(
        "ip link add {name} type veth peer {name}-far; ip link set {name}-far up
         ip link set {name} up; ip address add {address} dev {name}\n"
    )
}

#[test]
#[ignore = "needs root, unshare and iproute2"]
fn a_dead_ipv6_address_gives_way_to_ipv4() {
    let silent = "ip neighbour add 2001:470::2 lladdr 02:00:00:00:00:02 dev wan";
    let script = interface("wan", "2001:470::1/64 nodad") + silent;
    let host = Host::new("2001:470::2 both.test\n127.0.0.1 both.test\n", &script);
    assert!(succeeds(&mut host.command("getent", "ahosts both.test")).starts_with("2001:470::2"));
    let _server = host.serve("--listen 127.0.0.1:7878");
    assert!(succeeds(&mut host.arcade("scores snake --server both.test")).contains("No runs yet"));
    assert!(
        fails(&mut host.arcade("scores --server none.test")).contains("no computer of that name")
    );
}

#[test]
#[ignore = "needs root, unshare and iproute2"]
fn every_ipv6_interface_takes_ipv4_too_whatever_the_systems_default() {
    let host = Host::new("", "echo 1 > /proc/sys/net/ipv6/bindv6only");
    let _server = host.serve("--listen [::]");
    for address in ["127.0.0.1", "::1"] {
        let scores = succeeds(&mut host.arcade(&format!("scores snake --server {address}")));
        assert!(scores.contains("No runs yet"));
    }
}

#[test]
#[ignore = "needs root, unshare and iproute2"]
fn an_invite_has_the_address_of_the_real_network_whatever_the_interfaces_are_called() {
    let script = interface("Ethernet2", "192.168.56.7/24")
        + &interface("vEthernet", "10.0.0.20/24")
        + "ip route add default via 10.0.0.1";
    let host = Host::new("", &script);
    let _server = host.serve("--listen 0.0.0.0");
    let mut bot = Running::start(&mut host.arcade("bot host --server 127.0.0.1"));
    let code = bot.line("room ");
    assert_eq!(bot.line("invite "), format!("http://10.0.0.20:7878/{code}"));
}

#[tokio::test]
#[ignore = "needs root, unshare, iproute2, curl and Caddy"]
async fn caddy_keeps_no_connection_for_the_server_to_time_out() {
    let host = Host::new("127.0.0.1 localhost arcade\n", "");
    let _server =
        host.serve("--listen 127.0.0.1:7878 --metrics-listen 127.0.0.1:9478 --handshake-seconds 1");
    let caddyfile = host.folder.path().join("Caddyfile");
    fs::write(&caddyfile, include_str!("../../deploy/Caddyfile")).unwrap();
    let mut caddy = host.command("caddy", "run --config");
    caddy
        .arg(caddyfile)
        .env("ARCADE_PUBLIC_URL", "http://localhost")
        .stderr(std::process::Stdio::null());
    let homes = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, host.folder.path()));
    let _caddy = Running::start(caddy.envs(homes));
    let get = |url: &str| host.command("curl", &format!("-q -sf --noproxy * {url}"));
    eventually(async || get("localhost/healthz").output().unwrap().status.success()).await;
    assert!(succeeds(&mut host.arcade("scores snake --server ws://localhost")).contains("No runs"));

    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    let metrics = succeeds(&mut get("localhost:9478/metrics"));
    assert!(!metrics.contains("kind=\"handshake\""), "{metrics}");
}
