//! The rest of MCP, from an rmcp handler that is served beside our tools.

use std::{pin::Pin, sync::Arc, time::Duration};

use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};

use crate::caller::Caller;

type Answer<R> = Pin<Box<dyn Future<Output = Result<R, ErrorData>> + Send>>;

/// Declares the methods that are passed on, since `ServerHandler` cannot be a trait object.
macro_rules! passed_on {
    ($($method:ident($params:ty) -> $result:ty;)+) => {
        pub(crate) trait Beside: Send + Sync {
            fn info(&self) -> ServerConfig;
            $(fn $method(self: Arc<Self>, params: $params, request: RequestContext<RoleServer>, limit: Duration) -> Answer<$result>;)+
        }

        impl<H: ServerHandler> Beside for H {
            fn info(&self) -> ServerConfig {
                self.get_info()
            }

            $(fn $method(self: Arc<Self>, params: $params, request: RequestContext<RoleServer>, limit: Duration) -> Answer<$result> {
                // Only over stdio can a handler be waiting for its user.
                let limit = if Caller::of(&request).is_some() { limit } else { Duration::MAX };
                Box::pin(supervise(limit, async move { <H as ServerHandler>::$method(&self, params, request).await }))
            })+
        }
    };
}

passed_on! {
    list_tools(Option<PaginatedRequestParams>) -> ListToolsResult;
    call_tool(CallToolRequestParams) -> CallToolResponse;
    list_prompts(Option<PaginatedRequestParams>) -> ListPromptsResult;
    get_prompt(GetPromptRequestParams) -> GetPromptResponse;
    list_resources(Option<PaginatedRequestParams>) -> ListResourcesResult;
    list_resource_templates(Option<PaginatedRequestParams>) -> ListResourceTemplatesResult;
    read_resource(ReadResourceRequestParams) -> ReadResourceResponse;
    complete(CompleteRequestParams) -> CompleteResult;
}

/// A panic or a hang fails its own request only.
async fn supervise<R: Send + 'static>(
    limit: Duration,
    work: impl Future<Output = Result<R, ErrorData>> + Send + 'static,
) -> Result<R, ErrorData> {
    let task = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(work));
    let failure = match tokio::time::timeout(limit, task).await {
        Ok(Ok(answer)) => return answer,
        Ok(Err(_)) => "The server failed to answer. The cause is in its log.",
        Err(_) => "The server took too long to answer.",
    };
    Err(ErrorData::internal_error(failure, None))
}
