//! The MCP requests that both transports answer.

use std::sync::Arc;
use std::time::Instant;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult, CompletionInfo,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, PromptMessage, Role,
    ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::watch;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use super::calls::Calls;
use super::content;
use super::fit::fit;
use super::http::Sender;
use crate::catalog::Kind;
use crate::engine::{Caller, Engine, Event, Reply};

/// An engine as an MCP server. Clones share it.
#[derive(Clone)]
pub struct Server {
    pub(super) engine: Arc<Engine>,
    /// What each call starts from.
    pub(super) caller: Caller,
    /// Fires when the engine has a new kit.
    pub(super) reloaded: watch::Sender<()>,
    pub(super) calls: Calls,
}

impl Server {
    /// A server whose calls are made as `caller`.
    pub fn new(engine: Arc<Engine>, caller: Caller) -> Self {
        Self {
            engine,
            caller,
            reloaded: watch::Sender::new(()),
            calls: Calls::new(),
        }
    }

    /// Who makes the request behind `context`.
    fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        match Sender::of(context) {
            Some(sender) => sender.caller(self.caller.clone()),
            None => self.caller.clone(),
        }
    }

    /// As a task of its own, a call is never dropped between a write and its bookkeeping.
    fn start(
        &self,
        request: CallToolRequestParams,
        kind: Option<Kind>,
        caller: Caller,
        sender: Option<Arc<Sender>>,
    ) -> JoinHandle<Reply> {
        let (engine, running) = (self.engine.clone(), self.calls.begin());
        tokio::spawn(async move {
            let (_running, began, cancel) = (running, Instant::now(), caller.cancel.clone());
            let arguments = request.arguments.unwrap_or_default();
            let reply = engine.call(&request.name, arguments, caller).await;
            if let Some(sender) = sender {
                // A name that is no tool's could be any text, which must stay out of the log.
                let tool = kind.map_or("unknown", |_| &request.name);
                sender
                    .note(tool, &reply, cancel.is_cancelled(), began.elapsed())
                    .await;
            }
            reply
        })
    }
}

fn crashed(error: JoinError) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_prompts()
            .enable_prompts_list_changed()
            .enable_completions();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(self.engine.instructions())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.engine.tools_for(&self.caller(&context));
        let listed = tools
            .iter()
            .map(|tool| content::tool(tool, self.caller.files));
        Ok(ListToolsResult::with_all_items(listed.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut caller = self.caller(&context);
        let (sender, kind) = (Sender::of(&context), self.engine.kind_of(&request.name));
        let cancel = if kind > Some(Kind::Read) {
            self.calls.stopping.child_token()
        } else {
            self.calls.all.child_token()
        };
        caller.cancel = cancel.clone();
        let _cancel_if_abandoned = cancel.drop_guard_ref();
        let by_sender = sender.map_or(&context.ct, |sender| &sender.cancelled);
        if by_sender.is_cancelled() || context.ct.is_cancelled() {
            cancel.cancel();
        }
        // Only the latest message is kept, so a slow client never holds up the call.
        let (report, mut progress) = watch::channel(String::new());
        let token = context.meta.get_progress_token();
        let token = token.filter(|_| sender.is_none_or(|sender| sender.takes_stream));
        if token.is_some() {
            caller.observer = Some(Arc::new(move |event| {
                if let Event::Progress(message) = event {
                    report.send_replace(message);
                }
            }));
        }
        let mut call = self.start(request, kind, caller, sender.cloned());
        let mut count = 0.0;
        let reply = loop {
            tokio::select! {
                // In this order, so that the reply never overtakes a report.
                biased;
                () = context.ct.cancelled(), if !cancel.is_cancelled() => cancel.cancel(),
                () = by_sender.cancelled(), if !cancel.is_cancelled() => cancel.cancel(),
                Ok(()) = progress.changed() => if let Some(token) = &token {
                    count += 1.0;
                    let message = progress.borrow_and_update().clone();
                    let update = ProgressNotificationParam::new(token.clone(), count).with_message(message);
                    // A client that has stopped reading must still be able to cancel.
                    let sending = context.peer.notify_progress(update);
                    by_sender.run_until_cancelled(sending).await;
                },
                reply = &mut call => break reply,
            }
        };
        let mut reply = reply.map_err(crashed)?;
        if !reply.files.is_empty() {
            let files = self.caller.files;
            let fitting = spawn_blocking(move || {
                fit(&mut reply, files);
                reply
            });
            reply = fitting.await.map_err(crashed)?;
        }
        Ok(content::result(reply).into())
    }

    async fn list_prompts(
        &self,
        _page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self.engine.prompts_for(&self.caller(&context));
        let listed = prompts.iter().map(|prompt| content::prompt(&prompt.tool));
        Ok(ListPromptsResult::with_all_items(listed.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let mut caller = self.caller(&context);
        caller.cancel = context.ct.clone();
        let arguments = request.arguments.unwrap_or_default();
        let reply = self.engine.prompt(&request.name, arguments, caller).await;
        if reply.is_error {
            return Err(ErrorData::invalid_params(reply.text, None));
        }
        let message = PromptMessage::new_text(Role::User, reply.text);
        Ok(GetPromptResult::new(vec![message]).into())
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        let mut caller = self.caller(&context);
        caller.cancel = context.ct.clone();
        let prompt = request.r#ref.as_prompt_name().unwrap_or_default();
        let typed = (&*request.argument.name, &*request.argument.value);
        let others = request.context.and_then(|filled| filled.arguments);
        let others = others
            .into_iter()
            .flatten()
            .map(|(name, value)| (name, value.into()));
        let mut values = self
            .engine
            .complete(prompt, typed, others.collect(), caller)
            .await;
        let mut completion = CompletionInfo::default();
        completion.has_more = Some(values.len() > CompletionInfo::MAX_VALUES);
        values.truncate(CompletionInfo::MAX_VALUES);
        completion.values = values;
        Ok(CompleteResult::new(completion))
    }

    fn accepted_subscription_filter(
        &self,
        _requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(
            SubscriptionFilter::builder()
                .tools_list_changed()
                .prompts_list_changed()
                .build(),
        )
    }

    /// From revision 2026-07-28 on, a client asks to hear of changes.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut reloaded = self.reloaded.subscribe();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                () = self.calls.stopping.cancelled() => return Ok(()),
                // The sink refuses this if the client subscribed to something else.
                _ = reloaded.changed() => {
                    drop(context.sink().notify_prompt_list_changed().await);
                    drop(context.sink().notify_tool_list_changed().await);
                }
            }
        }
    }
}
