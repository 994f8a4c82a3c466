//! The kinds of field that the tabs share.

use leptos::prelude::*;

/// A number that is kept when the user leaves the field, if `keep` accepts it. Otherwise the field
/// shows why not, and the old value stands.
pub fn number_field(
    label: &'static str,
    hint: impl Into<String>,
    value: Option<impl ToString>,
    keep: impl Fn(&str) -> Result<(), String> + 'static,
) -> AnyView {
    let fault = RwSignal::new(None);
    view! {
        <div>
            <label>
                {label}
                <input
                    type="text"
                    inputmode="decimal"
                    placeholder=hint.into()
                    value=value.map(|value| value.to_string())
                    aria-invalid=move || fault.read().is_some().to_string()
                    on:change=move |event| fault.set(keep(&event_target_value(&event)).err())
                />
            </label>
            {move || fault.get().map(|fault| view! {
                <p class="warning" role="alert">{fault} " The old value is kept."</p>
            })}
        </div>
    }
    .into_any()
}

/// A drop-down list. Each option is a value and its name.
pub fn menu<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(T, String)>,
    value: Signal<T>,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    let items = options.iter().cloned().enumerate().map(|(index, (option, name))| {
        let is_chosen = Signal::derive(move || value.get() == option);
        view! {
            <option value=index selected=is_chosen.get_untracked() prop:selected=is_chosen>
                {name}
            </option>
        }
    });
    let items = items.collect_view();
    let on_change = move |event| {
        if let Ok(index) = event_target_value(&event).parse::<usize>()
            && let Some((option, _)) = options.get(index)
        {
            choose(option.clone());
        }
    };
    view! {
        <label>
            <span>{label}</span>
            <select aria-label=label on:change=on_change>{items}</select>
        </label>
    }
    .into_any()
}

pub fn radio(
    group: &'static str,
    name: &'static str,
    hint: &'static str,
    is_chosen: Signal<bool>,
    choose: impl Fn() + 'static,
) -> AnyView {
    view! {
        <label class="choice">
            <input type="radio" name=group prop:checked=is_chosen on:change=move |_| choose() />
            <span>{name} <small>{hint}</small></span>
        </label>
    }
    .into_any()
}
