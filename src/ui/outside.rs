//! What the page says where it cannot work.

use leptos::prelude::*;

use crate::state::StartupError;

const ONLY_IN_OFFICE: &str = "This page works only inside one of those three.";

fn cause(error: &StartupError) -> String {
    match error {
        StartupError::OutsideOffice => ONLY_IN_OFFICE.to_owned(),
        StartupError::NoOfficeJs => format!(
            "{ONLY_IN_OFFICE} If that is where you are, Microsoft's office.js did not load: \
             check the internet connection and open the pane again."
        ),
        StartupError::Incomplete => "A part of Deskhand did not load. \
             Check the connection, then close the pane and open it again."
            .to_owned(),
        StartupError::TooOld { application, needs } => format!(
            "This version of {application} is too old: it lacks {needs}. \
             Office 2021 or Microsoft 365 is needed."
        ),
    }
}

fn how_to_install() -> impl IntoView {
    view! {
        <h2>"To install it"</h2>
        <p>"On Windows or a Mac, run " <code>"deskhand install"</code> " and restart Office."</p>
        <p>
            "To do it by hand, save " <a href="manifest.xml" download>"manifest.xml"</a>
            ". It must name the address of this page, as it does when it comes from "
            <code>"deskhand serve"</code> " or " <code>"deskhand site"</code> ". Then:"
        </p>
        <dl>
            <dt>"Office on the web"</dt>
            <dd>"Choose Home, Add-ins, More Settings, Upload My Add-in, and pick the file."</dd>
            <dt>"Windows"</dt>
            <dd>
                "Add a string value with the file's path under "
                <code>r"HKCU\Software\Microsoft\Office\16.0\WEF\Developer"</code>
                ", and restart Office."
            </dd>
            <dt>"Mac"</dt>
            <dd>
                "Copy it to "
                <code>"~/Library/Containers/com.microsoft.Word/Data/Documents/wef"</code>
                " (or " <code>"com.microsoft.Excel"</code> ", "
                <code>"com.microsoft.Powerpoint"</code> "), and restart Office."
            </dd>
        </dl>
        <p>"Deskhand then has a button on the Home tab."</p>
    }
}

#[component]
pub fn Outside(error: StartupError) -> impl IntoView {
    let is_outside = matches!(error, StartupError::OutsideOffice | StartupError::NoOfficeJs);
    view! {
        <main class="outside">
            <img src="assets/icons/icon-80.png" width="48" height="48" alt="" />
            <h1>"Deskhand"</h1>
            <p>
                "Deskhand is an AI agent for Word, Excel and PowerPoint. \
                It works with your own API key, previews each change and can undo it."
            </p>
            <p>{cause(&error)}</p>
            {is_outside.then(how_to_install)}
        </main>
    }
}
