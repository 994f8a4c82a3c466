//! The add-in. A module imports only from those below it; the first three exist only in the browser.

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(target_arch = "wasm32")]
pub mod chat;

pub mod excel;
pub mod powerpoint;
pub mod word;

pub mod tools;

pub mod office;

#[cfg(target_arch = "wasm32")]
pub mod browser;
