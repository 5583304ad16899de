use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::{harness::*, support::*};

const FLAGS: &str = "--tls-cert cert.pem --tls-key cert.key";

/// Makes NAME.pem, which signs itself, and NAME.key.
fn certificate(folder: &Path, name: &str) {
    let line = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -out {name}.pem \
         -keyout {name}.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    );
    succeeds(Command::new("openssl").current_dir(folder).args(line.split(' ')));
}

#[tokio::test]
async fn a_client_reaches_a_tls_server_only_if_it_trusts_the_certificate() {
    let folder = TempDir::new().unwrap();
    certificate(folder.path(), "cert");
    certificate(folder.path(), "other");
    let key = add_key(folder.path(), "club");
    let (process, address) = launch(folder.path(), &format!("{FLAGS} --keys keys"));
    let server = Server { client: connect(&address, &key).await, process, address, folder };
    assert!(list_agents(&server.client).await.is_err());

    let line = format!("eval --agent random --games 2 --json --server https://{}", server.address);
    let mut eval = command(server.folder.path(), &line);
    eval.env("HANABI_API_KEY", key);
    assert!(succeeds(eval.env("HANABI_TLS_CA", "cert.pem")).contains(r#""games":2"#));
    fails(eval.env("HANABI_TLS_CA", "other.pem"), "HANABI_TLS_CA");
    fails(eval.env("HANABI_TLS_CA", "missing.pem"), "cannot read");
    fails(&mut command(server.folder.path(), &line.replace("https://", "")), "need `https://` before its address");
}

#[tokio::test]
async fn json_over_tls_takes_either_version_of_http_while_another_client_stalls_its_handshake() {
    let folder = TempDir::new().unwrap();
    certificate(folder.path(), "cert");
    let (process, address) = launch(folder.path(), FLAGS);
    let server = Server { client: connect(&address, "").await, process, address, folder };
    let _stalled = std::net::TcpStream::connect(&server.address).unwrap();
    for version in ["1.1", "2"] {
        let line = format!(
            "-sSf --noproxy * --max-time 8 --http{version} --cacert cert.pem -w %{{http_version}} --json {{}} \
             https://{}/hanabi.v1.AdvisorService/ListAgents",
            server.address
        );
        let reply = succeeds(Command::new("curl").current_dir(&server.folder).args(line.split(' ')));
        assert!(reply.contains("epistemic") && reply.ends_with(&format!("}}{version}")), "{reply}");
    }
}

#[tokio::test]
async fn a_client_says_when_a_server_speaks_no_tls() {
    let folder = TempDir::new().unwrap();
    certificate(folder.path(), "cert");
    let (process, address) = launch(folder.path(), "");
    let server = Server { client: connect(&address, "").await, process, address, folder };
    let mut eval = command(server.folder.path(), &format!("eval --agent random --server https://{}", server.address));
    fails(eval.env("HANABI_TLS_CA", "cert.pem"), "leave out `https://`");
}

#[test]
fn bad_certificates_are_refused_before_the_server_starts() {
    let folder = TempDir::new().unwrap();
    certificate(folder.path(), "cert");
    certificate(folder.path(), "other");
    for (cert, key, message) in [
        ("cert.pem", "other.key", "not a certificate and its key"),
        ("cert.key", "cert.pem", "not a certificate and its key"),
        ("cert.pem", "missing", "cannot read missing"),
    ] {
        let line = format!("serve --listen 127.0.0.1:0 --tls-cert {cert} --tls-key {key}");
        fails(&mut command(folder.path(), &line), message);
    }
}

#[test]
fn a_tournament_with_keys_or_tls_lets_its_own_programs_in() {
    let folder = TempDir::new().unwrap();
    certificate(folder.path(), "cert");
    add_key(folder.path(), "club");
    let bot = format!("[[bot]]\nname = 'own'\ncommand = [{:?}, 'bot', '--agent', 'random']", hanabi().get_program());
    fs::write(folder.path().join("roster.toml"), format!("format = 'self-play'\ndeals = 3\n{bot}")).unwrap();
    for flags in ["", FLAGS] {
        let line = format!("tournament roster.toml --json --keys keys {flags}");
        assert!(succeeds(&mut command(folder.path(), &line)).contains(r#""games_played":3"#));
    }
}

#[tokio::test]
async fn the_certificate_that_openssl_makes_by_default_is_trusted_when_it_is_the_one_named() {
    let folder = TempDir::new().unwrap();
    for name in ["cert", "other"] {
        let line = format!("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out {name}.pem -keyout {name}.key");
        succeeds(Command::new("openssl").current_dir(&folder).args(line.split(' ')));
    }
    let (process, address) = launch(folder.path(), FLAGS);
    let server = Server { client: connect(&address, "").await, process, address, folder };
    let mut eval =
        command(server.folder.path(), &format!("eval --agent random --games 1 --server https://{}", server.address));
    succeeds(eval.env("HANABI_TLS_CA", "cert.pem"));
    fails(eval.env("HANABI_TLS_CA", "other.pem"), "certificate");
}
