//! The pane's icons, each one SVG path on a grid of 20.

use leptos::prelude::*;

pub const NEW_CHAT: &str = "M10 4v12M4 10h12";
pub const CHATS: &str = "M17 10A7 7 0 1 1 3 10a7 7 0 0 1 14 0M10 6v4l3 2";
pub const DEBUG: &str =
    "M7 8a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM7 8h6M3 11h4m6 0h4M4 6l3 2m9-2-3 2M4 16l3-2m9 2-3-2";
pub const SETTINGS: &str = "M3 6h8m4 0h2M3 14h2m4 0h8M15 6a2 2 0 1 0-4 0 2 2 0 0 0 4 0\
     M9 14a2 2 0 1 0-4 0 2 2 0 0 0 4 0";
pub const BACK: &str = "M16 10H4m5-5-5 5 5 5";
pub const SEND: &str = "M10 16V4M5 9l5-5 5 5";
pub const ATTACH: &str = "M15 9l-5.5 5.5a3.2 3.2 0 0 1-4.5-4.5l6-6\
     a2.1 2.1 0 0 1 3 3l-6 6a1 1 0 0 1-1.5-1.5L12 6";
pub const REMOVE: &str = "M6 6l8 8m0-8-8 8";
pub const STOP: &str = "M6 6h8v8H6z";

pub fn icon(path: &'static str) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=path /></svg> }
}
