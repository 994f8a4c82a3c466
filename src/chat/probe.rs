//! What Settings asks of a provider. Neither request holds anything of the document.

use std::cell::RefCell;

use deskhand_agent::providers::models::{self, Model};
use deskhand_agent::providers::{Client, Finish, Message, Prompt, ProviderError, ToolDefinition};
use deskhand_base::text::list;
use serde_json::json;

use super::model::{self, Progress};
use crate::browser::clock;

const MOST_PAGES: usize = 50;
const LARGEST_PAGE: usize = 30_000_000;

/// One short request that offers a tool, as every turn will. Either way the text is for the person.
pub async fn test(mut client: Client) -> Result<String, String> {
    let schema =
        json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]});
    let tools = [ToolDefinition {
        name: "confirm",
        description: "Confirms that the connection works.",
        schema,
    }];
    let messages = [Message::user("Call the tool confirm with the word ok.")];
    let prompt = Prompt {
        system: "This is a test of the connection.",
        tools: &tools,
        messages: &messages,
        cache_key: "test",
    };
    let (start, left_out) = (clock::now(), RefCell::new(Vec::new()));
    let note = |progress: Progress| {
        left_out.borrow_mut().extend(if let Progress::LeftOut(part) = progress {
            Some(part.name())
        } else {
            None
        })
    };
    let reply = model::ask(&mut client, |client| client.request(&prompt), note).await;

    let mut told = format!(
        "Connected. “{}” answered in {:.1} s.",
        client.connection.model,
        (clock::now() - start) / 1000.0
    );
    match reply.finish {
        Finish::Error(error) => return Err(error.message),
        Finish::Length => told += " It was cut off: raise Max tokens.",
        _ if reply.calls.is_empty() => {
            told +=
                " It did not call the test's tool, so it may be unable to read or edit documents."
        }
        _ => {}
    }
    let left_out = left_out.into_inner();
    Ok(if left_out.is_empty() {
        told
    } else {
        format!("{told} It does not take {}, which will be left out.", list(left_out, 9))
    })
}

/// All pages, sorted by name.
pub async fn list_models(client: Client) -> Result<Vec<Model>, String> {
    let all = async {
        let (mut all, mut cursor) = (Vec::new(), None);
        for _ in 0..MOST_PAGES {
            let response =
                model::open(&client, &models::request(&client, cursor.as_deref())).await?;
            let page = models::parse(
                client.connection.protocol,
                &model::patiently(response.text(LARGEST_PAGE)).await?,
            )?;
            all.extend(page.models);
            if page.next.is_none() || page.next == cursor {
                break;
            }
            cursor = page.next;
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|a, b| a.name == b.name);
        Ok(all)
    };
    all.await.map_err(|error: ProviderError| client.diagnose(error).message)
}
