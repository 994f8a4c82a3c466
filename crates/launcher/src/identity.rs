//! The certificate for localhost, and its key.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use anyhow::{Context, Result};
use deskhand_base::launcher::expiry_warning;
use rcgen::{
    CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::{Deserialize, Serialize};
use time::{Duration, OffsetDateTime};

use crate::bundle::hex;
use crate::folder::{self, DataFolder};

pub const NAME: &str = "Deskhand on localhost";
/// macOS refuses more than 825 days, and counts both ends.
const LIFETIME: Duration = Duration::days(824);

#[allow(
    deprecated,
    reason = "rustls prefers aws-lc for its post-quantum key exchange, but that takes minutes to \
              build"
)]
pub fn crypto() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

/// The certificate and its key, which share a file so that they can never be mismatched.
#[derive(Serialize, Deserialize)]
pub struct Identity {
    /// The certificate in PEM, which is also the form of the key.
    pub certificate: String,
    key: String,
    /// The end of its validity, in seconds since 1970.
    pub expires: i64,
}

impl Identity {
    /// Makes a self-signed certificate. It is no authority, so whoever steals its key can pose as
    /// localhost and as nothing else.
    pub fn generate() -> Result<Self> {
        let names = [
            "localhost".to_owned(),
            Ipv4Addr::LOCALHOST.to_string(),
            Ipv6Addr::LOCALHOST.to_string(),
        ];
        let mut parameters = CertificateParams::new(names)?;
        let key = KeyPair::generate()?;
        parameters.distinguished_name = DistinguishedName::new();
        parameters.distinguished_name.push(DnType::CommonName, NAME);
        parameters.is_ca = IsCa::ExplicitNoCa;
        parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        // The certificate starts a day early, in case the clock is put back a little.
        parameters.not_before = OffsetDateTime::now_utc() - Duration::DAY;
        parameters.not_after = parameters.not_before + LIFETIME;
        let certificate = parameters.self_signed(&key)?.pem();
        Ok(Self {
            certificate,
            key: key.serialize_pem(),
            expires: parameters.not_after.unix_timestamp(),
        })
    }

    pub fn load(folder: &DataFolder) -> Result<Option<Self>> {
        let identity = folder::read_json::<Self>(&folder.identity())?;
        let damaged =
            || format!("{} is damaged. Run `deskhand install`", folder.identity().display());
        if let Some(identity) = &identity {
            identity.tls().with_context(damaged)?;
        }
        Ok(identity)
    }

    pub fn tls(&self) -> Result<ServerConfig> {
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes())?;
        let builder =
            ServerConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions()?;
        Ok(builder.with_no_client_auth().with_single_cert(vec![self.der()?], key)?)
    }

    pub fn der(&self) -> Result<CertificateDer<'static>> {
        Ok(CertificateDer::from_pem_slice(self.certificate.as_bytes())?)
    }

    /// The SHA-1 digest by which Windows and macOS name a certificate.
    pub fn thumbprint(&self) -> Result<String> {
        Ok(hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &self.der()?).as_ref()))
    }

    /// A warning of the expiry, from the moment that the certificate is due for renewal.
    pub fn warning(&self) -> Option<String> {
        expiry_warning(self.expires, OffsetDateTime::now_utc().unix_timestamp())
    }

    pub fn last_day(&self) -> Result<String> {
        Ok(OffsetDateTime::from_unix_timestamp(self.expires)?.date().to_string())
    }
}
