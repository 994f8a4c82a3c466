//! API keys at rest: each is encrypted under a key that no script can export, and opens only for its address.

use deskhand_core::providers::BaseUrl;
use js_sys::{Array, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AesGcmParams, AesKeyGenParams, CryptoKey};

use super::storage::{Storage, StorageError};

const CIPHER: &str = "AES-GCM";
const FORMAT: u32 = 1;

fn name(address: &BaseUrl) -> String {
    format!("key {address}")
}

fn parameters(nonce: &Uint8Array, address: &BaseUrl) -> AesGcmParams {
    let parameters = AesGcmParams::new(CIPHER, nonce);
    parameters.set_additional_data(&Uint8Array::from(address.to_string().as_bytes()));
    parameters
}

pub async fn keep(storage: &Storage, address: &BaseUrl, key: &str) -> Result<(), StorageError> {
    let crypto = window().crypto()?;
    let uses = Array::of2(&"encrypt".into(), &"decrypt".into());
    let lock = crypto.subtle().generate_key_with_object(&AesKeyGenParams::new(CIPHER, 256), false, &uses)?;
    let lock: CryptoKey = JsFuture::from(lock).await?.dyn_into()?;
    let nonce = Uint8Array::new_with_length(12);
    crypto.get_random_values_with_array_buffer_view(&nonce)?;
    let sealing =
        crypto.subtle().encrypt_with_object_and_u8_array(&parameters(&nonce, address), &lock, key.as_bytes())?;
    let record = Array::of4(&FORMAT.into(), &lock, &nonce, &JsFuture::from(sealing).await?);
    storage.set(&name(address), Some(&record)).await
}

pub async fn open(storage: &Storage, address: &BaseUrl) -> Result<Option<String>, StorageError> {
    let Some(record) = storage.get(&name(address)).await? else { return Ok(None) };
    let record: Array = record.dyn_into()?;
    let (lock, nonce, sealed): (CryptoKey, Uint8Array, JsValue) =
        (record.get(1).dyn_into()?, record.get(2).dyn_into()?, record.get(3));
    let opening = window().crypto()?.subtle().decrypt_with_object_and_buffer_source(
        &parameters(&nonce, address),
        &lock,
        sealed.unchecked_ref(),
    )?;
    Ok(String::from_utf8(Uint8Array::new(&JsFuture::from(opening).await?).to_vec()).ok())
}

pub async fn forget(storage: &Storage, address: &BaseUrl) -> Result<(), StorageError> {
    storage.set(&name(address), None).await
}
