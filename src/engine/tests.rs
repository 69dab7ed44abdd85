//! The interpreter on its own: small kits against a scripted backend, with no HTTP.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::json;

use super::postponed::Postponed;
use super::reply::Reply;
use super::run::{Backend, Run};
use super::tool::run_tool;
use crate::caller::Caller;
use crate::failure::Fault;
use crate::kit::{Action, Kit, Step, Target};
use crate::plane::{Change, Context, Ending, Written};
use crate::template::Scope;
use crate::value::{Value, field};

/// Answers each call with its `data`, after as many turns of the scheduler as `data.sort_order` says.
/// A call whose `data.name` is `bad` is rejected.
#[derive(Default)]
struct Script {
    under_way: AtomicUsize,
    most_at_once: AtomicUsize,
    /// The `data.name` of each call, in the order in which they ended.
    ended: Mutex<Vec<String>>,
}

impl Backend for Script {
    fn perform<'a>(
        &'a self,
        step: &'a Step,
        args: Value,
        _: &'a Scope,
        _: Context,
    ) -> BoxFuture<'a, Written> {
        async move {
            let data = field(&args, "data").unwrap().clone();
            let at_once = self.under_way.fetch_add(1, Ordering::Relaxed) + 1;
            self.most_at_once.fetch_max(at_once, Ordering::Relaxed);
            for _ in 0..field(&data, "sort_order")
                .and_then(Value::as_usize)
                .unwrap_or(1)
            {
                tokio::task::yield_now().await;
            }
            self.under_way.fetch_sub(1, Ordering::Relaxed);
            let name = field(&data, "name").unwrap().to_string();
            self.ended.lock().unwrap().push(name.clone());
            let Action::Call(Target::Named(method)) = step.action else {
                unreachable!()
            };
            let (outcome, ending) = match &*name {
                "bad" => (Err(Fault::Invalid.saying("Rejected.")), Ending::Rejected),
                _ => (Ok(data), Ending::Stored),
            };
            let changes = vec![Change {
                method,
                ids: Default::default(),
                path: name,
                before: Default::default(),
                sent: None,
                stored: json!(null),
                ending,
                at: Default::default(),
            }];
            Written { outcome, changes }
        }
        .boxed()
    }
}

/// Runs a tool with these keys, in which `MAKE` is a method that writes.
async fn call(tool: &str, script: &Script) -> Reply {
    let tool = tool.replace("MAKE", "v1.workspaces.stickies.create");
    let text = format!("{{extends: none, tools: {{t: {{description: T., {tool}}}}}}}");
    let kit = Kit::from_text("kit.yaml", &text).map_err(|error| error.to_string());
    let kit = kit.unwrap();
    let caller = Caller {
        wants_result: true,
        ..Caller::default()
    };
    let run = Run {
        kit: &kit,
        caller: &caller,
        backend: script,
        postponed: Postponed {
            all: &Default::default(),
            principal: "",
        },
        confirmed: false,
        fresh_lookups: false,
        globals: Scope::default(),
        batched: Default::default(),
        steps_run: Default::default(),
    };
    let tool = kit.tools().next().unwrap();
    run_tool(&run, tool, tool.accept(Default::default())).await
}

#[tokio::test]
async fn a_parallel_batch_overlaps_its_writes_and_reports_them_in_order() {
    let script = Script::default();
    let tool = "steps: {
        all: {each: [a, bad, c], parallel: true, catch: true, note: 'made {{ item }}',
              call: MAKE, args: {data: {name: '{{ item }}', sort_order: '{{ 30 - 10 * position }}'}}},
        stop: {fail: '{{ all | pluck(\"done\") | json }}'}}, output: Done.";
    assert_eq!(
        call(tool, &script).await.text,
        r#"[["made a"],[],["made c"]] Already done: made a; made c."#
    );
    assert_eq!(*script.ended.lock().unwrap(), ["c", "bad", "a"]);
}

#[tokio::test]
async fn other_batches_write_one_item_at_a_time() {
    let script = Script::default();
    let tool = "steps: {all: {each: [a, b], catch: true, call: MAKE, args: {data: {name: '{{ item }}'}}}}, output: Done.";
    assert_eq!(call(tool, &script).await.text, "Done.");
    assert_eq!(script.most_at_once.into_inner(), 1);
}

#[tokio::test]
async fn labelled_writes_are_told_as_done_failed_or_not_attempted() {
    let tool = "steps: {
        a: {call: MAKE, args: {data: {name: a}}, label: first, note: made a},
        b: {call: MAKE, args: {data: {name: bad}}, label: second},
        c: {call: MAKE, args: {data: {name: c}}, label: third, when: a.name == 'z'},
        d: {call: MAKE, args: {data: {name: d}}, label: fourth, when: b.name}}, output: Done.";
    assert_eq!(
        call(tool, &Script::default()).await.text,
        "The second failed. Rejected. Not attempted: fourth. Already done: made a."
    );
}

#[tokio::test]
async fn a_cut_reply_keeps_its_writes_and_its_whole_result() {
    let tool = "max_tokens: 100, steps: {
        a: {call: MAKE, args: {data: {name: a}}, note: made a}, long: {let: '{{ range(900) | join(\" \") }}'}},
        output: '{{ long }}', result: {length: '{{ long | length }}'}";
    let reply = call(tool, &Script::default()).await;
    let end = "Ask for less at a time.\nAlready done: made a.";
    assert!(reply.text.ends_with(end), "{}", reply.text);
    assert_eq!(reply.result, Some(json!({"length": 3489})));
}
