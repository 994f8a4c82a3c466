//! Secrets at rest. Each is encrypted under a key that no script can export, and opens only for its
//! address.

use deskhand_base::BaseUrl;
use js_sys::{Array, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AesGcmParams, AesKeyGenParams, CryptoKey, SubtleCrypto};

const CIPHER: &str = "AES-GCM";

/// A page that is not served securely has none.
fn subtle() -> Result<SubtleCrypto, JsValue> {
    let subtle = window().crypto()?.subtle();
    if subtle.is_undefined() { Err(JsValue::UNDEFINED) } else { Ok(subtle) }
}

fn parameters(nonce: &Uint8Array, address: &BaseUrl) -> AesGcmParams {
    let parameters = AesGcmParams::new(CIPHER, nonce);
    parameters.set_additional_data(&Uint8Array::from(address.to_string().as_bytes()));
    parameters
}

/// Gives the array that is stored: the key, the nonce and the encrypted secret. Each secret has a
/// key of its own, so that two panes need not agree on one.
pub async fn seal(address: &BaseUrl, secret: &str) -> Result<JsValue, JsValue> {
    let uses = Array::of2(&"encrypt".into(), &"decrypt".into());
    let key =
        subtle()?.generate_key_with_object(&AesKeyGenParams::new(CIPHER, 256), false, &uses)?;
    let key: CryptoKey = JsFuture::from(key).await?.dyn_into()?;
    let nonce = Uint8Array::new_with_length(12);
    window().crypto()?.get_random_values_with_array_buffer_view(&nonce)?;
    let sealing = subtle()?.encrypt_with_object_and_u8_array(
        &parameters(&nonce, address),
        &key,
        secret.as_bytes(),
    )?;
    Ok(Array::of3(&key, &nonce, &JsFuture::from(sealing).await?).into())
}

pub async fn open(address: &BaseUrl, sealed: JsValue) -> Result<String, JsValue> {
    let sealed: Array = sealed.dyn_into()?;
    let key: CryptoKey = sealed.get(0).dyn_into()?;
    let nonce: Uint8Array = sealed.get(1).dyn_into()?;
    let opening = subtle()?.decrypt_with_object_and_buffer_source(
        &parameters(&nonce, address),
        &key,
        sealed.get(2).unchecked_ref(),
    )?;
    Ok(String::from_utf8_lossy(&Uint8Array::new(&JsFuture::from(opening).await?).to_vec())
        .into_owned())
}
