//! What a server, or a view, lists and holds.

use super::*;

/// A request for one page of a list.
pub trait ListRequest<P: Payload>: Request<P> {
    /// Asks for the page at `cursor`, or else the first.
    fn page(cursor: Option<&str>) -> Self;
    /// A page's items, and the cursor of the next.
    fn split(page: Self::Result) -> (Option<P>, Option<String>);
}

macro_rules! lists {
    ($($request:ident = $method:ident -> $page:ident[$key:literal];)+) => {$(
        objects! {
            #[doc = concat!("Asks for a page of `", $key, "`.")]
            $request { cursor: Option<String> = "cursor" }
            #[doc = concat!("A page of `", $key, "`.")]
            $page { items: Any = $key, next_cursor: Option<String> = "nextCursor" }
        }
        messages! { $request = $method -> $page; }

        impl<P: Payload> ListRequest<P> for $request<P> {
            fn page(cursor: Option<&str>) -> Self {
                Self::new(cursor)
            }

            fn split(page: $page<P>) -> (Option<P>, Option<String>) {
                (page.items(), page.next_cursor())
            }
        }
    )+};
}

lists! {
    ListTools = LIST_TOOLS -> Tools["tools"];
    ListResources = LIST_RESOURCES -> Resources["resources"];
    ListResourceTemplates = LIST_RESOURCE_TEMPLATES -> ResourceTemplates["resourceTemplates"];
    ListPrompts = LIST_PROMPTS -> Prompts["prompts"];
}

objects! {
    /// Reads a resource.
    ReadResource { uri: String = "uri" }
    /// What a resource holds: a list of [`ResourceContents`](crate::wire::ResourceContents).
    ReadResourceResult { contents: Any = "contents" }
    /// Says that the list of tools has changed.
    ToolsChanged {}
    /// Says that the list of resources has changed.
    ResourcesChanged {}
    /// Says that the list of prompts has changed.
    PromptsChanged {}
}

messages! {
    ReadResource = READ_RESOURCE -> ReadResourceResult;
    ToolsChanged = TOOLS_CHANGED;
    ResourcesChanged = RESOURCES_CHANGED;
    PromptsChanged = PROMPTS_CHANGED;
}
