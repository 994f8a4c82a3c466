//! The ways in which office.js refuses, which a comparison of batches that succeed cannot show.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::task::Poll;

use deskhand_base::Result;
use futures::executor::{LocalPool, LocalSpawner};
use futures::future::{LocalBoxFuture, join, join3, poll_fn};
use futures::task::LocalSpawnExt;
use serde_json::{Value, json};

use super::{Application, FileError, ObjectModel, OpenedFile, Proxy, Transport, connect};
use crate::{Batch, Class, Environment, FileType, Loads, Office, OrNull, Property, Root, class};

class!(Workbook);

impl Root for Workbook {
    const APPLICATION: &str = "Excel";
    const NAME: &str = "workbook";
}

const NAME: Property<Workbook, String> = Property::new("name");

fn object_model() -> Value {
    let method = |name: &str, class: &str| {
        json!({"kind": "method", "name": name, "argumentCount": 1, "class": class,
            "isIndexer": false, "isCollection": false, "isInvalidAfterRequest": true})
    };
    let scalar = |name: &str| json!({"kind": "scalar", "loadedAs": name, "setAs": name});
    json!({"application": "Excel", "root": "Workbook", "classes": {
        "Workbook": {"keepsReference": false, "members": {
            "name": scalar("Name"),
            "add": method("Add", "Workbook"),
            "getRange": method("GetRange", "Range"),
        }},
        "Range": {"keepsReference": true, "members": {
            "values": scalar("Values"),
            "getRow": method("GetRow", "Range"),
            "getBoundingRect": method("GetBoundingRect", "Range"),
        }},
    }})
}

/// How often other tasks get a turn before Office answers.
const LATENCY: usize = 20;

async fn yield_times(mut times: usize) {
    poll_fn(|context| {
        if times == 0 {
            return Poll::Ready(());
        }
        times -= 1;
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

/// An Office that gives every action of a batch the same result.
struct Scripted {
    spawner: LocalSpawner,
    results: RefCell<VecDeque<Value>>,
    batches: RefCell<Vec<Value>>,
}

impl Transport for Scripted {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        self.spawner.spawn_local(task).unwrap();
    }

    fn sync(&self, body: String) -> LocalBoxFuture<'_, String> {
        let batch: Value = body.parse().unwrap();
        let value = self.results.borrow_mut().pop_front().unwrap_or(json!({}));
        // The first action instantiates the root, which always exists.
        let actions = batch["Actions"].as_array().unwrap().iter().skip(1);
        let results: Value =
            actions.map(|action| json!({"ActionId": action["Id"], "Value": value})).collect();
        self.batches.borrow_mut().push(batch);
        Box::pin(async move {
            yield_times(LATENCY).await;
            json!({"Results": results}).to_string()
        })
    }

    fn open_file(&self, _: FileType) -> LocalBoxFuture<'_, Result<OpenedFile, FileError>> {
        Box::pin(async { Err(FileError::TooManyOpen) })
    }

    fn read_slice(
        &self,
        _: u64,
        _: usize,
        _: usize,
    ) -> LocalBoxFuture<'_, Result<Vec<u8>, FileError>> {
        Box::pin(async { Err(FileError::Internal) })
    }

    fn close_file(&self, _: u64) -> LocalBoxFuture<'_, ()> {
        Box::pin(async {})
    }
}

/// Runs `test` in one run, and returns the batches that were sent.
fn batches_of<const N: usize>(
    results: [Value; N],
    test: impl AsyncFnOnce(Office, Batch, Workbook),
) -> Vec<Value> {
    let mut pool = LocalPool::new();
    let transport = Rc::new(Scripted {
        spawner: pool.spawner(),
        results: RefCell::new(results.into()),
        batches: RefCell::default(),
    });
    let office = connect(Application {
        transport: transport.clone(),
        object_model: Rc::new(ObjectModel::parse(&object_model().to_string()).unwrap()),
        requirement_sets: Vec::new(),
        environment: Environment::default(),
        document_address: String::new(),
    });
    pool.run_until(async {
        let (batch, workbook) = office.open::<Workbook>().await.unwrap();
        test(office, batch, workbook).await;
    });
    pool.run_until_stalled();
    transport.batches.take()
}

fn call(workbook: &Workbook, method: &str) -> Proxy {
    workbook.proxy().call(method, &[])
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T>, code: &str) {
    let message = outcome.err().map(|failure| failure.message).unwrap_or_default();
    assert!(message.starts_with(&format!("Office reported {code}:")), "{message}");
}

fn actions_named<'a>(batch: &'a Value, name: &str) -> Vec<&'a Value> {
    batch["Actions"].as_array().unwrap().iter().filter(|action| action["Name"] == name).collect()
}

#[test]
fn a_property_cannot_be_read_before_it_has_arrived() {
    batches_of([], async |_, _, workbook| {
        assert_fails(workbook.load(NAME).values(), "PropertyNotLoaded");
    });
}

#[test]
fn an_object_that_office_did_not_identify_is_of_no_use_after_its_sync() {
    let batches = batches_of([json!({})], async |_, batch, workbook| {
        let added = Workbook::wrap(call(&workbook, "add"));
        batch.send().await.unwrap();
        assert_fails(batch.read(added.load(NAME)).await, "InvalidObjectPath");
    });
    assert_eq!(batches.len(), 1);
}

#[test]
fn a_null_object_has_no_values() {
    batches_of([Value::Null], async |_, batch, workbook| {
        let missing = OrNull::<Workbook>::new(call(&workbook, "add"));
        assert!(batch.read(missing.load(NAME)).await.unwrap().is_none());
    });
}

#[test]
fn an_object_cannot_be_passed_to_another_run() {
    batches_of([], async |office, _, workbook| {
        let (other_batch, other) = office.open::<Workbook>().await.unwrap();
        other.proxy().call("add", &[super::object(&workbook)]);
        assert_fails(other_batch.send().await, "InvalidRequestContext");
    });
}

#[test]
fn the_end_of_a_run_releases_what_was_kept_and_sends_nothing_that_was_queued() {
    let batches = batches_of([json!({"_ReferenceId": "ref1"})], async |_, batch, workbook| {
        let range = call(&workbook, "getRange");
        batch.send().await.unwrap();
        range.set("values", super::json([[1]]));
    });
    assert_eq!(batches.len(), 2);
    assert!(actions_named(&batches[1], "Values").is_empty());
    let released = actions_named(&batches[1], "_RemoveReference");
    assert_eq!(released[0]["ArgumentInfo"]["Arguments"], json!(["ref1"]));
}

#[test]
fn a_write_of_over_1500_cells_is_split_by_rows() {
    for (rows, expected) in [(500, vec![500]), (501, vec![500, 1])] {
        let batches = batches_of([], async |_, batch, workbook| {
            call(&workbook, "getRange").set("values", super::json(vec![[0; 3]; rows]));
            batch.send().await.unwrap();
        });
        let heights: Vec<usize> = actions_named(&batches[0], "Values")
            .iter()
            .map(|write| write["ArgumentInfo"]["Arguments"][0].as_array().unwrap().len())
            .collect();
        assert_eq!(heights, expected);
    }
}

/// Whichever step the first read has reached, the second gets its values. At one of them it is
/// queued after the sync has started, and so is taken along by that.
#[test]
fn a_read_that_is_queued_while_a_sync_is_under_way_waits_for_it() {
    for steps in 0..8 {
        batches_of([(); 2].map(|()| json!({"Name": "Book"})), async |_, batch, workbook| {
            let second = async {
                yield_times(steps).await;
                batch.ask(|| workbook.load(NAME)).await
            };
            let (first, second) = join(batch.ask(|| workbook.load(NAME)), second).await;
            assert_eq!([first.unwrap(), second.unwrap()], ["Book"; 2], "after {steps} steps");
        });
    }
}

#[test]
fn reads_that_are_joined_share_one_batch() {
    let batches = batches_of([json!({"Name": "Book"})], async |_, batch, workbook| {
        let name = async || batch.ask(|| workbook.load(NAME)).await.unwrap();
        let names = join3(name(), name(), name()).await;
        assert_eq!(<[String; 3]>::from(names), ["Book"; 3]);
    });
    assert_eq!(batches.len(), 1);
}
