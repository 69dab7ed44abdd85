//! The networks of self-hosted Planes: a sub-path, a private CA, a proxy, a gateway's headers.
//!
//! `tests/data/tls` holds a certificate for `plane.test` and loopback, its key, and the CA that signed it.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use plane_mcp::demo::Demo;
use rustls::crypto::aws_lc_rs;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use crate::harness::{Sandbox, assert_has, plane};

const CA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tls/ca.pem");

#[derive(Clone, Copy)]
enum Role {
    Http,
    Https,
    /// Accepts `CONNECT`, and is itself the far end of the tunnel.
    Proxy,
}

/// A listener in front of a stand-in, which serves it under `/plane` too. It relays reads only.
struct Gateway {
    port: u16,
    heads: Arc<Mutex<String>>,
}

impl Gateway {
    fn start(plane: &Demo, role: Role) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let gateway = Self {
            port: listener.local_addr().unwrap().port(),
            heads: Arc::default(),
        };
        let (heads, upstream) = (gateway.heads.clone(), plane.url().replace("http://", ""));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that distrusts the certificate hangs up, which is no failure here.
                let _ = serve(stream, role, &upstream, &heads);
            }
        });
        gateway
    }

    fn url(&self, scheme: &str, path: &str) -> String {
        format!("{scheme}://127.0.0.1:{}{path}", self.port)
    }

    /// The head of each request so far, in lower case.
    fn seen(&self) -> String {
        self.heads.lock().unwrap().to_lowercase()
    }
}

fn serve(
    mut stream: TcpStream,
    role: Role,
    upstream: &str,
    heads: &Mutex<String>,
) -> io::Result<()> {
    match role {
        Role::Http => return relay(stream, upstream, heads),
        Role::Https => {}
        Role::Proxy => {
            if !read_head(&mut stream, heads)?.starts_with("CONNECT") {
                return Ok(());
            }
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        }
    }
    let certificate = include_bytes!("../data/tls/server.der").to_vec().into();
    let key = include_bytes!("../data/tls/server-key.der")
        .to_vec()
        .try_into()
        .unwrap();
    let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    let connection = ServerConnection::new(Arc::new(config.unwrap())).unwrap();
    relay(StreamOwned::new(connection, stream), upstream, heads)
}

fn read_head(stream: &mut impl Read, heads: &Mutex<String>) -> io::Result<String> {
    let (mut head, mut byte) = (String::new(), [0]);
    while !head.ends_with("\r\n\r\n") {
        stream.read_exact(&mut byte)?;
        head.push(byte[0].into());
    }
    heads.lock().unwrap().push_str(&head);
    Ok(head)
}

fn relay(mut client: impl Read + Write, upstream: &str, heads: &Mutex<String>) -> io::Result<()> {
    let head = read_head(&mut client, heads)?.replacen(" /plane/", " /", 1);
    let mut plane = TcpStream::connect(upstream)?;
    plane.write_all(
        head.replacen("\r\n", "\r\nconnection: close\r\n", 1)
            .as_bytes(),
    )?;
    io::copy(&mut plane, &mut client)?;
    client.flush()
}

fn lists_projects(sandbox: &Sandbox) {
    assert_has(&sandbox.run(&["list-projects"]).ok(), &["ACME"]);
}

#[test]
fn a_sub_path_works_however_it_ends() {
    let plane = plane(json!({}));
    for path in ["/plane", "/plane/", "/plane/api/v1", "/plane/api/v1/"] {
        let gateway = Gateway::start(&plane, Role::Http);
        lists_projects(&Sandbox::on(&plane).env("PLANE_BASE_URL", gateway.url("http", path)));
        assert_has(
            &gateway.seen(),
            &["get /plane/api/v1/workspaces/acme/projects/"],
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux reads SSL_CERT_FILE")]
fn a_private_ca_is_trusted_only_through_ssl_cert_file() {
    let plane = plane(json!({}));
    let gateway = Gateway::start(&plane, Role::Https);
    let sandbox = Sandbox::on(&plane).env("PLANE_BASE_URL", gateway.url("https", ""));
    assert_has(
        &sandbox.run(&["doctor"]).exits(1).stdout,
        &["certificate", "SSL_CERT_FILE"],
    );
    assert_has(
        &sandbox.run(&["list-projects"]).fails(1),
        &["SSL_CERT_FILE"],
    );
    assert_eq!(gateway.seen(), "");
    lists_projects(&sandbox.env("SSL_CERT_FILE", CA));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux reads SSL_CERT_FILE")]
fn https_proxy_carries_the_request_without_seeing_the_key() {
    let plane = plane(json!({}));
    let proxy = Gateway::start(&plane, Role::Proxy);
    let sandbox = Sandbox::on(&plane)
        .env("PLANE_BASE_URL", "https://plane.test")
        .env("SSL_CERT_FILE", CA);
    lists_projects(&sandbox.env("HTTPS_PROXY", proxy.url("http", "")));
    let seen = proxy.seen();
    let (connect, tunnelled) = seen.split_once("\r\n\r\n").unwrap();
    assert!(
        connect.starts_with("connect plane.test:443") && !connect.contains("x-api-key"),
        "{connect}"
    );
    assert_has(tunnelled, &["x-api-key"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux reads SSL_CERT_FILE")]
fn loopback_goes_round_the_proxy() {
    let plane = plane(json!({}));
    let (proxy, gateway) = (
        Gateway::start(&plane, Role::Proxy),
        Gateway::start(&plane, Role::Https),
    );
    let sandbox = Sandbox::on(&plane)
        .env("PLANE_BASE_URL", gateway.url("https", ""))
        .env("SSL_CERT_FILE", CA);
    lists_projects(&sandbox.env("HTTPS_PROXY", proxy.url("http", "")));
    assert_eq!(proxy.seen(), "");
}

#[test]
fn the_demo_is_never_sent_to_a_proxy() {
    let proxy = Gateway::start(&plane(json!({})), Role::Proxy);
    let sandbox = Sandbox::new()
        .env("HTTP_PROXY", proxy.url("http", ""))
        .env("ALL_PROXY", proxy.url("http", ""));
    assert_has(&sandbox.run(&["--demo", "list-projects"]).ok(), &["ACME"]);
    assert_eq!(proxy.seen(), "");
}

#[test]
fn gateway_headers_reach_plane_and_no_other_origin() {
    let storage = plane(json!({"replies": [{"text": "a file"}]}));
    let elsewhere = Gateway::start(&storage, Role::Http);
    let redirect = json!({"location": elsewhere.url("http", "/file?X-Amz-Signature=1")});
    let plane = plane(
        json!({"replies": [{"path": "*/attachments/*-*/", "status": 302, "headers": redirect}]}),
    );
    let gateway = Gateway::start(&plane, Role::Http);
    let sandbox = Sandbox::on(&plane)
        .env("PLANE_BASE_URL", gateway.url("http", ""))
        .env("PLANE_HEADERS", r#"{"CF-Access-Client-Secret": "s3cret"}"#);
    let run = sandbox.run(&["get-issue-images", "ACME-130", "--trace"]);
    assert_eq!(
        gateway
            .seen()
            .matches("cf-access-client-secret: s3cret")
            .count(),
        gateway.seen().matches("get /").count()
    );
    assert_has(&elsewhere.seen(), &["get /file"]);
    for text in [elsewhere.seen(), run.stdout, run.stderr] {
        assert!(
            !text.contains("s3cret") && !text.contains("x-api-key"),
            "{text}"
        );
    }
}

#[test]
fn bad_gateway_headers_are_refused_without_being_quoted() {
    for headers in [
        r#"{"X-Pass": "s3cret""#,
        r#""s3cret""#,
        r#"{"X-Pass": "s3cret\n!"}"#,
    ] {
        let said = Sandbox::new()
            .env("PLANE_HEADERS", headers)
            .run(&["stdio"])
            .fails(1);
        assert!(
            said.contains("PLANE_HEADERS") && !said.contains("s3cret"),
            "{said}"
        );
    }
}
