//! The flags that say who may reach a server, for each command that runs one.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::BoolishValueParser;
use rustls::{
    ServerConfig,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::net::{TcpListener, lookup_host};

use crate::{
    runtime::keys::Keys,
    server::{Access, host_name},
    store::Hash,
    text::excerpt,
};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Access")]
pub struct AccessArgs {
    /// Require an API key from this file, which `hanabi keys add` makes
    #[arg(long, value_name = "FILE", env = "HANABI_KEYS")]
    keys: Option<PathBuf>,
    /// Listen beyond loopback without keys, so that anyone there may do anything
    #[arg(long, env = "HANABI_OPEN", value_parser = BoolishValueParser::new())]
    open: bool,
    /// A name that clients use for this server or its proxy; addresses and `localhost` need none
    #[arg(long, value_name = "NAME", env = "HANABI_ALLOW_HOST", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    /// Speak TLS, with this chain of certificates in PEM
    #[arg(long, value_name = "FILE", env = "HANABI_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", env = "HANABI_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl AccessArgs {
    /// Reads the files. `own_key` is accepted beside those of `--keys`.
    pub fn load(&self, own_key: Option<Hash>) -> Result<(Access, Option<Arc<Keys>>)> {
        ensure!(!(self.open && self.keys.is_some()), "--open and --keys contradict each other; give one of them");
        let keys = self.keys.as_ref().map(|path| Keys::load(path, own_key)).transpose()?;
        if let Some(keys) = &keys {
            tokio::spawn(keys.clone().follow());
        }
        let tls = self.tls_cert.as_ref().zip(self.tls_key.as_ref()).map(|(cert, key)| tls(cert, key)).transpose()?;
        Ok((Access { hosts: self.allow_host.clone(), tls }, keys))
    }

    /// Opens the port, unless that would let strangers in unasked.
    pub async fn bind(&self, listen: &str) -> Result<TcpListener> {
        let failed =
            |cause| anyhow!("cannot listen on {}: {cause}; choose another --listen HOST:PORT", excerpt(listen));
        let addresses: Vec<_> = lookup_host(listen.trim()).await.map_err(failed)?.collect();
        let local = addresses.iter().all(|address| address.ip().to_canonical().is_loopback());
        ensure!(
            local || self.open || self.keys.is_some(),
            "other machines can reach {}; give --keys FILE (see `hanabi keys`), or --open to let anyone in",
            excerpt(listen)
        );
        if !local && self.tls_cert.is_none() {
            tracing::warn!("keys and tokens travel in the clear; give --tls-cert and --tls-key, or use a proxy");
        }
        TcpListener::bind(addresses.as_slice()).await.map_err(failed)
    }
}

fn tls(cert: &Path, key: &Path) -> Result<ServerConfig> {
    let read = |path: &Path| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let (chain, secret) = (read(cert)?, read(key)?);
    let config = || -> Result<ServerConfig> {
        let chain = CertificateDer::pem_slice_iter(&chain).collect::<Result<_, _>>()?;
        #[allow(deprecated, reason = "tonic uses this provider")]
        let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        Ok(builder.with_single_cert(chain, PrivateKeyDer::from_pem_slice(&secret)?)?)
    };
    config()
        .with_context(|| format!("{} and {} are not a certificate and its key in PEM", cert.display(), key.display()))
}
