//! Values that are single words on the wire.

use serde::{Deserialize, Serialize};

use super::{Field, Payload, object::fields};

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

        fields! {
            $name: Self => Option<Self>, |it: Self| P::string(it.as_str()),
                |it: Option<P>| Self::parse(&it?.as_string()?);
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

words! {
    /// The kind of device that the host runs on.
    Platform {
        /// A browser, or unknown.
        #[default]
        Web = "web",
        /// A desktop application.
        Desktop = "desktop",
        /// A phone or tablet.
        Mobile = "mobile",
    }
}

words! {
    /// The direction of text, as the `dir` attribute takes it.
    Direction {
        /// Left to right.
        #[default]
        Ltr = "ltr",
        /// Right to left.
        Rtl = "rtl",
    }
}

words! {
    /// The severity of a log message.
    LogLevel {
        /// Detail for debugging.
        Debug = "debug",
        /// Ordinary progress.
        #[default]
        Info = "info",
        /// Ordinary, and worth noting.
        Notice = "notice",
        /// Something may be wrong.
        Warning = "warning",
        /// Something failed.
        Error = "error",
        /// A component failed.
        Critical = "critical",
        /// Someone must act now.
        Alert = "alert",
        /// Nothing works.
        Emergency = "emergency",
    }
}
