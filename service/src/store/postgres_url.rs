//! Reads a `postgres://` URL into the means of connecting.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
};
use tokio_postgres_rustls::MakeRustlsConnect;

#[derive(Clone)]
pub struct Connector {
    pub config: Config,
    pub tls: MakeRustlsConnect,
}

impl Connector {
    /// Takes libpq's URL. TLS is either off or fully verified: the modes between hide an attack.
    pub fn from_url(url: &str) -> Result<Self> {
        // tokio-postgres knows neither `verify-full` nor `sslrootcert`, so they are taken out.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut root_file, mut others) = (None, None, Vec::new());
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", value)) => root_file = Some(percent_decode_str(value).decode_utf8()?),
                _ => others.push(pair),
            }
        }
        let secure = match mode {
            None => root_file.is_some(),
            Some("disable") => false,
            Some("require" | "verify-ca" | "verify-full") => true,
            Some(_) => bail!("set sslmode to verify-full, or to disable for no TLS"),
        };

        let mut config: Config = format!("{base}?{}", others.join("&")).parse()?;
        config
            .ssl_mode(if secure { SslMode::Require } else { SslMode::Disable })
            .keepalives_idle(Duration::from_secs(30));
        if config.get_application_name().is_none() {
            config.application_name("nimatron");
        }
        let roots = if secure { roots(root_file.as_deref())? } else { RootCertStore::empty() };
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds anywhere with cc alone"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Self { config, tls: MakeRustlsConnect::new(tls) })
    }

    /// Where the database is, without the password.
    pub fn describe(&self) -> String {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => name.clone(),
            #[cfg(unix)]
            Some(Host::Unix(path)) => path.display().to_string(),
            None => String::new(),
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        let name = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        format!("PostgreSQL database {name} at {host}:{port}")
    }
}

fn roots(file: Option<&str>) -> Result<RootCertStore> {
    let certificates = match file {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .with_context(|| format!("cannot read sslrootcert {file}"))?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    ensure!(!roots.is_empty(), "no root certificate was found: set sslrootcert to a PEM file");
    Ok(roots)
}
