//! The functions that may serve a tool, and what they may ask for.

use axum::extract::{FromRef, State};
use widget_protocol::Tool;

use crate::{Context, Result};

/// An `async fn(T, ...) -> Result<T>`, where `T` is a tool. Up to three more arguments may each be a
/// [`Context`], or a [`State`] of the server's state `S` or of a part of it.
#[diagnostic::on_unimplemented(
    message = "this is not a tool handler",
    note = "write `async fn(input: T) -> widget_server::Result<T>`, where `T` is marked `#[tool]`; \
            further arguments may be a `Context` or a `State`"
)]
pub trait Handler<T: Tool, Arguments, S = ()>: Send + Sync + 'static {
    #[doc(hidden)]
    fn handle(
        &self,
        input: T,
        cx: &Context,
        state: &S,
    ) -> impl Future<Output = Result<T>> + Send + 'static;
}

/// What a [`Handler`] may take after its input.
pub trait FromCall<S> {
    /// Gets it for one call.
    fn from_call(cx: &Context, state: &S) -> Self;
}

impl<S> FromCall<S> for Context {
    fn from_call(cx: &Context, _: &S) -> Self {
        cx.clone()
    }
}

impl<S, Part: FromRef<S>> FromCall<S> for State<Part> {
    fn from_call(_: &Context, state: &S) -> Self {
        Self(Part::from_ref(state))
    }
}

macro_rules! handler {
    ($($argument:ident),*) => {
        impl<T: Tool, S, F, Fut, $($argument: FromCall<S>),*> Handler<T, (T, $($argument,)*), S> for F
        where
            F: Fn(T, $($argument),*) -> Fut + Send + Sync + 'static,
            Fut: Future<Output = Result<T>> + Send + 'static,
        {
            #[allow(unused_variables, reason = "a handler may take only its input")]
            fn handle(
                &self,
                input: T,
                cx: &Context,
                state: &S,
            ) -> impl Future<Output = Result<T>> + Send + 'static {
                self(input, $($argument::from_call(cx, state)),*)
            }
        }
    };
}

handler!();
handler!(A);
handler!(A, B);
handler!(A, B, C);
