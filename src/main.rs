//! Starts the pane. Of all that is shipped, only this file knows that there are three hosts.

/// Each host is a part of the bundle that is fetched only in its own application.
#[cfg(target_arch = "wasm32")]
mod hosts {
    use std::rc::Rc;

    use deskhand::state::StartupError;
    use deskhand_office::Office;
    use deskhand_tools::Host;
    use wasm_split_helpers::wasm_split;

    #[wasm_split(word, fallible)]
    fn word(office: Office) -> Result<Rc<dyn Host>, StartupError> {
        Ok(Rc::new(deskhand_word::Word::new(office)))
    }

    #[wasm_split(excel, fallible)]
    fn excel(office: Office) -> Result<Rc<dyn Host>, StartupError> {
        Ok(Rc::new(deskhand_excel::Excel::new(office)))
    }

    #[wasm_split(powerpoint, fallible)]
    fn powerpoint(office: Office) -> Result<Rc<dyn Host>, StartupError> {
        Ok(Rc::new(deskhand_powerpoint::PowerPoint::new(office)))
    }

    pub async fn load(application: String, office: Office) -> Result<Rc<dyn Host>, StartupError> {
        match application.as_str() {
            "Word" => word(office).await,
            "Excel" => excel(office).await,
            "PowerPoint" => powerpoint(office).await,
            _ => Err(StartupError::OutsideOffice),
        }
    }
}

#[cfg(target_arch = "wasm32")]
fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        deskhand::browser::page::show_crash(&panic.to_string());
    }));
    deskhand::ui::mount(|application, office| Box::pin(hosts::load(application, office)));
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("Deskhand runs in a browser. Try `cargo xtask start`.");
}
