//! Which certificates a client accepts.

use std::{env, sync::Arc};

use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

use super::ClientError;

/// Names a PEM file of the certificates to trust, in place of the system's.
pub const AUTHORITY_VARIABLE: &str = "HANABI_TLS_CA";

/// Trusts what the file's certificates have signed, and each of them itself.
#[derive(Debug)]
pub struct FileVerifier {
    certificates: Vec<CertificateDer<'static>>,
    chains: Arc<WebPkiServerVerifier>,
}

impl FileVerifier {
    /// `None` if the environment names no file.
    pub fn from_environment() -> Result<Option<Self>, ClientError> {
        let path = env::var_os(AUTHORITY_VARIABLE).filter(|path| !path.is_empty());
        path.map(|path| Self::read(path.as_ref()).map_err(|cause| ClientError::Authority(cause.to_string())))
            .transpose()
    }

    fn read(path: &std::path::Path) -> anyhow::Result<Self> {
        let certificates = CertificateDer::pem_file_iter(path)?.collect::<Result<Vec<_>, _>>()?;
        let mut roots = RootCertStore::empty();
        anyhow::ensure!(roots.add_parsable_certificates(certificates.clone()).0 > 0, "it holds no certificate in PEM");
        #[allow(deprecated, reason = "tonic uses this provider")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        Ok(Self { certificates, chains: WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build()? })
    }
}

impl ServerCertVerifier for FileVerifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.chains.verify_server_cert(own, intermediates, name, ocsp, now) {
            // `openssl req -x509` marks its certificate as an issuer, which rustls refuses after checking its dates.
            Err(Error::InvalidCertificate(CertificateError::Other(_))) if self.certificates.contains(own) => {
                match verify_server_name(&ParsedCertificate::try_from(own)?, name) {
                    // By default it lists no names either. Being the very one in the file, it needs none.
                    Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext { presented, .. }))
                        if presented.is_empty() => {}
                    named => named?,
                }
                Ok(ServerCertVerified::assertion())
            }
            verified => verified,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
