//! From an error to its cause and its remedy, in the user's terms.

use super::{Client, ErrorKind, ProviderError, Vendor};

/// What can be learned when the browser gives no response.
pub struct NoResponse<'a> {
    /// The pane's own origin, such as `https://localhost:4443`.
    pub origin: &'a str,
    /// Whether the server answered a bare request, whose response the page may not read.
    pub is_listening: bool,
}

impl Client {
    /// The error with a message that names the cause and the remedy, and then gives the provider's
    /// own words.
    pub fn diagnose(&self, error: ProviderError) -> ProviderError {
        let connection = &self.connection;
        let provider = connection.provider();
        let model = &connection.model;
        let cause = match error.kind {
            ErrorKind::WrongKey if self.secrets.has_key() => format!(
                "{provider} does not accept the API key. Copy it again into Settings, and check \
                 that it is for this provider."
            ),
            ErrorKind::WrongKey => format!("{provider} needs an API key. Enter one in Settings."),
            ErrorKind::BrowserBlocked => "The key's organisation does not allow requests from a \
                                          browser. Use another organisation's key, or a gateway."
                .to_owned(),
            ErrorKind::Forbidden => format!(
                "{provider} refuses access. Check that the key may use “{model}”, and from where \
                 you are."
            ),
            ErrorKind::NoCredit => format!(
                "The account has no credit left. Add some at {provider}, or raise its spending \
                 limit."
            ),
            ErrorKind::UnknownModel if connection.vendor() == Vendor::Azure => format!(
                "Azure has no deployment “{model}”. In Settings, the model is the name of your \
                 deployment."
            ),
            ErrorKind::UnknownModel => format!(
                "{provider} does not know the model “{model}”. Choose one from the list in \
                 Settings."
            ),
            ErrorKind::NoTools => format!(
                "“{model}” cannot call tools here, which Deskhand needs. Choose another model, or \
                 turn tool calling on in its server."
            ),
            ErrorKind::ContextOverflow => "The chat does not fit into the model's context. Start \
                                           a new chat, or give the model a larger context."
                .to_owned(),
            ErrorKind::RateLimit => format!(
                "The rate limit of {provider} is reached. Wait a little and retry, or raise the \
                 account's limit."
            ),
            ErrorKind::Overloaded => format!(
                "{provider} is overloaded or has a fault. Retry in a moment, or choose another \
                 model."
            ),
            ErrorKind::NotFound => format!(
                "There is no {} service at {}. Check the protocol and the base URL, which usually \
                 ends in /v1.",
                connection.protocol.name(),
                connection.base_url
            ),
            ErrorKind::Redirected => "The address redirects to another, and your key and document \
                                      follow no redirect. Enter the final address in Settings."
                .to_owned(),
            ErrorKind::Refused => format!("{provider} refused the request."),
            ErrorKind::Other => format!("{provider} reported an error."),
            ErrorKind::Unreachable
            | ErrorKind::Interrupted
            | ErrorKind::TimedOut
            | ErrorKind::Malformed => String::new(),
        };
        let said = self.secrets.redact(&error.message);
        let said = match error.status {
            None | Some(0) => said,
            Some(status) if said.is_empty() => format!("Status {status}."),
            Some(status) => format!("Status {status}: {said}"),
        };
        let mut error = error;
        error.message = format!("{cause}\n{said}").trim().to_owned();
        error
    }

    /// The error for a request that got no response. The browser hides the cause, so the likely
    /// ones are listed where more than one fits.
    pub fn unreachable(&self, NoResponse { origin, is_listening }: NoResponse) -> ProviderError {
        let address = &self.connection.base_url;
        let vendor = self.connection.vendor();
        let host = address.host();
        let is_mixed_content = origin.starts_with("https:") && !address.is_encrypted();
        let start = match vendor {
            Vendor::Ollama => "Start Ollama",
            Vendor::LmStudio => "Start the server in LM Studio's Developer tab",
            Vendor::LlamaCpp => "Start llama-server",
            _ => "Start it",
        };
        let forward = format!("serve Deskhand with `deskhand install --forward \"{address}\"`");
        let message = match vendor {
            // OpenAI's 401 lacks the CORS headers.
            Vendor::OpenAi if is_listening => {
                format!(
                    "{host} answers, but the browser hides the answer. With OpenAI that most \
                     likely means a wrong API key: copy it again into Settings. Otherwise a proxy \
                     or a custom header is in the way (CORS)."
                )
            }
            Vendor::Ollama if is_listening => {
                format!(
                    "Ollama is running, but does not allow this page (CORS). Set \
                     OLLAMA_ORIGINS={origin} and restart it, or {forward}."
                )
            }
            Vendor::LmStudio if is_listening => {
                format!(
                    "LM Studio is running, but does not allow this page (CORS). Turn on “Enable \
                     CORS” in its server settings, or {forward}."
                )
            }
            _ if is_listening => {
                format!(
                    "{host} answers, but does not allow this page (CORS). The likely causes:\n\
                     • the server does not allow the origin {origin}\n\
                     • it does not allow a custom header\n\
                     • the base URL or the key is wrong, and the error lacks CORS headers.\nWhere \
                     the server cannot be changed, {forward}."
                )
            }
            _ if is_mixed_content && !address.is_on_this_computer() => {
                format!(
                    "The browser blocks http:// addresses from this https:// page (mixed content). \
                     Serve {host} over HTTPS, or {forward}."
                )
            }
            _ if is_mixed_content => {
                format!(
                    "{host} cannot be reached. The likely causes:\n\
                     • The server is not running. {start}, and check the port.\n\
                     • Office for Mac blocks http:// addresses (mixed content). To get past that, \
                     {forward}.\n\
                     • In Office on the web, the browser needs your permission for local network \
                     access."
                )
            }
            _ if address.is_on_this_computer() => {
                format!("The server at {host} is not running. {start}, and check the port.")
            }
            _ => format!(
                "{host} cannot be reached. The likely causes:\n\
                 • There is no internet connection, or a firewall is in the way.\n\
                 • The base URL is misspelt.\n\
                 • The server is not running, or its certificate is not trusted."
            ),
        };
        ProviderError::new(ErrorKind::Unreachable, message)
    }
}
