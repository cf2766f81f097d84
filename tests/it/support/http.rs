//! Plain HTTP requests, written by hand so that a test sees exactly what is answered.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::soon;

/// The status and the body of `path` on `address`.
pub(crate) async fn http_get(address: &str, path: &str) -> (u16, String) {
    http_get_on(TcpStream::connect(address).await.unwrap(), path, "").await
}

/// Like [`http_get`], on an open connection and with further lines in the head.
pub(crate) async fn http_get_on(mut stream: TcpStream, path: &str, head: &str) -> (u16, String) {
    let request =
        format!("GET {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n{head}\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = Vec::new();
    soon(stream.read_to_end(&mut answer)).await.unwrap();
    let answer = String::from_utf8_lossy(&answer);
    let (head, body) = answer.split_once("\r\n\r\n").expect("an HTTP answer");
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}
