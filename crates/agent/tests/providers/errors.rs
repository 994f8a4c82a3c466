use deskhand_agent::providers::ErrorKind::*;
use deskhand_agent::providers::{NoResponse, Optional, ProviderError};
use serde_json::{Value, json};

use super::*;

#[test]
fn recorded_errors_get_the_right_diagnosis() {
    let Some(folder) = recordings() else { return };
    let errors: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("http-errors.json")).unwrap()).unwrap();
    assert_eq!(errors.len(), 8);
    for recorded in errors {
        let (kind, remedy) = match recorded["name"].as_str().unwrap().split_once('-').unwrap().1 {
            "bad-key" => (WrongKey, "does not accept the API key. Copy it again"),
            "unknown-model" => (UnknownModel, "does not know the model “m”. Choose one"),
            "context-overflow" => (ContextOverflow, "does not fit"),
            _ => (RateLimit, "Wait a little"),
        };
        let error = ProviderError::from_response(
            recorded["status"].as_u64().unwrap() as u16,
            &recorded["body"].to_string(),
            None,
        );
        let said = error.message.clone();
        let error = client(Vendor::Custom, Protocol::OpenaiChat, "m").diagnose(error);
        assert!(
            error.kind == kind && error.message.contains(remedy) && error.message.ends_with(&said),
            "{error}"
        );
        assert!(!said.starts_with('{'), "{said}");
    }
}

#[test]
fn errors_that_were_not_recorded_are_told_apart_too() {
    for (status, message, kind) in [
        (429, "You exceeded your current quota: insufficient_quota", NoCredit),
        (400, "Your credit balance is too low to access the Anthropic API.", NoCredit),
        (402, "Pay", NoCredit),
        (401, "CORS requests are not allowed for this Organization", BrowserBlocked),
        (400, "registry.ollama.ai/library/gemma:2b does not support tools", NoTools),
        (404, "No endpoints found that support tool use.", NoTools),
        (500, "tools param requires --jinja flag", NoTools),
        (404, "model \"x\" not found, try pulling it first", UnknownModel),
        (404, "Not Found", NotFound),
        (400, "prompt is too long: 210000 tokens", ContextOverflow),
        (529, "Overloaded", Overloaded),
        (0, "", Redirected),
    ] {
        assert_eq!(
            ProviderError::from_response(
                status,
                &json!({"error": {"message": message}}).to_string(),
                None
            )
            .kind,
            kind,
            "{message}"
        );
    }
    let gemini = json!([{"error": {"message": "Slow", "details": [{}, {"retryDelay": "34.4s"}]}}]);
    assert_eq!(
        ProviderError::from_response(429, &gemini.to_string(), None).retry_after,
        Some(34.4)
    );
}

#[test]
fn a_key_that_the_provider_repeats_is_not_shown() {
    let error = client(Vendor::Groq, Protocol::OpenaiChat, "m")
        .diagnose(ProviderError::from_response(401, "Bad key sk-secret", None));
    assert!(error.message.ends_with("Status 401: Bad key [secret]"), "{error}");
}

#[test]
fn silence_is_explained_by_what_can_be_known() {
    for (vendor, address, origin, is_listening, cause) in [
        (
            Vendor::OpenAi,
            "https://provider.test",
            "https://pane.test",
            true,
            "most likely means a wrong API key",
        ),
        (
            Vendor::Ollama,
            "http://localhost:1",
            "https://pane.test",
            true,
            "OLLAMA_ORIGINS=https://pane.test",
        ),
        (Vendor::LmStudio, "http://localhost:1", "https://pane.test", true, "Enable CORS"),
        (
            Vendor::Custom,
            "https://provider.test",
            "https://pane.test",
            true,
            "does not allow the origin",
        ),
        (
            Vendor::Custom,
            "http://provider.test",
            "https://pane.test",
            false,
            "(mixed content). Serve provider.test over HTTPS",
        ),
        (Vendor::Ollama, "http://[::1]:1", "https://pane.test", false, "Office for Mac blocks"),
        (
            Vendor::LlamaCpp,
            "http://127.0.0.1:1",
            "http://pane.test",
            false,
            "is not running. Start llama-server",
        ),
        (
            Vendor::Groq,
            "https://provider.test",
            "https://pane.test",
            false,
            "no internet connection",
        ),
    ] {
        let mut client = client(vendor, Protocol::OpenaiChat, "m");
        client.connection.base_url = BaseUrl::parse(address).unwrap();
        let error = client.unreachable(NoResponse { origin, is_listening });
        assert!(error.message.contains(cause), "{error}");
        let is_blocked = vendor != Vendor::OpenAi
            && ["(CORS)", "(mixed content)"].iter().any(|cause| error.message.contains(cause));
        assert_eq!(
            error.message.contains(&format!("`deskhand install --forward \"{address}\"`")),
            is_blocked,
            "{error}"
        );
    }
}

#[test]
fn a_refused_parameter_is_the_one_that_the_error_names() {
    let sent = [Optional::Effort, Optional::ReasoningSummary, Optional::Usage, Optional::MaxTokens];
    for (status, body, refused) in [
        (
            400,
            "Your organization must be verified to generate reasoning summaries.",
            Some(Optional::ReasoningSummary),
        ),
        (
            400,
            "Unsupported value: 'reasoning_effort' does not support 'none'",
            Some(Optional::Effort),
        ),
        (422, r#"{"detail": [{"loc": ["body", "stream_options"]}]}"#, Some(Optional::Usage)),
        (400, "max_tokens: 16384 > 8192", Some(Optional::MaxTokens)),
        (400, "Invalid `signature` in `thinking` block", None),
        (400, "Unknown parameter: prompt_cache_key", None),
        (429, "Too many reasoning requests", None),
    ] {
        assert_eq!(
            Optional::refused_in(&ProviderError::from_response(status, body, None), &sent),
            refused,
            "{body}"
        );
    }
}
