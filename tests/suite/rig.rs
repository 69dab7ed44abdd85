//! An engine on a stand-in of its own, for tests that need more than a golden case can say.

use std::sync::{Arc, Mutex};

use plane_mcp::client::Connection;
use plane_mcp::demo::{self, Demo, Logged};
use plane_mcp::engine::{Caller, Engine, Event, Policy, Reply};
use plane_mcp::kit::Kit;
use serde_json::Value;

pub struct Rig {
    pub plane: Demo,
    pub engine: Engine,
    pub caller: Caller,
}

pub fn engine(url: &str, kit: &str) -> Engine {
    let kit = match kit {
        "" => Kit::builtin(),
        text => Kit::from_text("kit.yaml", text),
    };
    let connection = Connection::new(url, None).unwrap();
    Engine::new(kit.unwrap(), connection, Policy::default()).unwrap()
}

pub fn admin() -> Caller {
    Caller {
        key: Some(demo::KEY.into()),
        workspace: Some(demo::WORKSPACE.into()),
        ..Caller::default()
    }
}

pub async fn call(engine: &Engine, caller: Caller, tool: &str, args: Value) -> Reply {
    let args = serde_json::from_value(args).unwrap();
    engine.call(tool, args, caller).await
}

impl Rig {
    /// `options` are what a golden case may say under `demo`.
    pub async fn new(options: Value) -> Self {
        Self::with_kit(options, "").await
    }

    pub async fn with_kit(options: Value, kit: &str) -> Self {
        let plane = Demo::start(serde_json::from_value(options).unwrap());
        let plane = plane.await.unwrap();
        Self {
            engine: engine(plane.url(), kit),
            plane,
            caller: admin(),
        }
    }

    pub async fn call(&self, tool: &str, args: Value) -> Reply {
        call(&self.engine, self.caller.clone(), tool, args).await
    }

    /// The text of a call that must succeed.
    pub async fn ok(&self, tool: &str, args: Value) -> String {
        let reply = self.call(tool, args).await;
        assert!(!reply.is_error, "{}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    pub async fn error(&self, tool: &str, args: Value) -> String {
        let reply = self.call(tool, args).await;
        assert!(reply.is_error, "{}", reply.text);
        reply.text
    }

    /// Collects what `pick` takes from the events of later calls.
    pub fn listen<T: Send + 'static>(
        &mut self,
        pick: impl Fn(Event) -> Option<T> + Send + Sync + 'static,
    ) -> Arc<Mutex<Vec<T>>> {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let shared = heard.clone();
        self.caller.observer = Some(Arc::new(move |event| {
            shared.lock().unwrap().extend(pick(event));
        }));
        heard
    }

    /// Cancels later calls at the first event that `when` accepts.
    pub fn cancel_at(&mut self, when: impl Fn(Event) -> bool + Send + Sync + 'static) {
        let cancel = self.caller.cancel.clone();
        self.listen(move |event| when(event).then(|| cancel.cancel()));
    }

    /// Of the requests since the last look, those whose path ends like this.
    pub fn requests_to(&self, end: &str) -> Vec<Logged> {
        let mut requests = self.plane.take_requests();
        requests.retain(|request| request.path.ends_with(end));
        requests
    }
}

pub fn is_wait(event: &Event) -> bool {
    matches!(event, Event::Progress(news) if news.starts_with("Waiting"))
}
