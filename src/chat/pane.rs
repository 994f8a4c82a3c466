//! From a loading page to a chat in one Office application.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Chat, Preferences};
use crate::browser::page;
use crate::office;
use crate::tools::Host;

/// Why there can be no chat.
#[derive(Clone, PartialEq)]
pub enum Obstacle {
    NoOfficeJs,
    OutsideOffice,
    TooOld { application: &'static str, needs: String },
}

#[derive(Clone, Copy)]
pub struct Pane {
    pub preferences: Preferences,
    /// Both are `None` while Office starts.
    pub chat: RwSignal<Option<Rc<Chat>>, LocalStorage>,
    pub obstacle: RwSignal<Option<Obstacle>>,
}

impl Pane {
    pub fn start(hosts: Vec<Host>) -> Self {
        let pane = Self {
            preferences: Preferences::default(),
            chat: RwSignal::new_local(None),
            obstacle: RwSignal::default(),
        };
        spawn_local(async move {
            match pane.enter(hosts).await {
                Ok(host) => pane.chat.set(Some(Chat::new(Rc::new(host), pane.preferences))),
                Err(obstacle) => pane.obstacle.set(Some(obstacle)),
            }
        });
        pane
    }

    async fn enter(self, hosts: Vec<Host>) -> Result<Host, Obstacle> {
        if !office::is_loaded() {
            page::loaded().await;
        }
        let obstacle = if office::is_loaded() { Obstacle::OutsideOffice } else { Obstacle::NoOfficeJs };
        let running = office::start().await.ok_or(obstacle)?;
        running.is_dark.into_iter().for_each(page::set_dark);
        let mut host =
            hosts.into_iter().find(|host| host.name == running.application).ok_or(Obstacle::OutsideOffice)?;
        if !host.needs.is_met() {
            return Err(Obstacle::TooOld { application: host.name, needs: host.needs.to_string() });
        }
        host.tools.retain(|tool| tool.needs.is_met());
        self.preferences.load(&running.partition).await;
        Ok(host)
    }

    pub fn is_busy(self) -> bool {
        self.chat.with(|chat| chat.as_ref().is_some_and(|chat| chat.is_busy.get()))
    }

    pub fn new_chat(self) {
        self.chat.update(|chat| *chat = chat.take().map(|old| Chat::new(old.host.clone(), self.preferences)));
    }
}
