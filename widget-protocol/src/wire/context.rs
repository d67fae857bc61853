//! Values of the host context.

use serde::{Deserialize, Serialize};

/// An enum whose variants are words on the wire. `parse` and `as_str` cost a page less than serde.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// The word on the wire.
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }

            /// Reads the word on the wire.
            pub fn parse(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)+ _ => None }
            }
        }
    };
}

words! {
    /// The host's colour scheme.
    Theme {
        /// Dark on light.
        #[default]
        Light = "light",
        /// Light on dark.
        Dark = "dark",
    }
}

words! {
    /// How the host shows the widget.
    DisplayMode {
        /// In the conversation.
        #[default]
        Inline = "inline",
        /// Over the conversation.
        Fullscreen = "fullscreen",
        /// In a floating window.
        Pip = "pip",
    }
}
