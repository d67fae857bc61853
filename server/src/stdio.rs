//! A message on each line. rmcp's own transport has no limits, and drops a bad line in silence.

use std::{collections::HashSet, io, sync::Arc};

use rmcp::{
    RoleServer,
    model::{
        ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
        ServerJsonRpcMessage,
    },
    transport::Transport,
};
use serde::Serialize;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Stdout},
    sync::{Mutex, mpsc},
};
use tokio_util::sync::CancellationToken;

use crate::message::{Fault, Message};

type Output = Arc<Mutex<Stdout>>;

pub(crate) struct Stdio {
    messages: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
    /// The calls that have been neither answered nor cancelled.
    owed: HashSet<RequestId>,
}

impl Stdio {
    /// At `stop` the input ends.
    pub fn start(max_bytes: usize, stop: &CancellationToken) -> Self {
        let (sender, messages) = mpsc::channel(16);
        let output = Arc::new(Mutex::new(tokio::io::stdout()));
        tokio::spawn(stop.clone().run_until_cancelled_owned(read_lines(
            sender,
            output.clone(),
            max_bytes,
        )));
        Self { messages, output, owed: HashSet::new() }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        match &message {
            JsonRpcMessage::Response(reply) => _ = self.owed.remove(&reply.id),
            JsonRpcMessage::Error(reply) => _ = reply.id.as_ref().map(|id| self.owed.remove(id)),
            _ => {}
        }
        write_line(self.output.clone(), message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.messages.recv().await;
        match &message {
            Some(JsonRpcMessage::Request(it))
                if matches!(it.request, ClientRequest::CallToolRequest(_)) =>
            {
                self.owed.insert(it.id.clone());
            }
            Some(JsonRpcMessage::Notification(it)) => {
                if let ClientNotification::CancelledNotification(cancelled) = &it.notification {
                    self.owed.retain(|id| cancelled.params.request_id.as_ref() != Some(id));
                }
            }
            // rmcp gives calls only 5 s once the input has ended. It asks again after each answer.
            None if !self.owed.is_empty() => std::future::pending().await,
            _ => {}
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}

async fn write_line(output: Output, message: impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut output = output.lock().await;
    output.write_all(&line).await?;
    output.flush().await
}

async fn read_lines(
    messages: mpsc::Sender<ClientJsonRpcMessage>,
    output: Output,
    max_bytes: usize,
) -> io::Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, tokio::io::stdin());
    let mut was_cut = false;
    loop {
        let mut line = Vec::new();
        if (&mut input).take(max_bytes as u64 + 1).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let is_cut = line.len() > max_bytes && !line.ends_with(b"\n");
        // The rest of a line that was too long has had its answer.
        if std::mem::replace(&mut was_cut, is_cut) || line.trim_ascii().is_empty() {
            continue;
        }
        let checked = if is_cut { Err(Fault::too_large(max_bytes)) } else { Message::check(&line) };
        let refusal = match checked.map(|message| (message.id, serde_json::from_slice(&line))) {
            Ok((_, Ok(message))) => {
                messages.send(message).await.map_err(io::Error::other)?;
                continue;
            }
            // A notification gets no answer.
            Ok((None, Err(_))) => continue,
            Ok((id, Err(_))) => Fault::invalid("The request is not one that MCP has.").report(id),
            Err(fault) => fault.report(None),
        };
        write_line(output.clone(), refusal).await?;
    }
}
