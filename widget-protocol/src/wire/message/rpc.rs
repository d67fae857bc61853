//! JSON-RPC, and the messages that MCP has about requests.

use super::*;

objects! {
    /// A request, a notification or a reply.
    Envelope {
        jsonrpc: String = "jsonrpc",
        id: Option<Any> = "id",
        method: Option<Any> = "method",
        params: Option<Any> = "params",
        result: Option<Any> = "result",
        error: Option<Any> = "error",
    }
    /// Why a request failed.
    RpcError { code: f64 = "code", message: String = "message" }
    /// A result with nothing in it.
    Empty {}

    /// Asks whether the other side is listening.
    Ping {}
    /// Says how far the request with this token has come.
    Progress {
        token: Any = "progressToken",
        progress: f64 = "progress",
        total: Option<f64> = "total",
        message: Option<String> = "message",
    }
    /// Takes a request back.
    Cancelled { request_id: Any = "requestId" }
    /// The `_meta` of a request.
    RequestMeta { progress_token: Any = "progressToken" }
}

messages! {
    Ping = PING -> Empty;
    Progress = PROGRESS;
    Cancelled = CANCELLED;
}

impl<P: Payload> Envelope<P> {
    /// A request or, with no `id`, a notification.
    pub fn call(id: Option<&P>, method: &str, params: &P) -> Self {
        Self::new("2.0", id, Some(&P::string(method)), Some(params), None, None)
    }

    /// A reply: a result, or an error's code and message.
    pub fn reply(id: &P, answer: Result<P, (i32, &str)>) -> Self {
        let answer = answer.map_err(|(code, message)| RpcError::<P>::new(code.into(), message).0);
        Self::new("2.0", Some(id), None, None, answer.as_ref().ok(), answer.as_ref().err())
    }
}
