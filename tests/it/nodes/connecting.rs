//! Reaching the database: its URL, its certificate and its password.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use sqlx::{Connection, Executor, PgConnection};

use super::{free_port, new_database};
use crate::support::*;

/// A command that needs only the database, for a user whose home is `home`.
fn list_bans(home: &Path, url: &str) -> Command {
    let mut command = arcade(home, &["admin", "bans", "--database-url", url]);
    command.env("HOME", home).env_remove("PGSSLMODE");
    command
}

#[test]
fn a_database_elsewhere_is_told_nothing_without_tls() {
    let (home, listener) =
        (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = listener.local_addr().unwrap().port();
    let database = std::thread::spawn(move || {
        let (mut stream, mut request) = (listener.accept().unwrap().0, [0; 8]);
        stream.read_exact(&mut request).unwrap();
        stream.write_all(b"N").unwrap();
        stream.read(&mut request).unwrap()
    });
    let url = format!("postgres://ann:s3cret@db.test:{port}/club?hostaddr=127.0.0.1");

    let said = fails(&mut list_bans(home.path(), &url));

    assert_eq!(database.join().unwrap(), 0);
    assert!(said.contains("does not support TLS") && said.contains("sslmode=disable"), "{said}");
    let said = fails(list_bans(home.path(), &url).env("PGSSLMODE", "verify_full"));
    assert!(said.contains("sslmode is one of"), "{said}");
}

#[test]
fn no_line_of_the_password_file_is_logged() {
    let home = tempfile::tempdir().unwrap();
    let (file, url) = (home.path().join(".pgpass"), format!("postgres://ann@{}/club", free_port()));
    fs::write(&file, "127.0.0.1 5432 club ann s3cret\n*:*:*:s3cret\n").unwrap();
    let log = |mode, format| {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        let mut command = list_bans(home.path(), &url);
        fails(command.args(["--log", "trace", "--log-format", format]).env_remove("PGPASSWORD"))
    };
    for said in [log(0o600, "text"), log(0o600, "json")] {
        assert!(said.contains("cannot be opened") && !said.contains("s3cret"), "{said}");
    }
    #[cfg(target_os = "linux")]
    assert!(log(0o644, "text").contains("Permissions are not strict enough"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_socket_a_timeout_and_variables_from_a_windows_file_reach_postgres() {
    let (home, database) = (tempfile::tempdir().unwrap(), new_database().await);
    let mut db = PgConnection::connect(&database).await.unwrap();
    let query = "SELECT current_database()::text,
                        split_part(current_setting('unix_socket_directories'), ',', 1)";
    let (name, folder): (String, String) = sqlx::query_as(query).fetch_one(&mut db).await.unwrap();
    // On a socket, the database knows users by their names on this machine.
    let user = succeeds(Command::new("id").arg("-un")).trim().to_owned();
    let role = format!(
        "DO $$ BEGIN CREATE ROLE \"{user}\" LOGIN SUPERUSER; EXCEPTION WHEN duplicate_object THEN END $$"
    );
    db.execute(sqlx::AssertSqlSafe(role)).await.unwrap();

    let url = format!("postgres://{user}@/{name}?host={folder}&connect_timeout=5&sslmode=require");
    assert_eq!(succeeds(&mut list_bans(home.path(), &url)), "no bans\n");
    let variables = std::env::vars().filter(|(name, _)| name.starts_with("PG"));
    let mut command = list_bans(home.path(), &format!("{database}?connect_timeout=0"));
    assert_eq!(succeeds(command.envs(variables.map(|(k, v)| (k, v + "\r")))), "no bans\n");
}

/// Has the database make an authority, and serve with a certificate from it for `db.test`.
const MAKE_CERTIFICATES: &str = "COPY (SELECT WHERE false) TO PROGRAM '
    new=\"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes\" &&
    $new -subj /CN=right -keyout right.key -out right.pem &&
    $new -subj /CN=wrong -keyout wrong.key -out wrong.pem &&
    $new -subj /CN=db.test -keyout db.key -out db.pem -CA right.pem -CAkey right.key \
        -addext subjectAltName=DNS:db.test -addext basicConstraints=CA:FALSE'";

#[tokio::test]
#[ignore = "needs PostgreSQL and openssl"]
async fn a_certificate_is_checked_as_psql_checks_it_and_unasked_for_postgres_elsewhere() {
    let (home, database) = (tempfile::tempdir().unwrap(), new_database().await);
    let mut db = PgConnection::connect(&database).await.unwrap();
    for statement in [
        MAKE_CERTIFICATES,
        "ALTER SYSTEM SET ssl_cert_file = 'db.pem'",
        "ALTER SYSTEM SET ssl_key_file = 'db.key'",
        "ALTER SYSTEM SET ssl = on",
        "SELECT pg_reload_conf()",
    ] {
        db.execute(statement).await.unwrap();
    }
    for name in ["right.pem", "wrong.pem"] {
        let read = sqlx::query_scalar::<_, String>("SELECT pg_read_file($1)").bind(name);
        fs::write(home.path().join(name), read.fetch_one(&mut db).await.unwrap()).unwrap();
    }
    let url = |rest: &str| format!("{database}?hostaddr=127.0.0.1&host={rest}");
    let psql_connects = |rest: &str| {
        let mut psql = Command::new("psql");
        psql.args([&url(rest), "-c", ""]).current_dir(home.path()).env("HOME", home.path());
        psql.output().unwrap().status.success()
    };
    let connects = |rest: &str| {
        let output = list_bans(home.path(), &url(rest)).current_dir(home.path()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || said.contains("add sslrootcert=FILE"), "{said}");
        output.status.success()
    };
    eventually(async || psql_connects("db.test&sslmode=verify-full&sslrootcert=right.pem")).await;

    for (rest, is_trusted) in [
        ("db.test&sslmode=require", true),
        ("db.test&sslmode=require&sslrootcert=wrong.pem", false),
        ("other.test&sslmode=require&sslrootcert=right.pem", true),
        ("other.test&sslmode=verify-full&sslrootcert=right.pem", false),
        ("db.test&sslmode=disable", true),
        ("db.test&sslrootcert=right.pem", true),
    ] {
        assert_eq!([connects(rest), psql_connects(rest)], [is_trusted; 2], "{rest}");
    }
    assert_eq!(["db.test", "other.test&sslrootcert=right.pem"].map(connects), [false; 2]);
    fs::create_dir(home.path().join(".postgresql")).unwrap();
    fs::rename(home.path().join("wrong.pem"), home.path().join(".postgresql/root.crt")).unwrap();
    let required = "db.test&sslmode=require";
    assert_eq!([connects(required), psql_connects(required)], [false; 2]);

    db.execute("ALTER SYSTEM RESET ALL").await.unwrap();
    db.execute("SELECT pg_reload_conf()").await.unwrap();
}
