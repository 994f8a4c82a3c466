//! What Settings asks of a provider. Neither request holds anything of the document.

use std::cell::RefCell;

use deskhand_agent::providers::models::{self, Model};
use deskhand_agent::providers::{Client, Finish, Message, Prompt, ProviderError, ToolDefinition};
use deskhand_base::text::list;
use serde_json::json;

use super::{RequestEvent, ask, open, unless_silent};
use crate::ports::Ports;

const MAX_PAGES: usize = 50;
const MAX_PAGE_BYTES: usize = 30_000_000;

/// Sends one short request that offers a tool, as every turn will. Either text is for the person.
pub async fn test_connection(ports: &Ports, mut client: Client) -> Result<String, String> {
    let schema = json!({
        "type": "object",
        "properties": {"word": {"type": "string"}},
        "required": ["word"],
    });
    let description = "Confirms that the connection works.";
    let prompt = Prompt {
        system: "This is a test of the connection.",
        tools: &[ToolDefinition { name: "confirm", description, schema }],
        messages: &[Message::user("Call the tool confirm with the word ok.")],
        cache_key: "test",
    };
    let left_out = RefCell::new(Vec::new());
    let note = |event: RequestEvent| {
        if let RequestEvent::LeftOut(part) = event {
            left_out.borrow_mut().push(part.name());
        }
    };
    let start = ports.clock.now();
    let reply = ask(ports, &mut client, &|client| client.request(&prompt), &note).await;
    let seconds = (ports.clock.now() - start) / 1000.0;

    let mut told = format!("Connected. “{}” answered in {seconds:.1} s.", client.connection.model);
    match reply.finish {
        Finish::Error(error) => return Err(error.message),
        Finish::Length => told += " It was cut off: raise Max tokens.",
        _ if reply.calls.is_empty() => {
            told += " It did not call the test's tool, \
                     so it may be unable to read or edit documents.";
        }
        _ => {}
    }
    let left_out = left_out.into_inner();
    if !left_out.is_empty() {
        told += &format!(" It does not take {}, which will be left out.", list(left_out, 9));
    }
    Ok(told)
}

/// The models on all pages of the provider's list, sorted by name.
pub async fn list_models(ports: &Ports, client: Client) -> Result<Vec<Model>, String> {
    let mut all =
        all_pages(ports, &client).await.map_err(|error| client.diagnose(error).message)?;
    all.sort_by(|one, other| one.name.cmp(&other.name));
    all.dedup_by(|one, other| one.name == other.name);
    Ok(all)
}

async fn all_pages(ports: &Ports, client: &Client) -> Result<Vec<Model>, ProviderError> {
    let mut all = Vec::new();
    let mut cursor = None;
    for _ in 0..MAX_PAGES {
        let response = open(ports, client, &models::request(client, cursor.as_deref())).await?;
        let body = unless_silent(ports, response.text(MAX_PAGE_BYTES)).await?;
        let page = models::parse(client.connection.protocol, &body)?;
        all.extend(page.models);
        if page.next.is_none() || page.next == cursor {
            break;
        }
        cursor = page.next;
    }
    Ok(all)
}
