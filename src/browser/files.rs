//! Handing a file to the user: as a download, or into a folder that they pick.

use js_sys::{Array, Object, Reflect, Uint8Array};
use leptos::prelude::{document, window};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::{clock, message};

// web-sys has the picker only behind its flag for unstable APIs.
#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Folder;
    type Handle;
    type Writable;

    #[wasm_bindgen(catch, js_name = showDirectoryPicker)]
    async fn show_directory_picker(options: &Object) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Folder) -> String;
    #[wasm_bindgen(catch, method, js_name = getFileHandle)]
    async fn get_file_handle(
        this: &Folder,
        name: &str,
        options: &Object,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method, js_name = createWritable)]
    async fn create_writable(this: &Handle) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method, js_name = getFile)]
    async fn get_file(this: &Handle) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    async fn write(this: &Writable, bytes: &Uint8Array) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    async fn close(this: &Writable) -> Result<(), JsValue>;
}

fn option(name: &str, value: JsValue) -> Object {
    let options = Object::new();
    Reflect::set(&options, &name.into(), &value).ok();
    options
}

/// Starts a download. Nothing tells whether the browser then saves it.
pub fn download(name: &str, bytes: &[u8]) -> Result<(), String> {
    let start = || -> Result<(), JsValue> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
        let url = Url::create_object_url_with_blob(&blob)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        spawn_local(async move {
            clock::sleep(60_000.0).await;
            Url::revoke_object_url(&url).ok();
        });
        Ok(())
    };
    start().map_err(|error| message(&error))
}

impl Folder {
    pub fn can_be_picked() -> bool {
        Reflect::has(&window(), &"showDirectoryPicker".into()).unwrap_or(false)
    }

    pub async fn pick() -> Result<Self, String> {
        show_directory_picker(&option("mode", "readwrite".into()))
            .await
            .map(JsCast::unchecked_into)
            .map_err(|error| message(&error))
    }

    /// Saves under a name that no other file has, and gives that name once the file has been read
    /// back at its full size.
    pub async fn save(&self, name: &str, bytes: &[u8]) -> Result<String, String> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let mut free = name.to_owned();
        let mut copies = 1;
        while self.get_file_handle(&free, &Object::new()).await.is_ok() {
            copies += 1;
            free = format!("{stem} ({copies}).{extension}");
        }
        let written = async {
            let handle: Handle =
                self.get_file_handle(&free, &option("create", true.into())).await?.unchecked_into();
            let writable: Writable = handle.create_writable().await?.unchecked_into();
            writable.write(&Uint8Array::from(bytes)).await?;
            writable.close().await?;
            Ok(handle.get_file().await?.unchecked_into::<Blob>().size())
        };
        let size = written.await.map_err(|error: JsValue| message(&error))?;
        if size == bytes.len() as f64 {
            Ok(free)
        } else {
            Err(format!("only {size} of its {} bytes arrived", bytes.len()))
        }
    }
}
