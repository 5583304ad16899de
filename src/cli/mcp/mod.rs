//! `hanabi mcp`: the Model Context Protocol on standard input and output.

mod game;
mod tools;

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    handler::server::common::schema_for_input,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    schemars::JsonSchema,
    service::RequestContext,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{runtime::CancelOnDrop, text::excerpt};
use game::AssistantsGame;

const INSTRUCTIONS: &str = "Advice, reviews and exact answers on who knows what in the card game Hanabi, and a game to play. \
    Seats are a, b, c… Slots count from 1, which is the oldest card. Turns count from 1. A reason that is `known` is \
    proved, one that is `probable` comes from counting, and one that is `believed` rests on a convention and may be wrong.";

/// What one call of a tool may use.
struct ToolContext {
    /// There is one game in play at a time.
    game: Arc<Mutex<Option<AssistantsGame>>>,
    cancelled: Arc<AtomicBool>,
}

/// A tool's arguments. The comments on the type and its fields are what the assistant reads.
trait AssistantTool: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const IS_READ_ONLY: bool = true;

    fn run(self, context: &ToolContext, out: &mut Vec<u8>) -> Result<()>;
}

type ToolRun = fn(Value, &ToolContext, &mut Vec<u8>) -> Result<()>;

fn offer<T: AssistantTool>() -> Result<(Tool, ToolRun)> {
    let about =
        rmcp::schemars::schema_for!(T).get("description").and_then(Value::as_str).map(|it| it.replace('\n', " "));
    let tool = Tool::new(T::NAME, about.unwrap_or_default(), schema_for_input::<T>().map_err(anyhow::Error::msg)?);
    let run: ToolRun = |arguments, context, out| serde_path_to_error::deserialize::<_, T>(arguments)?.run(context, out);
    Ok((tool.annotate(ToolAnnotations::new().read_only(T::IS_READ_ONLY).open_world(false)), run))
}

struct McpServer {
    tools: Vec<(Tool, ToolRun)>,
    game: Arc<Mutex<Option<AssistantsGame>>>,
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("hanabi-arena", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|(tool, _)| tool.clone()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool {}", excerpt(&request.name)), None);
        let run = self.tools.iter().find(|(tool, _)| tool.name == request.name).ok_or_else(unknown)?.1;
        let cancel = CancelOnDrop::default();
        let context = ToolContext { game: self.game.clone(), cancelled: cancel.0.clone() };
        let work = tokio::task::spawn_blocking(move || {
            let mut out = Vec::new();
            run(request.arguments.unwrap_or_default().into(), &context, &mut out).map(|()| out)
        });
        // A refusal is a result, so that the assistant reads it and can try again.
        Ok(match call.ct.run_until_cancelled(work).await {
            Some(Ok(Ok(out))) => CallToolResult::success(vec![ContentBlock::text(String::from_utf8_lossy(&out))]),
            Some(Ok(Err(refusal))) => CallToolResult::error(vec![ContentBlock::text(format!("{refusal:#}"))]),
            Some(Err(_)) | None => return Err(ErrorData::internal_error("the call did not finish", None)),
        }
        .into())
    }
}

pub fn run() -> Result<()> {
    console::set_colors_enabled(false);
    let tools = vec![
        offer::<tools::AdviseTool>()?,
        offer::<tools::ReviewTool>()?,
        offer::<tools::AskTool>()?,
        offer::<game::NewGameTool>()?,
        offer::<game::MoveTool>()?,
    ];
    super::block_on(async {
        let serving = McpServer { tools, game: Arc::default() }.serve(rmcp::transport::stdio()).await;
        serving.context("no MCP client spoke on standard input")?.waiting().await?;
        Ok(())
    })
}
